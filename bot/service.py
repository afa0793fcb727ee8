"""The running service: one agent, one database and some channels, and the workers between them.

async with running(agent, database, [channel]) as service:
    await service.intake.receive([arrival])
    await service.jobs.settled()
"""

import asyncio
import gc
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path

from adapters.channel import Channel
from bot.assembly import utc_now
from bot.notices import Operator
from bot.settings import LEASE_SECONDS
from bot.store.database import Database, Unavailable, open_database
from bot.store.drivers import Postgres
from bot.store.flags import Flags, raised
from bot.store.pending import Job
from bot.workers.allowance import Allowance
from bot.workers.counter import Counter
from bot.workers.courier import Courier
from bot.workers.forgetting import Forgetting
from bot.workers.intake import Intake
from bot.workers.jobs import Jobs, every
from bot.workers.sends import Sends
from bot.workers.turns import Turns
from bot.workers.writes import Writes
from engine.agent import Agent

log = logging.getLogger(__name__)

SWEEP_SECONDS = 1  # also the heartbeat that keeps a PostgreSQL worker's lease
PROBE_SECONDS = 15
EXPIRE_SECONDS = 3600
DRAIN_SECONDS = 25


class Service:
    def __init__(
        self,
        agent: Agent,
        db: Database,
        channels: Sequence[Channel],
        clock: Callable[[], datetime],
        takes: Callable[[Job], bool],
    ) -> None:
        def current() -> Agent:
            return self.agent

        self.agent, self.db, self.clock = agent, db, clock
        self.channels = {channel.name: channel for channel in channels}
        self.standing_by: set[str] = set()  # channels that another worker listens to
        self.flags = flags = Flags(db)
        self.jobs = jobs = Jobs(db, clock, takes)
        self.operator = operator = Operator(db, jobs, current, clock)
        self.intake = Intake(db, flags, jobs, Allowance(current), current, clock)
        self.counter = Counter(db, jobs, self.intake, clock)
        self.courier = Courier(self.channels, flags, jobs)
        self.sends = Sends(db, jobs, self.courier, operator, clock, observers=[])
        self.turns = Turns(db, flags, jobs, self.sends, operator, current, clock, observers=[])
        self.writes = Writes(db, jobs, operator, current, clock, observers=[])
        self.forgetting = Forgetting(db, jobs, clock)
        jobs.handlers = {
            "turn": self.turns.take,
            "write": self.writes.run,
            "send": self.sends.send,
            "forget": self.forgetting.forget,
            "scrub": self.forgetting.scrub,
        }
        if isinstance(db.driver, Postgres):
            db.driver.on_event = self._announced
        self._model_in_trouble: object = None

    async def listen(self, channel: Channel) -> None:
        """Telegram allows one poller, so workers take turns by a lock. They share every other channel."""
        if channel.name != "telegram":
            await channel.listen(self.intake)
            return
        self.standing_by.add(channel.name)
        async with self.db.lock(f"listen {channel.name}"):
            self.standing_by.remove(channel.name)
            try:
                await channel.listen(self.intake)
            finally:
                self.standing_by.add(channel.name)

    async def sweep(self) -> None:
        await self.flags.refresh()
        await self.jobs.sweep()
        await self.watch_model()

    async def watch_model(self) -> None:
        model = self.agent.model
        if model and model.trouble:
            known, self._model_in_trouble = self._model_in_trouble, model
            if not known:
                await self.operator.tell("model_down", about="model down", reason=model.trouble)
        elif model and model is self._model_in_trouble:  # a reloaded desk's model has yet to be tried
            self._model_in_trouble = None
            await self.operator.tell("model_up", about="model up")

    async def probe(self) -> None:
        """Find out that the disk has room again, though a failing health check may be keeping all traffic away."""
        if self.db.trouble:
            await self.db.write(raised("probe", value=self.clock().isoformat()))

    async def expire(self) -> None:
        await self.forgetting.expire(self.agent.desk.profile.keep_conversations)

    async def swap(self, agent: Agent) -> None:
        """New work goes to the new agent at once. The old one is closed when its turns and writes have ended."""
        old, self.agent = self.agent, agent
        try:
            if using := self.jobs.tasks(matters=lambda job: job.kind in ("turn", "write")):
                await asyncio.wait(using)
        finally:
            await old.close()

    def _announced(self, conversation: str) -> None:
        if not self.jobs.stopping.is_set() or self.jobs.tasks(conversation):
            self.jobs.wake(Job(conversation, "turn"))


@asynccontextmanager
async def repeating(chore: Callable[[], Awaitable[None]], seconds: float) -> AsyncIterator[None]:
    """Do it now, and again after each pause, until the block ends."""

    async def repeat() -> None:
        while True:
            try:
                await chore()
            except Unavailable as error:
                log.warning("The database is unavailable: %s", error)
            except Exception:
                log.exception("A background task failed, and will be tried again")
            await asyncio.sleep(seconds)

    task = asyncio.create_task(repeat())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


@contextmanager
def _collecting_less() -> Iterator[None]:
    """The garbage collector stops every conversation. It need not look through the libraries, nor so often."""
    usual = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(50_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
        gc.unfreeze()


@asynccontextmanager
async def running(
    agent: Agent,
    database: str | Path,
    channels: Sequence[Channel],
    clock: Callable[[], datetime] = utc_now,
    *,
    takes: Callable[[Job], bool] = every,
    lease: float = LEASE_SECONDS,
    drain: float = DRAIN_SECONDS,
) -> AsyncIterator[Service]:
    """Listens to the channels and does the work. At the end it drains, and closes the agent and the channels."""
    async with AsyncExitStack() as stack:
        for channel in channels:
            stack.push_async_callback(channel.close)
        db = await stack.enter_async_context(open_database(database, lease))
        service = Service(agent, db, channels, clock, takes)
        stack.push_async_callback(lambda: service.agent.close())
        await service.flags.refresh()
        await stack.enter_async_context(repeating(service.sweep, min(SWEEP_SECONDS, lease / 4)))
        stack.push_async_callback(service.jobs.drain, drain)
        stack.push_async_callback(service.watch_model)  # a piped chat can be over before the next sweep
        await stack.enter_async_context(repeating(service.probe, PROBE_SECONDS))
        keep = agent.desk.profile.keep_conversations.total_seconds()
        await stack.enter_async_context(repeating(service.expire, min(EXPIRE_SECONDS, keep / 10)))
        for channel in channels:
            await stack.enter_async_context(repeating(partial(service.listen, channel), SWEEP_SECONDS))
        stack.enter_context(_collecting_less())
        yield service
