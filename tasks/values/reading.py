"""What comes of reading a person's words as a field's value."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from typing import Literal, NamedTuple

type Stored = str | int | bool
"""A value as plain JSON: money and numbers are decimal strings, and dates are ISO."""

type Why = Literal[
    "unreadable",
    "foreign_currency",
    "not_positive",
    "too_low",
    "too_high",
    "too_precise",
    "too_long",
    "not_past",
    "not_future",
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


type Reading = Value | Ambiguous | Invalid

UNREADABLE = Invalid("unreadable")


class Evidence(IntEnum):
    """How plainly some words are meant as a value."""

    FAINT = 0  # good only for a field that was asked for, and only if there is nothing better
    LIKELY = 1  # good for a field that was asked for or named
    SURE = 2  # good anywhere


class Mention(NamedTuple):
    """A place in a message that could be a field's value."""

    start: int
    end: int
    reading: Reading
    evidence: Evidence = Evidence.SURE
    face_values: tuple[object, ...] = ()  # what the words say, typed, whether or not the field allows it


def candidates(reading: Reading) -> tuple[Stored, ...]:
    if isinstance(reading, Value):
        return (reading.stored,)
    return reading.candidates if isinstance(reading, Ambiguous) else ()


def either(readings: Iterable[Reading]) -> Reading:
    """One reading out of alternatives. The invalid ones count only when there is no other."""
    readings = list(readings)
    valid = tuple(dict.fromkeys(stored for reading in readings for stored in candidates(reading)))
    if not valid:
        return readings[0] if readings else UNREADABLE
    return Value(valid[0]) if len(valid) == 1 else Ambiguous(valid)
