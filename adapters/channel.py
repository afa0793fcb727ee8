"""What a channel is to the service, and the service to a channel."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from engine.events import File, Person, Place, Pressed, Said
from engine.messages import Content


@dataclass(frozen=True, slots=True)
class Arrival:
    key: str  # the same for every delivery of this event, and for no other
    conversation: str
    event: Said | Pressed


class Inbox(Protocol):
    async def receive(self, arrivals: Sequence[Arrival]) -> None:
        """Returns once they are stored. If it raises, the platform must not be acknowledged."""

    async def moved(self, old: str, new: str) -> None:
        """A chat has a new address, as when a Telegram group becomes a supergroup."""


@dataclass
class TryLater(Exception):
    reason: str
    after: float | None = None  # seconds, when the platform said
    may_have_arrived: bool = False  # the request went out, and no answer came


@dataclass
class Undeliverable(Exception):
    """Trying again cannot help."""

    reason: str


@dataclass
class Moved(Exception):
    chat: str


@runtime_checkable
class Verifier(Protocol):
    """A channel whose events may have to be acknowledged before it knows who is there."""

    async def verify(self, person: Person, place: Place) -> tuple[Person, Place]:
        """Waits some seconds for the platform. The person is still unverified if it does not say."""


class Channel(Protocol):
    """Each method makes one attempt, and raises TryLater, Undeliverable or Moved. The outbox does the retrying."""

    name: str
    bursts: bool  # whether people type in bursts here, so that `burst_wait` applies

    @property
    def trouble(self) -> str | None:
        """Why it cannot receive at the moment."""

    async def listen(self, inbox: Inbox) -> None:
        """Receive until cancelled."""

    def split(self, content: Content) -> list[Content]:
        """Parts that each fit one message. The buttons are on the last."""

    async def post(self, place: Place, content: Content) -> str:
        """Returns the platform's id for the new message."""

    async def open_thread(self, chat: str, content: Content) -> tuple[Place, str]:
        """Start a staff thread. Returns where its further messages go, and the first message's id."""

    async def rewrite(self, place: Place, ref: str, content: Content) -> None: ...

    async def whisper(self, place: Place, person: str, receipt: str | None, text: str) -> None: ...

    async def erase(self, place: Place, ref: str) -> None: ...

    async def mark_delivered(self, place: Place, ref: str) -> None: ...

    async def typing(self, place: Place, ref: str) -> None:
        """Show that an answer to the message `ref` is on its way."""

    async def download(self, file: File) -> bytes: ...

    async def upload(self, place: Place, file: File, data: bytes) -> str | None:
        """Returns the new message's id, where staff can answer it in a chain of replies."""

    async def close(self) -> None: ...
