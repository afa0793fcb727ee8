"""The numbers in a message, each with its currency and what the words around it make of it."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from tasks.values.dates import date_phrases
from tasks.values.message import Message
from tasks.values.reading import Evidence

type Use = Literal["priced", "cued", "bare", "counting", "naming"]
"""As in `20 EUR`, `just 20`, `20`, `20 cups` and `room 20`."""

_LOOK_BACK = 4  # tokens between a cue and its number
_MANY = 100
_ADDRESS_TOKENS = 10
_CODE = re.compile(r"[a-z]{1,8}-?[0-9]")
_PHONE = re.compile(
    r"(?:\+[0-9]|\([0-9]{2,4}\))[0-9 ().-]{6,18}"
    r"|(?<![0-9.,])(?:[0-9]{9,}|[0-9]{2,4}(?:[ -][0-9]{2,4}){2,6})(?![.,]?[0-9])"
)


class Quantity(NamedTuple):
    start: int
    end: int
    numbers: tuple[Decimal, ...]  # none if it is too vague to read
    currencies: frozenset[str] | None  # those that its sign or name can stand for
    use: Use
    follows: str  # the word before it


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
        use: Use = "priced" if currencies is not None else _use(message, first, last)
        if message.has(first - 1, "minus") and (message.at(first - 1).text != "-" or message.touches_next(first - 1)):
            first, numbers = first - 1, tuple(-number for number in numbers)
        start, end = message.at(first).start, message.at(last).end
        if use != "priced" and _is_label(message, first, last, message.at(index).start in phoned):
            continue
        if use == "counting" and message.has(last + 1, "measure"):
            end = message.at(last + 1).end
        follows = message.at(_word_before(message, first)).text
        if _is_rough(message, first, last):
            numbers = ()
        quantity = Quantity(start, end, numbers, stated if currencies is None else currencies, use, follows)
        found[-1:] = _together(message, found[-1], range(free_from, first), quantity) if found else [quantity]
        free_from = last + 1
    return found


def _together(message: Message, earlier: Quantity, between: range, later: Quantity) -> list[Quantity]:
    """What two numbers in a row make of each other."""
    if not between and earlier.use == "counting":  # "49 90"
        return [earlier, later._replace(numbers=())]
    if not 0 < len(between) <= 2 or not all(message.has(at, "between") for at in between[1:]):
        return [earlier, later]
    if earlier.use != "priced" and message.has(between[0], "or", "out_of"):
        earlier = earlier._replace(currencies=later.currencies, use="cued" if earlier.use == "cued" else later.use)
    return [earlier] if message.has(between[0], "out_of") else [earlier, later]  # "20 of the 50 EUR", "20 or 30 EUR"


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
        (in_figures and re.search(r"(?:[a-z0-9][-_/]?|[0-9]:|[#@]|(?<![^ ])\.)$", before))
        or (not in_figures and re.search(r"[a-z0-9]-$", before) and message.has(first - 2, "number"))
        or (
            message.folded[end - 1].isdigit()
            and not message.has(last + 1, "measure")
            and re.match(r"[a-z@]|[-_/][a-z0-9]|:[0-9]", after)
        )
    )


def _is_rough(message: Message, first: int, last: int) -> bool:
    """`a few hundred`, `一百多`, `twelve fifty`: something was said, but no one number."""
    spelt_neighbour = any(
        message.has(beside, "number") and not message.at(beside).text[0].isdigit() and message.at(own).text.isalpha()
        for beside, own in ((first - 1, first), (last + 1, last))
    )
    return spelt_neighbour or message.has(first - 1, "vague") or message.has(last + 1, "vague_after")


def _is_label(message: Message, first: int, last: int, like_a_phone: bool) -> bool:
    """Whether it is a year, a phone number or part of an address: `Calle Mayor 5`, `10 Downing Street`."""
    has = message.has
    if message.is_all(message.at(first).start, message.at(last).end):
        return like_a_phone and not message.at(last).text.isdigit()
    before = _word_before(message, first)
    if like_a_phone or (has(last, "year") and has(before, "month", "before_year")):
        return True
    if has(before, "cue"):
        return False
    ahead = () if has(last + 1, "stop", "follower", "or") else range(last + 1, last + 4)
    near = (*range(max(first - _ADDRESS_TOKENS, 0), first), *ahead)
    return any("street" in message.at(at).roles and not (has(at, "nth") and has(at - 1, "day")) for at in near)


def _word_before(message: Message, index: int) -> int:
    """The nearest earlier token that is neither a small word nor a code: `refund` in `refund A-1001 for 20`."""
    at = index - 1
    for _ in range(_LOOK_BACK):
        if message.has(at, "number") and message.at(at - 1).text == "-" and message.at(at - 2).text.isalpha():
            at -= 3
        elif message.has(at, "between") and not message.has(at, "cue"):
            at -= 1
    return at


def _use(message: Message, first: int, last: int) -> Use:
    before = _word_before(message, first)
    cued = message.has(before, "cue")
    few = message.at(last).roles.get("count", _MANY) < _MANY
    if message.has(before, "names_a_number") and not (few and message.has(before, "counts")):  # "order 3" counts
        return "naming"
    counted = message.has(before, "counts") or (cued and message.has(_word_before(message, before), "counts"))
    of_a_code = message.has(last + 1, "link") and _CODE.match(message.folded, message.at(last + 2).start)
    paid_in = message.has(last + 1, "in") and cued and not message.has(before, "narrows")  # not "only 2 in the box"
    if counted or not (of_a_code or paid_in or message.has(last + 1, "stop", "follower", "or", "denial")):
        return "counting"
    return "cued" if cued else "bare"
