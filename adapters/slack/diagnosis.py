"""What is wrong with an app's set-up, in words for the person who can mend it."""

from collections.abc import Sequence
from pathlib import Path

from adapters.channel import TryLater, Undeliverable
from adapters.slack.api import Api, attempt
from adapters.slack.directory import Directory
from adapters.slack.receiving import Endpoint, SocketMode

MANIFEST = Path(__file__).with_name("manifest.yaml")


async def diagnose(
    api: Api,
    directory: Directory,
    receiver: SocketMode | Endpoint,
    staff_chats: Sequence[str],
    other_chats: Sequence[str],
) -> list[str]:
    try:
        granted = (await attempt(api.client.auth_test())).headers.get("X-OAuth-Scopes")
    except (TryLater, Undeliverable) as error:
        return [f"Slack: {error.reason}."]
    problems = []
    if granted is not None and (missing := _needed_scopes() - {scope.strip() for scope in granted.split(",")}):
        problems.append(
            f"Slack: the app lacks the scopes {', '.join(sorted(missing))}. "
            "Add them under OAuth & Permissions, and install the app again."
        )
    if isinstance(receiver, SocketMode):
        try:
            await receiver.address()
        except (TryLater, Undeliverable) as error:
            problems.append(f"Slack: Socket Mode does not work ({error.reason}). Its token needs connections:write.")
    for chat in (*staff_chats, *other_chats):
        if problem := await _problem_in(chat.removeprefix("slack:"), api, directory, for_staff=chat in staff_chats):
            problems.append(f"Slack channel {chat}: {problem}.")
    return problems


def _needed_scopes() -> set[str]:
    import yaml  # only `check --live` needs it, so it stays out of start-up

    return set(yaml.safe_load(MANIFEST.read_bytes())["oauth_config"]["scopes"]["bot"])


async def _problem_in(chat: str, api: Api, directory: Directory, *, for_staff: bool) -> str | None:
    try:
        channel = (await attempt(api.client.conversations_info(channel=chat))).get("channel") or {}
    except Undeliverable as error:
        return f"the bot cannot see it ({error.reason}). Check the channel ID, and type /invite there to add the bot"
    except TryLater as error:
        return f"it could not be checked ({error.reason})"
    if channel.get("is_archived"):
        return "it is archived"
    if channel.get("is_member") is False:
        return "the bot is not a member. Type /invite there to add it"
    if for_staff and await directory.has_known_outsiders(chat):
        return "guests or another organisation can read it, and would see customers' cases"
    return None
