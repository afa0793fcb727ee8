"""Staying in touch with a platform, and knowing when we are not."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import NoReturn

from adapters.channel import TryLater, Undeliverable

log = logging.getLogger(__name__)

FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 10.0
RECHECK_SECONDS = 60  # a platform that calls us says nothing when it stops, so we ask


class Reception:
    def __init__(self, platform: str, sleep: Callable[[float], Awaitable[None]] = asyncio.sleep) -> None:
        self.trouble: str | None = "not connected yet"
        self._platform = platform
        self._sleep = sleep

    async def keep(self, step: Callable[[], Awaitable[None]]) -> NoReturn:
        """Repeat the step until cancelled, pausing longer after each failure in a row. The step clears `trouble`."""
        pause = FIRST_PAUSE_SECONDS
        while True:
            try:
                await step()
            except Exception as error:
                self.trouble = reason_of(error)
                log.warning("%s cannot receive: %s", self._platform, self.trouble)
                await self._sleep(max(pause, getattr(error, "after", None) or 0))
                pause = min(pause * 2, LONGEST_PAUSE_SECONDS)
            else:
                pause = FIRST_PAUSE_SECONDS


def reason_of(error: Exception) -> str:
    if isinstance(error, TryLater | Undeliverable):
        return error.reason
    # Only its type: a database's error quotes the message that it could not store.
    return f"an event could not be stored ({type(error).__name__})"
