"""Customers and staff for the crash test. They know only what their chat shows them."""

import asyncio
import itertools
import random
import re
from contextlib import suppress
from dataclasses import dataclass, field

import aiohttp

from tests.fakes.platform import Chat, Message, User
from tests.promises.world import OPENINGS

ENDINGS = {"✅": "done", "did not go through": "failed", "Nothing was carried out": "declined", "dropped": "cancelled"}
MOST_MESSAGES = 60  # a conversation that goes round in circles is stuck too
# How each kind of customer treats their card.
HABITS = {
    "refund": ("press", "press twice", "correct", "need approval", "cancel", "walk away"),
    "ticket": ("press", "press twice", "type yes", "cancel", "walk away"),
}


class ApiUser(User):
    """A client of the HTTP channel. It sends a request again, to any server, until it has an answer."""

    def __init__(self, id, servers):
        self.chat, self.address, self.id, self._servers = Chat("http", id, private=True), f"http:{id}", id, servers
        self._numbers = map(str, itertools.count())

    async def say(self, text):
        message = Message(self.chat, next(self._numbers), text=text)
        await self._request("POST", json={"user": self.id, "message_id": message.id, "text": text})
        return message

    async def press_id(self, message, button):
        await self._request("POST", json={"user": self.id, "message_id": next(self._numbers), "press": button})

    async def next_message(self, *, timeout):
        async with asyncio.timeout(timeout):
            while not self.chat.unread:
                await asyncio.sleep(0.2)
                await self._request("GET", params={"user": self.id, "request_id": next(self._numbers)})
        return self.chat.unread.pop(0)

    async def _request(self, method, **content):
        for server in itertools.cycle(self._servers):
            with suppress(aiohttp.ClientError):
                if not server.client.closed:
                    response = await server.client.request(method, "/v1/conversations/web/messages", **content)
                    if response.status < 500:
                        break
            await asyncio.sleep(0.1)
        for reply in (await response.json())["replies"]:
            buttons = {button["label"]: button["id"] for button in reply["buttons"]}
            self.chat.add(Message(self.chat, "", text=reply["text"], buttons=buttons), from_bot=True)


@dataclass
class Customer:
    user: User
    order: str
    task: str
    habit: str
    greets: bool
    amount: int = 20
    confirmed: bool = False
    written_early: bool = False  # before they had confirmed
    ending: str | None = None
    gave_up: bool = False
    said: list = field(default_factory=list)
    cards: list = field(default_factory=list)

    async def talk(self, shop, patience):
        self.amount = 150 if self.habit == "need approval" else self.amount
        answers = {"order number": self.order, "How much": f"{self.amount} USD"}
        with suppress(TimeoutError):
            async with asyncio.timeout(patience) as limit:  # over HTTP, saying something waits too
                if self.greets:
                    await self._say("hello")
                await self._say(OPENINGS[self.task])
                while not self.ending and len(self.user.chat.messages) < MOST_MESSAGES:
                    message = await self.user.next_message(timeout=None)
                    limit.reschedule(asyncio.get_running_loop().time() + patience)
                    await self._react(message, answers, shop)
        self.gave_up = not self.ending

    async def _react(self, message, answers, shop):
        buttons = message.past_buttons | message.buttons
        if question := next((words for words in answers if words in message.text), None):
            await self._say(answers.pop(question))  # once: a question may come twice after a crash
        elif "Confirm" in buttons:
            self.cards.append(message)
            self.written_early |= bool(self.made(shop)) and not self.confirmed
            await self._decide(message)
        elif "Try again" in buttons:
            await self.user.press(message, "Try again")
        else:
            self.ending = next((ending for words, ending in ENDINGS.items() if words in message.text), None)

    def made(self, shop):
        return made_for(shop, self.order)

    async def _say(self, text):
        self.said.append(await self.user.say(text))

    async def _decide(self, card):
        first = len(self.cards) == 1
        if self.habit == "walk away":
            self.ending = "left open"
        elif self.habit == "cancel":
            await self.user.press(card, "Cancel")
        elif self.habit == "correct" and "30.00" not in card.text:
            if first:
                self.amount = 30
                await self._say("sorry, make it 30 USD")
        elif self.habit == "type yes" and first:
            self.confirmed = True
            await self._say("yes")
        else:
            self.confirmed = True
            # After a correction the first card is void, and pressing it must do nothing.
            for each in {"correct": [self.cards[0], card], "press twice": [card, card]}.get(self.habit, [card]):
                await self.user.press(each, "Confirm")


def made_for(shop, order):
    return [each for each in (*shop.refunds, *shop.tickets) if each["order"] == order]


async def work_as_staff(member, shop, seed):
    """Approves most requests, and looks into the shop to say whether a write went through."""
    chance = random.Random(seed)
    while True:
        with suppress(TimeoutError):
            post = await member.chat.next_message()
            if "Approve" in post.buttons:
                await member.press(post, "Approve" if chance.random() < 0.8 else "Decline")
            elif "Send again" in post.buttons:
                went_through = made_for(shop, re.search(r"[A-Z]-\d{4}", post.text)[0])
                await member.press(post, "It went through" if went_through else "Send again")
