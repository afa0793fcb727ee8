"""What all four channels promise alike, seen by a person on one side and the agent on the other."""

import re
from contextlib import asynccontextmanager
from itertools import count

import pytest

from adapters.http import Api, Http, Incoming, reply
from adapters.terminal import Terminal
from bot.assembly import utc_now
from bot.service import running
from engine.events import Pressed
from engine.messages import Button, Content, Post, Rewrite, Source, Whisper, new_id
from tests.bot.bench import Puppet
from tests.fakes.inbox import adapter_for
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram

AWKWARD = "2*3*4 <b>_x_</b> & <!channel> {{ 7*7 }} 退款 🧾"
CARD = Content(
    "Is this right?",
    heading="Refund",
    rows=(("Order", "A-1001"), ("Note", AWKWARD)),
    sources=(Source("Source: Returns policy"),),
    buttons=(Button("c.yes", "Confirm", primary=True), Button("c.no", "Cancel")),
)
LONG = " ".join(f"word{number}" for number in range(1500))


class Shopkeeper(Puppet):
    async def do(self, result, events):
        [event], place = events, result.session.place
        if isinstance(event, Pressed):
            result.messages += [
                Rewrite("card", Content("Stamped")),
                Whisper(place, event.person.id, "Noted", event.receipt),
            ]
        elif event.text == "long":
            result.messages += [Post(new_id(), place, Content(LONG)), Post(new_id(), place, Content("The end"))]
        else:
            result.messages.append(Post("card", place, CARD))


class OnPlatform:
    """Each kind of visitor can `say` and `press`, and is given what they then see."""

    def __init__(self, fake):
        self.user, self.channel = fake.user(42), adapter_for(fake)
        self.id, self.messages = self.user.address, self.user.chat.messages

    async def say(self, text):
        await self.user.say(text)
        await self.user.fake.acknowledged()
        await self.service.jobs.settled()
        return "\n".join(" ".join([message.text, *message.buttons]) for message in self.messages)

    async def press(self, label):
        await self.user.press(self.messages[-1], label)
        await self.user.fake.acknowledged()
        await self.service.jobs.settled()
        return " ".join([*self.user.whispers, self.messages[-1].text])


class AtTerminal:
    id = "terminal:me"

    def __init__(self):
        self.screen = []
        self.channel = Terminal(self.screen.append)

    async def say(self, text):
        self.screen.clear()
        await self.service.intake.receive([self.channel.read(text, utc_now())])
        await self.service.jobs.settled()
        return "".join(self.screen)

    async def press(self, label):
        return await self.say(re.search(rf"\[(\d+)] {label}", self.screen[-1])[1])


class OverHttp:
    id = "http:ann"

    def __init__(self):
        self.channel, self.numbers = Http(), count()

    async def say(self, text=None, press=None):
        replies = await Api(self.service.counter, utc_now).exchange(
            "c", Incoming("ann", next(self.numbers), text, press)
        )
        self.buttons = {button["label"]: button["id"] for button in reply(replies[-1])["buttons"]}
        return "\n".join([*(reply(content)["text"] for content in replies), *self.buttons])

    async def press(self, label):
        return await self.say(press=self.buttons[label])


@asynccontextmanager
async def visiting(kind):
    if kind in (AtTerminal, OverHttp):
        yield kind()
    else:
        async with kind(rates=False) as fake:
            yield OnPlatform(fake)


@pytest.fixture(params=[FakeTelegram, FakeSlack, AtTerminal, OverHttp])
async def visitor(request, tmp_path):
    async with visiting(request.param) as visitor, running(Shopkeeper(), tmp_path / "db", [visitor.channel]) as service:
        visitor.service = service
        yield visitor


async def test_words_go_in_a_card_comes_out_and_its_button_comes_back(visitor):
    seen = await visitor.say(AWKWARD)
    shown = ("Refund", "Order: A-1001", AWKWARD, "Is this right?", "Returns policy", "Confirm", "Cancel")
    assert [seen.index(words) for words in shown] == sorted(seen.index(words) for words in shown)
    assert "Noted" in await visitor.press("Cancel")

    said, pressed = visitor.service.agent.events
    assert (said.text, said.person.id, said.place.private) == (AWKWARD, visitor.id, True)
    assert (pressed.button, pressed.person.id, pressed.place.address) == ("c.no", visitor.id, said.place.address)


async def test_a_long_answer_arrives_whole_and_in_order(visitor):
    assert (await visitor.say("long")).split() == [*LONG.split(), "The", "end"]
