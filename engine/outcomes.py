"""How a confirmed write can end."""

from typing import Any

from msgspec import Struct


class Done(Struct, frozen=True, tag=True):
    result: Any = None


class Failed(Struct, frozen=True, tag=True):
    """Nothing was changed. The reason is for staff, never for the customer."""

    reason: str


class Unknown(Struct, frozen=True, tag=True):
    """The request may have arrived, so it must not be sent again blindly."""

    reason: str


type Outcome = Done | Failed | Unknown


class Objection(Struct, frozen=True, tag=True):
    """The recheck stopped the write before anything was sent."""

    reason: str
    needs_approval: str | None = None  # the team, when approval is all that is missing
