from datetime import UTC, datetime
from decimal import Decimal

import pytest

from engine.calls import Caller, Progress
from engine.outcomes import Done, Failed
from tasks import bundled
from tasks.loader import load_desk


@pytest.fixture
async def shop():
    caller = Caller(load_desk(bundled.folder("shop")), {}, lambda: datetime.now(UTC))
    yield caller
    await caller.close()


async def order(shop, number, customer, today="2027-03-10"):
    return await shop.read(shop.prepare("get_order", {"id": number, "customer": customer, "today": today}, {}))


async def refund(shop, customer, amount, key):
    async def save(progress): ...

    arguments = {"order": "A-1001", "customer": customer, "amount": Decimal(amount), "reason": "damaged"}
    return await shop.write(shop.prepare("create_refund", arguments, {}), key, Progress(), save)


async def test_orders_belong_to_whoever_asks_and_are_dated_from_today(shop):
    found = await order(shop, "A-1001", "telegram:7", today="2031-01-06")
    assert (found["customer"], found["delivered_on"]) == ("telegram:7", "2031-01-01")
    assert (await order(shop, "B-2001", "telegram:7"))["customer"] != "telegram:7"
    assert await order(shop, "A-9999", "telegram:7") is None


async def test_refunds_are_kept_for_each_customer_and_made_once_for_each_key(shop):
    assert await refund(shop, "ann", "20", "k1") == await refund(shop, "ann", "20", "k1") == Done({"id": "R-501"})
    assert (await order(shop, "A-1001", "ann"))["refundable"] == Decimal("29.90")
    assert (await order(shop, "A-1001", "bob"))["refundable"] == Decimal("49.90")
    assert isinstance(await refund(shop, "ann", "30", "k2"), Failed)
