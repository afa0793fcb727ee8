"""Everything that can happen to a conversation."""

from base64 import urlsafe_b64encode
from datetime import datetime
from hashlib import blake2s
from typing import Literal

from msgspec import Struct

from engine.outcomes import Objection, Outcome


class Person(Struct, frozen=True, omit_defaults=True):
    id: str  # `telegram:42`
    name: str = ""
    email: str | None = None  # only when the platform vouches for it
    language: str | None = None  # the platform's setting: a first guess
    outsider: bool = False  # a Slack guest, or someone from another organisation
    unverified: bool = False  # Slack has not said who this is, or who else can read the place


class Place(Struct, frozen=True, omit_defaults=True):
    channel: str  # `telegram`, `slack`, `terminal` or `http`
    chat: str
    thread: str | None = None
    private: bool = True  # nobody else can read it
    outsiders: bool = False  # guests or other organisations can read it

    @property
    def address(self) -> str:
        """As a desk names it: `slack:C0SUPPORT`."""
        return f"{self.channel}:{self.chat}"


class File(Struct, frozen=True, omit_defaults=True):
    channel: str
    ref: str  # what that channel needs to fetch it; never a link that holds a token
    kind: Literal["photo", "voice", "video", "sticker", "file"]
    name: str
    size: int | None = None


class Said(Struct, frozen=True, omit_defaults=True, tag=True):
    at: datetime  # when it was sent, by the platform's clock
    person: Person
    place: Place
    ref: str  # the platform's id for the message; an edit has its original's
    text: str = ""
    files: tuple[File, ...] = ()
    edited: bool = False
    forwarded: bool = False  # the words were first written elsewhere, perhaps by someone else
    addressed: bool = True  # false for talk in a group that neither mentions nor answers the bot
    reply_to: str | None = None
    # The rest is filled in at the inbox.
    received: datetime | None = None
    after_own: bool = False  # in a group: nobody else is known to have written there since this person last did
    masked: tuple[Literal["card", "secret"], ...] = ()


class Pressed(Struct, frozen=True, omit_defaults=True, tag=True):
    at: datetime
    person: Person
    place: Place
    button: str
    receipt: str | None = None  # what the channel needs to answer this press privately


class StaffSaid(Struct, frozen=True, tag=True):
    """A message in the staff thread of one of this conversation's cases."""

    case: str
    said: Said


class StaffPressed(Struct, frozen=True, tag=True):
    """A press in a team's channel, on a button that this conversation drew."""

    pressed: Pressed


class Refused(Struct, frozen=True, tag=True):
    """The inbox turned a message away, or set aside a message or outcome that kept crashing its turn."""

    person: Person
    place: Place
    why: Literal["too_long", "too_fast", "crashed", "unreported", "paused"]


class Linked(Struct, frozen=True, tag=True):
    """The person opened an account link."""

    person: Person
    place: Place
    worked: bool


class Settled(Struct, frozen=True, tag=True):
    """The effect runner has finished with a confirmed proposal."""

    proposal: str
    outcome: Outcome | Objection


class Undelivered(Struct, frozen=True, omit_defaults=True, tag=True):
    """A message, or a file with it, can never reach the person; or a question, the team."""

    message: str
    reason: str
    relayed_from: Place | None = None  # the staff thread, if it was a staff message


class Woke(Struct, frozen=True, tag=True):
    """The time that the session asked for has come."""


type Event = Said | Pressed | StaffSaid | StaffPressed | Refused | Linked | Settled | Undelivered | Woke


def conversation_id(*parts: str | None) -> str:
    """A short, opaque name for one person in one place."""
    return urlsafe_b64encode(blake2s(repr(parts).encode(), digest_size=12).digest()).decode()
