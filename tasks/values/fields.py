"""Reading a field's value from words."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from tasks.task import Field
from tasks.values.reading import UNREADABLE, Context, Invalid, Reading, Stored, Value


def _first(field: Field, text: str) -> tuple[str, Stored] | None:
    if field.type == "code" and (m := re.search(field.pattern or r"\S*\d\S*", text, re.I)):
        return m[0], m[0].upper()
    if field.type == "email" and (m := re.search(r"\S+@\S+\.\w+", text)):
        return m[0], m[0]
    if field.type == "date" and (m := re.search(r"\d{4}-\d\d-\d\d", text)):
        return m[0], m[0]
    if field.type == "yes_no" and (m := re.search(r"\b(?:(yes|true)|no|false)\b", text, re.I)):
        return m[0], bool(m[1])
    if field.type in ("money", "number", "integer") and (m := re.search(r"(?<![\w-])(\d+(?:\.\d+)?)( EUR)?", text)):
        number = Decimal(m[1])
        return m[0], int(number) if field.type == "integer" else f"{number:.2f}" if field.type == "money" else m[1]
    for key, label in field.options.items():
        for words in [key, *([label] if isinstance(label, str) else label.values()), *field.synonyms.get(key, [])]:
            if words.lower() in text.lower():
                return words, key
    return None


def read(field: Field, words: str, context: Context) -> Reading:
    if field.type in ("text", "file"):
        return Value(words.strip()) if words.strip() else UNREADABLE
    found = _first(field, words)
    return Value(found[1]) if found else UNREADABLE


def accept(field: Field, value: Any, context: Context) -> Reading:
    if field.type == "money" and not isinstance(value, str) and value <= 0:
        return Invalid("not_positive")
    return read(field, str(value), context)


def exactly(field: Field, message: str, context: Context) -> Reading | None:
    found = _first(field, message)
    return Value(found[1]) if found and len(found[0]) == len(message.strip()) else None


def find(
    fields: Mapping[str, Field], message: str, context: Context, expecting: str | None = None
) -> dict[str, Reading]:
    return {name: Value(found[1]) for name, field in fields.items() if (found := _first(field, message))}


def traces(field: Field, stored: Stored, said: Sequence[tuple[str, Context]]) -> Reading | None:
    return next((Value(stored) for text, context in said if read(field, text, context) == Value(stored)), None)


def resolve_date(words: str, today: date) -> date | None:
    found = _first(Field(type="date"), words)
    return date.fromisoformat(str(found[1])) if found else None
