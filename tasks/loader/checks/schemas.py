"""Checks of an `output_schema`, and of the examples that claim to fit it."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tasks.loader.yaml_file import Mistakes
from tasks.problems import closest, suggestion
from tasks.task import Example
from tasks.trees import Where

_HOLDS_SCHEMAS = {"items", "additionalProperties", "unevaluatedItems", "unevaluatedProperties", "propertyNames"}
_HOLDS_SCHEMAS |= {"contains", "not", "if", "then", "else", "contentSchema"}
_HOLDS_GROUPS = {"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"}
_HOLDS_GROUPS |= {"allOf", "anyOf", "oneOf", "prefixItems"}
_NOTES = {"title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly", "$comment", "$schema"}
_NOTES |= {"$id", "$anchor", "$dynamicAnchor", "contentEncoding", "contentMediaType", "minContains", "maxContains"}
_OWN_KEYWORDS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "x-when": (lambda value: value in ("past", "future"), "`past` or `future`"),
    "x-in-text": (lambda value: isinstance(value, bool), "true or false"),
    "x-title": (
        lambda value: isinstance(value, dict) and all(isinstance(each, str) for each in value.values()),
        "a map by language, such as {zh: 供应商, es: Proveedor}",
    ),
}


def schema_mistakes(where: Where, schema: dict[str, Any], examples: Sequence[Example] = ()) -> Mistakes:
    from tasks.validation import validator_for  # jsonschema is slow to import, and many desks have no document task

    mistakes = list(_own_mistakes(where, schema))
    yield from mistakes
    if mistakes:
        return
    validator = validator_for(schema)
    try:
        validator.is_valid({})
        for index, example in enumerate(examples):
            for error in () if example.output is None else validator.iter_errors(example.output):
                place: Where = ("examples", index, "output", *error.absolute_path)
                yield place, f"This example breaks `output_schema`: {error.message[:200]}. Correct one or the other."
    except RecursionError:
        yield where, "A `$ref` in this schema leads straight back to itself. Remove it."


def unchecked_formats(where: Where, schema: dict[str, Any]) -> Mistakes:
    """JSON Schema allows any `format`, and passes every value for one that it does not know."""
    from tasks.validation import FORMATS

    checked = FORMATS.checkers
    for place, part in _parts(where, schema):
        if isinstance(name := part.get("format"), str) and name not in checked:
            advice = suggestion("uri" if name == "url" else name, checked)
            yield (*place, "format"), f"Any text passes for the format `{name}`. {advice}"


def _own_mistakes(where: Where, schema: dict[str, Any]) -> Mistakes:
    from jsonschema import Draft202012Validator as Validator
    from jsonschema.exceptions import best_match
    from referencing import Registry
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012

    errors = list(Validator(Validator.META_SCHEMA).iter_errors(schema))
    for error in (best_match([each]) for each in errors):
        place = (*where, *error.absolute_path)
        if "type" in place[-2:]:
            yield place, 'A `type` is string, number, integer, boolean, array, object or "null" (in quotes).'
        else:
            yield place, f"This is not valid JSON Schema: {error.message[:200]}."
    if errors:
        return
    if schema.get("type", "object") != "object":
        yield (*where, "type"), "The output must be a record: write `type: object`, with the rest under `properties`."

    keywords = {*Validator.VALIDATORS, *_HOLDS_SCHEMAS, *_HOLDS_GROUPS, *_NOTES}
    resolver = Registry().resolver_with_root(DRAFT202012.create_resource(schema))
    for place, part in _parts(where, schema):
        for word in part.keys() - keywords:
            if not word.startswith("x-"):
                meant = closest(word, keywords)
                advice = f"Did you mean `{meant}`?" if meant else "If it is a field, indent it under `properties`."
                yield (*place, word), f"JSON Schema has no keyword `{word}`. {advice}"
        for word, (is_right, wanted) in _OWN_KEYWORDS.items():
            if word in part and not is_right(part[word]):
                yield (*place, word), f"`{word}` must be {wanted}."
        for word in part.keys() & {"$ref", "$dynamicRef"}:
            try:
                resolver.lookup(part[word])
            except Unresolvable, ValueError:
                advice = "Nothing is ever fetched: put it under `$defs`, and write `#/$defs/name`."
                yield (*place, word), f"`{part[word]}` is not in this schema. {advice}"
        for pattern in filter(None, [part.get("pattern"), *part.get("patternProperties", ())]):
            try:
                re.compile(pattern)
            except re.error as error:
                yield (*place, "pattern"), f"`{pattern}` is not a valid pattern ({error})."


def _parts(where: Where, schema: Any) -> Iterator[tuple[Where, dict[str, Any]]]:
    """The schema and every schema inside it."""
    if not isinstance(schema, dict):
        return
    yield where, schema
    for word, value in schema.items():
        if word in _HOLDS_SCHEMAS:
            yield from _parts((*where, word), value)
        elif word in _HOLDS_GROUPS and isinstance(value, dict | list):
            for key, part in value.items() if isinstance(value, dict) else enumerate(value):
                yield from _parts((*where, word, key), part)
