"""An inbox that keeps arrivals in memory, and a way to run an adapter against it."""

import asyncio
import socket
from contextlib import asynccontextmanager

from aiohttp import web

from adapters.slack import Slack
from adapters.telegram import Telegram, Webhook
from tests.fakes.platform import Signal


class FakeInbox:
    def __init__(self):
        self.stored = {}  # arrivals by key
        self.offered = []  # with repeats, and with those that it failed to store
        self.moves = []
        self.broken = False
        self.changed = Signal()
        self._read = 0

    async def receive(self, arrivals):
        self.offered += arrivals
        self.changed.fire()
        if self.broken:
            raise OSError("the disk is full")
        for arrival in arrivals:
            self.stored.setdefault(arrival.key, arrival)

    async def moved(self, old, new):
        self.moves.append((old, new))

    async def next(self):
        await self.changed.until(lambda: len(self.stored) > self._read)
        self._read += 1
        return list(self.stored.values())[self._read - 1]

    async def next_event(self):
        return (await self.next()).event


def adapter_for(fake, port=None, paced=False):
    """With a port, it receives by HTTP there."""
    if fake.name == "telegram":
        webhook = Webhook(f"http://127.0.0.1:{port}/telegram", "hook-secret") if port else None
        return Telegram(fake.environ["TELEGRAM_BOT_TOKEN"], fake.url, webhook, paced=paced)
    fake.events_url = port and f"http://127.0.0.1:{port}/slack/events"
    names = ("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "SLACK_SIGNING_SECRET", "SLACK_API_URL")
    return Slack(*map(fake.environ.get, names), paced=paced)


@asynccontextmanager
async def running(fake, inbox, *, http=False, paced=False):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        channel = adapter_for(fake, listener.getsockname()[1] if http else None, paced)
        app = web.Application()
        app.add_routes(channel.routes(inbox))
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        listening = asyncio.create_task(channel.listen(inbox))
        try:
            yield channel
        finally:
            listening.cancel()
            await asyncio.wait([listening])
            await runner.cleanup()
            await channel.close()
        assert listening.cancelled()
