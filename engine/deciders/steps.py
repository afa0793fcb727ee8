"""The steps that close a chat turn, and what is sent back to the model for repair."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from engine.model.reply import THINKING_TAG
from engine.prompt import prompt_data
from engine.step import Contract, Schemas, Step
from engine.turn import Turn
from tasks import jsonio
from tasks.task import Task

MAX_QUEUED = 4
COPIED_CHARS = 25  # so much of a worked example is no coincidence
TASKS_NAMED = 20  # in an objection

_STEP_TEXT = re.compile(r"""["'](action_type|action_param|thought)["']\s*:|\A\s*(```json|\{\s*")""")


def _object(required: Sequence[str] = (), /, **properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(required)}


_WORDS = {"type": "string", "minLength": 1}
_LIST = {"type": ["array", "null"], "items": {"type": "string"}}
_FLAG = {"type": ["boolean", "null"]}
_REQUEST = {"task": _WORDS, "fields": {"type": ["object", "null"]}}
_THEN = {"type": ["array", "null"], "items": _object(["task"], **_REQUEST), "maxItems": MAX_QUEUED}

CLOSING = {
    "run_task": _object(["task"], **_REQUEST, then=_THEN, amend=_FLAG),
    "finish": _object(["answer"], answer=_WORDS, sources=_LIST, small_talk=_FLAG),
    "ask_user": _object(["question"], question=_WORDS, options=_LIST),
    "need_more_input": _object(["missing"], missing={"type": "array", "items": _WORDS, "minItems": 1}),
    "cancel_task": _object(),
    "handoff": _object(["reason"], reason={"type": "string"}, team={"type": ["string", "null"]}, urgent=_FLAG),
}
_PARAMETERS = CLOSING["run_task"]["properties"]


def contract_for(reading: Schemas, tasks: Sequence[Task]) -> Contract:
    """Where decoding is constrained, `run_task` is held to these tasks, if any are given.

    Left free, a weak model makes tasks up, and goes on making up fields until it is cut off.
    """
    shapes = {() if task.output_schema else tuple(task.fields) for task in tasks}
    return _contract(jsonio.dumps(reading), tuple(sorted(task.name for task in tasks)), tuple(sorted(shapes)))


@lru_cache(maxsize=64)
def _contract(reading: str, tasks: tuple[str, ...], shapes: tuple[tuple[str, ...], ...]) -> Contract:
    def only(required: Sequence[str] = (), /, **properties: Any) -> dict[str, Any]:
        return _object(required, **properties) | {"additionalProperties": False}

    fields = [only(**{name: {"type": "string"} for name in shape}) for shape in shapes]
    request = {"task": {"enum": tasks}, "fields": {"anyOf": fields}}
    then = {"type": "array", "items": only(list(request), **request), "maxItems": MAX_QUEUED}
    narrowed = {"run_task": only(list(request), **request, then=then, amend=_FLAG)}
    return Contract(CLOSING, jsonio.loads(reading), narrowed if tasks else None)


def allowed_now(turn: Turn) -> list[str]:
    session = turn.session
    useful = {
        "run_task": turn.scope.tasks,
        "cancel_task": session.forms or session.confirmed or session.receipts,
        "handoff": turn.desk.profile.teams,
    }
    return [action for action in CLOSING if useful.get(action, True)]


def fields_of(request: Mapping[str, Any], task: Task) -> dict[str, Any]:
    """With any that the model wrote beside `fields` instead of inside."""
    strays = {name: request[name] for name in task.fields if name in request and name not in _PARAMETERS}
    return strays | (request.get("fields") or {})


def objection(turn: Turn, step: Step) -> str | None:
    if step.action == "run_task":
        requests = (step.params, *(step.params.get("then") or ()))
        return next((problem for request in requests for problem in _problems(turn, request)), None)
    if step.action not in CLOSING:
        return None
    values = (each for value in step.params.values() for each in (value if isinstance(value, list) else [value]))
    for text in (value for value in values if isinstance(value, str)):
        if _STEP_TEXT.search(text) or THINKING_TAG.search(text):
            return _complaint("not_prose")
        if len(text) >= COPIED_CHARS and text in prompt_data("chat")["examples"]:
            return _complaint("copied")
    return None


def _problems(turn: Turn, request: Mapping[str, Any]) -> Iterator[str]:
    """A value that is passed over would leave a default in its place, such as a full refund for a part of one."""
    if (name := request["task"][:80]) not in turn.scope.tasks:
        nearest = get_close_matches(name, turn.scope.tasks, TASKS_NAMED, cutoff=0)
        yield _complaint("unknown_task", task=name, tasks=", ".join(nearest) or "(none)")
        return
    task = turn.task_named(name)
    if task.output_schema:
        return
    given = {key: value for key, value in fields_of(request, task).items() if value not in (None, "", [], {})}
    unfilled = [field for field in task.fields if field not in given]
    for key, value in given.items():
        if key in task.fields and task.fields[key].type != "file" and isinstance(value, list | dict):
            yield _complaint("not_plain", field=key)
        elif key not in task.fields and _may_mean(key[:80].casefold(), unfilled):
            yield _complaint("unknown_field", task=name, field=key[:80], fields=", ".join(task.fields))


def _may_mean(key: str, fields: Sequence[str]) -> bool:
    """As `refund_amount` or `Amont` may mean `amount`."""
    return any(key in field or field in key for field in fields) or bool(get_close_matches(key, fields, cutoff=0.7))


def _complaint(key: str, **details: str) -> str:
    return str(prompt_data("chat")["objections"][key]).format_map(details)
