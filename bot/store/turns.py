"""What a turn starts from, and its one commit."""

from dataclasses import dataclass
from datetime import datetime
from secrets import randbits
from typing import Any

from sqlalchemy import bindparam, insert, null, select, union_all, update

from bot.store import inbox
from bot.store.database import Change, Database, asked
from bot.store.tables import UNCONSUMED, log, sessions
from bot.store.tables import inbox as events
from engine.events import Event, Said, Woke
from engine.session import Session
from tasks.jsonio import dumps, loads

# One statement, so that the session and its events are read at one moment. The session's row has no id.
_LOAD = union_all(
    select(sessions.c.conversation, null(), *sessions.c["session", "turn", "person", "wake_at"]).where(
        asked(sessions.c.conversation)
    ),
    select(*events.c["conversation", "id", "event"], null(), null(), null()).where(
        asked(events.c.conversation), UNCONSUMED
    ),
)
_BEGIN = insert(sessions)
_SAVE = update(sessions).where(sessions.c.conversation == bindparam("of"))
_CONSUME = update(events).where(events.c.id == bindparam("row"), events.c.conversation == bindparam("of"))
_LOG = insert(log)


@dataclass(frozen=True, slots=True)
class Waiting:
    """A conversation as stored, with the events that its next turn is to take."""

    conversation: str
    turn: int  # the number that the turn will have
    person: str | None
    stored: str | None
    rows: list[tuple[int | None, Event]]  # a Woke has no inbox row yet

    @property
    def events(self) -> list[Event]:
        return [event for _, event in self.rows]

    def session(self) -> Session:
        """A fresh copy, since a turn changes the one that it is given."""
        return loads(self.stored, Session) if self.stored else Session(self.conversation)


async def load(db: Database, conversation: str, now: datetime) -> Waiting:
    found = {row: columns for row, *columns in await db.read(_LOAD, conversation)}
    stored, turn, person, wake_at = found.pop(None, (None, 0, None, None))
    rows = _in_order([(row, loads(found[row][0], Event)) for row in sorted(found)])
    if wake_at is not None and wake_at <= now.timestamp():
        rows.append((None, Woke()))
    person = person or next(filter(None, (inbox.author(event) for _, event in rows)), None)
    return Waiting(conversation, turn + 1, person, stored, rows)


def _in_order(rows: list[tuple[Any, Event]]) -> list[tuple[int | None, Event]]:
    """Messages can overtake each other on the way, so they trade places by when they were sent."""
    said = iter(sorted((event.at, row, event) for row, event in rows if isinstance(event, Said)))
    return [next(said)[1:] if isinstance(event, Said) else (row, event) for row, event in rows]


async def exists(db: Database, conversation: str) -> bool:
    """Its first message counts, even while the turn for it is still running."""
    return bool(await db.read(_LOAD, conversation))


async def person_in(db: Database, conversation: str) -> str | None:
    return next((person for row, _, _, person, _ in await db.read(_LOAD, conversation) if row is None), None)


def save(waiting: Waiting, session: Session, now: datetime) -> Change:
    wake_at = session.wake_at()
    return _store(
        waiting,
        person=waiting.person,
        active_at=now.timestamp(),
        wake_at=wake_at and wake_at.timestamp(),
        busy=session.busy,
        session=dumps(session),
    )


def keep(waiting: Waiting, now: datetime, wake_at: datetime) -> Change:
    """Count the turn and leave the session as it was, except that a timer that was due is put off."""
    if waiting.stored is None:
        return save(waiting, waiting.session(), now)
    return _store(waiting, wake_at=wake_at.timestamp()) if Woke() in waiting.events else _store(waiting)


def _store(waiting: Waiting, **columns: Any) -> Change:
    if waiting.stored:
        return _SAVE, [{"of": waiting.conversation, "turn": waiting.turn, **columns}]
    return _BEGIN, [{"slot": randbits(62), "conversation": waiting.conversation, "turn": waiting.turn, **columns}]


def record(waiting: Waiting, entries: list[dict[str, Any]], now: datetime) -> list[Change]:
    """The turn's row in the log, and its events marked as consumed."""
    conversation, turn = waiting.conversation, waiting.turn
    return [
        (_LOG, [{"conversation": conversation, "turn": turn, "at": now.timestamp(), "entries": dumps(entries)}]),
        (_CONSUME, [{"row": row, "of": conversation, "turn": turn} for row, _ in waiting.rows if row]),
        *(inbox.add(conversation, event, now, turn=turn) for row, event in waiting.rows if not row),
    ]
