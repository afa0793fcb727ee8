"""The one JSON Schema validator, for a desk's examples and a model's replies alike. Its numbers are exact."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators
from referencing import Registry

from tasks import jsonio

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


FORMATS = _formats()
_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    validators={"multipleOf": _multiple_of, "pattern": _pattern},
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine("integer", _is_integer),
)


def validator_for(schema: Mapping[str, Any]) -> Any:
    """It never fetches a reference."""
    # Through JSON, so that a float in the schema becomes a Decimal like the values that it meets.
    exact = jsonio.loads(jsonio.dumps(schema))
    # With `$schema`, a reference back to the root would switch to the library's stock validator.
    exact.pop("$schema", None)
    return _Validator(exact, format_checker=FORMATS, registry=Registry())
