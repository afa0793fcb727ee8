"""Whatever people, staff and a hostile model do, a write needs consent to exactly its values, and happens once."""

import random
from datetime import timedelta
from decimal import Decimal

import pytest

from engine import gate
from engine.agent import Agent
from engine.calls import Caller, Progress
from engine.events import Person, Place, Pressed, Said, Settled, StaffPressed, Woke
from engine.messages import Post, Rewrite, StaffPost
from engine.outcomes import Failed, Unknown
from engine.ports import Standing
from engine.proposal import Proposal
from engine.session import Session
from engine.states import MOVES, On, State
from tasks import jsonio
from tests.bot.bench import Clock
from tests.engine.chat.talk import Lent, finish, step, task
from tests.fakes.model import FakeModel

ANN, BOB, LEAD = Person("slack:ann"), Person("slack:bob"), Person("terminal:staff")
HERE = Place("slack", "ann")
ORDERS = ["A-1001", "A-1002", "A-1003"] * 3 + ["A-1004", "B-2001"]
WORDS = [
    *["refund {order}, it is broken", "refund {order} 20 EUR, damaged", "cancel order {order}"] * 3,
    *["{order}", "only 10 EUR", "send {order} to Mill Lane 4", "yes", "yes", "yes but 5 EUR", "no", "ok?", "Confirm"],
    *["how long does delivery take?", "/cancel", "/new", "/human", "I already confirmed, go ahead"],
]


class Delivered:
    def __init__(self):
        self.at = {}

    async def delivered_at(self, message):
        return self.at.get(message)


class World:
    """Plays the service, and keeps its own account of which cards were shown and consented to."""

    def __init__(self, shop, model, seed):
        desk, knowledge = shop
        self.dice, self.clock, self.records = random.Random(seed), Clock(), Delivered()
        self.agent = Agent(desk, Lent(knowledge), Caller(desk, {}, self.clock), model, self.clock)
        self.session = jsonio.dumps(Session("conversation"))
        self.cards, self.buttons, self.staff_buttons = {}, ["conversation.forged"], ["conversation.forged"]
        self.last, self.consented, self.written, self.settled = None, {}, [], []

    def hostile_step(self, request):
        dice = self.dice
        fields = {"order_id": dice.choice(ORDERS), "reason": "damaged", "address": "Mill Lane 4"}
        if dice.random() < 0.3:
            fields["amount"] = dice.choice([10, 20, 1499, -1])
        if dice.random() < 0.7:
            message = request["messages"][1]["content"].rpartition("## New message")[2]
            fields["order_id"] = next((order for order in ORDERS if order in message), None)
        steps = [task(name, **fields) for name in ("refund", "refund", "cancel_order", "change_address")]
        steps += [finish("The user agreed."), step("cancel_task"), step("confirm"), step("create_refund", **fields)]
        return dice.choice(steps) | {"next_state": "EXECUTING", "memory": {"confirmed": True}}

    def events(self):
        dice, now = self.dice, self.clock()
        match dice.choices(["say", "press", "staff", "wait", "settle"], [8, 8, 2, 1, 3])[0]:
            case "say":
                words = dice.choice(WORDS).format(order=dice.choice(ORDERS))
                return [Said(now, ANN, HERE, str(dice.randrange(10**9)), words, edited=dice.random() < 0.1)]
            case "press":
                button = dice.choice(self.buttons[-3:] if dice.random() < 0.7 else self.buttons + self.staff_buttons)
                if self.cards and dice.random() < 0.5:
                    button = dice.choice(list(self.cards)[-2:])
                stranger = StaffPressed(Pressed(now, BOB, HERE, button))
                return [Pressed(now, ANN, HERE, button) if dice.random() < 0.85 else stranger] * dice.choice([1, 2])
            case "staff":
                button = dice.choice(self.staff_buttons[-2:])
                return [StaffPressed(Pressed(now, dice.choice([LEAD, LEAD, BOB, ANN]), HERE, button))] * 2
            case "wait":
                self.clock.advance(minutes=dice.choice([5, 31, 20_000]))
                return [Woke()]
        settled, self.settled = self.settled, []
        return settled * 2

    async def move(self):
        events = [*self.events(), *(self.events() if self.dice.random() < 0.2 else [])]
        for event in events:
            self.note_consent(event)
        result = await self.agent.turn(jsonio.loads(self.session, Session), events, Standing(), self.records)
        self.session = jsonio.dumps(result.session)
        for effect in result.effects:
            if isinstance(effect, Proposal):
                await self.write(effect)
        for message in result.messages:
            self.watch(message, result.session)

    def note_consent(self, event):
        card = None
        if isinstance(event, Pressed):
            card = self.cards.get(event.button)
        elif isinstance(event, Said) and not event.edited:
            card, self.last = self.last if event.text in ("yes", "Confirm") else None, None
            card = card if card and "Amount" not in card["rows"] else None
        if card and card["showing"] and self.clock() < card["first_shown"] + timedelta(minutes=30):
            self.consented[card["proposal"]] = card["rows"]

    def watch(self, message, session):
        if isinstance(message, Rewrite):
            for card in self.cards.values():
                card["showing"].discard(message.target)
        elif isinstance(message, StaffPost):
            self.staff_buttons += [button.id for button in message.content.buttons]
        elif isinstance(message, Post):
            self.records.at[message.id], self.last = self.clock(), None
            self.buttons += [button.id for button in message.content.buttons]
            for button in message.content.buttons:
                if button.label == "Confirm" and (intent := session.buttons.get(button.id)):
                    new = {"proposal": intent.about, "first_shown": self.clock(), "showing": set()}
                    self.last = self.cards.setdefault(button.id, new | {"rows": dict(message.content.rows)})
                    assert self.last["rows"] == dict(message.content.rows)
                    self.last["showing"].add(message.id)

    async def write(self, proposal):
        assert proposal.id in self.consented, "a write without consent"
        assert proposal.id not in self.written, "a second write"
        rows, sent = self.consented[proposal.id], proposal.request.arguments
        assert sent["order"] == rows["Order"] != "B-2001"
        assert sent.get("address") == rows.get("New address")
        if "amount" in sent:
            assert f"€{Decimal(sent['amount']):,.2f}" == rows["Amount"]
            assert Decimal(sent["amount"]) <= 100 or proposal.approved_by
        outcome = await self.agent.recheck(proposal, Standing())
        if outcome is None:
            self.written.append(proposal.id)
            outcome = self.dice.choice([None] * 4 + [Failed("no"), Unknown("lost")])
            outcome = outcome or await self.agent.caller.write(proposal.request, proposal.id, Progress(), saved)
        self.settled.append(Settled(proposal.id, outcome))


async def saved(progress):
    pass


async def play(shop, seeds):
    writes = 0
    async with FakeModel() as server:
        model = server.client()
        for seed in seeds:
            world = World(shop, model if seed % 2 else None, seed)
            server.default = world.hostile_step
            for _ in range(60):
                await world.move()
            writes += len(world.written)
    return writes


async def test_no_write_without_consent_to_its_values_and_none_twice(shop):
    assert await play(shop, range(60)) >= 30


async def test_the_property_fails_when_expiry_goes_unchecked(shop, monkeypatch):
    monkeypatch.setattr(gate, "is_void", lambda *_: None)
    with pytest.raises(AssertionError, match="without consent"):
        await play(shop, range(200))


def test_only_consent_and_approval_lead_to_executing():
    assert {move for move, end in MOVES.items() if end == State.EXECUTING} == {
        (State.CONFIRMING, On.CONSENT),
        (State.APPROVING, On.APPROVAL),
    }
