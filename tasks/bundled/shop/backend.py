"""A made-up shop. Whoever asks has the same four orders, and their own changes to them.

Changes are kept in memory, so the shop starts afresh whenever Frontdesk does.
"""

from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from threading import Lock
from typing import Any, NamedTuple

from tasks.calls import NothingHappened


class Order(NamedTuple):
    item: str
    paid: Decimal
    status: str
    delivered_days_ago: int | None = None
    owner: str | None = None  # None means whoever asks


ORDERS = {
    "A-1001": Order("Ceramic teapot", Decimal("49.90"), "delivered", 5),
    "A-1002": Order("Cast-iron casserole", Decimal("80.00"), "not_shipped"),
    "A-1003": Order("Espresso machine", Decimal("1499.00"), "delivered", 9),
    "A-1004": Order("Linen apron", Decimal("35.00"), "delivered", 54),
    "B-2001": Order("Chef's knife", Decimal("60.00"), "shipped", owner="somebody else"),
}

_changes: defaultdict[tuple[str, str], dict[str, Any]] = defaultdict(dict)  # by customer and order
_refund_ids: dict[str, str] = {}  # by idempotency key
_report_ids: dict[str, str] = {}
_lock = Lock()  # calls may run in several threads


def get_order(id: str, customer: str, today: str) -> dict[str, Any] | None:
    order = ORDERS.get(id)
    if order is None:
        return None
    changes = _changes.get((customer, id), {})
    refunded = changes.get("refunded", Decimal("0.00"))
    days_ago = order.delivered_days_ago
    return {
        "id": id,
        "customer": order.owner or customer,
        "item": order.item,
        "status": order.status,
        "address": "Calle de Alcalá 20, 28014 Madrid",
        "delivered_on": None if days_ago is None else str(date.fromisoformat(today) - timedelta(days=days_ago)),
        "paid": order.paid,
        "refunded": refunded,
        "refundable": order.paid - refunded,
        **changes,
    }


def create_refund(order: str, customer: str, amount: Decimal, reason: str, key: str) -> dict[str, Any]:
    with _lock:
        if key not in _refund_ids:
            refunded = _changes[customer, order].get("refunded", Decimal("0.00")) + amount
            if refunded > ORDERS[order].paid:
                raise NothingHappened("that is more than is left to refund")
            _changes[customer, order].update(refunded=refunded, refund_reason=reason)
            _refund_ids[key] = f"R-{501 + len(_refund_ids)}"
        return {"id": _refund_ids[key]}


def change_address(order: str, customer: str, address: str) -> dict[str, Any]:
    _changes[customer, order]["address"] = address
    return {"id": order, "address": address}


def cancel_order(order: str, customer: str) -> dict[str, Any]:
    paid = ORDERS[order].paid
    _changes[customer, order].update(status="cancelled", refunded=paid)
    return {"id": order, "refunded": paid}


def report_damage(order: str, customer: str, arrived_on: str, damage: str, key: str) -> dict[str, Any]:
    with _lock:
        _changes[customer, order]["damage"] = {"arrived_on": arrived_on, "description": damage}
        return {"id": _report_ids.setdefault(key, f"D-{301 + len(_report_ids)}")}
