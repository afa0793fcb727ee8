"""A confirmed write, from where it had got to until its outcome: never twice, and never a false "done"."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from engine.calls.attempts import Answered, Busy, CallFailed, Lost, Refused
from engine.calls.backends import Backends
from engine.calls.rendering import Renderer
from engine.calls.request import Message, Progress, Request
from engine.calls.results import at, own_record, receipt, with_link
from engine.outcomes import Done, Failed, Outcome, Unknown
from tasks.calls import Call, Step
from tasks.expressions import ExpressionError

type Save = Callable[[Progress], Awaitable[None]]

# Somebody is waiting for the outcome, so retries are few.
_PAUSES_SECONDS = (0.25, 1.0)
_PATIENCE_SECONDS = 60  # in all, for a service that says when to come back: most count requests by the minute


@dataclass(frozen=True, slots=True)
class Write:
    backends: Backends
    call: Call
    request: Request
    key: str
    quoted: frozenset[str]  # keys of the result that the receipt will show
    save: Save

    async def carry_on(self, progress: Progress) -> Outcome:
        while True:
            step = self.call.sequence[progress.step]
            outcome = await self._send(step, progress)
            if isinstance(outcome, Unknown):
                outcome = await self._find(step, progress) or outcome
            if not isinstance(outcome, Done):
                return self._of_the_whole(outcome, progress.step) if self.call.steps else outcome
            if self._is_last(step):
                return Done(with_link(self.call, self.request, progress.results, outcome.result))
            named = {step.name: outcome.result} if step.name else {}
            progress = Progress(progress.step + 1, progress.results | named)
            await self.save(progress)

    async def _send(self, step: Step, progress: Progress) -> Outcome:
        """Once an attempt may have arrived, only a success removes the doubt: no later refusal does."""
        doubt = "it was interrupted while being sent" if progress.sending else None
        key = f"{self.key}-{progress.step + 1}" if self.call.steps else self.key
        try:
            message = self._message(step, progress)
        except ExpressionError as error:
            return Failed(str(error))

        waited = 0.0
        for pause in (*_PAUSES_SECONDS, None):
            if doubt and not self._may_resend(step, progress):
                return Unknown(f"{doubt}, and its idempotency key has expired" if progress.key_expires else doubt)
            if not progress.sending:
                key_expires = self.backends.clock() + step.idempotency.valid_for if step.idempotency else None
                later_message = message if progress.step else None
                progress = replace(progress, sending=True, key_expires=key_expires, message=later_message)
            await self.save(progress)

            attempt = await self.backends.attempt(self.request, step, message, key)
            if isinstance(attempt, Answered):
                quoted = self.quoted if self._is_last(step) else frozenset()
                return receipt(step, at(attempt.value, step.result), quoted)
            reason = f"{doubt}; on a resend, {attempt.reason}" if doubt else attempt.reason
            match attempt:
                case Lost():
                    doubt = doubt or attempt.reason
                    worth_another = bool(step.idempotency) or step.harmless
                case Busy():
                    worth_another = (waited := waited + max(0, attempt.wait_seconds)) <= _PATIENCE_SECONDS
                case Refused():  # 409 is how a service says that the first request under this key is still running
                    worth_another = bool(doubt) and attempt.status == 409
            if pause is None or not worth_another:
                break
            if not doubt:  # nothing has arrived, so a restart during the wait leaves nothing unknown
                await self.save(progress := progress.again())
            await self.backends.sleep(max(pause, attempt.wait_seconds) if isinstance(attempt, Busy) else pause)
        return Unknown(reason) if doubt else Failed(reason)

    def _message(self, step: Step, progress: Progress) -> Message | None:
        if progress.step:
            return progress.message or Renderer(self.request.scope(progress.results)).message(step)
        return None if self.call.python else self.request.messages[0]

    def _may_resend(self, step: Step, progress: Progress) -> bool:
        if step.harmless:
            return True
        if not (step.idempotency and progress.key_expires):
            return False
        return self.backends.clock() + self.backends.time_limit(self.call, step) <= progress.key_expires

    async def _find(self, step: Step, progress: Progress) -> Done | None:
        """Finding nothing proves nothing, since searches lag behind writes."""
        if step.find:
            with suppress(CallFailed, ExpressionError):
                message = Renderer(self.request.scope(progress.results)).message(step.find)
                answer = await self.backends.fetch(self.call.connection_of(step), message, step.find.success)
                outcome = receipt(step, own_record(at(answer, step.find.result), self.key))
                return outcome if isinstance(outcome, Done) else None
        return None

    def _of_the_whole(self, outcome: Failed | Unknown, number: int) -> Failed | Unknown:
        """A sequence has Failed only if starting it afresh is safe."""
        step, earlier = self.call.steps[number], self.call.steps[:number]
        reason = f"step {number + 1} of {len(self.call.steps)}: {outcome.reason}"
        if written := [each.name or f"step {place}" for place, each in enumerate(earlier, 1) if each.get is None]:
            reason += f". Already written: {', '.join(written)}"
        step_is_safe = isinstance(outcome, Failed) or (step.harmless and not self._is_last(step))
        return Failed(reason) if step_is_safe and all(each.harmless for each in earlier) else Unknown(reason)

    def _is_last(self, step: Step) -> bool:
        return step is self.call.sequence[-1]
