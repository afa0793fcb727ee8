"""A pipeline's agents: the one loop, with `finish` as its only way out."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from engine.actions.action import Action, Found, Toolbox
from engine.documents.grounding import Evidence
from engine.documents.prompting import quoted
from engine.documents.shapes import Record, Shape, leaves
from engine.loop import Budget, GaveUp, think
from engine.model import Attempt, Model, Schema, ask_json, count_tokens, fence
from engine.prompt import Piece, Prompt, prompt_data
from engine.step import Contract, Step
from tasks import jsonio
from tasks.desk import Limits
from tasks.pipeline import Stage
from tasks.values import Context

MAX_INPUT_TOKENS = 24_000
MEMORY_CHARACTERS = 3_000
REPLY_TOKENS = 4_000


class StepFailed(Exception):
    """Its text becomes a part of the run's `error`."""


@dataclass
class Crew:
    """What the agents of one run share."""

    model: Model
    actions: Callable[[], list[Action]]
    limits: Limits
    budget: Budget
    context: Context
    memory: dict[str, Record] = field(default_factory=dict)  # by the agent that wrote it
    found: dict[str, Found] = field(default_factory=dict)

    async def plan(self, stage: Stage, text: str) -> list[str]:
        self._admit(text)
        sub_tasks = {
            "type": "array",
            "items": {"type": "string", "minLength": 1},
            "minItems": 1,
            "maxItems": stage.split,
        }
        schema = Schema({"type": "object", "required": ["sub_tasks"], "properties": {"sub_tasks": sub_tasks}}, "plan")
        messages = [
            {"role": "system", "content": _words()["plan"].format(goal=str(stage.goal).strip(), most=stage.split)},
            {"role": "user", "content": quoted("input", text)},
        ]
        answer = await ask_json(self.model, messages, schema, deadline=self.budget.deadline)
        self.budget.spent += answer.tokens
        if answer.value is None:
            raise self._failure(GaveUp("down" if answer.down else "invalid", answer.down or ""), answer.attempts)
        return list(dict.fromkeys(answer.value["sub_tasks"]))

    async def work(self, name: str, stage: Stage, text: str, sub_task: str | None = None) -> Record:
        self._admit(text)
        schema = stage.output_schema or {}
        actions = [action for action in self.actions() if action.name in stage.actions]
        toolbox = Toolbox(actions, self.limits)
        system = _words()["agent"].format(
            goal=str(stage.goal).strip(),
            actions=f"{toolbox.describe()}\n" if actions else "",
            schema=jsonio.dumps(schema),
        )
        given = [_piece("today", f"{self.context.today:%A %Y-%m-%d}"), _piece("input", quoted("input", text))]
        given += [_piece("sub_task", quoted("sub-task", sub_task))] if sub_task else []
        pieces = [*given, *self._notes()]
        seen = [system, text]
        attempts: list[Attempt] = []

        def log(kind: str, **details: Any) -> None:
            attempts.extend(details.get("attempts", ()))
            if kind == "result":
                seen.append(details["content"])
                self.found |= toolbox.found
                pieces[len(given) :] = self._notes()  # the next round sees what the others have noted meanwhile

        def check(step: Step) -> str | None:
            problem = self._ungrounded(step.params, schema, seen) if step.action == "finish" else None
            problem = problem or self._ungrounded({"memory": step.memory}, {}, seen)  # the others take notes on trust
            if step.memory and not problem:
                self.memory[name] = self.memory.get(name, {}) | step.memory
            return problem

        contract = Contract({"finish": schema}, toolbox.schemas())
        # The input is never cut: the usual budget is for what is read on top of it.
        prompt = Prompt(system, pieces, self.limits.prompt_tokens * 2 + count_tokens(system + text))
        step = await think(self.model, prompt, contract, toolbox, self.budget, log, check, REPLY_TOKENS)
        if isinstance(step, GaveUp):
            raise self._failure(step, attempts)
        return step.params

    def _notes(self) -> list[Piece]:
        return [
            _piece("memory", fence(f"notes of {name}", jsonio.dumps(notes), MEMORY_CHARACTERS), rank=1)
            for name, notes in self.memory.items()
        ]

    def _ungrounded(self, output: Record, schema: Record, seen: list[str]) -> str | None:
        links = [found.url for found in self.found.values() if found.url]
        evidence = Evidence("\n".join([*seen, *links, jsonio.dumps(self.memory)]), self.context)
        for leaf in leaves(output, Shape.of(schema)):
            form = leaf.shape.get("format")
            if form == "source" and leaf.value not in self.found:
                return str(_words()["unknown_source"].format(place=leaf, value=leaf.value))
            if form != "source" and (invented := evidence.invented(leaf)):
                return str(_words()["invented"].format(place=leaf, value=invented))
        return None

    def _admit(self, text: str) -> None:
        if count_tokens(text) > MAX_INPUT_TOKENS:
            raise StepFailed(f"its input is longer than {MAX_INPUT_TOKENS:,} tokens; put a summary step before it")
        self.check_budget()

    def check_budget(self) -> None:
        if self.budget.spent >= self.budget.tokens:
            raise StepFailed(f"the run's budget of {self.budget.tokens:,} tokens is spent")
        if asyncio.get_running_loop().time() >= self.budget.deadline:
            raise StepFailed("the run's time is up")

    def _failure(self, gave_up: GaveUp, attempts: list[Attempt]) -> StepFailed:
        self.check_budget()
        match gave_up.why:
            case "down":
                return StepFailed(f"the model did not answer: {gave_up.detail}")
            case "invalid":
                return StepFailed(f"the model gave no valid reply: {attempts[-1].problem}")
            case "limit":
                return StepFailed(f"it did not finish in {self.budget.rounds} rounds")


def _words() -> Any:
    return prompt_data("pipelines")


def _piece(heading: str, text: str, rank: int = 0) -> Piece:
    return Piece(_words()["headings"][heading], text, rank)
