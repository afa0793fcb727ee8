"""Runs each job in one place at a time. A conversation with nothing to do has no task and takes no memory."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime

from bot.store import pending
from bot.store.database import Database, Unavailable
from bot.store.pending import Job

log = logging.getLogger(__name__)

type Handler = Callable[[Job, asyncio.Event], Awaitable[None]]
"""Does what the database holds for the job. The event is set when there may be more, and it is then called again."""

MAX_CONVERSATIONS = 4_000  # at work at once; a sweep finds the rest. PostgreSQL's default lock table fits this many.
ELSEWHERE_SECONDS = 0.05  # between looks at a job that another worker has


def every(job: Job) -> bool:
    return True


@dataclass
class Jobs:
    db: Database
    clock: Callable[[], datetime]
    takes: Callable[[Job], bool] = every  # which jobs are this process's to run
    handlers: dict[str, Handler] = field(default_factory=dict)
    stopping: asyncio.Event = field(default_factory=asyncio.Event)
    _running: dict[str, dict[Job, tuple[asyncio.Task[None], asyncio.Event]]] = field(default_factory=dict)

    def wake(self, job: Job) -> None:
        """There is something new for the job."""
        if running := self._running.get(job.conversation, {}).get(job):
            running[1].set()
        else:
            self.start(job)

    def start(self, job: Job) -> None:
        """Run the job, unless it is running already."""
        has_room = job.conversation in self._running or len(self._running) < MAX_CONVERSATIONS
        if has_room and self.takes(job) and job not in self._running.setdefault(job.conversation, {}):
            woken = asyncio.Event()
            woken.set()
            self._running[job.conversation][job] = asyncio.create_task(self._run(job, woken)), woken

    async def _run(self, job: Job, woken: asyncio.Event) -> None:
        try:
            while woken.is_set():
                woken.clear()
                async with self.db.lock(" ".join(job), wait=False) as held:
                    if held:
                        await self.handlers[job.kind](job, woken)
        except Unavailable as error:
            log.warning("A job waits for the database: %s", error, extra=job._asdict())
        except Exception:
            log.exception("A job failed, and will be tried again", extra=job._asdict())
            await self.rest(5)
        finally:
            del self._running[job.conversation][job]
            if not self._running[job.conversation]:
                del self._running[job.conversation]

    def tasks(
        self, conversation: str | None = None, matters: Callable[[Job], bool] = every
    ) -> list[asyncio.Task[None]]:
        groups = [self._running.get(conversation, {})] if conversation else self._running.values()
        return [task for jobs in groups for job, (task, _) in jobs.items() if matters(job)]

    async def sweep(self) -> None:
        """Start what nothing has announced: timers, and whatever a restart or another process has left."""
        for job in await pending.everywhere(self.db, self.clock()):
            if not self.stopping.is_set():
                self.start(job)

    async def settled(self, conversation: str | None = None, matters: Callable[[Job], bool] = every) -> None:
        """Wait until no worker has anything left to do for a conversation, or for any, due timers included."""
        before: list[Job] = []
        while True:
            while tasks := self.tasks(conversation, matters):
                await asyncio.wait(tasks)
            if conversation:
                found = await pending.in_conversation(self.db, conversation)
            else:
                found = await pending.everywhere(self.db, self.clock())
            if not (left := [job for job in found if self.takes(job) and matters(job)]):
                return
            if left == before:
                await asyncio.sleep(ELSEWHERE_SECONDS)
            for job in (before := left):
                self.start(job)

    async def rest(self, seconds: float) -> bool:
        """Sleep. False if the service began to stop first."""
        try:
            await asyncio.wait_for(self.stopping.wait(), seconds)
        except TimeoutError:
            return True
        return False

    async def drain(self, seconds: float) -> None:
        """Let running jobs, and those that they lead to, finish. What is cut off is taken up at the next start."""
        self.stopping.set()
        loop = asyncio.get_running_loop()
        deadline = loop.time() + seconds
        while (tasks := self.tasks()) and loop.time() < deadline:
            await asyncio.wait(tasks, timeout=deadline - loop.time())
        self.takes = lambda job: False
        for task in (tasks := self.tasks()):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
