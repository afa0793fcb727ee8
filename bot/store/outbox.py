"""Messages on their way out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import bindparam, select, update
from sqlalchemy.dialects.postgresql import insert

from bot.store.database import Change, Database, asked
from bot.store.inbox import digest
from bot.store.tables import HELD, UNSENT, answers, outbox
from engine.messages import Message, Post, Rewrite, StaffPost
from tasks.jsonio import dumps, loads

type State = Literal["waiting", "held", "sent", "parked"]

NOTICES = "notices"  # the conversation that staff's commands and the service's own posts are filed under
COLUMNS = outbox.c["id", "conversation", "destination", "state", "parts_sent", "ref", "at", "message"]

_OF = outbox.c.conversation == bindparam("of")
_ADD = insert(outbox).inline()
_MARK = update(outbox).where(outbox.c.id == bindparam("row"), _OF)
_UNSENT = select(outbox.c.conversation.label("asked"), *COLUMNS).where(asked(outbox.c.conversation), UNSENT)
_HELD = select(outbox.c.conversation.label("asked"), *COLUMNS).where(asked(outbox.c.conversation), HELD)
_NAMED = select(outbox.c.name, *COLUMNS).where(asked(outbox.c.name))
_LATEST = select(*COLUMNS).where(_OF).order_by(outbox.c.id.desc()).limit(100)
_BETWEEN = select(*COLUMNS).where(_OF, outbox.c.id.between(bindparam("first"), bindparam("last")))
_ANSWER = select(*answers.c["key", "first", "last"]).where(asked(answers.c.key))
_ADD_ANSWER = insert(answers)


@dataclass(slots=True)
class Letter:
    """A message, and how far it has got."""

    row: int
    conversation: str
    destination: str  # a chat's address
    state: State
    parts_sent: int
    ref: str | None
    at: datetime
    message: Message

    @classmethod
    def of(cls, row: Sequence[Any]) -> Letter:
        number, conversation, destination, state, parts_sent, ref, at, message = row
        when = datetime.fromtimestamp(at, UTC)
        return cls(number, conversation, destination, state, parts_sent, ref, when, loads(message, Message))

    def saved(self) -> Change:
        progress = {"state": self.state, "parts_sent": self.parts_sent, "ref": self.ref, "at": self.at.timestamp()}
        return _MARK, [{"row": self.row, "of": self.conversation, **progress}]


async def addressed(db: Database, messages: Sequence[Message]) -> list[tuple[str, Message]]:
    """Each message with its destination. A rewrite goes where its target went, and nowhere if that is gone."""
    destinations: dict[str, str] = {}
    result: list[tuple[str, Message]] = []
    for message in messages:
        if isinstance(message, Rewrite):
            if destination := destinations.get(message.target):
                result.append((destination, message))
            elif target := await named(db, message.target):
                result.append((target.destination, message))
            continue
        result.append((message.to.desk if isinstance(message, StaffPost) else message.to.address, message))
        if isinstance(message, Post | StaffPost):
            destinations[message.id] = result[-1][0]
    return result


def add(conversation: str, turn: int, messages: Sequence[tuple[str, Message]], now: datetime) -> Change:
    start = {"conversation": conversation, "turn": turn, "state": "waiting", "parts_sent": 0, "at": now.timestamp()}
    return _ADD, [
        {"name": getattr(message, "id", None), "destination": destination, "message": dumps(message), **start}
        for destination, message in messages
    ]


def _letters(rows: Sequence[Sequence[Any]]) -> list[Letter]:
    return [Letter.of(row) for row in sorted(rows, key=lambda row: row[0])]


async def unsent(db: Database, conversation: str) -> list[Letter]:
    return _letters(await db.read(_UNSENT, conversation))


async def latest(db: Database, conversation: str) -> list[Letter]:
    return _letters(await db.read(_LATEST, of=conversation))


async def named(db: Database, name: str) -> Letter | None:
    return next(iter(_letters(await db.read(_NAMED, name))), None)


async def collected(db: Database, conversation: str, key: str) -> list[Letter] | None:
    """The rows among which an earlier request with this key found its replies, if there was one."""
    for first, last in await db.read(_ANSWER, digest(key)):
        return _letters(await db.read(_BETWEEN, of=conversation, first=first, last=last))
    return None


async def collect(db: Database, conversation: str, key: str | None, now: datetime) -> list[Letter]:
    """Hand over what is held. It counts as delivered from now."""
    letters = _letters(await db.read(_HELD, conversation))
    for letter in letters:
        letter.state, letter.at = "sent", now
    rows = [letter.row for letter in letters] or [0]
    span = {"conversation": conversation, "first": rows[0], "last": rows[-1], "at": now.timestamp()}
    answer = [{"key": digest(key), **span}] if key else []
    if answer or letters:
        await db.write((_ADD_ANSWER, answer), *(letter.saved() for letter in letters))
    return letters
