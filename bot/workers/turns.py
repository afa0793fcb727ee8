"""A conversation's turns, one at a time. A turn writes nothing until its one commit, so it can always be dropped."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from copy import replace
from dataclasses import dataclass
from datetime import datetime, timedelta
from time import perf_counter

from adapters.channel import Channel, Moved, TryLater, Undeliverable, Verifier
from bot.notices import Operator
from bot.store import effects, flags, outbox, people, turns
from bot.store.database import Database, Unavailable
from bot.store.flags import Flags
from bot.store.pending import Job
from bot.store.turns import Waiting
from bot.workers.crashes import set_aside
from bot.workers.jobs import Jobs
from bot.workers.sends import Sends
from engine.agent import Agent
from engine.events import Event, Linked, Pressed, Refused, Said, StaffPressed
from engine.ports import Resolve, TurnResult
from engine.session import Session

log = logging.getLogger(__name__)

MAX_EVENTS = 50  # in one turn
MAX_RERUNS = 10  # so that a flood cannot put its answer off for ever
TRIES = 3
LONGEST_TURN_SECONDS = 600  # the engine keeps to the desk's own, shorter limits; this is for a bug
ALBUM_WAIT = timedelta(seconds=1)  # an album's photos come one by one, with nothing to mark the last
TYPING_AFTER_SECONDS, TYPING_EVERY_SECONDS = 0.4, 4


@dataclass
class Turns:
    db: Database
    flags: Flags
    jobs: Jobs
    sends: Sends
    operator: Operator
    agent: Callable[[], Agent]
    clock: Callable[[], datetime]
    observers: list[Callable[[TurnResult, float], None]]  # told of each committed turn, and the seconds that it took

    async def take(self, job: Job, woken: asyncio.Event) -> None:
        crashes = reruns = 0
        while True:
            stored = await turns.load(self.db, job.conversation, self.clock())
            # After a crash the events go one by one, so that only the guilty one is set aside.
            waiting = replace(stored, rows=stored.rows[: 1 if crashes else MAX_EVENTS])
            if not waiting.rows:
                return
            leaves_some = len(waiting.rows) < len(stored.rows)
            began = perf_counter()
            try:
                may_drop = reruns < MAX_RERUNS and not leaves_some
                result = await (self._think_or_drop(waiting, woken) if may_drop else self._think(waiting))
                if result is None:
                    reruns += 1
                    continue
                await self._commit(waiting, result)
            except Unavailable:
                raise
            except Exception as error:
                log.exception("A turn crashed", extra={"conversation": job.conversation})
                if (crashes := crashes + 1) == TRIES:
                    await set_aside(self.db, self.operator, waiting, error, self.clock())
                    woken.set()
                    return
            else:
                for observer in self.observers:
                    observer(result, perf_counter() - began)
                if leaves_some:
                    woken.set()
                return

    async def _think_or_drop(self, waiting: Waiting, woken: asyncio.Event) -> TurnResult | None:
        """None if the person says more, or staff step in, before the answer is ready."""
        thinking = asyncio.create_task(self._think(waiting))
        watching = asyncio.create_task(self._overtaken(waiting, woken))
        try:
            await asyncio.wait((thinking, watching), return_when=asyncio.FIRST_COMPLETED)
            return watching.result() if watching.done() else thinking.result()
        finally:
            thinking.cancel()
            watching.cancel()

    async def _overtaken(self, waiting: Waiting, woken: asyncio.Event) -> None:
        known, looked = {row for row, _ in waiting.rows}, False
        try:
            while await woken.wait():
                woken.clear()
                looked = True
                latest = await turns.load(self.db, waiting.conversation, self.clock())
                if any(isinstance(event, Said | StaffPressed) for row, event in latest.rows if row not in known):
                    return
        finally:
            if looked:  # what did not overtake this turn still needs one
                self.jobs.wake(Job(waiting.conversation, "turn"))

    async def _think(self, waiting: Waiting) -> TurnResult:
        agent, session, events = self.agent(), waiting.session(), waiting.events
        taken = session.owner == "taken"
        if self.flags.paused and not taken:
            events = _turned_away(events)
        last = events[-1]
        channel = self.sends.courier.channels.get(last.place.channel) if isinstance(last, Said) else None
        if not (isinstance(last, Said) and channel and channel.bursts) or taken:
            return await self._ask(agent, session, events, waiting.person)
        typing = asyncio.create_task(_keep_typing(channel, last))
        try:
            result = await self._ask(agent, session, events, waiting.person)
            # The wait for more of a burst is counted from the message, so the thinking was part of it.
            if (left := self._burst_left(last, agent.desk.profile.burst_wait)) > 0:
                await self.jobs.rest(left)
            return result
        finally:
            typing.cancel()

    async def _ask(self, agent: Agent, session: Session, events: list[Event], person: str | None) -> TurnResult:
        async with asyncio.timeout(LONGEST_TURN_SECONDS):
            if session.owner != "taken":
                events = await self._verified(events)
            return await agent.turn(session, events, await people.standing(self.db, person), self.sends)

    async def _verified(self, events: list[Event]) -> list[Event]:
        """Settle who is there, if the platform could not say before it had to be acknowledged. The last word counts."""
        last = next((event for event in reversed(events) if isinstance(event, Said | Pressed | Linked)), None)
        if last and last.person.unverified:
            channel = self.sends.courier.channels.get(last.place.channel)
            if isinstance(channel, Verifier):
                person, place = await channel.verify(last.person, last.place)
                return [replace(last, person=person, place=place) if each is last else each for each in events]
        return events

    def _burst_left(self, said: Said, wait: timedelta) -> float:
        if said.text.startswith("/") or said.received is None:
            return 0
        if any(file.kind in ("photo", "video", "file") for file in said.files):
            wait = max(wait, ALBUM_WAIT)
        return min(wait, said.received + wait - self.clock()).total_seconds()

    async def _commit(self, waiting: Waiting, result: TurnResult) -> None:
        conversation, now = waiting.conversation, self.clock()
        messages = await outbox.addressed(self.db, result.messages)
        await self.db.insist(
            turns.save(waiting, result.session, now),
            *turns.record(waiting, result.log, now),
            outbox.add(conversation, waiting.turn, messages, now),
            *(effects.add(effect, now) for effect in result.effects),
            *([flags.raised("forget", conversation)] if result.forget else []),
        )
        for effect in result.effects:
            self.jobs.wake(Job(conversation, "write", effect.proposal if isinstance(effect, Resolve) else effect.id))
        for destination, _ in messages:
            self.jobs.wake(Job(conversation, "send", destination))
        if result.forget:
            self.jobs.wake(Job(conversation, "forget"))


async def _keep_typing(channel: Channel, said: Said) -> None:
    await asyncio.sleep(TYPING_AFTER_SECONDS)
    while True:
        with suppress(TryLater, Undeliverable, Moved):
            await channel.typing(said.place, said.ref)
        await asyncio.sleep(TYPING_EVERY_SECONDS)


def _turned_away(events: list[Event]) -> list[Event]:
    """While the bot is paused, the person's messages stay in the record and draw one notice."""
    theirs = [event for event in events if isinstance(event, Said | Pressed)]
    others: list[Event] = [event for event in events if not isinstance(event, Said | Pressed)]
    return [*others, *(Refused(event.person, event.place, "paused") for event in theirs[-1:])]
