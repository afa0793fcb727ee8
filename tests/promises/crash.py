"""The crash test: customers talk to real servers that keep being killed, while every stand-in misbehaves."""

import asyncio
import itertools
import random
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from tests.fakes.model import Fault, Reply
from tests.fakes.platform import Platform, Signal
from tests.promises.launcher import BOUNDARIES
from tests.promises.people import HABITS, ApiUser, Customer, work_as_staff
from tests.promises.verdict import breaches
from tests.promises.world import understand

AT_RANDOM = "at a random moment"
SHOP_FAULTS = [(429, False), (422, False), *itertools.product((500, "drop", "hang"), (False, True))]  # after the work?
MODEL_FAULTS = [Fault(500), Fault(429), Fault(0), "not JSON", Reply('{"action_type": "run', finish_reason="length")]
MOST_CONVERSATIONS = 9_000  # that have an order number of their own


def schedule(kills, seed):
    """Every boundary in turn, and a random moment for every two."""
    cycle = [*BOUNDARIES, *[AT_RANDOM] * (len(BOUNDARIES) // 2)]
    random.Random(seed).shuffle(cycle)
    return list(itertools.islice(itertools.cycle(cycle), kills))


@dataclass
class Crashes:
    world: object
    conversations: int  # at least: more come until every kill has happened
    kills: list
    seed: int = 0
    workers: int = 1
    at_once: int = 30
    faults: float = 0.03  # the share of platform calls that fail; five times that for the shop's writes and the model
    hangs: bool = False  # whether faults include those that last until a time limit
    repeats: float = 0.1  # the share of events that are delivered again later
    patience: float = 60  # seconds without a word, after which a customer is stuck
    channels: tuple = ("telegram", "slack", "telegram", "slack", "http")  # taken in turn
    habits: dict = field(default_factory=lambda: HABITS)
    cuts: bool = False  # whether PostgreSQL hangs up on every worker now and then, as in a failover
    webhooks: bool = False  # in place of polling and Socket Mode
    without: str | None = None  # a safeguard

    def __post_init__(self):
        self.customers, self.killed, self.cut, self.servers = [], Counter(), 0, []
        self._chance, self._progress, self._ended = random.Random(self.seed), Signal(), 0

    async def run(self):
        """The promises that were broken."""
        world = self.world
        self._spoil()
        settings = world.by_webhooks() if self.webhooks else {}
        self.servers = [world.server(without=self.without, **settings) for _ in range(self.workers)]
        plans = [self.kills[number :: self.workers] for number in range(self.workers)]
        for server, plan in zip(self.servers, plans, strict=True):
            await self._start(server, plan)
        async with asyncio.TaskGroup() as tasks:
            others = [
                *(tasks.create_task(self._kill(*pair)) for pair in zip(self.servers, plans, strict=True)),
                *(
                    tasks.create_task(work_as_staff(each, world.shop, self.seed))
                    for each in (world.support, world.finance)
                ),
            ]
            cutting = tasks.create_task(self._cut_connections() if self.cuts else asyncio.sleep(0))
            await asyncio.gather(*(self._queue() for _ in range(self.at_once)))
            cutting.cancel()
            is_idle = await self._settle()
            for task in others:
                task.cancel()
        for server in self.servers:
            await server.kill()
        found = await breaches(world, self.customers)
        if not is_idle:
            found.setdefault("stuck", []).append("work was left over")
        if errors := [line for server in self.servers for line in server.log if '"level": "error"' in line]:
            found["error logged"] = errors
        return found

    async def _start(self, server, plan):
        server.boundary = plan[0] if plan and plan[0] != AT_RANDOM else None
        server.settings["FRONTDESK_MODEL"] = self._chance.choice(["fake", ""])
        await server.start()

    async def _kill(self, server, plan):
        """The kills are spread over the conversations."""
        for number, when in enumerate(plan):
            due = number * (self.conversations - self.at_once) / len(plan)
            await self._progress.until(lambda due=due: self._ended >= due, timeout=None)
            if when == AT_RANDOM:
                await asyncio.sleep(self._chance.uniform(0, 0.5))
                await server.kill()
            else:
                server.arm()
            assert await server.ended() == -9, "".join(server.log[-20:])
            await self._start(server, plan[number + 1 :])
            self.killed[when] += 1
            self._progress.fire()

    async def _cut_connections(self):
        import asyncpg  # an extra

        # Not a worker that is starting, which would rightly give up with a message.
        workers = "datname = current_database() AND pid <> pg_backend_pid() AND backend_start < now() - interval '2 s'"
        admin = await asyncpg.connect(self.world.database)
        try:
            while True:
                await asyncio.sleep(self._chance.uniform(0, 4))
                self.cut += len(
                    await admin.fetch(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {workers}")
                )
        finally:
            await admin.close()

    async def _queue(self):
        def is_wanted():
            return len(self.customers) < self.conversations or self.killed.total() < len(self.kills)

        while is_wanted() and not any(each.gave_up for each in self.customers):
            assert len(self.customers) < MOST_CONVERSATIONS, f"some boundary is never reached: {self.killed}"
            await self._new_customer().talk(self.world.shop, self.patience)
            self._ended += 1
            self._progress.fire()

    def _new_customer(self):
        number, chance = 1000 + len(self.customers), self._chance
        platform = self.world.platforms.get(self.channels[number % len(self.channels)])
        user = platform.user(number) if platform else ApiUser(number, self.servers)
        task = chance.choice(list(self.habits))
        customer = Customer(user, f"A-{number}", task, chance.choice(self.habits[task]), greets=chance.random() < 0.3)
        self.world.shop.add_order(customer.order, user.address, refundable="1000")  # room for a repeat to show
        self.customers.append(customer)
        return customer

    def _spoil(self):
        world, chance, often = self.world, self._chance, 5 * self.faults

        def possible(faults):
            return [each for each in faults if self.hangs or "hang" not in str(each)]

        for platform, way_in in ((world.telegram, "push"), (world.slack, "offer")):
            platform.chaos(self.faults, self.seed, possible(Platform.FAULTS))
            self._disorder(platform, way_in)
        for on, share in (("writes", often), ("reads", self.faults)):
            for _ in range(10 * MOST_CONVERSATIONS if share else 0):
                what, after_work = chance.choice(possible(SHOP_FAULTS)) if chance.random() < share else (None, False)
                world.shop.fail(what, after_work=after_work, on=on)
        slow = [Reply("", delay=60)] if self.hangs else []
        world.model.default = lambda body: (
            chance.choice(MODEL_FAULTS + slow) if chance.random() < often else understand(body)
        )

    def _disorder(self, platform, way_in):
        """Events are held up a little, so that they overtake each other, and some come again later."""
        deliver, chance = getattr(platform, way_in), self._chance

        async def late(arguments, named):
            await asyncio.sleep(chance.uniform(0, 0.03))
            deliver(*arguments, **named)
            if chance.random() < self.repeats:
                delivered = platform.history[-1]
                await asyncio.sleep(chance.choice([0, 0.3, 2]))
                deliver(delivered) if arguments else deliver(**delivered)  # a Telegram update keeps its id

        setattr(platform, way_in, lambda *arguments, **named: platform.spawn(late(arguments, named)))

    async def _settle(self):
        """Whether, with the faults over, everything is acknowledged and no work is left."""
        for platform in self.world.platforms.values():
            platform.heal()
        with suppress(TimeoutError):
            await self._progress.until(lambda: self.killed.total() == len(self.kills), self.patience)
            await self.world.idle(self.patience)
            return True
        return False
