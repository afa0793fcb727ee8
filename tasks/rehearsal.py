"""Tries a task's templates and rules with no customer and no service, on sample values and canned results."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Any

from tasks.basics import Text, Tree
from tasks.desk import Desk
from tasks.expressions import ExpressionError, condition_names, fill, holds, names, render
from tasks.loader.checks.names import strings
from tasks.loader.yaml_file import Mistakes, Where
from tasks.script import Script
from tasks.task import Field, Task
from tasks.values import Context, Value, accept, typed

_REQUEST = {part: f"<the request's {part}>" for part in ("id", "title", "summary", "transcript")}


class Rehearsal:
    def __init__(self, desk: Desk, scripts: Sequence[Script], today: date) -> None:
        self._desk = desk
        self.context = Context(today, desk.profile.currency, desk.profile.languages[0])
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
            "today": self.context.today,
            "_language": self.context.language,
            "_currency": self.context.currency,
            "_timezone": self._desk.profile.timezone,
        }
        calls = {name: each.call for name, each in task.look_up.items()}
        for name, call in (calls | {"result": task.action.call} if task.action else calls).items():
            if results := self._results.get(call):
                scope[name] = results[variant % len(results)]
        for name, parts in overrides.items():
            scope[name] = {**scope[name], **parts} if isinstance(scope.get(name), dict) else parts

        values = {name: value for each in reversed(task.examples) for name, value in (each.output or {}).items()}
        for name, field in task.fields.items():
            example = values.get(name, self._on_cards.get(name))
            values[name] = given[name] if name in given else self._sample(field, example, scope)
            scope[name] = typed(field, values[name])
        return {**values, **given, **scope}, {**values, **given}

    def mistakes(self, task: Task) -> Mistakes:
        """Whatever fails on any canned result, with the optional fields filled in or left out."""
        left_out = {name: None for name, field in task.fields.items() if field.optional and field.default is None}
        variants = max((len(self._results.get(each.call, ())) for each in task.look_up.values()), default=0)
        found: dict[Where, str] = {}
        for given in ({}, left_out) if left_out else ({},):
            when = f"without {', '.join(given)}, which may be left out" if given else "on sample values"
            for variant in range(variants or 1):
                for where, error in _failures(task, self.scope(task, given, {}, variant)[0]):
                    tried = "on the tests' canned results" if variants and not given else when
                    found.setdefault(where, f"This cannot be worked out {tried}, so the task would stop. {error}")
        yield from found.items()

    def _sample(self, field: Field, example: Any, scope: Mapping[str, Any]) -> Any:
        """The field's default, else a value from an example or a test, else something of its type."""
        default = None
        with suppress(ExpressionError):
            default = fill(field.default, scope)
        plain = {"date": self.context.today, "yes_no": True, "email": "sam@example.com"}.get(field.type)
        for value in (default, example, next(iter(field.options), plain), field.min, field.max, 1):
            if value is not None and isinstance(reading := accept(field, value, self.context), Value):
                return "sample" if field.type == "text" and value == 1 else reading.stored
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


def _failures(task: Task, scope: Mapping[str, Any]) -> Iterator[tuple[Where, ExpressionError]]:
    """In the order in which a form is run, and only as far as the rules let it go."""
    trial = _Trial(scope)
    for name, field in task.fields.items():
        trial.tree(("fields", name, "default"), field.default)
    for name, look_up in task.look_up.items():
        trial.tree(("look_up", name, "with"), look_up.with_)
        trial.condition(("look_up", name, "owned_if"), look_up.owned_if or "true")
    stopped = False
    for index, rule in enumerate(task.rules):
        if trial.condition(("rules", index, "if"), rule.if_):
            trial.text(("rules", index, "refuse" if rule.refuse else "say"), rule.refuse or rule.say)
            stopped |= rule.needs_approval is None
    if not stopped:
        trial.text(("reply",), task.reply)
    if task.action and not stopped:
        trial.tree(("action", "with"), task.action.with_)
        trial.text(("action", "done"), task.action.done)
    return iter(trial.failures)


class _Trial:
    """Evaluates whatever has its inputs in the scope, and collects the failures."""

    def __init__(self, scope: Mapping[str, Any]) -> None:
        self._scope = scope
        self.failures: list[tuple[Where, ExpressionError]] = []

    def condition(self, where: Where, condition: str) -> bool:
        return bool(self._try(where, holds, condition, condition_names(condition)))

    def tree(self, where: Where, tree: Tree) -> None:
        for place, template in strings(where, tree):
            self._try(place, fill, template, names(template))

    def text(self, where: Where, text: Text | None) -> None:
        for place, template in strings(where, text):
            self._try(place, render, template, names(template))

    def _try(self, where: Where, evaluate: Any, source: str, needs: frozenset[str]) -> Any:
        try:
            return evaluate(source, self._scope) if needs <= {*self._scope, "user.account"} else None
        except ExpressionError as error:
            self.failures.append((where, error))
            return None
