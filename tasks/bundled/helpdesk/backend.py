"""A made-up ticket system. Tickets are kept in memory, so it starts afresh whenever Frontdesk does."""

from itertools import count
from typing import Any

_numbers = count(101)
_tickets: dict[str, dict[str, Any]] = {}  # by idempotency key


def create_ticket(summary: str, category: str, priority: str, details: str, requester: str, key: str) -> dict[str, Any]:
    ticket = {"summary": summary, "category": category, "priority": priority, "details": details}
    return _tickets.setdefault(key, {"id": f"IT-{next(_numbers)}", "requester": requester, **ticket})
