"""A JSON Schema, compiled once, whose objections are short enough for a model to act on."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import msgspec
from jsonschema import ValidationError
from jsonschema.exceptions import best_match
from referencing.exceptions import Unresolvable

from engine.model.prompt_text import cut
from engine.model.wording import WORDING
from tasks import jsonio
from tasks.validation import validator_for

PROBLEMS_SHOWN = 5
LONGEST_REPETITION = 500  # that llama.cpp is asked to put in a grammar


class Schema:
    """`wire` is what servers get for constrained decoding, where that differs from what is validated."""

    def __init__(self, json_schema: dict[str, Any], name: str, wire: dict[str, Any] | None = None) -> None:
        self._validator = validator_for(json_schema)
        self.json_schema: dict[str, Any] = self._validator.schema
        self.name = re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64]  # all that OpenAI allows
        self._wire = wire or self.json_schema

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
