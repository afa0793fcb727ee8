"""The outbox: sends a conversation's messages to one chat, in order."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from adapters.channel import Channel, Undeliverable
from bot.notices import Operator, chat_at, words
from bot.store import inbox, outbox, threads
from bot.store.database import Change, Database
from bot.store.outbox import NOTICES, Letter
from bot.store.pending import Job
from bot.store.threads import Thread
from bot.workers.courier import Courier, Stopping
from bot.workers.jobs import Jobs
from engine.events import File, Place, Undelivered
from engine.messages import Content, Erase, Post, Rewrite, StaffPost, Whisper

log = logging.getLogger(__name__)

UNDER_WAY_SECONDS = 5


@dataclass
class Sends:
    db: Database
    jobs: Jobs
    courier: Courier
    operator: Operator
    clock: Callable[[], datetime]
    observers: list[Callable[[Letter], None]]

    async def send(self, job: Job, woken: asyncio.Event) -> None:
        with suppress(Stopping):
            for letter in await outbox.unsent(self.db, job.conversation):
                if letter.destination == job.detail:
                    try:
                        await self._deliver(letter)
                    except Undeliverable as error:
                        await self._park(letter, error.reason)
                    for observer in self.observers:
                        observer(letter)

    async def _deliver(self, letter: Letter) -> None:
        match letter.message:
            case Post() as post:
                await self._post(letter, post)
            case StaffPost() as post:
                await self._post_to_staff(letter, post)
            case Rewrite() as rewrite:
                await self._rewrite(rewrite)
            case Whisper(to, person, text, receipt):
                await self.courier.persist(to, lambda channel, place: channel.whisper(place, person, receipt, text))
            case Erase(to, ref):
                await self.courier.persist(to, lambda channel, place: channel.erase(place, ref))
        if letter.state == "waiting":
            await self._advance(letter, last=True)

    async def _post(self, letter: Letter, post: Post) -> None:
        parts, whole = self._parts_left(letter, post, post.to), True
        for number, part in enumerate(parts, 1):
            news = []
            if isinstance(part, Content):
                await self._show(letter, part, post.to)
            else:
                try:
                    await self.courier.copy(part, post.to)
                except Undeliverable as error:
                    whole, news = False, [self._undelivered(letter, post, f"{part.name}: {error.reason}")]
            await self._advance(letter, *news, last=number == len(parts))
        if not whole:
            self.jobs.wake(Job(letter.conversation, "turn"))
        elif post.relays:
            staff_place, ref = post.relays
            with suppress(Undeliverable):
                await self.courier.persist(staff_place, lambda channel, at: channel.mark_delivered(at, ref), retries=0)

    async def _post_to_staff(self, letter: Letter, post: StaffPost) -> None:
        thread = await threads.of_case(self.db, letter.conversation, post.to)
        parts = self._parts_left(letter, post, chat_at(post.to.desk), with_text=thread is None)
        for number, part in enumerate(parts, 1):
            if isinstance(part, Content):
                thread = await self._show_to_staff(letter, part, post, thread)
                ref = letter.ref
            else:
                assert thread, "text comes first, and opens the thread"
                ref = await self._copy_to_staff(part, thread.place)
            anchors = thread.anchored(self.courier.flags.current(thread.place.address), thread.place.thread, ref)
            await self._advance(letter, anchors, last=number == len(parts))

    def _parts_left(
        self, letter: Letter, post: Post | StaffPost, to: Place, with_text: bool = False
    ) -> list[Content | File]:
        has_text = with_text or not post.files or post.content != Content() or letter.ref is not None
        texts = self.courier.channel(to.channel).split(post.content) if has_text else []
        parts: list[Content | File] = [*texts, *post.files]
        return parts[letter.parts_sent :]

    async def _show(self, letter: Letter, content: Content, to: Place) -> None:
        async def attempt(channel: Channel, place: Place) -> str:
            letter.at = self.clock()
            return await channel.post(place, content)

        letter.ref = await self.courier.persist(to, attempt)

    async def _show_to_staff(self, letter: Letter, content: Content, post: StaffPost, thread: Thread | None) -> Thread:
        if thread:
            await self._show(letter, content, thread.place)
            return thread
        desk = chat_at(post.to.desk)
        place, letter.ref = await self.courier.persist(desk, lambda channel, at: channel.open_thread(at.chat, content))
        return Thread(letter.conversation, post.to, place)

    async def _copy_to_staff(self, file: File, to: Place) -> str | None:
        try:
            return await self.courier.copy(file, to)
        except Undeliverable as error:
            excuse = Content(words("file_not_copied", name=file.name, reason=error.reason))
        return await self.courier.persist(to, lambda channel, place: channel.post(place, excuse))

    async def _rewrite(self, rewrite: Rewrite) -> None:
        target = await outbox.named(self.db, rewrite.target)
        if target is None or (ref := target.ref) is None or not isinstance(post := target.message, Post | StaffPost):
            raise Undeliverable("the message that it replaces was never delivered")
        to = post.to if isinstance(post, Post) else chat_at(post.to.desk)
        split = self.courier.channel(to.channel).split
        content = split(rewrite.content)[-1] if len(split(post.content)) > 1 else rewrite.content
        await self.courier.persist(to, lambda channel, place: channel.rewrite(place, ref, content))

    async def _advance(self, letter: Letter, *changes: Change, last: bool) -> None:
        """Record each part as it goes, so that none is sent again when a later one fails."""
        letter.parts_sent += 1
        if last:
            # A reply over HTTP has not reached the person until their client has collected it.
            is_held = letter.destination.startswith("http:") and isinstance(letter.message, Post | Whisper)
            letter.state = "held" if is_held else "sent"
        await self.db.insist(letter.saved(), *changes)

    async def _park(self, letter: Letter, reason: str) -> None:
        log.warning("A message cannot be delivered: %s", reason, extra={"conversation": letter.conversation})
        letter.state, message = "parked", letter.message
        if isinstance(message, Post | StaffPost) and await self._is_missed(letter, message):
            await self.db.insist(letter.saved(), self._undelivered(letter, message, reason))
            self.jobs.wake(Job(letter.conversation, "turn"))
        else:
            await self.db.insist(letter.saved())
        if isinstance(message, StaffPost):
            await self.operator.tell("staff_unreachable", about=message.to.desk, desk=message.to.desk, reason=reason)

    async def _is_missed(self, letter: Letter, post: Post | StaffPost) -> bool:
        """Whether its conversation has to know: it was for the person, or was to open a thread with a question."""
        if isinstance(post, Post):
            return letter.conversation != NOTICES
        return bool(post.content.buttons) and not await threads.of_case(self.db, letter.conversation, post.to)

    def _undelivered(self, letter: Letter, post: Post | StaffPost, reason: str) -> Change:
        relayed_from = post.relays[0] if isinstance(post, Post) and post.relays else None
        return inbox.add(letter.conversation, Undelivered(post.id, reason, relayed_from), self.clock())

    # The rest is `engine.ports.Records`.

    async def delivered_at(self, message: str) -> datetime | None:
        letter = await outbox.named(self.db, message)
        if letter and letter.state == "waiting":
            sending = Job(letter.conversation, "send", letter.destination)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.jobs.settled(letter.conversation, sending.__eq__), UNDER_WAY_SECONDS)
            letter = await outbox.named(self.db, message)
        return letter.at if letter and letter.state == "sent" else None

    async def download(self, file: File) -> bytes:
        try:
            return await self.courier.download(file)
        except Undeliverable as error:
            raise OSError(error.reason) from None
        except Stopping:
            raise OSError("the platform is not answering") from None
