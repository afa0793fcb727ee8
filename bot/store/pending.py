"""The work that is left to do. All of it can be read from the tables, so a restart loses none."""

from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import Select, bindparam, func, literal, select, union_all

from adapters.terminal import TERMINAL_MARK
from bot.store.database import Database, asked
from bot.store.tables import OPEN, UNCONSUMED, UNSENT, effects, flags, inbox, outbox, sessions


class Job(NamedTuple):
    conversation: str
    kind: Literal["turn", "write", "send", "forget", "scrub"]
    detail: str = ""  # a write's proposal, or a send's destination


_WORK: list[Select[str, str, str]] = [
    select(inbox.c.conversation, literal("turn"), literal("")).where(UNCONSUMED),
    select(effects.c.conversation, literal("write"), effects.c.id).where(OPEN, effects.c.state != "unknown"),
    select(outbox.c.conversation, literal("send"), outbox.c.destination).where(UNSENT),
    select(flags.c.name, flags.c.kind, literal("")).where((flags.c.kind == "forget") | (flags.c.kind == "scrub")),
]
_TIMERS = select(sessions.c.conversation, literal("turn"), literal("")).where(sessions.c.wake_at <= bindparam("now"))
# For a plain UNION, SQLite would rather walk a whole table in order than sort the few rows that are live.
_EVERYWHERE = union_all(*_WORK, _TIMERS)
_IN_ONE = union_all(*(work.where(asked(work.selected_columns[0])) for work in _WORK))
_NOT_AT_A_TERMINAL = inbox.c.conversation.not_like(f"{TERMINAL_MARK}%")
_BACKLOG = {
    "events": select(func.count(), func.min(inbox.c.at)).where(UNCONSUMED, _NOT_AT_A_TERMINAL),
    "messages": select(func.count(), func.min(outbox.c.at)).where(UNSENT),
    "unknown_writes": select(func.count(), func.min(effects.c.at)).where(OPEN, effects.c.state == "unknown"),
}


async def everywhere(db: Database, now: datetime) -> list[Job]:
    return sorted({Job(*row) for row in await db.read(_EVERYWHERE, now=now.timestamp())})


async def in_conversation(db: Database, conversation: str) -> list[Job]:
    return sorted({Job(conversation, *row) for row in await db.read(_IN_ONE, conversation)})


async def backlog(db: Database, now: datetime) -> dict[str, tuple[int, float]]:
    """How many things of each kind wait, and for how many seconds the oldest has."""
    found = {}
    for kind, statement in _BACKLOG.items():
        [(count, oldest)] = await db.read(statement)
        found[kind] = count, max(0, now.timestamp() - oldest) if count else 0
    return found
