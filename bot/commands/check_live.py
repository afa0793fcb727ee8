"""`frontdesk check --live`: tries what the settings name. It only reads: nothing is posted and no write is sent."""

from bot.assembly import TOKEN_SETTINGS, build_agent, build_channels, utc_now
from bot.mistake import Mistake
from bot.settings import Settings
from engine.calls import Caller
from engine.diagnosis import diagnose_model
from tasks.desk import Desk


async def try_live(desk: Desk, settings: Settings) -> int:
    """Print how each trial went, and return the number of failures."""
    failures = 0
    for trial in _platforms, _calls, _model:
        try:
            failures += await trial(desk, settings)
        except Mistake as mistake:
            failures += _told("Settings", [str(mistake)])
    return failures


async def _platforms(desk: Desk, settings: Settings) -> int:
    teams, failures = desk.profile.teams, 0
    channels = {channel.name: channel for channel in build_channels(settings)}
    for platform, setting in TOKEN_SETTINGS.items():
        staff_chats, other_chats = (
            [chat for chat in dict.fromkeys(chats) if chat.startswith(f"{platform}:")]
            for chats in ((team.desk for team in teams.values()), desk.profile.listen_in)
        )
        label, unset = platform.capitalize(), f"{setting} is not set"
        if channel := channels.get(platform):
            try:
                failures += _told(label, await channel.diagnose(staff_chats, other_chats))
            finally:
                await channel.close()
        elif chats := [*staff_chats, *other_chats]:
            failures += _told(label, [f"desk.yaml names {', '.join(chats)}, but {unset}. Put it in .env."])
        else:
            _skipped(label, unset)
    return failures


async def _calls(desk: Desk, settings: Settings) -> int:
    if not desk.calls:
        return 0
    untried = [name for name, each in desk.connections.items() if each.auth and not (each.probe or each.auth.oauth)]
    caveat = f" (to try the credentials of {', '.join(untried)} too, add a `probe` path in calls.yaml)"
    caller = Caller(desk, settings.environ, utc_now)
    try:
        return _told(f"Calls{caveat if untried else ''}", await caller.probe())
    finally:
        await caller.close()


async def _model(desk: Desk, settings: Settings) -> int:
    if not (model := settings.get("FRONTDESK_MODEL")):
        _skipped("Model", "FRONTDESK_MODEL is not set, so the embedded decider runs")
        return 0
    agent = build_agent(desk, settings)
    try:
        return _told(f"Model {model}", await diagnose_model(agent))
    finally:
        await agent.close()


def _told(subject: str, failures: list[str]) -> int:
    print(f"{'FAILED' if failures else 'ok':<9}{subject}", flush=True)
    for failure in failures:
        print(f"{'':<9}- {failure.removeprefix(f'{subject}: ')}")
    return len(failures)


def _skipped(subject: str, why: str) -> None:
    print(f"{'skipped':<9}{subject}: {why}")
