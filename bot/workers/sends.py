"""The outbox: sends a conversation's messages to one chat in order, with the only retry loop for platforms."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from adapters.channel import Channel, Moved, TryLater, Undeliverable
from bot.notices import NOTICES, Operator, words
from bot.store import inbox, outbox
from bot.store.database import Change, Database, Unavailable
from bot.store.flags import Flags
from bot.store.outbox import Letter, Thread
from bot.store.pending import Job
from bot.workers.jobs import Jobs
from engine.events import File, Place, Undelivered
from engine.messages import Content, Erase, Post, Rewrite, StaffPost, Whisper

log = logging.getLogger(__name__)
T = TypeVar("T")

PAUSES = (0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, *[300] * 11)  # seconds between attempts: about an hour in all
FILE_ATTEMPTS = 5  # the messages behind a file should not wait an hour for it
UNDER_WAY_SECONDS = 5


class Stopping(Exception):
    """The service is stopping, so a message that is waiting for another attempt is left for the next start."""


@dataclass
class Sends:
    db: Database
    flags: Flags
    jobs: Jobs
    operator: Operator
    channels: Mapping[str, Channel]
    clock: Callable[[], datetime]
    observers: list[Callable[[Letter], None]]
    pauses: Sequence[float] = PAUSES

    def bursts(self, place: Place) -> bool:
        return place.channel in self.channels and self.channels[place.channel].bursts

    async def send(self, job: Job, woken: asyncio.Event) -> None:
        for letter in await outbox.unsent(self.db, job.conversation):
            if letter.destination == job.detail:
                try:
                    await self._deliver(letter)
                except Undeliverable as error:
                    await self._park(letter, error.reason)
                except Stopping:
                    return
                for observer in self.observers:
                    observer(letter)

    async def _deliver(self, letter: Letter) -> None:
        message = letter.message
        match message:
            case Post() | StaffPost():
                return await self._post(letter, message)
            case Rewrite():
                await self._rewrite(message)
            case Whisper(to, person, text, receipt):
                await self._try(to, lambda channel, place: channel.whisper(place, person, receipt, text))
            case Erase(to, ref):
                await self._try(to, lambda channel, place: channel.erase(place, ref))
        letter.state = _delivered(letter)
        await self.db.insist(letter.saved())

    async def _post(self, letter: Letter, post: Post | StaffPost) -> None:
        """Each part and file is recorded as it goes, so that none is sent again when a later one fails."""
        thread = None
        if isinstance(post, StaffPost):
            thread = await outbox.thread_of(self.db, letter.conversation, post.to)
        place = post.to if isinstance(post, Post) else thread.place if thread else _chat(post.to.desk)
        must_open = isinstance(post, StaffPost) and thread is None
        has_text = must_open or not post.files or post.content != Content()
        parts = [*(self._channel(place.channel).split(post.content) if has_text else ()), *post.files]
        whole = True
        for part in parts[letter.parts_sent :]:
            changes: list[Change] = []
            if isinstance(part, File):
                try:
                    ref = await self._copy(part, place)
                except Undeliverable as error:
                    whole, reason = False, words("file_not_copied", name=part.name, reason=error.reason)
                    ref = await self._try(place, partial(_show, Content(reason))) if thread else None
                    changes += [] if thread else [self._undelivered(letter, post.id, f"{part.name}: {error.reason}")]
            else:
                if isinstance(post, StaffPost) and thread is None:
                    place, ref = await self._try(place, partial(_open_thread, part), letter)
                    thread = Thread(letter.conversation, post.to, place)
                else:
                    ref = await self._try(place, partial(_show, part), letter)
                letter.ref = ref
            if thread:
                changes.append(thread.anchored(self.flags.current(place.address), place.thread, ref))
            letter.parts_sent += 1
            letter.state = _delivered(letter) if letter.parts_sent == len(parts) else "waiting"
            await self.db.insist(letter.saved(), *changes)
        if letter.state == "waiting":  # it was cut into more parts when it was begun
            letter.state = _delivered(letter)
            await self.db.insist(letter.saved())
        if not whole:
            self.jobs.wake(Job(letter.conversation, "turn"))
        elif isinstance(post, Post) and post.relays:
            staff_place, staff_ref = post.relays
            with suppress(TryLater, Undeliverable, Moved):
                await self._channel(staff_place.channel).mark_delivered(self._current(staff_place), staff_ref)

    async def _copy(self, file: File, to: Place) -> str | None:
        data = await self.download(file)
        return await self._try(to, lambda channel, place: channel.upload(place, file, data), most=FILE_ATTEMPTS)

    async def download(self, file: File) -> bytes:
        return await self._try(Place(file.channel, ""), lambda channel, _: channel.download(file), most=FILE_ATTEMPTS)

    async def _rewrite(self, rewrite: Rewrite) -> None:
        target = await outbox.named(self.db, rewrite.target)
        if target is None or (ref := target.ref) is None or not isinstance(post := target.message, Post | StaffPost):
            raise Undeliverable("the message that it replaces was never delivered")
        place = post.to if isinstance(post, Post) else _chat(post.to.desk)
        split = self._channel(place.channel).split
        content = split(rewrite.content)[-1] if len(split(post.content)) > 1 else rewrite.content
        await self._try(place, lambda channel, place: channel.rewrite(place, ref, content))

    async def _try(
        self,
        place: Place,
        attempt: Callable[[Channel, Place], Awaitable[T]],
        timed: Letter | None = None,
        most: int | None = None,
    ) -> T:
        """Raises Undeliverable once trying again cannot help, or has not."""
        channel, pauses = self._channel(place.channel), iter(self.pauses[:most])
        while True:
            asked_for: float | None = None
            try:
                if timed:
                    timed.at = self.clock()
                return await attempt(channel, self._current(place))
            except Moved as move:
                await self.flags.move(place.address, f"{place.channel}:{move.chat}")
                reason = "the chat keeps moving"
            except TryLater as error:
                reason, asked_for = error.reason, error.after
            except (Undeliverable, Unavailable):
                raise
            except Exception as error:
                log.exception("A channel crashed in sending", extra={"channel": place.channel})
                raise Undeliverable(f"an error in Frontdesk ({type(error).__name__})") from error
            if (pause := next(pauses, None)) is None:
                raise Undeliverable(reason)
            log.info("A send will be tried again: %s", reason, extra={"channel": place.channel})
            if not await self.jobs.rest(asked_for or pause):
                raise Stopping

    async def _park(self, letter: Letter, reason: str) -> None:
        log.warning("A message cannot be delivered: %s", reason, extra={"conversation": letter.conversation})
        letter.state, message = "parked", letter.message
        if isinstance(message, Post) and letter.conversation != NOTICES:
            await self.db.insist(letter.saved(), self._undelivered(letter, message.id, reason))
            self.jobs.wake(Job(letter.conversation, "turn"))
        else:
            await self.db.insist(letter.saved())
        if isinstance(message, StaffPost):
            await self.operator.tell("staff_unreachable", about=message.to.desk, desk=message.to.desk, reason=reason)

    def _undelivered(self, letter: Letter, post: str, reason: str) -> Change:
        return inbox.add(letter.conversation, Undelivered(post, reason), self.clock())

    def _channel(self, name: str) -> Channel:
        if name not in self.channels:
            raise Undeliverable(f"{name} is not configured")
        return self.channels[name]

    def _current(self, place: Place) -> Place:
        address = self.flags.current(place.address)
        return place if address == place.address else replace(place, chat=address.partition(":")[2])


@dataclass
class Records:
    """What a turn may ask of the outbox."""

    sends: Sends

    async def delivered_at(self, message: str) -> datetime | None:
        db = self.sends.db
        letter = await outbox.named(db, message)
        if letter and letter.state == "waiting":
            sending = Job(letter.conversation, "send", letter.destination)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.sends.jobs.settled(letter.conversation, sending.__eq__), UNDER_WAY_SECONDS)
            letter = await outbox.named(db, message)
        return letter.at if letter and letter.state == "sent" else None

    async def download(self, file: File) -> bytes:
        try:
            return await self.sends.download(file)
        except Undeliverable as error:
            raise OSError(error.reason) from None
        except Stopping:
            raise Unavailable("the service is stopping") from None


def _delivered(letter: Letter) -> outbox.State:
    """A reply over HTTP has not reached the person until their client has collected it."""
    is_reply = isinstance(letter.message, Post | Whisper) and letter.destination.startswith("http:")
    return "held" if is_reply else "sent"


def _chat(address: str) -> Place:
    channel, _, chat = address.partition(":")
    return Place(channel, chat, private=False)


def _show(content: Content, channel: Channel, place: Place) -> Awaitable[str]:
    return channel.post(place, content)


def _open_thread(content: Content, channel: Channel, place: Place) -> Awaitable[tuple[Place, str]]:
    return channel.open_thread(place.chat, content)
