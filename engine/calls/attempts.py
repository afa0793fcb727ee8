"""How one attempt at a request can end. Reasons are for staff, and hold no secret."""

from dataclasses import dataclass
from typing import Any


class CallFailed(Exception):
    """A call could not be made, or a read got no usable answer."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True, slots=True)
class Answered:
    value: Any


@dataclass(frozen=True, slots=True)
class Refused:
    """Nothing was done, and asking again would not help."""

    reason: str
    status: int | None = None


@dataclass(frozen=True, slots=True)
class Busy:
    """Nothing was done, and it may work shortly."""

    reason: str
    wait_seconds: float = 0


@dataclass(frozen=True, slots=True)
class Lost:
    """The work may have been done."""

    reason: str
    timed_out: bool = False


type Attempt = Answered | Refused | Busy | Lost
