"""The effect runner: makes each confirmed write at most once, and reports how it ended."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from bot.notices import Operator
from bot.store import effects, inbox, people
from bot.store.database import Database, Unavailable
from bot.store.effects import Effect, State
from bot.store.pending import Job
from bot.workers.jobs import Jobs
from engine.agent import Agent
from engine.calls import Progress
from engine.events import Settled
from engine.outcomes import Done, Failed, Objection, Outcome, Unknown

log = logging.getLogger(__name__)

STATE_AFTER: dict[type, State] = {Done: "done", Failed: "failed", Unknown: "unknown", Objection: "stopped"}


@dataclass
class Writes:
    db: Database
    jobs: Jobs
    operator: Operator
    agent: Callable[[], Agent]
    clock: Callable[[], datetime]
    observers: list[Callable[[State], None]]

    async def run(self, job: Job, woken: asyncio.Event) -> None:
        effect = await effects.load(self.db, job.detail)
        if effect is None or effect.state in (*effects.ENDED, "unknown"):
            return
        proposal = effect.proposal
        # Held until the outcome is stored, so that the owner's next write is rechecked against this one's result.
        async with self.db.lock(f"owner {proposal.account or proposal.requester.id}"):
            outcome, progress = await self._attempt(effect)
            state = STATE_AFTER[type(outcome)]
            settled = inbox.add(job.conversation, Settled(proposal.id, outcome), self.clock())
            await self.db.insist(effects.move(proposal.id, state, progress), settled)
        self.jobs.wake(Job(job.conversation, "turn"))
        log.info("A write ended", extra={"proposal": proposal.id, "task": proposal.task, "outcome": state})
        for observer in self.observers:
            observer(state)
        if state == "unknown" and not self.agent().desk.profile.teams:
            await self.operator.tell("unknown_write", proposal=proposal.id, task=proposal.task)

    async def _attempt(self, effect: Effect) -> tuple[Outcome | Objection, Progress]:
        agent, proposal = self.agent(), effect.proposal
        progress = effect.progress.again() if effect.state == "send_again" else effect.progress
        if effect.state == "went_through":
            return Done(), progress

        async def save(reached: Progress) -> None:
            nonlocal progress
            await self.db.insist(effects.move(proposal.id, "sending", reached))
            progress = reached

        try:
            # Once a write has begun, its own result could make the rules object, so they are not asked again.
            if not progress.started:
                standing = await people.standing(self.db, proposal.requester.id, running=proposal.id)
                if objection := await agent.recheck(proposal, standing):
                    return objection, progress
            return await agent.caller.write(proposal.request, proposal.id, progress, save), progress
        except Unavailable:
            raise
        except Exception as error:
            log.exception("A write crashed", extra={"proposal": proposal.id})
            reason = f"Frontdesk met an error of its own ({type(error).__name__})"
            return Unknown(reason) if progress.started else Failed(reason), progress
