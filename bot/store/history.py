"""The audit trail, read back. It works beside a running server.

async with open_database(Settings.of(folder).database) as db:
    async for conversation in conversations(db):
        for turn in conversation.turns: ...
"""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from math import inf
from typing import Any, NamedTuple

from sqlalchemy import Integer, Text, bindparam, func, or_, select, tuple_

from bot.store.database import Database, asked
from bot.store.outbox import COLUMNS, Letter
from bot.store.tables import effects, inbox, log, outbox, sessions
from engine.events import Event
from engine.proposal import Proposal
from engine.session import Session
from tasks.jsonio import loads

_SESSION = select(*sessions.c["conversation", "session"]).where(asked(sessions.c.conversation))
_LOG = select(log).where(asked(log.c.conversation)).order_by(log.c.turn)
_EVENTS = select(*inbox.c["conversation", "turn", "event"]).where(asked(inbox.c.conversation)).order_by(inbox.c.id)
_LETTERS = (
    select(outbox.c.conversation.label("asked"), outbox.c.turn, *COLUMNS)
    .where(asked(outbox.c.conversation))
    .order_by(outbox.c.id)
)
_PROPOSALS = select(*effects.c["conversation", "proposal"]).where(asked(effects.c.conversation))
_OF_WRITE = select(*effects.c["id", "conversation"]).where(asked(effects.c.id))

PAGE = 200
_ORDER = sessions.c["active_at", "conversation"]
_RECENT = (
    select(*_ORDER)
    .where(sessions.c.active_at >= bindparam("since"), sessions.c.active_at <= bindparam("at"))
    .where(or_(sessions.c.active_at < bindparam("at"), sessions.c.conversation < bindparam("name")))
    .order_by(*(column.desc() for column in _ORDER))
    .limit(bindparam("most", type_=Integer))
)
_RECENT_OF = _RECENT.where(sessions.c.person == bindparam("person"))
_WROTE_AT = select(func.min(inbox.c.at)).where(
    inbox.c.conversation == log.c.conversation, inbox.c.turn == log.c.turn, inbox.c.person == sessions.c.person
)
_ROWS = (
    select(*log.c["conversation", "turn", "at", "entries"], sessions.c.person, _WROTE_AT.scalar_subquery())
    .join_from(log, sessions)
    .where(
        tuple_(log.c.conversation, log.c.turn)
        > tuple_(bindparam("name", type_=Text), bindparam("number", type_=Integer))
    )
    .where(log.c.at >= bindparam("since"))
    .order_by(log.c.conversation, log.c.turn)
    .limit(bindparam("most", type_=Integer))
)


@dataclass(frozen=True, slots=True)
class Turn:
    number: int
    at: datetime
    entries: list[dict[str, Any]]  # what was understood and done
    events: list[Event] = field(default_factory=list)  # what was said, pressed and settled
    letters: list[Letter] = field(default_factory=list)  # what was sent: `.message`, `.state`, `.at`


@dataclass(frozen=True, slots=True)
class Conversation:
    session: Session  # as it is now: `.id`, `.person`, `.place`
    turns: list[Turn]
    proposals: dict[str, Proposal]  # those that were confirmed, with the requests that they made


class LogRow(NamedTuple):
    """A turn without its messages. Times are seconds since the epoch."""

    conversation: str
    person: str
    at: float
    wrote_at: float | None  # when the person's first message or press for it arrived
    entries: list[dict[str, Any]]


async def conversation(db: Database, name: str) -> Conversation | None:
    # The log is read first, so that every turn in it is whole.
    turns = {
        number: Turn(number, datetime.fromtimestamp(at, UTC), loads(entries))
        for number, at, entries in await db.read(_LOG, name)
    }
    reads = (db.read(rows, name) for rows in (_SESSION, _EVENTS, _LETTERS, _PROPOSALS))
    stored, events, letters, confirmed = await asyncio.gather(*reads)
    for number, event in events:
        if number in turns:
            turns[number].events.append(loads(event, Event))
    for number, *letter in letters:
        if number in turns:
            turns[number].letters.append(Letter.of(letter))
    proposals = {each.id: each for each in (loads(text, Proposal) for (text,) in confirmed)}
    return Conversation(loads(stored[0][0], Session), list(turns.values()), proposals) if stored and turns else None


async def conversation_of_write(db: Database, reference: str) -> Conversation | None:
    for (name,) in await db.read(_OF_WRITE, reference):
        return await conversation(db, name)
    return None


async def conversations(
    db: Database, since: datetime | None = None, person: str | None = None
) -> AsyncIterator[Conversation]:
    """Those active since then, the latest first, read a page at a time."""
    statement, whose = (_RECENT_OF, {"person": person}) if person else (_RECENT, {})
    start, at, name = since.timestamp() if since else 0, inf, ""
    while page := await db.read(statement, None, since=start, at=at, name=name, most=PAGE, **whose):
        at, name = page[-1]
        for found in await asyncio.gather(*(conversation(db, each) for _, each in page)):
            if found:
                yield found


async def log_rows(db: Database, since: datetime | None = None) -> AsyncIterator[LogRow]:
    """Every turn since then, a conversation's together and in order, read a page at a time."""
    start, name, number = since.timestamp() if since else 0, "", 0
    while page := await db.read(_ROWS, since=start, name=name, number=number, most=10 * PAGE):
        name, number, *_ = page[-1]
        for of, _, at, entries, person, wrote_at in page:
            yield LogRow(of, person or "", at, wrote_at, loads(entries))
