"""A write that waits for consent."""

from datetime import datetime
from typing import Any

from msgspec import Struct

from engine.calls import Request
from engine.events import Person


class Approval(Struct, frozen=True, omit_defaults=True):
    """A team that has to agree to a write."""

    team: str
    why: str  # for that team
    says: str = ""  # for the requester


class Proposal(Struct, frozen=True, omit_defaults=True):
    id: str  # `request.id` in templates, and the idempotency key
    conversation: str
    requester: Person
    account: str | None
    task: str
    version: int
    fingerprint: str  # of the task and its calls
    values: dict[str, Any]
    request: Request
    expires: datetime
    approved_by: tuple[str, ...] = ()  # teams
