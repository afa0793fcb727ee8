"""Finding money and other quantities in a message."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from babel.numbers import get_currency_precision, get_group_symbol

from tasks.task import Field
from tasks.values.dates import date_phrases
from tasks.values.message import Message
from tasks.values.reading import UNREADABLE, Context, Evidence, Invalid, Mention, Reading, Value, either

_LARGEST = Decimal(10) ** 18
_MAX_DECIMALS = 18
_LOOK_BACK = 4  # tokens between a cue and its number
_ADDRESS_TOKENS = 10
_CODE = re.compile(r"[a-z]{1,8}-?[0-9]")
_PHONE = re.compile(
    r"(?:\+[0-9]|\([0-9]{2,4}\))[0-9 ().-]{6,18}|(?<![0-9.,])(?:[0-9]{9,}|[0-9]{2,4}(?:[ -][0-9]{2,4}){2,6})(?![.,]?[0-9])"
)


class Quantity(NamedTuple):
    start: int
    end: int
    numbers: tuple[Decimal, ...]  # none if it is too vague to read
    currencies: frozenset[str] | None  # those that its sign or name can stand for
    use: Literal["priced", "cued", "bare", "counting"]  # "20 EUR", "just 20", "20", "20 cups"


def mentions(field: Field, message: Message, context: Context) -> Iterator[Mention]:
    for quantity in quantities(message):
        if (evidence := _evidence(field, quantity, message, context)) is None:
            continue
        numbers = quantity.numbers
        if (
            len(numbers) > 1
            and "," in message.text[quantity.start : quantity.end]
            and _groups_by_comma(context.language)
        ):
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
    if field.type != "money":
        return {"cued": Evidence.SURE, "bare": Evidence.LIKELY, "counting": Evidence.FAINT}[quantity.use]
    pronoun = quantity.numbers == (1,) and words.isalpha() and not alone  # "just one", "the blue one"
    if quantity.use == "counting" or pronoun:
        return None
    return Evidence.SURE if quantity.use == "cued" else Evidence.LIKELY


@cache
def _decimals(currency: str) -> int:
    return get_currency_precision(currency)


@cache
def _groups_by_comma(language: str) -> bool:
    return get_group_symbol(language) == ","


@lru_cache(maxsize=16)
def quantities(message: Message) -> list[Quantity]:
    """Every number that is not part of a code, date, time, phone number, address or percentage."""
    numbered = [index for index, token in enumerate(message.tokens) if "number" in token.roles]
    if not numbered:
        return []
    dated = {
        index
        for phrase in date_phrases(message)
        if phrase.evidence is Evidence.SURE or "unit" in phrase.parts
        for index in range(phrase.first, phrase.last + 1)
    }
    phoned = {place for phone in _PHONE.finditer(message.folded) for place in range(*phone.span())}
    paid_in = [_currency(message, at + 1) for at, token in enumerate(message.tokens) if "in" in token.roles]
    stated = next(filter(None, paid_in), None)  # "50, in dollars"
    found: list[Quantity] = []
    free_from = 0
    for index in numbered:
        if index < free_from or index in dated:
            continue
        first, last, numbers, currencies = _priced(message, index, free_from)
        if _is_joined(message, first, last) or (currencies is None and message.has(last + 1, "not_counted", "nth")):
            continue
        use = "priced" if currencies is not None else _use(message, first, last)
        if message.has(first - 1, "minus") and (message.at(first - 1).text != "-" or message.touches_next(first - 1)):
            first, numbers = first - 1, tuple(-number for number in numbers)
        start, end = message.at(first).start, message.at(last).end
        if use != "priced" and _is_label(message, first, last, message.at(index).start in phoned):
            continue
        if _is_rough(message, first, last):
            numbers = ()
        if found and first - 1 == free_from and message.has(free_from, "or") and found[-1].use != "priced":
            found[-1] = found[-1]._replace(currencies=currencies, use=use)  # "20 or 30 EUR"
        found.append(Quantity(start, end, numbers, stated if currencies is None else currencies, use))
        free_from = last + 1
    return found


def _currency(message: Message, index: int) -> frozenset[str] | None:
    token = message.at(index)
    if "currency" not in token.roles or ("homonym" in token.roles and not message.text[token.start].isupper()):
        return None
    return frozenset(token.roles["currency"].split())


def _priced(
    message: Message, index: int, free_from: int
) -> tuple[int, int, tuple[Decimal, ...], frozenset[str] | None]:
    """The number's first and last token, value and currency, taking in the signs and small change around it."""
    first = last = index
    numbers = message.at(index).roles["number"]
    signs = []
    if message.at(index - 1).text == "-" and message.touches_next(index - 1) and _currency(message, index - 2):
        first, numbers = index - 1, tuple(-number for number in numbers)
    if first > free_from and (sign := _currency(message, first - 1)):
        first, signs = first - 1, [sign]
    if message.has(last + 1, "cents"):
        return first, last + 1, tuple(number / 100 for number in numbers), _coin(message, last + 1, signs)
    opens_next = message.touches_next(last + 1) and message.has(last + 2, "number") and not message.touches_next(last)
    for _ in range(0 if opens_next else 2):  # "50 dollars US"
        if sign := _currency(message, last + 1):
            last, signs = last + 1, [*signs, sign]
    if not signs and message.has(last + 1, "in") and (sign := _currency(message, last + 2)):
        last, signs = last + 2, [sign]
    currencies = frozenset.intersection(*signs) if signs else None
    if change := _small_change(message, index, last):
        last, numbers = change[0], tuple(number + change[1] for number in numbers)
        if sign := _currency(message, last + 1):
            last, currencies = last + 1, sign & (currencies or sign)
    return first, last, numbers, currencies


def _coin(message: Message, index: int, signs: list[frozenset[str]]) -> frozenset[str]:
    return frozenset(message.at(index).roles["cents"].split()).intersection(*signs)


def _small_change(message: Message, index: int, last: int) -> tuple[int, Decimal] | None:
    """The end and worth of what follows in `20 euros 50`, `$20 and 5 cents`, `veinte con cincuenta` or `二十块五`."""
    has = message.has
    if last > index and has(last + 1, "and_a_half"):
        return last + 1, Decimal("0.5")
    at = last + 2 if has(last + 1, "and", "with") else last + 1
    count = message.at(at).roles.get("count", 100)
    if count >= 100 or "count" not in message.at(index).roles:
        return None
    if has(at + 1, "cents"):
        return at + 1, Decimal(count) / 100
    if has(last, "tenths_follow") and at == last + 1 and count < 10 and has(at + 1, "tenths", "stop", "follower"):
        if has(at + 1, "tenths") and (hundredths := message.at(at + 2).roles.get("count", 10)) < 10:
            return at + 2 + has(at + 3, "cents"), Decimal(count * 10 + hundredths) / 100
        return at + has(at + 1, "tenths"), Decimal(count) / 10
    ends = has(at + 1, "stop", "follower")
    if (has(last + 1, "with") and (ends or has(at + 1, "currency"))) or (last > index and at == last + 1 and ends):
        return at, Decimal(count) / 100
    return None


def _is_joined(message: Message, first: int, last: int) -> bool:
    """Whether it is a part of something longer: `A-1001`, `3B`, `12:30`, `20-30`, `#55`."""
    start, end = message.at(first).start, message.at(last).end
    before, after = message.folded[max(start - 2, 0) : start], message.folded[end : end + 2]
    if message.has(first - 1, "times") or message.has(last + 1, "times"):  # "2x", but not "2x4" or "X200"
        return message.has(first - 2, "number") or message.has(last + 2, "number") or message.text[start - 1] == "X"
    in_figures = message.folded[start].isdigit()
    return bool(
        (in_figures and re.search(r"(?:[a-z0-9][-_/]?|[0-9]:|[#@=]|(?<![^ ])\.)$", before))
        or (not in_figures and re.search(r"[a-z0-9]-$", before) and message.has(first - 2, "number"))
        or (message.folded[end - 1].isdigit() and re.match(r"[a-z@]|[-_/][a-z0-9]|:[0-9]", after))
    )


def _is_rough(message: Message, first: int, last: int) -> bool:
    """`a few hundred`, `一百多`, `twelve fifty`: something was said, but no one number."""
    spelt_neighbour = any(
        message.has(beside, "number") and not message.at(beside).text[0].isdigit() and message.at(own).text.isalpha()
        for beside, own in ((first - 1, first), (last + 1, last))
    )
    return spelt_neighbour or message.has(first - 1, "vague") or message.has(last + 1, "vague_after")


def _is_label(message: Message, first: int, last: int, like_a_phone: bool) -> bool:
    """Whether a number names something: `order no. 1001`, `Calle Mayor 5`, `10 Downing Street`, `600 123 456`."""
    has = message.has
    if message.is_all(message.at(first).start, message.at(last).end):
        return like_a_phone and not message.at(last).text.isdigit()
    before = _word_before(message, first)
    if like_a_phone or has(before, "names_a_number", "month") or (has(last, "year") and has(before, "in")):
        return True
    if has(before, "cue"):
        return False
    street_follows = any(has(at, "street") for at in range(last + 1, last + 4)) and not has(
        last + 1, "stop", "follower"
    )
    return street_follows or any(has(at, "street") for at in range(first - _ADDRESS_TOKENS, first))


def _word_before(message: Message, index: int) -> int:
    """The nearest earlier token that is neither a small word nor a code: `refund` in `refund A-1001 for 20`."""
    at = index - 1
    for _ in range(_LOOK_BACK):
        if message.has(at, "number") and message.at(at - 1).text == "-" and message.at(at - 2).text.isalpha():
            at -= 3
        elif message.has(at, "between") and not message.has(at, "cue"):
            at -= 1
    return at


def _use(message: Message, first: int, last: int) -> Literal["cued", "bare", "counting"]:
    before = _word_before(message, first)
    cued = message.has(before, "cue")
    counted = message.has(before, "counts") or (cued and message.has(_word_before(message, before), "counts"))
    of_a_code = message.has(last + 1, "link") and _CODE.match(message.folded, message.at(last + 2).start)
    if counted or not (of_a_code or message.has(last + 1, "stop", "follower", "or", "denial")):
        return "counting"
    return "cued" if cued else "bare"
