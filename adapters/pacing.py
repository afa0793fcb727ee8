"""Keeping to a platform's rates."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Callable

from cachetools import TLRUCache


class Pace:
    """A bucket of `tokens` for each key. A token comes back `seconds` after it was spent.

    So a burst goes out at once, and no stretch of that length holds more. A full bucket takes no memory.
    """

    def __init__(self, tokens: int, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._tokens = tokens
        self._seconds = seconds
        self._clock = clock
        self._returns: TLRUCache[str, deque[float]] = TLRUCache(math.inf, lambda _, returns, __: returns[-1], clock)

    def reserve(self, key: str = "") -> float:
        """Spend the next token. Returns the seconds to wait for it."""
        now = self._clock()
        returns = self._returns.get(key) or deque(maxlen=self._tokens)
        start = max(now, returns[0]) if len(returns) == self._tokens else now
        returns.append(start + self._seconds)
        self._returns[key] = returns
        return start - now

    def take_spare(self, key: str = "") -> bool:
        """Spend a token only if it needs no waiting."""
        returns = self._returns.get(key)
        if returns and len(returns) == self._tokens and returns[0] > self._clock():
            return False
        self.reserve(key)
        return True

    async def wait(self, key: str = "") -> None:
        if delay := self.reserve(key):
            await asyncio.sleep(delay)
