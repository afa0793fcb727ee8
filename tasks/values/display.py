"""Stored values as templates, people and schemas see them."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any

from babel.dates import format_date
from babel.numbers import format_currency

from tasks.basics import in_language
from tasks.task import Field
from tasks.values.reading import Context


def typed(field: Field, stored: Any) -> Any:
    if stored is not None and field.type in ("money", "number"):
        return Decimal(stored)
    return date.fromisoformat(stored) if stored is not None and field.type == "date" else stored


def show(field: Field, stored: Any, context: Context) -> str:
    match field.type:
        case "money":
            return show_money(Decimal(stored), context.currency, context.language)
        case "date":
            return show_date(date.fromisoformat(stored), context.language)
        case "choice":
            return in_language(field.options[stored], context.language)
    return str(stored)


def show_money(amount: Decimal, currency: str, language: str) -> str:
    return format_currency(amount, currency, locale=language)


@lru_cache(maxsize=1024)
def show_date(day: date, language: str) -> str:
    return format_date(day, "full", locale=language)


def json_schema(fields: Mapping[str, Field]) -> dict[str, Any]:
    return {"type": "object", "properties": {name: {} for name in fields}}
