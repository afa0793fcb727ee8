"""The inbox's door: masks what arrives, decides whose it is, and stores it before the platform is acknowledged."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from cachetools import LRUCache
from msgspec.structs import replace

from adapters.channel import Arrival
from bot.store import inbox, people, threads, turns
from bot.store.database import Change, Database, Rejected
from bot.store.flags import Flags
from bot.store.outbox import NOTICES
from bot.store.pending import Job
from bot.workers.allowance import MAX_TEXT_CHARS, Allowance
from bot.workers.controls import obey, order_in
from bot.workers.jobs import Jobs
from engine.agent import Agent
from engine.events import Event, Linked, Person, Place, Pressed, Refused, Said, StaffPressed, StaffSaid
from engine.masking import mask
from engine.messages import conversation_of

LINK = re.compile(rf"(?:/start|/?link)\s+({people.LINK_PATTERN})", re.IGNORECASE)
TO_A_COLLEAGUE = re.compile(r"@(?!(here|channel|everyone)\b)\w+[,:]?\s+[^@\s]")  # a name alone may be an answer
UNSTORABLE = re.compile("[\0\ud800-\udfff]")

type Routed = tuple[str, list[Change]] | None  # the conversation whose turn it is, and what to store


@dataclass
class Intake:
    db: Database
    flags: Flags
    jobs: Jobs
    allowance: Allowance
    agent: Callable[[], Agent]
    clock: Callable[[], datetime]
    # For each thread of a group: its last message's key and author, and whether that followed their own.
    _last_said: LRUCache[tuple[str, str | None], tuple[str, str, bool]] = field(default_factory=lambda: LRUCache(2_000))

    async def receive(self, arrivals: Sequence[Arrival]) -> None:
        routed = [found for arrival in arrivals if (found := await self._route(self._with_after_own(arrival)))]
        if routed:
            await self.db.write(*(change for _, changes in routed for change in changes))
        if not self.db.driver.shared:  # PostgreSQL announces it to every worker, and the least busy answers first
            for conversation, _ in routed:
                self.jobs.wake(Job(conversation, "turn"))

    async def moved(self, old: str, new: str) -> None:
        await self.flags.move(old, new)

    def _with_after_own(self, arrival: Arrival) -> Arrival:
        """Note whether a message in a group follows its author's last. Of several workers, none hears every message."""
        said = arrival.event
        if not isinstance(said, Said) or said.place.private or said.edited or self.db.driver.shared:
            return arrival
        where = said.place.address, said.place.thread
        key, speaker, after_own = self._last_said.get(where, ("", "", False))
        if key != arrival.key:  # a redelivery does not follow itself
            after_own = speaker == said.person.id
            self._last_said[where] = arrival.key, said.person.id, after_own
        return Arrival(arrival.key, arrival.conversation, replace(said, after_own=after_own))

    def _is_staffs(self, place: Place) -> bool:
        desks = (team.desk for team in self.agent().desk.profile.teams.values())
        return self.flags.current(place.address) in map(self.flags.current, desks)

    async def _route(self, arrival: Arrival) -> Routed:
        """What is neither an order nor about a case makes a member of staff a person like any other."""
        event = arrival.event
        if self._is_staffs(event.place):
            if isinstance(event, Pressed):
                drawn_by = conversation_of(_storable(event.button))
                if drawn_by != arrival.conversation and await turns.exists(self.db, drawn_by):
                    return drawn_by, [self._row(drawn_by, StaffPressed(self._press(event)), arrival.key)]
            else:
                thread = await threads.anchored_at(self.db, event.place.address, event.place.thread, event.reply_to)
                if await self._obeyed(arrival.key, event, thread):
                    return None
                if thread:
                    said = StaffSaid(thread.to.case, self._masked(event))
                    anchor = thread.anchored(event.place.address, event.ref)
                    return thread.conversation, [self._row(thread.conversation, said, arrival.key), anchor]
        if self.flags.blocks(event.person.id) or not await self._is_for_us(arrival):
            return None
        return await self._from_person(arrival)

    async def _is_for_us(self, arrival: Arrival) -> bool:
        said = arrival.event
        if isinstance(said, Pressed) or said.addressed:
            return True
        if TO_A_COLLEAGUE.match(said.text):
            return False
        place = said.place
        in_slack_thread = place.channel == "slack" and place.thread != said.ref
        if in_slack_thread or (said.edited and place.channel == "slack"):
            # Having pressed somebody else's button there is not having a conversation.
            so_far = await turns.load(self.db, arrival.conversation, self.clock())
            return any(isinstance(event, Said) for event in so_far.events) or bool(so_far.session().history)
        return said.reply_to is None and place.address in map(self.flags.current, self.agent().desk.profile.listen_in)

    async def _from_person(self, arrival: Arrival) -> Routed:
        conversation, key, sent = arrival.conversation, arrival.key, arrival.event
        person = _named(sent.person)
        if sent.place.channel != "terminal" and not self.allowance.admits(arrival):
            # One key for the whole minute, so one notice, though each message in a channel is a new conversation.
            key = f"too_fast {person.id} {sent.at:%F %R}"
            return conversation, [self._row(conversation, Refused(person, sent.place, "too_fast"), key)]
        if isinstance(sent, Pressed):
            return conversation, [self._row(conversation, self._press(sent), key)]
        if len(sent.text) > MAX_TEXT_CHARS:
            return conversation, [self._row(conversation, Refused(person, sent.place, "too_long"), key)]
        if not (link := LINK.fullmatch(sent.text.strip())):
            return conversation, [self._row(conversation, self._masked(sent), key)]
        # A link that others could read is used up, and links nobody.
        account = await people.redeem_link(self.db, link[1], key, self.clock())
        linking = [people.link(person.id, account)] if account and sent.place.private else []
        event = Linked(person, sent.place, worked=bool(linking))
        with suppress(Rejected):
            await self.db.write(inbox.once(self._row(conversation, event, key)), *linking)
        return conversation, []

    async def _obeyed(self, key: str, said: Said, thread: threads.Thread | None) -> bool:
        if not (order := order_in(said, in_thread=thread is not None)):
            return False
        customer = await turns.person_in(self.db, thread.conversation) if thread else None
        said = self._masked(said)
        record = inbox.once(inbox.add(NOTICES, said, self.clock(), key, turn=0))
        with suppress(Rejected):
            await self.db.write(record, *obey(order, customer, said, self.clock()))
        await self.flags.refresh()
        self.jobs.wake(Job(NOTICES, "send", said.place.address))
        return True

    def _row(self, conversation: str, event: Event, key: str) -> Change:
        return inbox.add(conversation, event, self.clock(), key)

    def _masked(self, said: Said) -> Said:
        text, masked = mask(_storable(said.text[:MAX_TEXT_CHARS]))
        return replace(
            said,
            text=text,
            masked=masked,
            received=said.received or self.clock(),
            person=_named(said.person),
            files=tuple(replace(file, name=mask(_storable(file.name))[0]) for file in said.files),
        )

    def _press(self, press: Pressed) -> Pressed:
        return replace(press, person=_named(press.person), button=_storable(press.button))


def _named(person: Person) -> Person:
    return replace(person, name=mask(_storable(person.name))[0])


def _storable(text: str) -> str:
    return UNSTORABLE.sub("\ufffd", text)
