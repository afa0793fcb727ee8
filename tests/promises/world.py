"""The desk in this folder, and every stand-in that it talks to."""

import asyncio
import re
import shutil
import socket
from contextlib import AsyncExitStack
from pathlib import Path

from sqlalchemy import select

from bot.assembly import utc_now
from bot.store import pending
from bot.store.database import open_database
from bot.store.tables import metadata
from tests.fakes.model import FakeModel
from tests.fakes.shop import Shop
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram
from tests.promises.launcher import ForkedServe

OPENINGS = {"refund": "I want a refund", "ticket": "I need to report a fault"}


def newest_message(request):
    return request["messages"][1]["content"].rpartition("\n## ")[2]


def step(action, **parameters):
    return {"action_type": action, "action_param": parameters}


def understand(request):
    """A model that knows this desk's few sentences."""
    said = newest_message(request)
    found = {"order_id": re.search(r"[A-Z]-\d{4}", said), "amount": re.search(r"\d+ USD", said)}
    fields = {name: match[0] for name, match in found.items() if match}
    if OPENINGS["ticket"] in said:
        return step("run_task", task="ticket", fields=fields)
    if OPENINGS["refund"] in said or "amount" in fields:
        return step("run_task", task="refund", fields=fields)
    if fields:
        is_ticket = f"{OPENINGS['ticket']}\n" in request["messages"][1]["content"]
        return step("run_task", task="ticket" if is_ticket else "refund", fields=fields)
    if "open" in said:
        return step("finish", answer="We open at nine on weekdays.", sources=["opening-hours"])
    return step("finish", answer="Hello there.", small_talk=True)


class World:
    def __init__(self, folder, database=None):
        self.desk = shutil.copytree(Path(__file__).with_name("desk"), folder / "desk")
        self.database = database or self.desk / ".frontdesk" / "frontdesk.db"
        self.shop, self.model = Shop(), FakeModel(default=understand, key="the-model-key")
        self.telegram, self.slack = FakeTelegram(rates=False), FakeSlack(rates=False)
        self.platforms = {"telegram": self.telegram, "slack": self.slack}
        self.support = self.slack.user(7, self.slack.room())
        self.finance = self.telegram.user(7, self.telegram.room())
        self._stack = AsyncExitStack()

    async def __aenter__(self):
        for fake in (self.shop, self.model, self.telegram, self.slack):
            await self._stack.enter_async_context(fake)
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    def configure(self, lines):
        with (self.desk / "desk.yaml").open("a") as profile:
            print(lines, file=profile)

    def server(self, **options):
        """Not started yet. It is killed at the end."""
        settings = self.shop.environ | self.model.environ | self.telegram.environ | self.slack.environ
        if isinstance(self.database, str):
            settings["FRONTDESK_DATABASE_URL"] = self.database
        server = ForkedServe(self.desk, **settings | options)
        self._stack.push_async_callback(server.kill)
        return server

    async def serve(self, **options):
        return await self.server(**options).start()

    def by_webhooks(self):
        """The settings with which both platforms call the server, at an address that outlasts a restart."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            listen = f"127.0.0.1:{free.getsockname()[1]}"
        self.slack.events_url = f"http://{listen}/slack/events"
        hook = {"TELEGRAM_WEBHOOK_URL": f"http://{listen}/telegram", "TELEGRAM_WEBHOOK_SECRET": "the-webhook-secret"}
        return {"FRONTDESK_LISTEN": listen, **hook}

    async def card_for(self, user, order, amount=20):
        self.shop.add_order(order, user.address, refundable="1000")
        await user.say(OPENINGS["refund"])
        for question, answer in (("order number", order), ("How much", f"{amount} USD")):
            await user.next_message(question)
            await user.say(answer)
        return await user.next_message(order)

    async def rows(self, name):
        table = metadata.tables[name]
        async with open_database(self.database) as db:
            return [dict(zip(table.c.keys(), row, strict=True)) for row in await db.read(select(table))]

    async def idle(self, timeout=60):
        """Wait until everything is acknowledged, and no server has work left. None announces that, so this looks."""
        async with asyncio.timeout(timeout), open_database(self.database) as db:
            while any(fake.pending for fake in self.platforms.values()) or await pending.everywhere(db, utc_now()):
                await asyncio.sleep(0.02)
