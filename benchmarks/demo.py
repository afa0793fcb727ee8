"""The demo shop in the real service, behind a channel that hands each reply straight to its customer."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import timedelta
from uuid import uuid4

from adapters.channel import Arrival
from adapters.textual import Textual
from benchmarks.conversations import ORDER
from bot.assembly import build_agent, utc_now
from bot.service import running
from bot.settings import Settings
from engine.events import Person, Place, Pressed, Said, conversation_id
from tasks import bundled
from tasks.loader import load_desk

PATIENCE_SECONDS = 60


class Direct(Textual):
    name = "direct"
    bursts = True  # as on Slack and Telegram

    def __init__(self):
        self.waiting = {}

    async def post(self, place, content):
        self.waiting.pop(place.chat).set_result(content)
        return "1"

    async def rewrite(self, place, ref, content): ...


class Frontdesk:
    def __init__(self, service, channel):
        self.service, self.channel = service, channel
        self.confirm_buttons = {}

    async def say(self, user, text):
        return await self._exchange(user, Said, uuid4().hex[:10], text)

    async def confirm(self, user):
        return await self._exchange(user, Pressed, self.confirm_buttons.pop(user))

    async def refunded(self, user):
        caller, asked = self.service.agent.caller, {"id": ORDER, "customer": f"direct:{user}", "today": "2027-01-01"}
        get_order = await caller._backends._functions.load("backend:get_order")  # the desk's own copy of the shop
        return get_order(**asked)["refunded"]

    async def _exchange(self, user, kind, *details):
        event = kind(self.service.clock(), Person(f"direct:{user}"), Place("direct", user), *details)
        reply = self.channel.waiting[user] = asyncio.Future()
        await self.service.intake.receive([Arrival(uuid4().hex, conversation_id("direct", user), event)])
        async with asyncio.timeout(PATIENCE_SECONDS):
            content = await reply
        if content.buttons and content.buttons[0].label == "Confirm":
            self.confirm_buttons[user] = content.buttons[0].id
        return content.plain()


@asynccontextmanager
async def opened(database, model, clock=utc_now, bursts=False):
    """`model` is its environment variables. It has default settings, but for `burst_wait: 0` unless `bursts` is set."""
    desk = load_desk(bundled.folder("shop"))
    if not bursts:
        desk = replace(desk, profile=desk.profile.model_copy(update={"burst_wait": timedelta(0)}))
    settings = Settings(desk.folder, model)
    agent, channel = build_agent(desk, settings, clock), Direct()
    if agent.knowledge.notice:
        raise SystemExit(agent.knowledge.notice)
    async with running(agent, database, [channel], clock) as service:
        yield Frontdesk(service, channel)
