"""The service in this process, between the real adapters, stand-ins for both platforms and a shop's backend."""

import shutil
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import yaml

from bot.assembly import build_agent
from bot.service import running
from bot.settings import Settings
from tasks.loader import load_desk
from tests.fakes.inbox import adapter_for

BIKE_SHOP = Path(__file__).with_name("desk")
TUESDAY_MORNING = datetime(2027, 2, 9, 10, tzinfo=UTC)
STAFF = ((11, "Mia"), (12, "Noor"), (13, "Omar"), (14, "Pia"))

everywhere = pytest.mark.parametrize("layout", ["slack", "forum", "group"])
both_ways = pytest.mark.parametrize("layout", ["slack", "forum"])


class Someone:
    """A person in a chat. Whatever they do returns once the service has done all that follows from it."""

    def __init__(self, office, user):
        self.office, self.user, self.chat, self.address = office, user, user.chat, user.address

    async def say(self, text="", **how):
        """Returns what the bot then said in this chat."""
        return await self._doing(self._write(text, how))

    async def press(self, label, message=None):
        """On the newest message that has shown such a button, unless another is given."""
        return await self._doing(self.user.press(message or with_button(self.chat, label), label))

    @property
    def whisper(self):
        return self.user.whispers.pop()

    async def _write(self, text, how):
        self.wrote = await self.user.say(text, **how)

    async def _doing(self, act):
        before = len(self.chat.messages)
        await act
        await self.office.settle()
        return text_of(self.chat.messages[before:])


class Office:
    def __init__(self, folder, cache, telegram, slack, shop, layout):
        """`layout` is where staff work. The customer is on the other platform."""
        self.folder, self.telegram, self.slack, self.shop = folder, telegram, slack, shop
        self._cache = cache
        self.now, self.environ, self._stack = TUESDAY_MORNING, shop.environ, AsyncExitStack()
        if layout == "slack":
            self.inside, self.outside = slack, telegram
            self.workshop, self.accounts = slack.room("C0WORKSHOP"), slack.room("C0ACCOUNTS")
        else:
            self.inside, self.outside = telegram, slack
            self.workshop, self.accounts = (telegram.room(id, forum=layout == "forum") for id in (-1001, -1002))
        self.customer = self.person(self.outside, 1, name="Carla")
        self.mia, self.noor = (self.person(self.inside, id, self.workshop, name=name) for id, name in STAFF[:2])
        self.omar, self.pia = (self.person(self.inside, id, self.accounts, name=name) for id, name in STAFF[2:])
        self.teams = {
            "workshop": {"desk": self.workshop.address, "approvers": [self.mia.address], "remind_after": "10 minutes"},
            "accounts": {"desk": self.accounts.address, "approvers": [self.omar.address, self.pia.address]},
        }
        self.order = shop.add_order("K-204", self.customer.address, refundable="1200")

    def person(self, platform, id, room=None, **details):
        return Someone(self, platform.user(id, room, **details))

    async def open(self, desk=BIKE_SHOP, without=(), files=None, **profile):
        """Serve a copy of the desk, with these keys of desk.yaml and these files in place of its own."""
        shutil.copytree(desk, self.folder, ignore=shutil.ignore_patterns(".*", "tests", *without))
        profile = yaml.safe_load((desk / "desk.yaml").read_text(encoding="utf-8")) | {"teams": self.teams} | profile
        for name, text in {"desk.yaml": yaml.safe_dump(profile, sort_keys=False), **(files or {})}.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text(text, encoding="utf-8")
        (self.folder / ".frontdesk").mkdir()
        (self.folder / ".frontdesk/cache").symlink_to(self._cache)
        await self.restart()

    async def restart(self):
        await self.close()
        settings = Settings(self.folder, self.environ)
        agent = build_agent(load_desk(self.folder), settings, lambda: self.now)
        channels = [adapter_for(self.telegram), adapter_for(self.slack)]
        self.service = await self._stack.enter_async_context(running(agent, settings.database, channels, agent.clock))

    async def close(self):
        await self._stack.aclose()

    async def acknowledged(self):
        await self.telegram.acknowledged()
        await self.slack.acknowledged()

    async def settle(self):
        await self.acknowledged()
        await self.service.jobs.settled()

    async def later(self, **time):
        self.now += timedelta(**time)
        await self.settle()

    async def taken_case(self):
        """The first message of a new case, which Mia has taken."""
        await self.customer.say("I would like to speak to someone")
        case = with_button(self.workshop, "Take")
        await self.mia.press("Take")
        return case


def with_button(chat, label):
    return next(message for message in reversed(chat.messages) if label in message.past_buttons | message.buttons)


def text_of(messages):
    return "\n".join(message.text for message in messages)


def thread_of(first):
    return [message for message in first.chat.messages if (message.thread or message.id) == (first.thread or first.id)]


def threads_in(chat):
    return len({message.thread or message.id for message in chat.messages})


def files_in(messages):
    return [(message.file.kind, message.file.data) for message in messages if message.file]


def step(action, **param):
    return {"action_type": action, "action_param": param}
