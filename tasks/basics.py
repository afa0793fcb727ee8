"""The small types that every desk file is made of."""

import re
from contextlib import suppress
from datetime import date, time, timedelta
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, WithJsonSchema

_SECONDS_IN = {
    **dict.fromkeys(("ms", "millisecond", "milliseconds"), 0.001),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3_600),
    **dict.fromkeys(("d", "day", "days"), 86_400),
    **dict.fromkeys(("week", "weeks"), 604_800),
    **dict.fromkeys(("month", "months"), 30 * 86_400),
    **dict.fromkeys(("year", "years"), 365 * 86_400),
}
_LONGEST = timedelta(days=36_500)  # so that adding one to today, or taking it away, is still a date
_SPAN = re.compile(rf"([0-9]+(?:\.[0-9]+)?)\s*({'|'.join(_SECONDS_IN)})\b\s*")


def _duration(written: object) -> timedelta:
    if isinstance(written, timedelta):
        return written
    text = str(written).strip().lower()
    if text != "0" and (not text or _SPAN.sub("", text)):
        raise ValueError("write a number and a unit, such as `1.5 seconds`, `30 minutes`, `24 hours` or `90 days`")
    seconds = sum(float(count) * _SECONDS_IN[unit] for count, unit in _SPAN.findall(text))
    if seconds > _LONGEST.total_seconds():
        raise ValueError(f"the longest is {_LONGEST.days} days")
    return timedelta(seconds=seconds)


def _above_zero(duration: timedelta) -> timedelta:
    if not duration:
        raise ValueError("it must be longer than 0, such as `30 minutes`")
    return duration


def _day(written: object) -> date:
    """Only with the year first, since 01/02/2027 is two different days."""
    if parts := re.fullmatch(r"([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})", str(written)):
        with suppress(ValueError):
            return date(*map(int, parts.groups()))
    raise ValueError(f"`{written}` is not a date. Write year-month-day, such as 2027-12-25")


def _time_of_day(written: object) -> time:
    if parts := re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(:00)?", str(written)):
        return time(int(parts[1]), int(parts[2]))
    raise ValueError(f"`{written}` is not a time. Write it on the 24-hour clock, such as 09:30")


type Text = str | dict[str, str]
"""What people read: one string for everyone, or a map by language."""

type Condition = str
"""A sandboxed Jinja expression."""

type Tree = Any
"""YAML or JSON data, whose strings may hold `{{ }}` templates."""

type Duration = Annotated[
    timedelta,
    BeforeValidator(_duration),
    WithJsonSchema({"type": ["string", "integer"], "examples": ["30 minutes", "24 hours", "90 days"]}),
]
"""Written as `30 minutes`."""

type Span = Annotated[Duration, AfterValidator(_above_zero)]
"""A duration that cannot be 0."""

type Day = Annotated[date, BeforeValidator(_day)]

type TimeOfDay = Annotated[
    time, BeforeValidator(_time_of_day), WithJsonSchema({"type": "string", "examples": ["09:30"]})
]


class Section(BaseModel):
    """A part of a desk file. Unknown keys are errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


def base_language(language: str) -> str:
    """`es` for `es_MX`."""
    return language.partition("_")[0]


def in_language(text: Text, language: str) -> str:
    """The text in `language` or its base, or else in the first language that its author wrote."""
    if isinstance(text, str):
        return text
    return text.get(language) or text.get(base_language(language)) or next(iter(text.values()))


def translations(text: Text | None) -> list[str]:
    """The text in each language that it is written in."""
    return [] if text is None else [text] if isinstance(text, str) else list(text.values())
