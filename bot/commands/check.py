"""`frontdesk check`: every problem with a desk at once, and on request what works live."""

import asyncio
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.assembly import build_agent, build_channels, build_knowledge, utc_now
from bot.commands.check_request import requests_of
from bot.settings import Settings
from engine.calls import Caller
from engine.diagnosis import diagnose_model
from engine.knowledge.articles import read_articles
from engine.knowledge.cache import Cache
from tasks.advice import advise
from tasks.desk import Desk
from tasks.loader import assemble, load_desk
from tasks.loader.files import DeskFiles
from tasks.problems import DeskError, Problem, in_order
from tasks.rehearsal import Rehearsal
from tasks.script import Script, load_scripts

MOST_CONFUSIONS_A_TASK = 5  # they have one cure between them


def run(folder: Path, live: bool = False, strict: bool = False) -> bool:
    """Print what is wrong, and return whether the desk passes."""
    files = DeskFiles(folder)
    desk = assemble(files)
    settings = Settings.of(folder)
    errors = files.problems()
    scripts: list[Script] = []
    try:
        scripts = load_scripts(desk, check_names=not errors)
    except DeskError as error:
        errors += error.problems
    try:
        articles = len(read_articles(folder / "articles", Cache(settings.cache)))
    except DeskError as error:
        errors += [replace(problem, file=folder / problem.file) for problem in error.problems]
    if errors:
        print(DeskError(errors))
        print(f"\n{_count(len(set(errors)), 'error')}.")
        return False

    warnings = in_order([*advise(files, desk), *_rehearse(files, desk, scripts), *_confusions(files, desk, settings)])
    for warning in warnings:
        print(replace(warning, message=f"warning: {warning.message}"))
    failures = asyncio.run(_try_live(desk, settings)) if live else []
    for failure in failures:
        print(f"live: {failure}")
    parts = ", ".join([_count(len(desk.tasks), "task"), _count(articles, "article"), _count(len(scripts), "test")])
    print(f"{desk.profile.name}: {parts}. {_count(len(failures), 'error')}, {_count(len(warnings), 'warning')}.")
    return not (failures or (strict and warnings))


def show_request(folder: Path, task: str, settings: list[str]) -> None:
    desk = load_desk(folder)
    print(requests_of(desk, task, settings, _rehearsal(desk, load_scripts(desk))))


def _rehearsal(desk: Desk, scripts: list[Script]) -> Rehearsal:
    return Rehearsal(desk, scripts, utc_now().astimezone(ZoneInfo(desk.profile.timezone)).date())


def _rehearse(files: DeskFiles, desk: Desk, scripts: list[Script]) -> Iterator[Problem]:
    rehearsal = _rehearsal(desk, scripts)
    for file, task in files.own_tasks():
        for where, message in rehearsal.mistakes(task):
            yield file.problem(where, message)


def _confusions(files: DeskFiles, desk: Desk, settings: Settings) -> Iterator[Problem]:
    with closing(build_knowledge(desk, settings)) as knowledge:
        if knowledge.notice:
            print(f"note: {knowledge.notice}")
        mistaken_for = {(task, example): other for example, task, other in knowledge.confusions()}
    for file, task in files.own_tasks():
        others = (mistaken_for.get((task.name, example.input)) for example in task.examples)
        confused = [(index, other) for index, other in enumerate(others) if other]
        for index, other in confused[:MOST_CONFUSIONS_A_TASK]:
            advice = "Add more examples like it here, or reword it."
            yield file.problem(("examples", index), f"This example reads more like `{other}`. {advice}")


async def _try_live(desk: Desk, settings: Settings) -> list[str]:
    """Reads only: no message is posted and no write is sent."""
    failures = await _try_platforms(desk, settings)
    print("Trying the calls...")
    caller = Caller(desk, settings.environ, utc_now)
    try:
        failures += await caller.probe()
    finally:
        await caller.close()
    if model := settings.get("FRONTDESK_MODEL"):
        print(f"Trying the model {model}...")
        agent = build_agent(desk, settings)
        try:
            failures += await diagnose_model(agent)
        finally:
            await agent.close()
    return failures


async def _try_platforms(desk: Desk, settings: Settings) -> list[str]:
    staff_chats = list(dict.fromkeys(team.desk for team in desk.profile.teams.values()))
    channels = build_channels(settings)
    failures = []
    for channel in channels:
        print(f"Trying {channel.name.capitalize()}...")
        try:
            failures += await channel.diagnose(
                _on(channel.name, staff_chats), _on(channel.name, desk.profile.listen_in)
            )
        finally:
            await channel.close()
    for name, team in desk.profile.teams.items():
        platform = team.desk.partition(":")[0]
        if platform not in ("terminal", *(channel.name for channel in channels)):
            failures.append(f"The team `{name}` works in {team.desk}, but {platform.upper()}_BOT_TOKEN is not set.")
    return failures


def _on(platform: str, chats: list[str]) -> list[str]:
    return [chat for chat in chats if chat.startswith(f"{platform}:")]


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
