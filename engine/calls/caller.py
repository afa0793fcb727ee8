"""Prepares a desk's calls, reads, and writes at most once."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from engine.calls.attempts import Answered, Attempt, Busy, CallFailed, Lost, Refused
from engine.calls.functions import Functions
from engine.calls.rendering import NoSuchPath, Renderer, describe, in_path
from engine.calls.request import Message, Progress, Request, freeze, thaw
from engine.calls.variables import Variables
from engine.outcomes import Done, Failed, Outcome, Unknown
from tasks import jsonio
from tasks.calls import Call, Exchange, Step, variables_in
from tasks.desk import Desk
from tasks.expressions import ExpressionError, fill, names

if TYPE_CHECKING:
    from engine.calls.services import Services

Save = Callable[[Progress], Awaitable[None]]

# Somebody is waiting for the outcome, so retries are few and short.
_WRITE_PAUSES_SECONDS = (0.25, 1.0)
_LONGEST_WRITE_PAUSE_SECONDS = 10
_READ_PAUSE_SECONDS = 0.2
_LONGEST_READ_PAUSE_SECONDS = 2


class Caller:
    def __init__(
        self,
        desk: Desk,
        environ: Mapping[str, str],
        clock: Callable[[], datetime],
        sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
    ) -> None:
        self._desk = desk
        self._clock = clock
        self._sleep = sleep
        self._variables = Variables(environ)
        self._functions = Functions(desk.folder, self._variables)

    def prepare(self, name: str, arguments: Mapping[str, Any], scope: Mapping[str, Any]) -> Request:
        """Raises ExpressionError. Reads no variable and sends nothing."""
        call = self._desk.calls[name]
        kept = {}
        if call.link or call.find or call.steps:
            used = names(call.templates())
            kept = freeze({key: scope[key] for key in scope if key in used or key.startswith("_")})
        messages: list[Message] = []
        try:
            for number, step in enumerate([] if call.python else call.sequence):
                earlier = frozenset(each.name for each in call.steps[:number] if each.name)
                messages.append(Renderer({**scope, **arguments}, earlier).message(step))
        except NoSuchPath:
            if call.writes:
                raise
            messages = []  # nothing is there to be found
        return Request(name, freeze(arguments), kept, tuple(messages))

    def preview(self, request: Request) -> str:
        call = self._desk.calls[request.call]
        if call.python:
            arguments = ", ".join(f"{name}={jsonio.dumps(value)}" for name, value in request.arguments.items())
            return f"{call.python}({arguments})"
        steps = zip(call.sequence, request.messages, strict=False)
        return "\n\n".join(describe(message, step.connection or call.connection) for step, message in steps)

    async def read(self, request: Request) -> Any | None:
        """None means not found. Raises CallFailed."""
        call = self._desk.calls[request.call]
        if call.writes:
            raise CallFailed(f"{request.call} is a write, and needs consent")
        if not (call.python or request.messages):
            return None
        results: dict[str, Any] = {}
        for number, step in enumerate(call.sequence):
            try:
                message = _message(request, step, number, results)
            except NoSuchPath:
                return None
            except ExpressionError as error:
                raise CallFailed(f"{request.call}: {error}") from None
            value = _at(await self._fetch(request, call, step, message), step.result)
            if value is None:
                return None
            results[step.name or ""] = value
        return _with_link(call, request, results, value)

    async def write(self, request: Request, key: str, progress: Progress, save: Save) -> Outcome:
        """Carry on from `progress`, which is saved before each send and after each step but the last."""
        call = self._desk.calls.get(request.call)
        if call is None or len(request.messages) != (0 if call.python else len(call.sequence)):
            return (Unknown if progress.started else Failed)(f"{request.call} has changed since it was confirmed")
        while True:
            step = call.sequence[progress.step]
            step_key = f"{key}-{progress.step + 1}" if call.steps else key
            outcome = await self._write_step(request, call, step, step_key, progress, save)
            if isinstance(outcome, Unknown) and step.find:
                outcome = await self._find(request, call, step, progress) or outcome
            if not isinstance(outcome, Done):
                return _after_earlier_steps(call, progress.step, outcome)
            if step is call.sequence[-1]:
                return Done(_with_link(call, request, progress.results, outcome.result))
            progress = Progress(
                progress.step + 1, progress.results | ({step.name: outcome.result} if step.name else {})
            )
            await save(progress)

    async def probe(self) -> list[str]:
        """What would stop the desk's calls from working, found without writing anything."""
        problems = []
        for name, call in self._desk.calls.items():
            problems += self._unset(f"call {name}", [call.templates(), call.secrets])
            if call.python:
                try:
                    await self._functions.load(call.python)
                except CallFailed as error:
                    problems.append(f"call {name}: {call.python} {error}")
        for name, connection in self._desk.connections.items():
            if unset := self._unset(f"connection {name}", connection.model_dump()):
                problems += unset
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

    async def _write_step(
        self, request: Request, call: Call, step: Step, key: str, progress: Progress, save: Save
    ) -> Outcome:
        """Once an attempt may have arrived, only an answer removes the doubt: no later refusal does."""
        doubt = "it was interrupted while being sent" if progress.sending else None
        try:
            message = progress.message or _message(request, step, progress.step, progress.results)
        except ExpressionError as error:
            return Unknown(doubt) if doubt else Failed(str(error))
        for pause in (*_WRITE_PAUSES_SECONDS, None):
            if doubt and not self._may_resend(call, step, progress):
                return Unknown(f"{doubt}, and its idempotency key has expired" if step.idempotency else doubt)
            progress = replace(
                progress,
                sending=True,
                first_sent=progress.first_sent or self._clock(),
                message=message if progress.step else None,
            )
            await save(progress)
            attempt = await self._attempt(request, call, step, message, key)
            if isinstance(attempt, Answered):
                return _receipt(step, _at(attempt.value, step.result))
            reason = f"{doubt}; on a resend, {attempt.reason}" if doubt else attempt.reason
            if isinstance(attempt, Lost) and step.get is None:
                doubt = doubt or attempt.reason
                if not (step.idempotency or step.harmless):
                    break
            # 409 is how a service says that the first request under this key is still running.
            if isinstance(attempt, Refused) and not (doubt and attempt.status == 409):
                break
            asked = attempt.wait_seconds if isinstance(attempt, Busy) else 0
            if pause is None or asked > _LONGEST_WRITE_PAUSE_SECONDS:
                break
            await self._sleep(max(pause, asked))
        return Unknown(reason) if doubt else Failed(reason)

    def _may_resend(self, call: Call, step: Step, progress: Progress) -> bool:
        if step.harmless:
            return True
        if not (step.idempotency and progress.first_sent):
            return False
        connection = self._desk.connections.get(step.connection or call.connection or "")
        arrives_by = self._clock() + (connection or call).timeout
        return arrives_by <= progress.first_sent + step.idempotency.valid_for

    async def _find(self, request: Request, call: Call, step: Step, progress: Progress) -> Done | None:
        """Finding nothing proves nothing: searches lag behind writes."""
        assert step.find
        with suppress(CallFailed, ExpressionError):
            message = Renderer(_scope(request, progress.results)).message(step.find)
            search = Step(connection=step.connection, success=step.find.success)
            found = _receipt(step, _at(await self._fetch(request, call, search, message), step.find.result))
            if isinstance(found, Done):
                return found
        return None

    async def _fetch(self, request: Request, call: Call, step: Step, message: Message | None) -> Any | None:
        attempt = await self._attempt(request, call, step, message)
        asked = attempt.wait_seconds if isinstance(attempt, Busy) else 0
        passing = isinstance(attempt, Busy) or (isinstance(attempt, Lost) and not attempt.timed_out)
        if message and passing and asked <= _LONGEST_READ_PAUSE_SECONDS:
            await self._sleep(max(_READ_PAUSE_SECONDS, asked))
            attempt = await self._attempt(request, call, step, message)
        match attempt:
            case Answered(value):
                return value
            case Refused(status=404):
                return None
            case _:
                raise CallFailed(attempt.reason)

    async def _attempt(
        self, request: Request, call: Call, step: Step, message: Message | None, key: str | None = None
    ) -> Attempt:
        try:
            if message is None:
                return await self._functions.run(call, request.arguments, key)
            if key and step.idempotency and step.idempotency.header:
                message = replace(message, headers=message.headers | {step.idempotency.header: key.replace("$", "$$")})
            return await self._services.send(step.connection or call.connection or "", message, step.success)
        except CallFailed as error:
            return Refused(error.reason)

    def _unset(self, where: str, tree: Any) -> list[str]:
        wanted = dict.fromkeys(variables_in(tree))
        return [f"{where}: {name} is not set" for name in wanted if not self._variables.is_set(name)]

    @cached_property
    def _services(self) -> "Services":
        from engine.calls.services import Services  # keeps aiohttp out of the start-up of a desk that needs none

        return Services(self._desk.connections, self._variables, self._clock)


def _scope(request: Request, results: Mapping[str, Any]) -> dict[str, Any]:
    return {**thaw(request.frozen_scope), **request.arguments, **results}


def _message(request: Request, step: Exchange, number: int, results: Mapping[str, Any]) -> Message | None:
    """None for a Python call."""
    if number:
        return Renderer(_scope(request, results)).message(step)
    return request.messages[0] if request.messages else None


def _at(value: Any, path: str | None) -> Any | None:
    for part in path.split(".") if path else ():
        if isinstance(value, list) and part.isdecimal() and int(part) < len(value):
            value = value[int(part)]
        else:
            value = value.get(part) if isinstance(value, dict) else None
    return value


def _receipt(step: Step, result: Any) -> Outcome:
    if step.reference is None:
        if step.result and result is None:
            return (Unknown if step.get is None else Failed)(f"the answer has no {step.result}")
        return Done(result)
    reference = _at(result, step.reference)
    if reference in (None, "") or not isinstance(result, dict):
        return (Unknown if step.get is None else Failed)(f"the answer has no {step.reference}")
    return Done(result | {"reference": reference})


def _with_link(call: Call, request: Request, results: Mapping[str, Any], result: Any) -> Any:
    if not (call.link and isinstance(result, dict)):
        return result
    try:
        return result | {"link": fill(call.link, _scope(request, {**results, "result": result}), in_path)}
    except ExpressionError:
        return result | {"link": None}  # the work is done all the same


def _after_earlier_steps(call: Call, number: int, outcome: Failed | Unknown) -> Outcome:
    """Failed means that starting afresh is safe, which it is not once an earlier step has written."""
    if not call.steps:
        return outcome
    reason = f"step {number + 1} of {len(call.steps)}: {outcome.reason}"
    earlier = call.steps[:number]
    if written := [step.name or f"step {place}" for place, step in enumerate(earlier, 1) if step.get is None]:
        reason += f". Already written: {', '.join(written)}"
    return type(outcome)(reason) if all(step.harmless for step in earlier) else Unknown(reason)
