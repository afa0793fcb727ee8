"""The loop: ask the model for a step, run it if it only reads, and ask again until a step closes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from engine.actions.action import Toolbox
from engine.model import Model, ask_json, fence
from engine.prompt import Prompt, Round, prompt_data
from engine.states import On, State, move
from engine.step import Contract, Step
from tasks import jsonio

Log = Callable[..., None]
"""`log(kind, **details)` adds an entry to the audit trail."""


@dataclass
class Budget:
    """Several loops may share one."""

    rounds: int  # for each loop
    tokens: int
    deadline: float  # in the event loop's time
    spent: int = 0


@dataclass(frozen=True, slots=True)
class GaveUp:
    why: Literal["down", "invalid", "limit"]
    detail: str = ""


async def think(
    model: Model,
    prompt: Prompt,
    contract: Contract,
    toolbox: Toolbox,
    budget: Budget,
    log: Log,
    check: Callable[[Step], str | None] = lambda step: None,
    max_tokens: int | None = None,
) -> Step | GaveUp:
    """The closing step, holding the memory of every step on the way. `check` may object to a step."""

    def problem(value: dict[str, Any]) -> str | None:
        return contract.problem(value) or check(contract.read(value))

    rounds: list[Round] = []
    memory: dict[str, Any] = {}
    read: dict[str, str] = {}
    state = State.INIT
    while len(rounds) < budget.rounds and budget.spent < budget.tokens:
        messages, refs = prompt.render(rounds)
        answer = await ask_json(
            model, messages, contract.schema, deadline=budget.deadline, check=problem, max_tokens=max_tokens
        )
        budget.spent += answer.tokens
        log(
            "model",
            prompt=list(dict.fromkeys(refs)),
            attempts=answer.attempts,
            valid=answer.value is not None,
            down=answer.down,
        )
        if answer.value is None:
            return GaveUp("down", answer.down) if answer.down else GaveUp("invalid")

        step = contract.read(answer.value)
        memory |= step.memory
        log("step", action=step.action, next_state=answer.value.get("next_state"))
        if step.action in contract.closing:
            return Step(step.action, step.params, memory, read)

        state = move(state, On.READ)
        result = await toolbox.run(step.action, step.params)
        state = move(state, On.RESULT)
        log("result", action=step.action, status=result.status, content=result.content, state=state)
        if result.status == "ok":
            read[step.action] = f"{read.get(step.action, '')}\n{result.content}"

        last = len(rounds) + 2 >= budget.rounds or budget.spent + 2 * answer.tokens >= budget.tokens
        seen = fence(f"result of {step.action}: {result.status}", result.content)
        taken = jsonio.dumps({"action_type": step.action, "action_param": step.params})
        rounds.append(Round(taken, f"{seen}\n{prompt_data('loop')['last_step' if last else 'next_step']}"))
    return GaveUp("limit")
