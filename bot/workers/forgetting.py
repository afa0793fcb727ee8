"""Erasure that a person has asked for, and the removal of old conversations."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from time import monotonic

from bot.store import erasure, flags, retention, turns
from bot.store.database import Database
from bot.store.outbox import NOTICES
from bot.store.pending import Job
from bot.workers.jobs import Jobs

log = logging.getLogger(__name__)

FAREWELL_SECONDS = 30  # how long the last messages get to go out
SCRUB_SHARE = 0.05  # of the time, at most: rebuilding a SQLite file holds up every conversation
SCRUB = Job(NOTICES, "scrub")


def between_requests(db: Database, conversation: str) -> AbstractAsyncContextManager[bool]:
    """The lock that an HTTP request holds until it has collected its replies, which no other may take or erase."""
    return db.lock(f"{conversation} exchange")


@dataclass
class Forgetting:
    db: Database
    jobs: Jobs
    clock: Callable[[], datetime]
    _next_scrub: float = 0

    async def forget(self, job: Job, woken: asyncio.Event) -> None:
        conversation = job.conversation
        if not await flags.is_raised(self.db, "forget", conversation):
            return
        with suppress(TimeoutError):
            await asyncio.wait_for(self.jobs.settled(conversation, job.__ne__), FAREWELL_SECONDS)
        async with between_requests(self.db, conversation):
            person = await turns.person_in(self.db, conversation)
            if person and not await erasure.erase(self.db, person):
                return  # a write of theirs is unsettled, so a later sweep tries again
            await self.db.insist(flags.lowered("forget", conversation), flags.raised("scrub", NOTICES))
        log.info("A person was erased at their request")
        self.jobs.wake(SCRUB)

    async def scrub(self, job: Job, woken: asyncio.Event) -> None:
        """One rebuild serves every erasure before it."""
        if (wait := self._next_scrub - monotonic()) > 0 and not await self.jobs.rest(wait):
            return
        woken.clear()
        began = monotonic()
        await erasure.scrub(self.db)
        self._next_scrub = began + (monotonic() - began) / SCRUB_SHARE
        if not woken.is_set():
            await self.db.insist(flags.lowered("scrub", NOTICES))

    async def expire(self, keep: timedelta) -> None:
        async with self.db.lock("expire", wait=False) as held:
            if held and (count := await retention.expire(self.db, self.clock() - keep, self.clock())):
                await erasure.empty_the_wal(self.db)
                log.info("Old messages were deleted", extra={"conversations": count})
