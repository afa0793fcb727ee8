"""Events on their way in."""

from base64 import urlsafe_b64encode
from datetime import datetime
from hashlib import blake2s
from secrets import token_urlsafe
from typing import Any

from sqlalchemy.dialects.postgresql import insert  # SQLite has the same ON CONFLICT clause

from bot.store.database import Change
from bot.store.tables import inbox
from engine.events import Event, Linked, Pressed, Refused, Said, StaffPressed, StaffSaid
from tasks.jsonio import dumps

_ADD_NEW = insert(inbox).inline()
_ADD = _ADD_NEW.on_conflict_do_nothing()


def digest(text: str) -> str:
    return urlsafe_b64encode(blake2s(text.encode(errors="surrogatepass"), digest_size=18).digest()).decode()


def author(event: Event) -> str | None:
    match event:
        case Said(person=person) | Pressed(person=person) | Refused(person=person) | Linked(person=person):
            return person.id
        case StaffSaid(said=inner) | StaffPressed(pressed=inner):
            return inner.person.id
    return None


def add(conversation: str, event: Event, at: datetime, key: str | None = None, turn: int | None = None) -> Change:
    """Does nothing if the key is known. Give a turn to record an event that is not to wait for one."""
    row: dict[str, Any] = {
        "key": digest(key) if key else token_urlsafe(18),
        "conversation": conversation,
        "turn": turn,
        "person": author(event),
        "at": at.timestamp(),
        "event": dumps(event),
    }
    return _ADD, [row]


def once(addition: Change) -> Change:
    """Makes a known key reject the whole write, so that a redelivery does not repeat the changes beside it."""
    return _ADD_NEW, addition[1]
