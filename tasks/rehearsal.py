"""Tries a task's templates and rules with no customer and no service, on sample values and canned results."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from jinja2 import UndefinedError

from tasks.basics import Tree
from tasks.desk import Desk
from tasks.expressions import ExpressionError, fill, holds, is_template, render
from tasks.expressions.expression import Expression, parse_condition, parse_template
from tasks.loader.checks.names import PARTS
from tasks.problems import closest
from tasks.script import Script
from tasks.task import Field, Task
from tasks.trees import Where, strings
from tasks.values import Value, accept, typed

SURELY_A_SLIP = 0.85  # how alike two words are: `refundible` is `refundable`, and `refunded` is not
SAMPLE_NUMBER = 7  # since templates divide by a count less 1
_REQUEST = {part: f"<the request's {part}>" for part in PARTS["request"]}

type Evaluate = Callable[[str, Mapping[str, Any]], Any]


class Finding(NamedTuple):
    where: Where
    message: str
    is_certain: bool  # that real customers would meet it too


class Rehearsal:
    def __init__(self, desk: Desk, scripts: Sequence[Script], today: date) -> None:
        self._desk = desk
        self.context = desk.profile.context(today)
        self._results = _canned_results(scripts)
        cards = (step.expect.card for script in scripts for step in script.steps if step.expect)
        self._on_cards = {name: value for card in cards if isinstance(card, dict) for name, value in card.items()}

    def scope(
        self, task: Task, given: Mapping[str, Any], overrides: Mapping[str, Mapping[str, Any]], variant: int = 0
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """What the task's templates would see, and its stored values.

        `given` holds stored values, and `overrides` parts of `user` or of a look-up. `variant` picks among canned
        results.
        """
        scope: dict[str, Any] = {
            "user": {"id": "terminal:me", "name": "Sam", "email": "sam@example.com", "account": "1"},
            "request": _REQUEST,
            **self._desk.profile.scope(self.context.today),
        }
        calls = {name: each.call for name, each in task.look_up.items()}
        for name, call in (calls | {"result": task.action.call} if task.action else calls).items():
            if results := self._results.get(call):
                scope[name] = self._completed(call, results[variant % len(results)])
        for name, parts in overrides.items():
            scope[name] = {**scope[name], **parts} if isinstance(scope.get(name), dict) else parts

        values = {name: value for each in reversed(task.examples) for name, value in (each.output or {}).items()}
        for name, field in task.fields.items():
            example = values.get(name, self._on_cards.get(name))
            values[name] = given[name] if name in given else self._sample(field, example, scope)
            scope[name] = typed(field, values[name])
        return {**values, **given, **scope}, {**values, **given}

    def mistakes(self, task: Task) -> list[Finding]:
        """Whatever fails on any canned result, with the optional fields filled in or left out."""
        left_out = {name: None for name, field in task.fields.items() if field.optional and field.default is None}
        variants = max((len(self._results.get(each.call, ())) for each in task.look_up.values()), default=0)
        free_text = {name for name, field in task.fields.items() if field.type in ("text", "code", "file")}
        found: dict[Where, Finding] = {}
        for given in ({}, left_out) if left_out else ({},):
            trial = _Trial()
            for variant in range(variants or 1):
                trial.run(task, self.scope(task, given, {}, variant)[0])
            for where, failure in trial.failures.items():
                is_canned = not failure.expression.names.isdisjoint({*task.look_up, "result"})
                when = "on the tests' canned results" if is_canned else "on sample values"
                when = f"without {', '.join(given)}, which may be left out" if given else when
                meant = failure.meant() if failure.is_missing else None
                if failure.is_missing and is_canned:
                    advice = f" Did you mean `{meant}`?" if meant else " If the service sends it, add it to a test."
                else:
                    advice = f" Start with `{next(iter(given))} is not none and`." if given and "if" in where else ""
                # A canned result may lack a part that the service sends, and a made-up text the shape of real ones.
                always = where not in trial.worked and not (failure.is_missing and is_canned)
                is_certain = bool(meant) or (always and failure.expression.names.isdisjoint(free_text - set(given)))
                message = f"This cannot be worked out {when}, so the task would stop. {failure.error}{advice}"
                found.setdefault(where, Finding(where, message, is_certain))
        return [*found.values(), *self._near_misses(task)]

    def _near_misses(self, task: Task) -> Iterator[Finding]:
        """`order.status == "Delivered"` is no fault, and never holds."""
        for index, rule in enumerate(task.rules):
            with suppress(ExpressionError):
                for path, text in parse_condition(rule.if_).compared:
                    name, _, part = path.partition(".")
                    results = self._results.get(task.look_up[name].call, []) if name in task.look_up else []
                    seen = [
                        each[part] for each in results if isinstance(each, dict) and isinstance(each.get(part), str)
                    ]
                    meant = None if text in seen else closest(text, seen, SURELY_A_SLIP)
                    if meant and not (text.endswith(meant) or meant.endswith(text)):  # as `unpaid` and `paid` are
                        message = f"In the tests, `{path}` is `{meant}` and never `{text}`. Check the spelling."
                        yield Finding(("rules", index, "if"), message, is_certain=False)

    def _completed(self, name: str, result: Any) -> Any:
        """With the parts that Frontdesk adds to what the service answers."""
        if not (isinstance(result, dict) and (call := self._desk.calls.get(name))):
            return result
        added = {"reference": call.sequence[-1].reference, "link": call.link}
        return {part: f"<its {part}>" for part, declared in added.items() if declared} | result

    def _sample(self, field: Field, example: Any, scope: Mapping[str, Any]) -> Any:
        """The field's default, else a value from an example or a test, else something of its type."""
        default = None
        with suppress(ExpressionError):
            default = fill(field.default, scope)
        plain = {"date": self.context.today, "yes_no": True, "email": "sam@example.com"}.get(field.type)
        for value in (default, example, next(iter(field.options), plain), field.min, field.max, SAMPLE_NUMBER):
            if value is not None and isinstance(reading := accept(field, value, self.context), Value):
                return "sample" if field.type == "text" and value == SAMPLE_NUMBER else reading.stored
        return self.context.today.isoformat() if field.type == "date" else "1"


def _canned_results(scripts: Sequence[Script]) -> dict[str, list[Any]]:
    """By call. A test need give only the keys that it uses, so each record is completed from the others."""
    results: dict[str, list[Any]] = {}
    for script in scripts:
        for calls in (script.calls, *(step.calls or {} for step in script.steps)):
            for name, canned in calls.items():
                if canned.result is not None and canned.result not in results.setdefault(name, []):
                    results[name].append(canned.result)
    for name, each in results.items():
        every_key = {key: value for result in each if isinstance(result, dict) for key, value in result.items()}
        results[name] = [every_key | result if isinstance(result, dict) else result for result in each]
    return results


@dataclass(frozen=True, slots=True)
class _Failure:
    expression: Expression
    error: ExpressionError
    scope: Mapping[str, Any]

    @property
    def is_missing(self) -> bool:
        return isinstance(self.error.__cause__, UndefinedError)

    def meant(self) -> str | None:
        """The part of a record that a missing one is a misspelling of."""
        for path in sorted(self.expression.paths):
            name, _, part = path.partition(".")
            record = self.scope.get(name)
            is_absent = isinstance(record, dict) and part.isidentifier() and part not in record
            if is_absent and (near := closest(part, record or (), SURELY_A_SLIP)):
                return f"{name}.{near}"
        return None


class _Trial:
    """Evaluates whatever has its inputs in a scope, and notes what worked and what failed."""

    def __init__(self) -> None:
        self.failures: dict[Where, _Failure] = {}
        self.worked: set[Where] = set()
        self._scope: Mapping[str, Any] = {}

    def run(self, task: Task, scope: Mapping[str, Any]) -> None:
        """In the order in which a form is run, and only as far as the rules let it go."""
        self._scope = scope
        for name, field in task.fields.items():
            self._tree(("fields", name, "default"), field.default, fill)
        for name, look_up in task.look_up.items():
            self._tree(("look_up", name, "with"), look_up.with_, fill)
            self._try(("look_up", name, "owned_if"), look_up.owned_if or "true", parse_condition, holds)
        stopped = False
        for index, rule in enumerate(task.rules):
            if self._try(("rules", index, "if"), rule.if_, parse_condition, holds):
                self._tree(("rules", index, "refuse" if rule.refuse else "say"), rule.refuse or rule.say, render)
                stopped |= rule.needs_approval is None
        if not stopped:
            self._tree(("reply",), task.reply, render)
        if task.action and not stopped:
            self._tree(("action", "with"), task.action.with_, fill)
            self._tree(("action", "done"), task.action.done, render)

    def _tree(self, where: Where, tree: Tree, evaluate: Evaluate) -> None:
        for place, template in strings(where, tree):
            if is_template(template):
                self._try(place, template, parse_template, evaluate)

    def _try(self, where: Where, source: str, parse: Callable[[str], Expression], evaluate: Evaluate) -> Any:
        try:
            expression = parse(source)
        except ExpressionError:
            return None  # which the loader reports
        try:
            if expression.names <= {*self._scope, "user.account"}:
                value = evaluate(source, self._scope)
                self.worked.add(where)
                return value
        except ExpressionError as error:
            self.failures.setdefault(where, _Failure(expression, error, self._scope))
        return None
