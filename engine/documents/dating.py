"""A model's words for a day, as the date that the text means. The model is not told today's date: code counts."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from babel.dates import get_month_names

from engine.documents.grounding import Evidence, folded
from engine.documents.phrases import pattern
from engine.documents.prompting import Misread
from tasks import values
from tasks.task import Field

DATE = Field(type="date")
LEAN = timedelta(days=120)  # a deadline with no year is likelier eight months off than four months overdue
MONTHS_IN = "en zh es de fr pt it nl pl ru uk tr sv da nb fi cs ro hu el ar he hi id vi th"  # languages

_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_AS_OF = re.compile(r"\(as of ([^()]+)\)")
_CLOCK = re.compile(r"T?(?<!\d)(\d{1,2})(:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)\s*(?=$|\(as of)")


def day_meant(place: object, given: str, when: str | None, evidence: Evidence) -> date:
    """`when` says whether the day is `past` or `future`, if that is known. Raises Misread."""
    context = evidence.context
    if as_of := _AS_OF.search(given):
        context = replace(context, today=day_meant(place, as_of[1], "past", evidence))
        given = given.replace(as_of[0], "").strip()
    if _ISO.fullmatch(given):
        return _written_out(place, given, when, evidence)
    days = likely_days(values.read(DATE, given, context), given, when, context.today)
    if not days:
        raise Misread("unreadable_date", place=place, value=given, today=context.today)
    if not (evidence.supports(given) or evidence.reads_as(DATE, str(days[0]))):
        raise Misread("invented", place=place, value=given)
    if len(days) > 1:
        raise Misread("which_date", place=place, value=given, days=" or ".join(map(str, days)), today=context.today)
    return days[0]


def moment_meant(place: object, given: str, when: str | None, evidence: Evidence, zone: ZoneInfo) -> datetime:
    """The same for a day with a time after it, which is in `zone` unless it has an offset."""
    if clock := _CLOCK.search(given):
        day = day_meant(place, given.replace(clock[0], " ").strip(), when, evidence)
        with suppress(ValueError):
            at = time.fromisoformat(clock[1].zfill(2) + clock[2])
            return datetime.combine(day, at, at.tzinfo or zone)
    raise Misread("unreadable_time", place=place, value=given)


def likely_days(reading: values.Reading, words: str, when: str | None, today: date) -> list[date]:
    """A document cannot be asked what it meant, so convention settles what it can."""
    match reading:
        case values.Invalid():
            return []
        case values.Value(stored):
            return [date.fromisoformat(str(stored))]
    days = sorted(date.fromisoformat(str(candidate)) for candidate in reading.candidates)
    when = "future" if pattern("deadline").search(words) else when
    if len({(day.month, day.day) for day in days}) == 1:  # no year was given
        return [_nearest(days, when, today)]
    if re.search(r"\d[./-]\d", words):  # day and month could be either way round
        return days
    coming, past = [day for day in days if day > today], [day for day in days if day <= today]
    if coming and (not past or when == "future"):
        return coming[:1]
    return past[-1:] if not coming or when == "past" else days


def _written_out(place: object, given: str, when: str | None, evidence: Evidence) -> date:
    """A date that the model wrote in figures. If the text gives no year, the model's is a guess."""
    try:
        day = date.fromisoformat(given)
    except ValueError:
        raise Misread("unreadable_date", place=place, value=given, today=evidence.context.today) from None
    if given in evidence.text or evidence.reads_as(DATE, given):
        return day
    if not _names_day_and_month(evidence.plain, day):
        raise Misread("computed_date", place=place, value=given)
    if re.search(rf"{day.year}|{day.year - 1}|[./'’-]{day:%y}(?!\d)", evidence.plain):
        return day
    today = evidence.context.today
    years = range(today.year - 1, today.year + 2)
    return day if (day.month, day.day) == (2, 29) else _nearest([day.replace(year=year) for year in years], when, today)


def _nearest(days: list[date], when: str | None, today: date) -> date:
    middle = today + LEAN * {"future": 1, "past": -1}.get(when or "", 0)
    return min(days, key=lambda day: abs(day - middle))


def _names_day_and_month(plain: str, day: date) -> bool:
    """For what the reader of dates does not know: another language, a range, a month in a heading."""
    number, month = (rf"(?<!\d)0?{part}(?!\d)" for part in (day.day, day.month))
    if re.search(rf"{number}\D{{1,2}}{month}|{month}\D{{1,3}}{number}|{day:%Y%m%d}", plain):
        return True
    return bool(re.search(number, plain) and _month_name(day.month).search(plain))


@cache
def _month_name(month: int) -> re.Pattern[str]:
    names = {
        folded(get_month_names(width, use, language)[month]).rstrip(".")
        for language in MONTHS_IN.split()
        for width in ("wide", "abbreviated")
        for use in ("format", "stand-alone")
    }
    return re.compile(rf"(?<![a-z])(?:{'|'.join(map(re.escape, sorted(names)))})(?![a-z])")
