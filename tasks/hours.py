"""When staff are at work: the `hours` and `holidays` of `desk.yaml`."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from tasks.desk import Profile

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DASH = re.compile(r"\s*[-–—]\s*")
_CLOCK = re.compile(r"([01]?[0-9]|2[0-3]):([0-5][0-9])|(24):(00)")
_DAY = timedelta(days=1)


def next_opening(profile: Profile, now: datetime) -> datetime | None:
    """When staff are next at work, in the desk's time zone; None if they are at work now.

    A shift belongs to the day on which it starts: a holiday cancels that night's shift, not the end of the last one.
    """
    zone = profile.zone
    hours = profile.hours or {"mon-sun": "00:00-24:00"}
    today = profile.day_of(now)
    for offset in range(-1, 7 * (len(profile.holidays) + 1) + 1):  # each holiday can put the opening off by a week
        day = today + offset * _DAY
        if day in profile.holidays:
            continue
        for opens, closes in sorted(_shifts_on(day, hours, zone)):
            if now < closes:
                return None if opens <= now else opens.astimezone(zone)
    raise ValueError("`hours` names no time at which staff are at work")


def weekdays(written: str) -> set[int]:
    """`mon-fri`, `sat` or `mon, wed`, with Monday as 0. Raises ValueError."""
    days: set[int] = set()
    for span in written.split(","):
        ends = [_weekday(name) for name in _DASH.split(span.strip(), maxsplit=1)]
        days.update((ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1))
    return days


def shifts(written: str) -> list[tuple[timedelta, timedelta]]:
    """`09:00-13:00, 15:00-19:00` or `closed`, counted from midnight. Raises ValueError."""
    if written.strip().lower() == "closed":
        return []
    found = []
    for shift in written.split(","):
        ends = [_CLOCK.fullmatch(end) for end in _DASH.split(shift.strip())]
        times = [timedelta(hours=int(end[1] or end[3]), minutes=int(end[2] or end[4])) for end in ends if end]
        if len(ends) != 2 or len(times) != 2 or times[0] in (times[1], _DAY):
            raise ValueError(f"`{shift.strip()}` is not a shift. Write one as 09:00-18:00, on the 24-hour clock.")
        opens, closes = times
        found.append((opens, closes if closes > opens else closes + _DAY))
    return found


def _weekday(name: str) -> int:
    for number, day in enumerate(_DAYS):
        if len(name) >= 3 and day.startswith(name.lower()):
            return number
    raise ValueError(f"`{name}` is not a day. Write mon, tue, wed, thu, fri, sat, sun, or a span such as mon-fri.")


def _shifts_on(day: date, hours: dict[str, str], zone: ZoneInfo) -> Iterator[tuple[datetime, datetime]]:
    """In UTC, since two times in one zone compare by the wall clock, which repeats an hour in autumn."""
    midnight = datetime.combine(day, time(), zone)
    for days, written in hours.items():
        if day.weekday() in weekdays(days):
            for opens, closes in shifts(written):
                yield (midnight + opens).astimezone(UTC), (midnight + closes).astimezone(UTC)
