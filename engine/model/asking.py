"""The one routine that gets valid JSON from a model."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec

from engine.model.client import Model
from engine.model.completion import Completion, NoAnswer, Question
from engine.model.prompt_text import count_tokens, cut_to_tokens
from engine.model.reply import read_reply
from engine.model.schema import Schema
from engine.model.wording import WORDING, Unusable

MAX_REPAIRS = 3
REPLY_TOKENS = 2_000
ECHO_TOKENS = 1_000  # of a failed reply, in the request to repair it

type Check = Callable[[Any], str | None]
type Messages = Sequence[Mapping[str, str]]


class Attempt(msgspec.Struct, frozen=True):
    raw: str
    problem: str | None
    prompt_tokens: int
    completion_tokens: int
    seconds: float
    model: str

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens


class Answer(msgspec.Struct, frozen=True):
    """With no value, `down` says why no model answered in time; if that is None too, no reply was valid."""

    value: dict[str, Any] | None
    attempts: list[Attempt]
    down: str | None = None

    @property
    def repairs(self) -> int:
        return max(len(self.attempts) - 1, 0)

    @property
    def tokens(self) -> int:
        return sum(attempt.tokens for attempt in self.attempts)


async def ask_json(
    model: Model,
    messages: Messages,
    schema: Schema,
    *,
    deadline: float,
    check: Check | None = None,
    max_tokens: int | None = None,
    make_room: Callable[[int], Messages] | None = None,
) -> Answer:
    """Ask until a reply fits `schema` and `check` has no objection. `deadline` is in the event loop's time.

    `make_room` gives the messages again, with so many tokens of their budget left free for a repair.
    """
    attempts: list[Attempt] = []
    repair: list[Mapping[str, str]] = []
    while len(attempts) <= MAX_REPAIRS:
        started = time.perf_counter()
        try:
            reply = await model.complete(Question([*messages, *repair], schema, max_tokens or REPLY_TOKENS), deadline)
        except NoAnswer as down:
            return Answer(None, attempts, str(down))
        seconds = round(time.perf_counter() - started, 3)
        value, problem = _judge(reply, schema, check)
        attempts.append(
            Attempt(reply.text, problem, reply.prompt_tokens, reply.completion_tokens, seconds, reply.model)
        )
        if not problem:
            return Answer(value, attempts)
        repair = [
            {"role": "assistant", "content": cut_to_tokens(reply.text.strip(), ECHO_TOKENS) or WORDING["no_reply"]},
            {"role": "user", "content": WORDING["repair"].format(number=len(attempts), problem=problem)},
        ]
        if make_room:
            messages = make_room(sum(count_tokens(message["content"]) for message in repair))
    return Answer(None, attempts)


def _judge(reply: Completion, schema: Schema, check: Check | None) -> tuple[dict[str, Any] | None, str | None]:
    if reply.cut_off:
        return None, WORDING["cut_off"]
    try:
        value = read_reply(reply.text, schema)
    except Unusable as unusable:
        return None, str(unusable)
    return value, check(value) if check else None
