"""One person talking to the real service, with the demo shop or an edited copy of it."""

import dataclasses
import shutil
from contextlib import asynccontextmanager
from datetime import timedelta
from decimal import Decimal

from msgspec.structs import replace

from engine.agent import Agent
from engine.calls import Caller
from engine.events import Person, Place, conversation_id
from tasks import bundled
from tasks.loader import load_desk
from tests.bot.bench import Bench


def step(action, memory=None, **params):
    return {"thought": "…", "action_type": action, "action_param": params, "memory": memory or {}, "next_state": "DONE"}


def task(name, then=None, **fields):
    return step("run_task", task=name, fields=fields, **({"then": then} if then else {}))


def finish(answer, *sources, **more):
    return step("finish", answer=answer, sources=list(sources), **more)


def edited_shop(folder, **files):
    """`tasks__refund_yaml="..."` writes a file, and a pair replaces text in one."""
    shutil.copytree(bundled.folder("shop"), folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("tests"))
    for name, change in files.items():
        path = folder / ".".join(name.replace("__", "/").rsplit("_", 1))
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(change, tuple):
            assert change[0] in path.read_text(encoding="utf-8")
            change = path.read_text(encoding="utf-8").replace(*change)
        path.write_text(change, encoding="utf-8")
    return load_desk(folder)


class Spy(Caller):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.writes = []

    async def write(self, request, *rest):
        self.writes.append((request.call, dict(request.arguments)))
        return await super().write(request, *rest)


class Lent:
    """Knowledge that outlives one service."""

    def __init__(self, knowledge):
        self._knowledge = knowledge

    def __getattr__(self, name):
        return (lambda: None) if name == "close" else getattr(self._knowledge, name)


class Chat:
    def __init__(self, bench, agent, model):
        self.bench, self.agent, self.model, self.clock = bench, agent, model, bench.clock
        self.writes, self.log = agent.caller.writes, []
        self.person, self.place = Person("slack:ann", "Ann"), Place("slack", "ann")
        bench.service.turns.observers.append(lambda result, seconds: self._observe(result))

    def _observe(self, result):
        self.log += result.log
        self.session = result.session

    def entries(self, kind):
        return [entry for entry in self.log if entry["kind"] == kind]

    @property
    def refunds(self):
        return [(sent["order"], Decimal(sent["amount"])) for call, sent in self.writes if call == "create_refund"]

    def message(self, text, **details):
        arrival = self.bench.said(text, place=self.place)
        event = replace(arrival.event, person=self.person, **details)
        return type(arrival)(arrival.key, conversation_id(self.place.chat, self.place.thread, self.person.id), event)

    async def send(self, *arrivals):
        before = len(self.bench.channel.sent)
        await self.bench.settle(*arrivals)
        return Replies(
            content for place, _, content in self.bench.channel.sent[before:] if place.chat == self.place.chat
        )

    async def say(self, text, *steps, **details):
        """`steps` are what the model will write, if there is one. It must be asked exactly that often."""
        if self.model:
            self.model.will(*steps)
            calls = len(self.model.requests)
        replies = await self.send(self.message(text, **details))
        if self.model and not (self.model.down or self.model.default):
            assert len(self.model.requests) - calls == len(steps)
        return replies

    async def press(self, replies, label, who="ann"):
        return await self.send(self.bench.pressed(replies.button(label), who, self.place))


class Replies(list):
    @property
    def text(self):
        return "\n".join(content.plain() for content in self)

    @property
    def labels(self):
        return [button.label for button in self[-1].buttons]

    @property
    def card(self):
        """The rows of the last message, which must have Confirm's button."""
        assert self[-1].buttons and self[-1].buttons[0].primary, self.text
        return dict(self[-1].rows)

    def button(self, label):
        return [button.id for content in self for button in content.buttons if label in button.label][-1]


@asynccontextmanager
async def talking(desk, knowledge, folder, model=None):
    teams = {name: team.model_copy(update={"desk": f"slack:{name}"}) for name, team in desk.profile.teams.items()}
    desk = dataclasses.replace(
        desk, profile=desk.profile.model_copy(update={"burst_wait": timedelta(), "teams": teams})
    )
    bench = Bench(folder / "chat.db")
    agent = Agent(desk, Lent(knowledge), Spy(desk, {}, bench.clock), model and model.client(), bench.clock)
    async with bench.running(agent):
        yield Chat(bench, agent, model)
