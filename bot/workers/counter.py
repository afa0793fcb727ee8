"""Answers a request with its replies, for channels that cannot be written to unasked."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from adapters.channel import Arrival
from adapters.http import TooFast
from bot.store import outbox, people
from bot.store.database import Database
from bot.store.outbox import Letter
from bot.store.pending import Job
from bot.workers.forgetting import SCRUB, between_requests
from bot.workers.intake import Intake
from bot.workers.jobs import Jobs
from engine.messages import Content, Post, Whisper


@dataclass
class Counter:
    """The service's side of `adapters.http.Counter`."""

    db: Database
    jobs: Jobs
    intake: Intake
    clock: Callable[[], datetime]

    async def exchange(self, arrival: Arrival) -> list[Content]:
        conversation, address = arrival.conversation, arrival.event.place.address

        def is_awaited(job: Job) -> bool:
            return job.kind in ("turn", "write") or job.detail == address

        async with between_requests(self.db, conversation):
            letters = await outbox.collected(self.db, conversation, arrival.key)
            if letters is None:
                if not self.intake.allowance.admits(arrival):
                    raise TooFast
                await self.intake.receive([arrival])
                await self.jobs.settled(conversation, is_awaited)
                letters = await outbox.collect(self.db, conversation, arrival.key, self.clock())
        # "You have been forgotten" should be true when it is read.
        if self.jobs.tasks(conversation, lambda job: job.kind == "forget"):
            for name in (conversation, SCRUB.conversation):
                if erasing := self.jobs.tasks(name, lambda job: job.kind in ("forget", "scrub")):
                    await asyncio.wait(erasing, timeout=5)
        return _replies(letters)

    async def collect(self, conversation: str, key: str | None) -> list[Content]:
        async with between_requests(self.db, conversation):
            letters = await outbox.collected(self.db, conversation, key) if key else None
            if letters is None:
                letters = await outbox.collect(self.db, conversation, key, self.clock())
        return _replies(letters)

    async def link(self, account: str) -> tuple[str, datetime]:
        return await people.issue_link(self.db, account, self.clock())


def _replies(letters: list[Letter]) -> list[Content]:
    messages = [letter.message for letter in letters if letter.destination.startswith("http:")]
    return [m.content if isinstance(m, Post) else Content(m.text) for m in messages if isinstance(m, Post | Whisper)]
