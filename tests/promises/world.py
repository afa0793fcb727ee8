"""The desk in this folder, and every stand-in that it talks to."""

import re
import shutil
from contextlib import AsyncExitStack
from pathlib import Path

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
