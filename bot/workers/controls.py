"""What staff can order in their team's chat: pause, resume, block and unblock."""

import re
from datetime import datetime

from bot.notices import notice, words
from bot.store import flags
from bot.store.database import Change
from engine.events import Said

COMMAND = re.compile(
    r"(?P<slash>/)?(?P<verb>pause$|resume$|block|unblock)(?:\s+(?P<whom>(?:telegram|slack|http|terminal):[!-~]{1,200}))?",
    re.IGNORECASE,
)


def obey(verb: str, whom: str | None, said: Said, now: datetime) -> list[Change]:
    """The change that the command makes, and its answer."""
    match verb:
        case "pause":
            changes, answer = [flags.raised("paused")], "paused"
        case "resume":
            changes, answer = [flags.lowered("paused")], "resumed"
        case "block" if whom:
            changes, answer = [flags.raised("blocked", whom)], "blocked"
        case "unblock" if whom:
            changes, answer = [flags.lowered("blocked", whom)], "unblocked"
        case _:
            changes, answer = [], "whom"
    text = words(answer, name=said.person.name or said.person.id, person=whom, command=verb)
    return [*changes, notice(said.place, text, now)]
