"""One run of a pipeline: each step starts as soon as the steps that it reads have finished."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any

import msgspec

from engine.actions.action import Action, Found
from engine.documents import Extractor
from engine.documents.finished import Finished, key_of
from engine.documents.shapes import Record
from engine.loop import Budget
from engine.masking import mask
from engine.model import Model
from engine.pipelines.agents import Crew, StepFailed
from tasks import jsonio
from tasks.desk import Profile
from tasks.expressions import ExpressionError, fill
from tasks.pipeline import Pipeline, Stage
from tasks.task import Task


@dataclass
class RunResult:
    """Has `data`, which is the last step's output, or an `error`."""

    pipeline: str
    steps: Record = field(default_factory=dict)  # the output of each that finished
    reused: list[str] = field(default_factory=list)  # what an earlier, failed run had finished
    sources: list[Found] = field(default_factory=list)  # all that was retrieved
    tokens: int = 0
    data: Any = None
    error: str | None = None

    def line(self) -> Record:
        line: Record = msgspec.to_builtins(self, builtin_types=(Decimal,))
        del line["error" if self.error is None else "data"]
        return line


class Run:
    def __init__(
        self,
        pipeline: Pipeline,
        tasks: Mapping[str, Task],
        extractor: Extractor,
        model: Model,
        actions: Callable[[], list[Action]],
        profile: Profile,
        finished: Finished,
        today: date,
    ) -> None:
        """`actions` makes a fresh set of the read-only actions, from which each agent gets those that it names."""
        deadline = asyncio.get_running_loop().time() + pipeline.budget.time.total_seconds()
        budget = Budget(profile.limits.rounds, pipeline.budget.tokens, deadline)
        self._pipeline = pipeline
        self._tasks = tasks
        self._scope = profile.scope(today)
        self._extractor = extractor
        self._finished = finished
        self._crew = Crew(model, actions, profile.limits, budget, profile.context(today))
        self._result = RunResult(pipeline.name)

    async def on(self, text: str) -> RunResult:
        """A failed step stops only the steps that need it, so that all else is stored for the next try."""
        scope, result = self._scope | {"input": mask(text)[0]}, self._result
        failures: list[str] = []

        async def take(name: str, stage: Stage) -> bool:
            if not all([await running[needed] for needed in stage.needs]):
                return False
            try:
                scope[name] = await self._output(name, stage, fill(stage.input, scope))
            except (StepFailed, ExpressionError) as failure:
                failures.append(f"step {name}: {failure}")
            return name in scope

        async with asyncio.TaskGroup() as group:
            running = {name: group.create_task(take(name, stage)) for name, stage in self._pipeline.steps.items()}
        result.steps = {name: scope[name] for name in running if name in scope}
        result.sources, result.tokens = list(self._crew.found.values()), self._crew.budget.spent
        if failures:
            result.error = "; ".join(failures)
        else:
            result.data = scope[next(reversed(running))]
        return result

    async def _output(self, name: str, stage: Stage, given: Any) -> Any:
        text = given if isinstance(given, str) else jsonio.dumps(given)
        if stage.task:
            task = self._tasks[stage.task]
            return await self._once(name, (repr(task), text), lambda: self._extract(task, text))
        if not stage.split:
            return await self._once(name, (repr(stage), text), lambda: self._crew.work(name, stage, text))

        def share(label: str, sub_task: str) -> Awaitable[Any]:
            return self._once(
                label, (repr(stage), text, sub_task), lambda: self._crew.work(label, stage, text, sub_task)
            )

        plan = await self._once(f"{name}.plan", (repr(stage), text), lambda: self._crew.plan(stage, text))
        shares = (share(f"{name}.{number}", sub_task) for number, sub_task in enumerate(plan, start=1))
        outputs = await asyncio.gather(*shares, return_exceptions=True)
        for output in outputs:
            if isinstance(output, BaseException):
                raise output
        return outputs

    async def _once(self, name: str, inputs: tuple[str, ...], work: Callable[[], Awaitable[Any]]) -> Any:
        key, crew = key_of(name, self._crew.context.today, inputs), self._crew
        if stored := self._finished.get(key):
            self._result.reused.append(name)
            crew.memory |= stored["memory"]
            crew.found |= msgspec.convert(stored["found"], dict[str, Found])
            return stored["output"]
        output = await work()
        notes = {name: crew.memory[name]} if name in crew.memory else {}
        self._finished.put(key, {"output": output, "memory": notes, "found": crew.found})
        return output

    async def _extract(self, task: Task, text: str) -> Record:
        extraction = await self._extractor.extract(text, task, self._crew.context.today, self._crew.budget)
        if extraction.data is None:
            self._crew.check_budget()
            raise StepFailed(extraction.error)
        return extraction.data
