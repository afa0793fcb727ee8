"""Stored values as templates, people and schemas see them."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any

from babel.dates import format_date
from babel.numbers import format_currency, format_decimal

from tasks.basics import in_language
from tasks.task import Field
from tasks.values.lexicon import yes_or_no
from tasks.values.reading import Context

_SCHEMAS: dict[str, dict[str, str]] = {
    "yes_no": {"type": "boolean"},
    "integer": {"type": "integer"},
    "number": {"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]+)?$"},
    "money": {"type": "string", "pattern": r"^[0-9]+(\.[0-9]+)?$"},
    "date": {"type": "string", "format": "date"},
    "email": {"type": "string", "format": "email"},
}


def typed(field: Field, stored: Any) -> Any:
    """The value for templates and conditions: a Decimal for money and numbers, a date for a date."""
    if stored is not None and field.type in ("money", "number"):
        return Decimal(stored)
    return date.fromisoformat(stored) if stored is not None and field.type == "date" else stored


def show(field: Field, stored: Any, context: Context) -> str:
    match field.type:
        case "money":
            return show_money(Decimal(stored), context.currency, context.language)
        case "number":
            return format_decimal(Decimal(stored), locale=context.language, decimal_quantization=False)
        case "date":
            return show_date(date.fromisoformat(stored), context.language)
        case "choice":
            return in_language(field.options.get(stored, stored), context.language)
        case "yes_no":
            return yes_or_no(stored, context.language)
    return str(stored)


@lru_cache(maxsize=1024)
def show_money(amount: Decimal, currency: str, language: str) -> str:
    return format_currency(amount, currency, locale=language)


@lru_cache(maxsize=1024)
def show_date(day: date, language: str) -> str:
    """With its weekday, which is how a person notices a misread date."""
    return format_date(day, "full", locale=language)


def json_schema(fields: Mapping[str, Field]) -> dict[str, Any]:
    """The JSON Schema of a complete form's stored values."""
    return {
        "type": "object",
        "properties": {name: _property(field) for name, field in fields.items()},
        "required": [name for name, field in fields.items() if not field.optional],
        "additionalProperties": False,
    }


def _property(field: Field) -> dict[str, Any]:
    schema: dict[str, Any] = dict(_SCHEMAS.get(field.type, {"type": "string"}))
    if field.label:
        schema["title"] = in_language(field.label, "en")
    if field.pattern:
        schema["pattern"] = f"^(?:{field.pattern})$"
    if field.type == "choice":
        schema["enum"] = list(field.options)
    if field.type == "integer":
        limits = {"minimum": field.min, "maximum": field.max}
        schema |= {key: int(limit) for key, limit in limits.items() if limit is not None}
    return {"anyOf": [schema, {"type": "null"}]} if field.optional else schema
