"""The audit trail, read back. It works beside a running server.

async with open_database(Settings.of(folder).database) as db:
    async for conversation in conversations(db):
        for turn in conversation.turns: ...
"""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import bindparam, select

from bot.store.database import Database, asked
from bot.store.outbox import COLUMNS, Letter
from bot.store.tables import inbox, log, outbox, sessions
from engine.events import Event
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
_RECENT = (
    select(sessions.c.conversation)
    .where(sessions.c.active_at >= bindparam("since"))
    .order_by(sessions.c.active_at.desc())
)
_RECENT_OF = _RECENT.where(sessions.c.person == bindparam("person"))
PAGE = 200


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


async def conversation(db: Database, name: str) -> Conversation | None:
    # The log is read first, so that every turn in it is whole.
    turns = {
        number: Turn(number, datetime.fromtimestamp(at, UTC), loads(entries))
        for number, at, entries in await db.read(_LOG, name)
    }
    stored, events, letters = await asyncio.gather(*(db.read(rows, name) for rows in (_SESSION, _EVENTS, _LETTERS)))
    for number, event in events:
        if number in turns:
            turns[number].events.append(loads(event, Event))
    for number, *letter in letters:
        if number in turns:
            turns[number].letters.append(Letter.of(letter))
    return Conversation(loads(stored[0][0], Session), list(turns.values())) if stored and turns else None


async def conversations(
    db: Database, since: datetime | None = None, person: str | None = None
) -> AsyncIterator[Conversation]:
    """Those active since then, the latest first, read a page at a time."""
    start = since.timestamp() if since else 0
    names = await (db.read(_RECENT_OF, since=start, person=person) if person else db.read(_RECENT, since=start))
    for first in range(0, len(names), PAGE):
        for found in await asyncio.gather(*(conversation(db, name) for (name,) in names[first : first + PAGE])):
            if found:
                yield found
