"""`frontdesk check --request`: what a task would send. Nothing is sent, and no secret is read."""

from contextlib import suppress
from typing import Any

from bot.assembly import utc_now
from bot.mistake import Mistake
from engine.calls import Caller
from engine.forms.cards import describe_request
from tasks import jsonio
from tasks.desk import Desk
from tasks.expressions import ExpressionError, fill
from tasks.problems import suggestion
from tasks.rehearsal import Rehearsal
from tasks.task import Action, LookUp, Task
from tasks.values import Context, Value, accept, show


def requests_of(desk: Desk, name: str, assignments: list[str], rehearsal: Rehearsal) -> str:
    """`assignments` are `field=value`, or `order.total=12` for a part of a look-up or of `user`."""
    if name not in desk.tasks:
        raise Mistake(f"There is no task called `{name}`. {suggestion(name, desk.tasks, 'Add one under tasks/.')}")
    task = desk.tasks[name]
    steps: dict[str, LookUp | Action] = {f"Look-up `{key}`": each for key, each in task.look_up.items()}
    if task.action:
        steps["Action, once confirmed"] = task.action
    if not steps:
        return f"`{name}` has no look-up and no action, so it sends nothing."

    given, overrides = _read_assignments(task, assignments, rehearsal.context)
    scope, values = rehearsal.scope(task, given, overrides)
    scope["request"] = {**scope["request"], **describe_request(task, values, rehearsal.context)}
    caller = Caller(desk, {}, utc_now)
    parts = []
    if made_up := [key for key in task.fields if key not in given]:
        shown = ", ".join(f"{key}={show(task.fields[key], values[key], rehearsal.context)}" for key in made_up)
        parts.append(f"Defaults and sample values, which --set replaces: {shown}")
    for heading, step in steps.items():
        try:
            parts.append(f"{heading}:\n{caller.preview(caller.prepare(step.call, fill(step.with_, scope), scope))}")
        except ExpressionError as error:
            raise Mistake(f"{heading} cannot be made. {error} Give it with --set NAME=VALUE.") from None
    return "\n\n".join(parts)


def _read_assignments(task: Task, assignments: list[str], context: Context) -> tuple[dict[str, Any], dict[str, Any]]:
    given: dict[str, Any] = {}
    overrides: dict[str, Any] = {}
    known = task.value_names
    for assignment in assignments:
        path, equals, text = assignment.partition("=")
        name, *parts = path.split(".")
        if not equals:
            raise Mistake(f"--set takes NAME=VALUE, not `{assignment}`.")
        if parts and name in ("user", *task.look_up):
            holder = overrides
            for part in (name, *parts[:-1]):
                holder = holder.setdefault(part, {})
            holder[parts[-1]] = text if name == "user" else _json_or_text(text)
        elif path not in known:
            raise Mistake(f"`{task.name}` has no field `{path}`. {suggestion(path, known)}")
        elif path not in task.fields:
            given[path] = _json_or_text(text)
        elif isinstance(reading := accept(task.fields[path], text, context), Value):
            given[path] = reading.stored
        else:
            raise Mistake(f"`{text}` is not one clear, allowed value for the {task.fields[path].type} field `{path}`.")
    return given, overrides


def _json_or_text(text: str) -> Any:
    with suppress(ValueError):
        return jsonio.loads(text)
    return text
