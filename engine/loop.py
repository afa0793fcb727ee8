"""The loop: ask the model for a step, run it if it only reads, and ask again until a step closes."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from engine.actions.action import Result, Toolbox
from engine.memory import overlaid
from engine.model import Model, ask_json
from engine.model.prompt_text import cut_to_tokens
from engine.ports import Log
from engine.prompt import Prompt, Round, prompt_data
from engine.states import On, State, move
from engine.step import Contract, Step
from tasks import jsonio

STEP_TOKENS = 200  # of a reading step, as the model is reminded of it
SPARE_SECONDS = 0.5  # kept for the next reply, on top of what the last one took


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

    def make_room(tokens: int) -> list[dict[str, str]]:
        return prompt.render(rounds, tokens)[0]

    now = asyncio.get_running_loop().time
    rounds: list[Round] = []
    memory: dict[str, Any] = {}
    read: dict[str, str] = {}
    state = State.INIT
    while len(rounds) < budget.rounds and budget.spent < budget.tokens:
        messages, refs = prompt.render(rounds)
        answer = await ask_json(
            model,
            messages,
            contract.schema,
            deadline=budget.deadline,
            check=problem,
            max_tokens=max_tokens,
            make_room=make_room,
        )
        budget.spent += answer.tokens
        log("model", prompt=refs, attempts=answer.attempts, valid=answer.value is not None, down=answer.down)
        if answer.value is None:
            return GaveUp("down", answer.down) if answer.down else GaveUp("invalid")

        step, opinion = contract.read(answer.value), answer.value.get("next_state")
        memory = overlaid(memory, step.memory)
        if step.action in contract.closing:
            log("step", action=step.action, next_state=opinion)
            return Step(step.action, step.params, memory, read)

        reply_takes = answer.attempts[-1].seconds + SPARE_SECONDS
        state, started = move(state, On.READ), now()
        log("step", action=step.action, next_state=opinion, state=state)
        result = await toolbox.run(step.action, step.params, budget.deadline - reply_takes - started)
        state, seconds = move(state, On.RESULT), round(now() - started, 3)
        log("result", action=step.action, status=result.status, content=result.content, seconds=seconds, state=state)
        if result.status == "ok":
            read[step.action] = f"{read.get(step.action, '')}\n{result.content}"

        is_last = (
            len(rounds) + 2 >= budget.rounds
            or budget.spent + 2 * answer.tokens >= budget.tokens
            or now() + 2 * reply_takes >= budget.deadline
        )
        rounds.append(_round(step, result, is_last))
    return GaveUp("limit")


def _round(step: Step, result: Result, is_last: bool) -> Round:
    words = prompt_data("loop")
    return Round(
        step=cut_to_tokens(jsonio.dumps({"action_type": step.action, "action_param": step.params}), STEP_TOKENS),
        label=words["result"].format(action=step.action, status=result.status),
        result=result.content,
        outside=result.status == "ok",
        request=words["last_step" if is_last else "next_step"],
    )
