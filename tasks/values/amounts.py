"""Reading the numbers in a message as money, integers or other numbers."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from babel.numbers import get_currency_precision, get_group_symbol

from tasks.basics import translations
from tasks.task import Field
from tasks.values.message import Message, scan
from tasks.values.quantities import Quantity, quantities
from tasks.values.reading import UNREADABLE, Context, Evidence, Invalid, Mention, Reading, Value, either

_LARGEST = Decimal(10) ** 18
_MAX_DECIMALS = 18
_ENDS_IN_CENTS = re.compile(r"[.,][0-9]{2}$")


def mentions(field: Field, message: Message, context: Context) -> Iterator[Mention]:
    for quantity in quantities(message):
        if (evidence := _evidence(field, quantity, message, context)) is None:
            continue
        numbers = quantity.numbers
        has_comma = "," in message.text[quantity.start : quantity.end]
        if len(numbers) > 1 and has_comma and _groups_by_comma(context.language):
            numbers = numbers[:1]
        if field.type == "money" and quantity.currencies is not None and context.currency not in quantity.currencies:
            reading: Reading = Invalid("foreign_currency")
        elif field.type == "money" and len(numbers) > 1:
            # Both are offered as they would be paid, so it is the person who chooses a rounded one.
            reading = either(check(field, round(number, _decimals(context.currency)), context) for number in numbers)
        else:
            reading = either(check(field, number, context) for number in numbers)
        yield Mention(quantity.start, quantity.end, reading, evidence, quantity.numbers)


def check(field: Field, number: Decimal, context: Context) -> Reading:
    if not number.is_finite():
        return UNREADABLE
    if field.type == "money" and number <= 0:
        return Invalid("not_positive")
    if number <= -_LARGEST or (field.min is not None and number < field.min):
        return Invalid("too_low")
    if number >= _LARGEST or (field.max is not None and number > field.max):
        return Invalid("too_high")
    decimals = {"money": _decimals(context.currency), "integer": 0}.get(field.type, _MAX_DECIMALS)
    written = f"{number:.{decimals}f}"
    if Decimal(written) != number:
        return Invalid("too_precise")
    if field.type == "integer":
        return Value(int(number))
    return Value(written if field.type == "money" else written.rstrip("0").rstrip("."))


def _evidence(field: Field, quantity: Quantity, message: Message, context: Context) -> Evidence | None:
    alone = message.is_all(quantity.start, quantity.end)
    words = message.folded[quantity.start : quantity.end]
    if quantity.use == "priced":
        return Evidence.SURE if field.type == "money" else Evidence.FAINT
    if words == "once" and context.language != "es":  # eleven, in Spanish
        return None
    if quantity.use == "naming":  # "size 42" is a value only for a field called that
        own = field.type != "money" and any(
            quantity.follows in scan(label).folded for label in translations(field.label)
        )
        return Evidence.SURE if own else None
    if field.type != "money":
        return {"cued": Evidence.SURE, "bare": Evidence.LIKELY, "counting": Evidence.FAINT}[quantity.use]
    pronoun = quantity.numbers == (Decimal(1),) and words.isalpha() and not alone  # "just one", "the blue one"
    if quantity.use == "counting" or pronoun:
        return Evidence.FAINT if _ENDS_IN_CENTS.search(words) else None
    return Evidence.SURE if quantity.use == "cued" else Evidence.LIKELY


@cache
def _decimals(currency: str) -> int:
    return get_currency_precision(currency)


@cache
def _groups_by_comma(language: str) -> bool:
    return get_group_symbol(language) == ","
