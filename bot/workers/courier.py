"""The one retry loop for everything that goes to a platform."""

import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from adapters.channel import Channel, Moved, TryLater, Undeliverable
from bot.store.flags import Flags
from bot.workers.jobs import Jobs
from engine.events import File, Place

log = logging.getLogger(__name__)

PAUSES = (0.25, 0.5, 1, 2, 4, 8, 15, *[30] * 119)  # seconds between attempts: about an hour in all
DOUBTFUL_PAUSES = [0.25 * 2**n for n in range(14)]  # as long, but fewer: each such attempt may show the person a copy
FILE_RETRIES = 5  # the messages behind a file should not wait an hour for it


class Stopping(Exception):
    """The service is stopping, so what waits for another attempt is left for the next start."""


@dataclass
class Courier:
    channels: Mapping[str, Channel]
    flags: Flags
    jobs: Jobs
    pauses: Sequence[float] = PAUSES

    def channel(self, name: str) -> Channel:
        if name not in self.channels:
            raise Undeliverable(f"{name} is not configured")
        return self.channels[name]

    async def persist[T](
        self, to: Place, attempt: Callable[[Channel, Place], Awaitable[T]], retries: int | None = None
    ) -> T:
        """Raises Undeliverable once trying again cannot help, or has not."""
        channel, pauses, doubtful = self.channel(to.channel), iter(self.pauses[:retries]), iter(DOUBTFUL_PAUSES)
        while True:
            try:
                return await attempt(channel, replace(to, chat=self.flags.current(to.address).partition(":")[2]))
            except Moved as move:
                await self.flags.move(to.address, f"{to.channel}:{move.chat}")
                failure = TryLater("the chat keeps moving")
            except TryLater as error:
                failure = error
            except Undeliverable:
                raise
            except Exception as error:
                log.exception("A channel crashed in sending", extra={"channel": to.channel})
                raise Undeliverable(f"an error in Frontdesk ({type(error).__name__})") from error
            pause, longer = next(pauses, None), next(doubtful, None) if failure.may_have_arrived else 0
            if pause is None or longer is None:
                raise Undeliverable(failure.reason)
            log.info("A send will be tried again: %s", failure.reason, extra={"channel": to.channel})
            if not await self.jobs.rest(max(pause, longer, failure.after or 0)):
                raise Stopping

    async def download(self, file: File) -> bytes:
        return await self.persist(Place(file.channel, ""), lambda channel, _: channel.download(file), FILE_RETRIES)

    async def copy(self, file: File, to: Place) -> str | None:
        data = await self.download(file)
        return await self.persist(to, lambda channel, place: channel.upload(place, file, data), FILE_RETRIES)
