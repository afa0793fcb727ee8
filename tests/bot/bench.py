"""A service in the test's own process, with a channel that records and an agent that does as it is told."""

import asyncio
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from itertools import count
from types import SimpleNamespace

from msgspec.structs import replace

from adapters.channel import Arrival
from adapters.textual import Textual
from bot.service import running
from engine.events import Person, Place, Pressed, Said, conversation_id
from engine.messages import Content, Post, new_id
from engine.ports import TurnResult
from engine.session import Line
from tasks.desk import Profile
from tests.fakes.platform import Signal

STAFF_CHAT = Place("slack", "STAFF", private=False)


class Clock:
    def __init__(self):
        self.now = datetime(2027, 3, 10, 10, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


class Recorder(Textual):
    """`|` splits a message. `faults[text]` lists what its next attempts meet: an error, or an event to wait for."""

    name = "slack"
    bursts = True

    def __init__(self):
        self.sent, self.marked, self.rewrites, self.faults = [], [], {}, {}
        self.changed = Signal()

    def texts(self, chat="ann"):
        return [content.plain() for place, _, content in self.sent if place.chat == chat]

    def last(self, chat="ann"):
        return [content for place, _, content in self.sent if place.chat == chat][-1]

    def split(self, content):
        return [Content(part) for part in content.text.split("|")] if "|" in content.text else [content]

    async def post(self, place, content):
        if faults := self.faults.get(content.text):
            if isinstance(fault := faults.pop(0), Exception):
                raise fault
            await fault.wait()
        self.sent.append((place, ref := new_id(), content))
        self.changed.fire()
        return ref

    async def open_thread(self, chat, content):
        ref = await self.post(Place(self.name, chat, private=False), content)
        return Place(self.name, chat, ref, private=False), ref

    async def rewrite(self, place, ref, content):
        self.rewrites[ref] = content

    async def whisper(self, place, person, receipt, text):
        await self.post(place, Content(text))

    async def mark_delivered(self, place, ref):
        self.marked.append(ref)


class Puppet:
    """Echoes each turn's events, unless a test gives it something else to `do`."""

    model = None

    def __init__(self, **profile):
        profile = {"burst_wait": "0 seconds", "teams": {"support": {"desk": STAFF_CHAT.address}}} | profile
        self.desk = SimpleNamespace(profile=Profile(name="Test", **profile))
        self.turns, self.changed = [], Signal()

    async def turn(self, session, events, standing, records):
        self.turns.append(list(events))
        self.standing = standing
        self.changed.fire()
        for event in events:
            session.person, session.place = (
                getattr(event, "person", session.person),
                getattr(event, "place", session.place),
            )
            if isinstance(event, Said):
                session.remember(Line("person", event.text))
        result = TurnResult(session)
        await self.do(result, events)
        return result

    async def do(self, result, events):
        words = [getattr(event, "text", None) or getattr(event, "why", None) for event in events]
        if any(words):
            result.messages.append(Post(new_id(), result.session.place, Content(" ".join(filter(None, words)))))

    @property
    def events(self):
        return [event for turn in self.turns for event in turn]

    async def close(self):
        pass


class Bench:
    def __init__(self, database):
        self.database, self.clock, self.channel, self._keys = database, Clock(), Recorder(), count()

    @asynccontextmanager
    async def running(self, agent, channels=(), **options):
        """Leaving it is a crash: nothing is drained."""
        options = {"drain": 0} | options
        async with running(agent, self.database, [self.channel, *channels], self.clock, **options) as self.service:
            self.service.courier.pauses = (0, 0, 0)
            yield self.service

    def said(self, text, who="ann", place=None, key=None, **details):
        person, place = Person(f"slack:{who}", who), place or Place("slack", who)
        said = replace(Said(self.clock(), person, place, new_id(), text), **details)
        return self._arrival(said, key)

    def pressed(self, button, who="ann", place=None):
        return self._arrival(Pressed(self.clock(), Person(f"slack:{who}", who), place or Place("slack", who), button))

    def _arrival(self, event, key=None):
        conversation = conversation_id(event.place.chat, event.place.thread, event.person.id)
        return Arrival(key or str(next(self._keys)), conversation, event)

    async def send(self, *arrivals):
        await self.service.intake.receive(arrivals)

    async def settle(self, *arrivals):
        await self.send(*arrivals)
        await asyncio.wait_for(self.service.jobs.settled(), 20)

    async def say(self, *arguments, **details):
        await self.settle(self.said(*arguments, **details))

    async def press(self, label, who="ann", chat="ann", place=None):
        buttons = [button for to, _, content in self.channel.sent if to.chat == chat for button in content.buttons]
        await self.settle(self.pressed([b.id for b in buttons if b.label == label][-1], who, place))
