"""The one way from a call to what it calls, be that a function or a service."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from engine.calls.attempts import Answered, Attempt, Busy, CallFailed, Lost, Refused
from engine.calls.functions import Functions
from engine.calls.request import Message, Request
from engine.calls.variables import Variables
from tasks.basics import Tree
from tasks.calls import Call, Step, variables_in
from tasks.desk import Desk

if TYPE_CHECKING:
    from engine.calls.services import Services

type Sleep = Callable[[float], Awaitable[None]]

# A read happens inside a turn, so it gets one quick retry.
_PAUSE_SECONDS = 0.2
_LONGEST_PAUSE_SECONDS = 2


class Backends:
    def __init__(self, desk: Desk, environ: Mapping[str, str], clock: Callable[[], datetime], sleep: Sleep) -> None:
        self.clock = clock
        self.sleep = sleep
        self._desk = desk
        self._variables = Variables(environ)
        self._functions = Functions(desk.folder, self._variables)

    async def attempt(self, request: Request, step: Step, message: Message | None, key: str | None = None) -> Attempt:
        """Send once. A Python call has no message."""
        call = self._desk.calls[request.call]
        if message is None:
            return await self._functions.run(call, request.arguments, key)
        if key and step.idempotency and step.idempotency.header:
            message = replace(message, headers=message.headers | {step.idempotency.header: key.replace("$", "$$")})
        return await self._send(call.connection_of(step), message, step.success)

    async def fetch(self, connection: str, message: Message, success: Sequence[int]) -> Any | None:
        """Read from a service. None means not found. Raises CallFailed."""
        attempt = await self._send(connection, message, success)
        if isinstance(attempt, Busy | Lost):
            asked = attempt.wait_seconds if isinstance(attempt, Busy) else 0
            if asked <= _LONGEST_PAUSE_SECONDS and not (isinstance(attempt, Lost) and attempt.timed_out):
                await self.sleep(max(_PAUSE_SECONDS, asked))
                attempt = await self._send(connection, message, success)
        return value_of(attempt)

    def time_limit(self, call: Call, step: Step) -> timedelta:
        return call.timeout if call.python else self._desk.connections[call.connection_of(step)].timeout

    def unset(self, call: Call) -> list[str]:
        """A complaint for each variable that a call or its connections need, and that is not set."""
        connections = [self._desk.connections[name].model_dump() for name in sorted(call.connections())]
        return self._unset([call.templates(), connections])

    async def probe(self) -> list[str]:
        problems = []
        for name, call in self._desk.calls.items():
            problems += [f"call {name}: {unset}" for unset in self._unset([call.templates(), call.secrets])]
            if call.python:
                try:
                    await self._functions.load(call.python)
                except CallFailed as error:
                    problems.append(f"call {name}: {call.python} {error}")
        for name, connection in self._desk.connections.items():
            if unset := self._unset(connection.model_dump()):
                problems += [f"connection {name}: {each}" for each in unset]
                continue
            try:
                if problem := await self._services.probe(name):
                    problems.append(f"connection {problem}")
            except CallFailed as error:
                problems.append(f"connection {name}: {error}")
        return problems

    async def close(self) -> None:
        self._functions.close()
        if "_services" in vars(self):
            await self._services.close()

    async def _send(self, connection: str, message: Message, success: Sequence[int]) -> Attempt:
        try:
            return await self._services.send(connection, message, success)
        except CallFailed as error:
            return Refused(f"{connection} was not called: {error}")

    def _unset(self, tree: Tree) -> list[str]:
        wanted = dict.fromkeys(variables_in(tree))
        return [f"{name} is not set" for name in wanted if not self._variables.is_set(name)]

    @cached_property
    def _services(self) -> Services:
        from engine.calls.services import Services  # keeps aiohttp out of the start-up of a desk that needs none

        return Services(self._desk.connections, self._variables, self.clock)


def value_of(attempt: Attempt) -> Any | None:
    """What a read has found. None means nothing. Raises CallFailed."""
    match attempt:
        case Answered(value):
            return value
        case Refused(status=404):
            return None
        case _:
            raise CallFailed(attempt.reason)
