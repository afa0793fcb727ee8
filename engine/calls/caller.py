"""Prepares a desk's calls, and makes them."""

import asyncio
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from engine.calls.attempts import CallFailed
from engine.calls.backends import Backends, Sleep, value_of
from engine.calls.preview import describe
from engine.calls.rendering import NoSuchPath, Renderer
from engine.calls.request import Message, Progress, Request, freeze
from engine.calls.results import at, quoted_by, with_link
from engine.calls.writing import Save, Write
from engine.outcomes import Failed, Outcome, Unknown
from tasks import jsonio
from tasks.calls import Call
from tasks.desk import Desk
from tasks.expressions import ExpressionError, names


class Caller:
    def __init__(
        self, desk: Desk, environ: Mapping[str, str], clock: Callable[[], datetime], sleep: Sleep = asyncio.sleep
    ) -> None:
        self._calls = desk.calls
        self._connections = desk.connections
        self._backends = Backends(desk, environ, clock, sleep)
        # A function that returns has done its work. A 2xx may come from anything that stands in front of a service.
        self._quoted = {
            name: quoted_by(desk.tasks.values(), name) for name, call in desk.calls.items() if not call.python
        }

    def prepare(self, name: str, arguments: Mapping[str, Any], scope: Mapping[str, Any]) -> Request:
        """Raises ExpressionError. Reads no variable and sends nothing."""
        call = self._calls[name]
        for_later = {}
        if call.link or call.find or call.steps:
            used = names(call.templates())
            for_later = {key: scope[key] for key in scope if key in used or key == "today" or key.startswith("_")}
        messages = () if call.python else _messages(call, {**scope, **arguments})
        return Request(name, freeze(arguments), freeze(for_later), messages)

    def preview(self, request: Request) -> str:
        call = self._calls[request.call]
        if call.python:
            arguments = ", ".join(f"{name}={jsonio.dumps(value)}" for name, value in request.arguments.items())
            return f"{call.python}({arguments})"
        steps = zip(call.sequence, request.messages, strict=False)
        return "\n\n".join(
            describe(message, step, self._connections[call.connection_of(step)]) for step, message in steps
        )

    async def read(self, request: Request) -> Any | None:
        """None means not found. Raises CallFailed."""
        call = self._calls[request.call]
        if call.writes:
            raise CallFailed(f"{request.call} is a write, and needs consent")
        if call.python:
            return with_link(call, request, {}, value_of(await self._backends.attempt(request, call, None)))
        results: dict[str, Any] = {}
        value = None
        for number, (step, message) in enumerate(zip(call.sequence, request.messages, strict=False)):
            try:
                message = Renderer(request.scope(results)).message(step) if number else message
            except ExpressionError as error:
                raise CallFailed(f"{request.call}: {error}") from None
            value = at(await self._backends.fetch(call.connection_of(step), message, step.success), step.result)
            if value is None:
                return None
            results[step.name or ""] = value
        return with_link(call, request, results, value)

    async def write(self, request: Request, key: str, progress: Progress, save: Save) -> Outcome:
        """Carry on from `progress`, which is saved before each send and after each step but the last."""
        call = self._calls.get(request.call)
        if call is None or len(request.messages) != (0 if call.python else len(call.sequence)):
            return (Unknown if progress.started else Failed)(f"{request.call} has changed since it was confirmed")
        if call.steps and not progress.started and (unset := self._backends.unset(call)):
            return Failed("; ".join(unset))  # better now than halfway through
        quoted = self._quoted.get(request.call, frozenset())
        return await Write(self._backends, call, request, key, quoted, save).carry_on(progress)

    async def probe(self) -> list[str]:
        """What would stop the desk's calls from working, found without writing anything."""
        return await self._backends.probe()

    async def close(self) -> None:
        await self._backends.close()


def _messages(call: Call, scope: Mapping[str, Any]) -> tuple[Message, ...]:
    """Every step is drafted now, so that a missing value stops the call before its first step writes."""
    messages = []
    earlier: frozenset[str] = frozenset()
    try:
        for step in call.sequence:
            messages.append(Renderer(scope, to_come=earlier).message(step))
            earlier |= {step.name or ""}
    except NoSuchPath:
        if call.writes:
            raise
        return ()  # there is nothing at such a path, so it reads as not found
    return tuple(messages)
