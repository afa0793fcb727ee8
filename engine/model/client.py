"""A desk's model with its fallback, and what is known of their health."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from engine.model.completion import Completion, NoAnswer, Question
from engine.model.dialect import Dialect
from tasks.desk import Models

if TYPE_CHECKING:
    from engine.model.server import Server

FIRST_MODELS_SHARE = 0.6  # of the time left, when a fallback could use the rest
MIN_REST_SECONDS = 1
MAX_REST_SECONDS = 60


@dataclass(slots=True)
class _Health:
    trouble: str | None = None
    rest: float = 0
    resting_until: float = float("-inf")
    answered_at: float = float("-inf")
    answer_took: float = 0


class Model:
    def __init__(self, servers: Sequence[Server], reply_tokens: int | None, clock: Callable[[], float]) -> None:
        self._health = {server: _Health() for server in servers}
        self._reply_tokens = reply_tokens
        self._clock = clock
        self.rests = True  # whether a server that has failed is left alone for a while

    @classmethod
    def for_desk(
        cls, models: Models, name: str, environ: Mapping[str, str], clock: Callable[[], float] = time.monotonic
    ) -> Self:
        """The model called `name`, and behind it the desk's fallback."""
        from engine.model.server import Server  # the SDK takes most of a second to import

        url, key = environ.get("OPENAI_BASE_URL"), environ.get("OPENAI_API_KEY")
        dialect = Dialect(models.response_format, models.token_cap)
        servers = [Server(name, url, key, dialect, models.extra_body)]
        if models.fallback and models.fallback_url:
            # Neither the first server's key nor its own parameters belong on another.
            other_key = environ.get(models.fallback_key_variable or "")
            servers.append(Server(models.fallback, models.fallback_url, other_key, dialect, {}))
        elif models.fallback and models.fallback != name:
            servers.append(Server(models.fallback, url, key, dialect, models.extra_body))
        return cls(servers, models.reply_tokens, clock)

    @property
    def trouble(self) -> str | None:
        """Why the model, its fallback or both failed when last asked."""
        troubles = [f"{server.name}: {health.trouble}" for server, health in self._health.items() if health.trouble]
        return "; ".join(troubles) or None

    async def complete(self, question: Question, deadline: float) -> Completion:
        """The first answer that comes before `deadline`, in the event loop's time. Raises NoAnswer."""
        if self._reply_tokens:
            question = replace(question, max_tokens=self._reply_tokens)
        ready = [server for server, health in self._health.items() if self._is_ready(health)]
        for server in ready:
            now = asyncio.get_running_loop().time()
            share = 1 if server is ready[-1] else FIRST_MODELS_SHARE
            if now < deadline and (completion := await self._ask(server, question, now + (deadline - now) * share)):
                return completion
        raise NoAnswer(self.trouble or "no time was left for an answer")

    async def close(self) -> None:
        for server in self._health:
            await server.close()

    def _is_ready(self, health: _Health) -> bool:
        return not self.rests or health.resting_until <= self._clock()

    async def _ask(self, server: Server, question: Question, deadline: float) -> Completion | None:
        health, started = self._health[server], self._clock()
        health.resting_until = started + health.rest  # after a rest, one call finds out for all the others
        try:
            completion = await server.complete(question, deadline)
        except TimeoutError:
            # The last moments of a long turn are no test of a model.
            if self._clock() - started >= health.answer_took:
                self._failed(health, started, NoAnswer("no answer in time"))
        except NoAnswer as failure:
            self._failed(health, started, failure)
        else:
            now = self._clock()
            health.trouble, health.rest, health.resting_until = None, 0, now
            health.answered_at, health.answer_took = now, now - started
            return completion
        return None

    def _failed(self, health: _Health, started: float, failure: NoAnswer) -> None:
        """Rest a model for twice the time that it wasted: a hung one for long, one that fails at once hardly at all."""
        now = self._clock()
        health.trouble = str(failure)
        if failure.about_the_request or health.answered_at > started:
            health.rest = 0
        else:
            health.rest = min(max(2 * (now - started), failure.retry_after, MIN_REST_SECONDS), MAX_REST_SECONDS)
        health.resting_until = now + health.rest
