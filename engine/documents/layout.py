"""A record as the labelled rows of a chat message or a card."""

from datetime import date
from decimal import Decimal
from typing import Any

from babel.numbers import format_decimal

from engine.documents.reading import schema_of
from engine.documents.shapes import Record, Shape, is_empty
from engine.messages import Rows
from tasks.task import Task
from tasks.values import show_date

NOT_GIVEN = "—"


def lay_out(task: Task, data: Record, language: str = "en") -> Rows:
    """Every value is shown, since a card must show all that it would send."""
    shape = Shape.of(schema_of(task))
    return tuple(
        (_label(name, shape[name], language), _shown(data[name], shape[name], language, top=True))
        for name in dict.fromkeys([*shape.names, *data])
        if name in data
    )


def _label(name: str, shape: Shape, language: str) -> str:
    translated = (shape.get("x-title") or {}).get(language)
    return str(translated or shape.get("title") or name.replace("_", " ").capitalize())


def _shown(value: Any, shape: Shape, language: str, top: bool = False) -> str:
    if is_empty(value):
        return NOT_GIVEN
    match value:
        case dict():
            said = {name: inner for name, inner in value.items() if not is_empty(inner)}
            return "; ".join(
                f"{_label(name, shape[name], language)}: {_shown(inner, shape[name], language)}"
                for name, inner in said.items()
            )
        case list():
            items = [_shown(item, shape[at], language) for at, item in enumerate(value)]
            if top and len(items) > 1 and any(len(item) > 30 or "," in item for item in items):
                return "".join(f"\n• {item}" for item in items)
            return (" / " if any("," in item or ";" in item for item in items) else ", ").join(items)
        case bool():
            return "✓" if value else "✗"
        case int() | Decimal() if shape.allows("number") and abs(Decimal(value).adjusted()) < 20:
            return format_decimal(value, locale=language, decimal_quantization=False)  # but not a year or an id
        case str() if shape.get("format") == "date":
            return show_date(date.fromisoformat(value), language)
        case str() if shape.get("format") == "date-time":
            return f"{show_date(date.fromisoformat(value[:10]), language)}, {value[11:]}"
        case str() if shape.get("enum"):
            return value.replace("_", " ")
    return str(value)
