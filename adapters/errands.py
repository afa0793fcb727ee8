"""Calls that are nice to have, and that no reply waits for."""

import asyncio
import logging
from collections.abc import Awaitable, Coroutine
from typing import Any

from adapters.channel import Moved, TryLater, Undeliverable

log = logging.getLogger(__name__)


async def if_possible[T](call: Awaitable[T], seconds: float = 3, *, obey_rate: bool = False) -> T | None:
    """None if the call fails. With `obey_rate`, a request to slow down is still raised: waiting will mend that."""
    try:
        async with asyncio.timeout(seconds):
            return await call
    except (TryLater, Undeliverable, Moved, TimeoutError) as error:
        if obey_rate and isinstance(error, TryLater) and error.after:
            raise
        log.debug("went on without it: %r", error)
        return None


class Errands:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def start[T](self, errand: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(errand)
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return task

    async def close(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)
