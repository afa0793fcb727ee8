"""The demo shop as real processes meet it: a copy of its folder, a full database, and customers on each channel."""

import shutil
import sqlite3
from contextlib import closing
from itertools import cycle
from uuid import uuid4

from benchmarks import demo
from benchmarks.conversations import Customers
from tasks import bundled

PATIENCE_SECONDS = 90
SAMPLE = 100  # conversations that are really held; a fuller database has copies of them
NAMES = {"conversation", "person", "key", "name"}  # columns that must differ in each copy


def shop_at(folder):
    """With `burst_wait: 0`."""
    shutil.copytree(bundled.folder("shop"), folder)
    with (folder / "desk.yaml").open("a", encoding="utf-8") as profile:
        profile.write("burst_wait: 0 seconds\n")
    return folder


async def fill(database, conversations, model):
    """Refunds and questions, half of each. One is by the user `direct:0`."""
    customers = Customers()
    async with demo.opened(database, model.environ()) as bot:
        for user, talk in zip(range(SAMPLE), cycle([customers.refund, customers.ask])):
            await talk(bot, str(user))
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-500000")
        connection.execute("CREATE TEMP TABLE copies (mark TEXT)")
        marks = [[uuid4().hex[:6]] for _ in range(conversations // SAMPLE - 1)]
        connection.executemany("INSERT INTO copies VALUES (?)", marks)
        for table in ("sessions", "inbox", "log", "outbox", "effects"):
            columns = [_copied(*column) for column in connection.execute(f"PRAGMA table_info({table})")]
            connection.execute(f"INSERT INTO {table} SELECT {', '.join(columns)} FROM copies CROSS JOIN {table}")
        connection.commit()
    return database


def _copied(_number, name, kind, *_):
    if name in NAMES or (name, kind) == ("id", "TEXT"):
        return f'"{name}" || mark'
    return {"id": "NULL", "slot": "random()"}.get(name, f'"{name}"')


class OnPlatform:
    """Customers on the stand-in for Telegram or Slack."""

    def __init__(self, platform):
        self.platform, self.latest = platform, {}

    async def say(self, user, text):
        await self.platform.user(user).say(text)
        return await self._reply(user)

    async def confirm(self, user):
        await self.platform.user(user).press(self.latest[user], "Confirm")
        return await self._reply(user)

    async def _reply(self, user):
        self.latest[user] = await self.platform.user(user).next_message(timeout=PATIENCE_SECONDS)
        return self.latest[user].text


class OverHttp:
    """Customers of the HTTP API, whose requests go to each of the servers in turn."""

    def __init__(self, *servers):
        self.servers, self.latest = cycle(servers), {}

    async def say(self, user, text):
        return await self._post(user, text=text)

    async def confirm(self, user):
        return await self._post(user, press=self.latest[user]["buttons"][0]["id"])

    async def _post(self, user, **message):
        body = {"user": user, "message_id": uuid4().hex, **message}
        async with next(self.servers).client.post(f"/v1/conversations/{user}/messages", json=body) as response:
            [self.latest[user]] = (await response.json())["replies"]
        return self.latest[user]["text"]
