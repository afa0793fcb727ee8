"""Customers and staff for the crash test. They know only what their chat shows them."""

import random
import re
from contextlib import suppress
from dataclasses import dataclass, field

from tests.fakes.platform import User
from tests.promises.world import OPENINGS

ENDINGS = {"✅": "done", "did not go through": "failed", "Nothing was carried out": "declined", "dropped": "cancelled"}
# How each kind of customer treats their card.
HABITS = {
    "refund": ("press", "press twice", "correct", "need approval", "cancel", "walk away"),
    "ticket": ("press", "press twice", "type yes", "cancel", "walk away"),
}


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
    unanswered: bool = False
    said: list = field(default_factory=list)
    cards: list = field(default_factory=list)

    async def talk(self, shop, patience):
        self.amount = 150 if self.habit == "need approval" else self.amount
        answers = {"order number": self.order, "How much": f"{self.amount} USD"}
        if self.greets:
            await self._say("hello")
        await self._say(OPENINGS[self.task])
        while not self.ending:
            try:
                message = await self.user.next_message(timeout=patience)
            except TimeoutError:
                self.unanswered = True
                return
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
