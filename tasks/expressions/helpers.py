"""The helpers that a desk may use, each either as `money(amount)` or as `amount | money`."""

import html
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from typing import Any

from babel.numbers import get_currency_precision
from jinja2 import Undefined, pass_context
from jinja2.runtime import Context

from tasks import jsonio
from tasks.basics import in_language
from tasks.expressions.operators import as_date, as_number
from tasks.values import show_date, show_money

_ROUNDING = {"common": ROUND_HALF_UP, "ceil": ROUND_CEILING, "floor": ROUND_FLOOR}


def as_text(value: object) -> str:
    """A value as another program would expect it inside text."""
    match value:
        case str():
            return value
        case None:
            return ""
        case Decimal():
            return format(value, "f")
        case date():
            return value.isoformat()
        case Undefined():
            return str(value)  # which raises, and names what is missing
    return jsonio.dumps(value)


@pass_context
def days_since(scope: Context, day: object) -> int:
    return (as_date(scope["today"], None) - as_date(day, scope.get("_timezone"))).days


@pass_context
def days_until(scope: Context, day: object) -> int:
    return -days_since(scope, day)


@pass_context
def money(scope: Context, amount: object, currency: str | None = None) -> str:
    return show_money(as_number(amount), currency or scope["_currency"], scope["_language"])


@pass_context
def cents(scope: Context, amount: object, currency: str | None = None) -> int:
    """The amount in the currency's smallest unit: cents for euros, yen for yen."""
    units = as_number(amount).scaleb(get_currency_precision(currency or scope["_currency"]))
    return int(units.to_integral_value(ROUND_HALF_UP))


@pass_context
def from_cents(scope: Context, units: object, currency: str | None = None) -> Decimal:
    return as_number(units).scaleb(-get_currency_precision(currency or scope["_currency"]))


@pass_context
def written_date(scope: Context, day: object) -> str:
    return show_date(as_date(day, scope.get("_timezone")), scope["_language"])


@pass_context
def iso(scope: Context, day: object) -> str:
    return (day if isinstance(day, datetime) else as_date(day, scope.get("_timezone"))).isoformat()


@pass_context
def pick(scope: Context, choice: object, table: Mapping[Any, Any], *otherwise: Any) -> Any:
    """What `table` gives for a choice. An entry that is a map by language gives the reader's."""
    if choice not in table and not otherwise:
        raise ValueError(f"`pick` knows only {', '.join(map(str, table))}: add the missing entry, or a fallback")
    entry = table.get(choice, *otherwise)
    return in_language(entry, scope["_language"]) if isinstance(entry, dict) else entry


def one_line(text: object) -> str:
    return " ".join(as_text(text).split())


def truncate(text: object, length: int = 255) -> str:
    """Never longer than `length`, unlike Jinja's own, since services count exactly."""
    whole = as_text(text)
    return whole if len(whole) <= length else whole[: length - 1].rstrip() + "…"


def escape(text: object) -> str:
    return html.escape(as_text(text))


def rounded(number: object, places: int = 0, method: str = "common") -> Decimal:
    return as_number(number).quantize(Decimal(1).scaleb(-places), _ROUNDING[method])


def join(items: Iterable[object], separator: str = "") -> str:
    return separator.join(map(as_text, items))


HELPERS: dict[str, Callable[..., Any]] = {
    "days_since": days_since,
    "days_until": days_until,
    "money": money,
    "cents": cents,
    "from_cents": from_cents,
    "date": written_date,
    "iso": iso,
    "pick": pick,
    "one_line": one_line,
    "truncate": truncate,
    "html": escape,
    "number": as_number,
    # Jinja's own versions of these bring in floats or markup, or turn a mistake into 0.
    "escape": escape,
    "e": escape,
    "float": as_number,
    "int": lambda value: int(as_number(value)),
    "join": join,
    "round": rounded,
    "string": as_text,
    "tojson": jsonio.dumps,
}
