"""What an answer proves."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from engine.calls.request import Request
from engine.calls.variables import for_url
from engine.outcomes import Done, Unknown
from tasks import jsonio
from tasks.basics import translations
from tasks.calls import Call, Step
from tasks.expressions import ExpressionError, fill
from tasks.expressions.expression import parse_template
from tasks.task import Task

_MAY_BE_ABSENT = re.compile(r"\b(default|defined|undefined)\b")


def at(value: Any, path: str | None) -> Any | None:
    """The part at a path such as `data.orders.0`, if there is one."""
    for part in path.split(".") if path else ():
        if isinstance(value, list) and part.isdecimal() and int(part) < len(value):
            value = value[int(part)]
        else:
            value = value.get(part) if isinstance(value, dict) else None
    return value


def receipt(step: Step, result: Any, quoted: frozenset[str] = frozenset()) -> Done | Unknown:
    """Done only if the result has its reference or, where none is declared, something of what is `quoted`."""
    if step.reference:
        reference = at(result, step.reference)
        if isinstance(result, dict) and reference not in (None, ""):
            return Done(result | {"reference": reference})
        return Unknown(f"the answer has no {step.reference}")
    if step.result and result is None:
        return Unknown(f"the answer has no {step.result}")
    if quoted and all(at(result, key) in (None, "") for key in quoted):
        return Unknown(f"the answer has no {' or '.join(sorted(quoted))}")
    return Done(result)


def quoted_by(tasks: Iterable[Task], call: str) -> frozenset[str]:
    """The keys of a call's result that the `done` texts of its tasks rely on."""
    keys: set[str] = set()
    for task in tasks:
        if task.action and task.action.call == call:
            for text in translations(task.action.done):
                paths = () if _MAY_BE_ABSENT.search(text) else parse_template(text).paths
                keys.update(path.split(".")[1] for path in paths if path.startswith("result."))
    return frozenset(key for key in keys if key != "link" and not key.isdecimal())


def own_record(found: Any, key: str) -> Any | None:
    """The record that bears the request's id. A search may return others too, and those prove nothing."""
    mark = re.compile(rf"(?:\\[nrt]|[^A-Za-z0-9]){re.escape(key)}[^A-Za-z0-9]")
    records = found if isinstance(found, list) else [found]
    return next((record for record in records if mark.search(jsonio.dumps(record))), None)


def with_link(call: Call, request: Request, results: Mapping[str, Any], result: Any) -> Any:
    if not (call.link and isinstance(result, dict)):
        return result
    try:
        return result | {"link": fill(call.link, request.scope({**results, "result": result}), for_url)}
    except ExpressionError:
        return result | {"link": None}  # the work is done all the same
