"""A JSON Schema, compiled once, whose objections are short enough for a model to act on."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice
from typing import Any

import msgspec
from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators
from jsonschema.exceptions import best_match
from referencing import Registry
from referencing.exceptions import Unresolvable

from engine.model.prompt_text import cut
from engine.model.wording import WORDING
from tasks import jsonio

PROBLEMS_SHOWN = 5
LONGEST_REPETITION = 500  # that llama.cpp is asked to put in a grammar

# The library takes a lone "@" for an email address, and without further packages it lets the others pass unchecked.
_SHAPES = {
    "email": r"[^\s@<>(),;:]{1,64}@(?:[\w-]{1,63}\.)+[\w-]{2,63}",
    "hostname": r"(?ai)(?=.{1,253}$)(?:(?!-)[a-z0-9-]{1,63}(?<!-)(?:\.|$))+",
    "duration": r"(?a)P(?:\d+W|(?=.)(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?=.)(?:\d+H)?(?:\d+M)?(?:\d+S)?)?)",
}


def _is_integer(_: object, value: object) -> bool:
    return value == value.to_integral_value() if isinstance(value, Decimal) else type(value) is int


def _multiple_of(validator: Any, step: Any, value: Any, _: object) -> Iterator[ValidationError]:
    # Fractions, because a Decimal's remainder fails past 28 digits.
    if validator.is_type(value, "number") and Fraction(str(value)) % Fraction(step):
        yield ValidationError(f"is not a multiple of {step}")


def _pattern(validator: Any, pattern: Any, value: Any, _: object) -> Iterator[ValidationError]:
    # As JSON Schema means it. To Python, \d is any script's digit and $ allows a line break after it.
    if isinstance(value, str) and not re.search(re.sub(r"(?<!\\)\$$", r"\\Z", pattern), value, re.ASCII):
        yield ValidationError(f"does not match {pattern}")


def _has_shape(shape: re.Pattern[str], value: object) -> bool:
    return not isinstance(value, str) or bool(shape.fullmatch(value))


def _formats() -> FormatChecker:
    formats = FormatChecker(())
    formats.checkers.update(Draft202012Validator.FORMAT_CHECKER.checkers)
    for name, pattern in _SHAPES.items():
        formats.checks(name)(partial(_has_shape, re.compile(pattern)))
    return formats


_FORMATS = _formats()
_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    validators={"multipleOf": _multiple_of, "pattern": _pattern},
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine("integer", _is_integer),
)


class Schema:
    """`wire` is what servers get for constrained decoding, where that differs from what is validated."""

    def __init__(self, json_schema: dict[str, Any], name: str, wire: dict[str, Any] | None = None) -> None:
        # Through JSON, so that a float in the schema becomes a Decimal like the values that it meets.
        self.json_schema: dict[str, Any] = jsonio.loads(jsonio.dumps(json_schema))
        # With `$schema`, a reference back to the root would switch to the library's stock validator.
        self.json_schema.pop("$schema", None)
        self.name = re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64]  # all that OpenAI allows
        self._wire = wire or self.json_schema
        self._validator = _Validator(self.json_schema, format_checker=_FORMATS, registry=Registry())

    @cached_property
    def wire(self) -> msgspec.Raw:
        return msgspec.Raw(jsonio.dumps(_for_grammars(self._wire)))

    def fits(self, value: object) -> bool:
        return next(self._errors(value), None) is None

    def problem(self, value: object) -> str | None:
        """What is wrong with the value, and where; None if it fits."""
        errors = islice(self._errors(value), PROBLEMS_SHOWN)
        return "; ".join(_describe(best_match([error])) for error in errors) or None

    def _errors(self, value: object) -> Iterator[ValidationError]:
        try:
            yield from self._validator.iter_errors(value)
        except Unresolvable as reference:
            yield ValidationError(f"the schema refers to {reference.ref}, which is not part of it")


def _for_grammars(schema: Any) -> Any:
    """Without the rules that llama.cpp fails on, such as `\\d` in a pattern. Replies are still checked against them."""
    if isinstance(schema, list):
        return [_for_grammars(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: _for_grammars(rule)
        for key, rule in schema.items()
        if not (key == "pattern" and isinstance(rule, str))
        and not (key in ("maxLength", "maxItems") and isinstance(rule, int) and rule > LONGEST_REPETITION)
    }


def _describe(error: ValidationError) -> str:
    keyword = str(error.validator)
    if sentence := WORDING["schema"].get(keyword):
        wanted = error.validator_value
        shown = WORDING["formats"].get(wanted, wanted) if keyword == "format" else cut(jsonio.dumps(wanted), 300)
        message = sentence.format(wanted=shown, got=cut(jsonio.dumps(error.instance), 60))
    else:
        message = cut(error.message.replace(repr(error.instance), "the value", 1), 200)
    path = cut(error.json_path.removeprefix("$").removeprefix("."), 120)
    return f"{path}: {message}" if path else message
