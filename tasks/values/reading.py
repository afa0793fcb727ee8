"""What comes of reading a person's words as a field's value."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple, TypeAlias

Stored: TypeAlias = str | int | bool
"""A value as plain JSON: money and numbers are decimal strings, and dates are ISO."""

Why: TypeAlias = Literal[
    "unreadable", "foreign_currency", "not_positive", "too_low", "too_high", "not_past", "not_future"
]


@dataclass(frozen=True, slots=True)
class Context:
    today: date
    currency: str
    language: str


@dataclass(frozen=True, slots=True)
class Value:
    stored: Stored


@dataclass(frozen=True, slots=True)
class Ambiguous:
    """The words could mean any of these, so the person must be asked."""

    candidates: tuple[Stored, ...]


@dataclass(frozen=True, slots=True)
class Invalid:
    why: Why


Reading: TypeAlias = Value | Ambiguous | Invalid

UNREADABLE = Invalid("unreadable")
