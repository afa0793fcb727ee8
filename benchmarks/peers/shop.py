"""What the three frameworks share: the demo shop's backend, its refund rules, and Frontdesk's own article search."""

from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from uuid import uuid4

import aiosqlite
from openai import DefaultAioHttpClient

from benchmarks.conversations import ORDER
from tasks.bundled.shop import backend

INSTRUCTIONS = """You are the support agent of Juniper Kitchen. Answer questions from the help articles, and name your
source. For a refund, get the order number and the reason, look the order up, then call create_refund. Refund only
delivered orders, within 30 days, and never more than is refundable. Write briefly."""


@dataclass
class Customer:
    id: str
    articles: str = ""  # found for the message before the model is asked

    def instructions(self):
        return f"{INSTRUCTIONS}\n\n{self.articles}".strip()

    def order(self, order):
        return backend.get_order(order, self.id, date.today().isoformat())

    def refund(self, order, amount, reason):
        return backend.create_refund(order, self.id, round(Decimal(amount), 2), reason, key=uuid4().hex)


class Peer:
    async def refunded(self, user):
        return Customer(user).order(ORDER)["refunded"]


def card(arguments):
    return "Refund {amount:.2f} EUR for {order} ({reason})? Confirm or cancel.".format_map(arguments)


def http_client():
    """The SDK's quicker transport, which Frontdesk uses too."""
    return DefaultAioHttpClient()


@asynccontextmanager
async def connected(database):
    """Each statement is its own transaction, which saves a trip."""
    async with aiosqlite.connect(database, isolation_level=None) as connection:
        await connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL")
        yield connection
