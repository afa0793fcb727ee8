"""What the engine needs from the service that runs it, and what it gives back."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, Protocol

from msgspec import Struct

from engine.events import File
from engine.messages import Message
from engine.proposal import Proposal
from engine.session import Session

type Log = Callable[..., None]
"""`log(kind, **details)` adds an entry to the audit trail."""
type Entry = Mapping[str, Any]
"""One of those entries: its `kind`, and the details."""


class Standing(Struct, frozen=True):
    """What is known of a conversation's person across all of their conversations."""

    account: str | None = None
    unsettled: frozenset[str] = frozenset()  # tasks with a write of theirs whose outcome is unknown


class Records(Protocol):
    """Reads that few turns need."""

    async def delivered_at(self, message: str) -> datetime | None:
        """When the send that delivered this message began, after waiting for one that is under way."""

    async def download(self, file: File) -> bytes:
        """Raises OSError, with a reason, if the file cannot be had."""


class Resolve(Struct, frozen=True):
    """Staff have found out whether a write with an unknown outcome happened."""

    proposal: str
    went_through: bool  # if not, it is rechecked and sent again


class TurnResult(Struct):
    """All of it is stored in one commit, or none of it."""

    session: Session
    messages: list[Message] = []
    effects: list[Proposal | Resolve] = []
    log: list[dict[str, Any]] = []  # each entry has a `kind`
    forget: bool = False  # erase the person once the messages have gone out
