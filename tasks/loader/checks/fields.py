"""Checks of the fields of a task or an offer."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Any

from tasks.expressions import is_template
from tasks.loader.checks.names import Variables, fixed_text_mistakes, variable_name_mistakes
from tasks.loader.yaml_file import Mistakes
from tasks.problems import suggestion
from tasks.task import NUMERIC, Field
from tasks.trees import Where
from tasks.values import Context, Invalid, accept

_ONLY_FOR = {
    "pattern": ("code", "text", "email"),
    "options": ("choice",),
    "synonyms": ("choice",),
    "when": ("date",),
    "min": NUMERIC,
    "max": NUMERIC,
}


def choices_of(fields: Mapping[str, Field]) -> dict[str, list[str]]:
    return {name: list(field.options) for name, field in fields.items() if field.options}


def field_mistakes(where: Where, fields: Mapping[str, Field], variables: Variables, currency: str) -> Mistakes:
    for name, field in fields.items():
        place = (*where, name)
        yield from variable_name_mistakes(place, name)
        for key in ("label", "ask", "hint"):
            yield from fixed_text_mistakes((*place, key), getattr(field, key))
        yield from variables.in_tree((*place, "default"), field.default)
        for option, label in field.options.items():
            yield from fixed_text_mistakes((*place, "options", option), label)
        yield from _settings(place, field)
        if not is_template(field.default):
            yield from value_mistakes((*place, "default"), field, field.default, currency)


def value_mistakes(where: Where, field: Field, value: Any, currency: str) -> Mistakes:
    """For a value that the desk itself gives: a default, or an example's."""
    if value is None or any(_settings((), field)):
        return
    if field.type == "choice":
        if (option := str(value).lower() if isinstance(value, bool) else str(value)) not in field.options:
            yield where, f"`{option}` is not one of the options. {suggestion(option, field.options)}"
        return
    match accept(field, value, Context(date.today(), currency, "en")):
        case Invalid("too_low" | "too_high" | "not_positive"):
            yield where, f"`{value}` is outside the field's range. Change it, or the field's `min` or `max`."
        case Invalid("unreadable" | "foreign_currency"):
            shape = f" with the pattern {field.pattern}" if field.pattern else ""
            yield where, f"`{value}` does not fit a field of type {field.type}{shape}. Correct one or the other."


def _settings(where: Where, field: Field) -> Mistakes:
    for key, types in _ONLY_FOR.items():
        if getattr(field, key) not in (None, {}) and field.type not in types:
            advice = f"Set `type: {types[0]}`, or remove it."
            yield (*where, key), f"`{key}` means nothing to a field of type {field.type}. {advice}"
    if field.type == "choice" and not field.options:
        yield where, "A choice needs `options`, such as `options: {small: Small, large: Large}`."
    for option in field.synonyms:
        if field.options and option not in field.options:
            yield (*where, "synonyms", option), f"`{option}` is not an option. {suggestion(option, field.options)}"
    if field.min is not None and field.max is not None and field.min > field.max:
        yield (*where, "min"), "`min` is above `max`, so no value would do. Swap them."
    try:
        if field.pattern is not None and re.fullmatch(field.pattern, ""):
            yield (*where, "pattern"), "This pattern matches empty text. Make it need at least one character."
    except (re.error, OverflowError) as error:
        yield (*where, "pattern"), f"This is not a valid pattern ({error}). A-1234 is written '[A-Z]-[0-9]{{4}}'."
