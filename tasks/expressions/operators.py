"""Comparison and arithmetic that stay exact, and that fail rather than give a silent wrong answer.

Services send dates, and often amounts, as text. Beside a real date or number such text is read as one.
"""

import operator
import re
from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

_NUMERAL = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")  # not `007`, which is a code
_ORDER: dict[str, Callable[[Any, Any], bool]] = {
    "lt": operator.lt,
    "lteq": operator.le,
    "gt": operator.gt,
    "gteq": operator.ge,
}
ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
}


def described(value: object) -> str:
    """The kind of a value. Never the value itself: errors are logged, and it may be somebody's data."""
    match value:
        case None:
            return "an empty value"
        case bool():
            return "true or false"
        case str():
            return "text"
        case date():
            return "a date"
        case int() | float() | Decimal():
            return "a number"
    return "a list or a record"


def as_number(value: object) -> Decimal:
    if _is_number(value) or _is_numeral(value):
        return Decimal(str(value))
    raise ValueError(f"a number is needed, not {described(value)}")


def as_date(value: object, timezone: str | None) -> date:
    """The day of a date, a moment or their ISO text. A moment counts in the desk's time zone."""
    if isinstance(value, str):
        try:
            value = datetime.fromisoformat(value)
        except ValueError:
            raise ValueError("a date such as 2027-03-05 is needed, not other text") from None
    if isinstance(value, datetime):
        return (value.astimezone(ZoneInfo(timezone)) if value.tzinfo and timezone else value).date()
    if isinstance(value, date):
        return value
    raise ValueError(f"a date is needed, not {described(value)}")


def compare(left: Any, relation: str, right: Any, timezone: str | None) -> bool:
    """`relation` is Jinja's name for the operator."""
    if relation in ("in", "notin"):
        return _contains(right, left, timezone) == (relation == "in")
    if relation in ("eq", "ne"):
        left, right = _alike(left, right, timezone)
        return bool(left == right) == (relation == "eq")
    if _is_numeral(left) and _is_numeral(right):
        left = as_number(left)  # or "9.00" would be more than "10.00"
    left, right = _alike(left, right, timezone)
    try:
        return _ORDER[relation](left, right)
    except TypeError:
        raise ValueError(f"cannot compare {described(left)} with {described(right)}") from None


def calculate(left: Any, sign: str, right: Any, timezone: str | None) -> Any:
    if sign == "+" and isinstance(left, str | list) and type(left) is type(right):
        if _is_numeral(left) and _is_numeral(right):
            raise ValueError("both sides of + are digits as text: add them with `| number`, or join them with ~")
        return ARITHMETIC[sign](left, right)
    if sign in ("+", "-") and any(map(_is_day, (left, right))):
        return _count_days(as_date(left, timezone), sign, right, timezone)
    if sign in ("/", "//", "%") and as_number(right) == 0:
        raise ValueError("cannot divide by zero")
    answer = ARITHMETIC[sign](as_number(left), as_number(right))
    whole = isinstance(left, int) and isinstance(right, int) and sign not in ("/", "**")
    return int(answer) if whole else answer


def _count_days(day: date, sign: str, other: Any, timezone: str | None) -> date | int:
    if sign == "-" and _is_day(other):
        return (day - as_date(other, timezone)).days
    days = timedelta(days=int(as_number(other)))
    return day + days if sign == "+" else day - days


def _contains(whole: Any, part: Any, timezone: str | None) -> bool:
    if isinstance(whole, list | tuple):
        return any(compare(part, "eq", item, timezone) for item in whole)
    try:
        return part in whole
    except TypeError:
        raise ValueError(f"cannot look for {described(part)} in {described(whole)}") from None


def _alike(left: Any, right: Any, timezone: str | None) -> tuple[Any, Any]:
    pair = (left, right)
    if left is None or right is None:
        return pair
    if isinstance(left, date) or isinstance(right, date):
        return as_date(left, timezone), as_date(right, timezone)
    if any(map(_is_number, pair)) and all(_is_number(side) or _is_numeral(side) for side in pair):
        return as_number(left), as_number(right)
    if {type(left), type(right)} == {bool, str}:
        raise ValueError("cannot compare a yes or no with text: write true or false, without quotes")
    return pair


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _is_numeral(value: object) -> bool:
    return isinstance(value, str) and _NUMERAL.fullmatch(value) is not None


def _is_day(value: object) -> bool:
    return isinstance(value, date) or (isinstance(value, str) and not _is_numeral(value) and value[:4].isdigit())
