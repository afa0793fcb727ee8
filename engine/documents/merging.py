"""Joins the records from the parts of a long text."""

from collections.abc import Sequence
from typing import Any

from engine.documents.shapes import Record, Shape, is_empty
from tasks import jsonio


class _Disagreement(Exception):
    pass


def merge(records: Sequence[Record], shape: Shape) -> tuple[Record, Record]:
    """What code can join, and for each other property, such as a summary, the values that the parts gave."""
    joined, disputed = {}, {}
    for name, given in _by_name(records).items():
        try:
            joined[name] = _join(given, shape[name])
        except _Disagreement:
            disputed[name] = _distinct([value for value in given if not is_empty(value)])
    return joined, disputed


def _join(given: list[Any], shape: Shape) -> Any:
    said = [value for value in given if not is_empty(value)]
    if not said:
        return next((value for value in given if value is not None), None)
    if all(isinstance(value, dict) for value in said):
        return {name: _join(inner, shape[name]) for name, inner in _by_name(said).items()}
    if all(isinstance(value, list) for value in said):
        # Equal items within one part are two real lines. Across parts they are one thing, said twice.
        items: list[Any] = []
        seen: set[str] = set()
        for value in said:
            items += [item for item in value if _key(item) not in seen]
            seen.update(map(_key, value))
        if len(items) > (shape.get("maxItems") or len(items)):
            raise _Disagreement
        return items
    if len(_distinct(said)) > 1:
        raise _Disagreement
    return said[0]


def _by_name(records: Sequence[Record]) -> dict[str, list[Any]]:
    by_name: dict[str, list[Any]] = {}
    for record in records:
        for name, value in record.items():
            by_name.setdefault(name, []).append(value)
    return by_name


def _distinct(given: list[Any]) -> list[Any]:
    return list({_key(value): value for value in given}.values())


def _key(value: Any) -> str:
    return jsonio.dumps(value).casefold()
