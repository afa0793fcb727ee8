"""Reading one field's value from words."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime
from decimal import Decimal

from tasks.task import NUMERIC, Field
from tasks.values import amounts, choices, codes, dates
from tasks.values.corrections import standing
from tasks.values.display import typed
from tasks.values.message import Message, scan
from tasks.values.reading import (
    UNREADABLE,
    Ambiguous,
    Context,
    Evidence,
    Invalid,
    Mention,
    Reading,
    Stored,
    Value,
    candidates,
    either,
)
from tasks.values.spelling import normalise

MAX_TEXT_CHARS = 4000

_READERS: dict[str, Callable[[Field, Message, Context], Iterator[Mention]]] = {
    "code": codes.mentions,
    "email": codes.email_mentions,
    "choice": choices.mentions,
    "yes_no": choices.answer_mentions,
    "date": dates.mentions,
    **dict.fromkeys(NUMERIC, amounts.mentions),
}
_PLAIN_DECIMAL = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


def read(field: Field, words: str, context: Context) -> Reading:
    """Read words that are meant as this field's value, with or without filler around them."""
    if field.type not in _READERS:
        return _text(field, words)
    message = scan(words)
    if (reading := settle(mentions(field, message, context), asked=True)) is not None:
        return reading
    if field.type == "code" and (code := codes.tidy(field, message.text.strip())):
        return Value(code)
    return (field.type == "choice" and choices.by_position(field, message)) or UNREADABLE


def exactly(field: Field, message: str, context: Context) -> Reading | None:
    """The reading of a message that is nothing but a value of this closed field."""
    if field.type not in _READERS:
        return None
    scanned = scan(message)
    for mention in _READERS[field.type](field, scanned, context):
        if scanned.is_all(mention.start, mention.end):
            return mention.reading
    return choices.by_position(field, scanned) if field.type == "choice" else None


def accept(field: Field, value: object, context: Context) -> Reading:
    """Check a value that a program gave, so that a point in it is always a decimal point."""
    if value is None or isinstance(value, dict | list):
        return UNREADABLE
    if isinstance(value, date) and field.type == "date":
        return dates.check(field, value.date() if isinstance(value, datetime) else value, context)
    if field.type in NUMERIC and (type(value) in (int, float, Decimal) or _PLAIN_DECIMAL.fullmatch(str(value))):
        return amounts.check(field, Decimal(str(value)), context)
    return read(field, str(value), context)


def traces(field: Field, stored: Stored, said: Sequence[tuple[str, Context]]) -> Reading | None:
    """How the person's own words give this value, or None if they do not."""
    if field.type not in _READERS:
        known = {word.stem for text, _ in said for word in choices.words(scan(text))}
        return Value(stored) if all(word.stem in known for word in choices.words(scan(str(stored)))) else None
    value = typed(field, stored)
    readings = [
        mention.reading
        for text, context in said
        for mention in mentions(field, scan(text), context)
        if value in mention.face_values or any(value == typed(field, one) for one in candidates(mention.reading))
    ]
    return min(readings, key=lambda reading: (Value, Ambiguous, Invalid).index(type(reading)), default=None)


def mentions(field: Field, message: Message, context: Context) -> list[Mention]:
    """Where the message gives a value that the field could take, leaving out those that it denies."""
    found = list(_READERS[field.type](field, message, context)) if field.type in _READERS else []
    return found if field.type == "yes_no" else standing(found, message, described=field.type == "choice")


def settle(found: list[Mention], asked: bool) -> Reading | None:
    """One reading out of all that a message says of a field."""
    floor = Evidence.LIKELY if asked else Evidence.SURE
    readings = [mention.reading for mention in found if mention.evidence >= floor]
    if asked and not readings:
        readings = [mention.reading for mention in found]
    # A day on the wrong side of today is about something else. An amount that will not do may be the one meant.
    for reading in readings:
        if isinstance(reading, Invalid) and reading.why not in ("not_past", "not_future"):
            return reading
    return either(readings) if readings else None


def _text(field: Field, words: str) -> Reading:
    text = words.strip()
    if len(text) > MAX_TEXT_CHARS:
        return Invalid("too_long")
    for spelling in (normalise(text), text) if field.pattern else (text,):
        if spelling and (field.pattern is None or re.fullmatch(field.pattern, spelling)):
            return Value(spelling)
    return UNREADABLE
