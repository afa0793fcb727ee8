"""Calendar arithmetic: the days that the parts of a date can mean. Parts are keyed by their role in the word lists."""

from calendar import monthrange
from collections.abc import Iterable
from datetime import date, timedelta

from tasks.values.lexicon import Meanings

# With no year and no `when`, a day this near is meant, and not the same day most of a year away.
_NEAR_BEHIND, _NEAR_AHEAD = timedelta(days=45), timedelta(days=90)
_YEARS_AHEAD = 15  # a two-digit year further off than this is in the last century
_WEEK = timedelta(weeks=1)


def named(parts: Meanings, today: date, when: str | None) -> list[date]:
    return _on_weekday([today + timedelta(days=parts["named"])], parts)


def in_figures(parts: Meanings, today: date, when: str | None) -> list[date]:
    first, second, third = parts["figures"]
    if len(first) == 4:
        return _real([(int(first), int(second), int(third or 0))])
    year = {} if third is None else {"year" if len(third) == 4 else "short_year": int(third)}
    orders = dict.fromkeys([(int(first), int(second)), (int(second), int(first))])
    days = [day for d, m in orders for day in in_month({"day": d, "month": m, **year}, today, when)]
    return [day for day in days if day.weekday() == parts.get("weekday")] or days


def in_month(parts: Meanings, today: date, when: str | None) -> list[date]:
    month, day = parts["month"], parts["day"]
    if (year := _year(parts, today)) is not None:
        return _on_weekday(_real([(year, month, day)]), parts)
    days = _around(_real((today.year + step, month, day) for step in range(-4, 5)), today, when)
    if matching := [day for day in days if day.weekday() == parts.get("weekday")]:
        return matching
    return _on_weekday([day for day in days if -_NEAR_BEHIND <= day - today <= _NEAR_AHEAD] or days, parts)


def day_of_month(parts: Meanings, today: date, when: str | None) -> list[date]:
    steps = [parts["which_month"]] if "which_month" in parts else range(-2, 3)
    days = _real((*_month_after(today, step), parts["day"]) for step in steps)
    return _on_weekday(days if "which_month" in parts else _around(days, today, when), parts)


def end_of_month(parts: Meanings, today: date, when: str | None) -> list[date]:
    """With no month named it is this one's end, or the last one's where the day has to be past."""
    if (named_year := _year(parts, today)) is not None:
        return [_last_day(named_year, parts["month"])]
    if "month" in parts:
        years = range(today.year - 1, today.year + 2)
        ends = _around([_last_day(year, parts["month"]) for year in years], today, when)
        return [day for day in ends if -_NEAR_BEHIND <= day - today <= _NEAR_AHEAD] or ends
    step = parts.get("which_month", 0 if allowed(_last_day(today.year, today.month), today, when) else -1)
    return [_last_day(*_month_after(today, step))]


def weekday(parts: Meanings, today: date, when: str | None) -> list[date]:
    this_week = _in_week_of(today, parts["weekday"])
    if "which_week" in parts:
        return [this_week + parts["which_week"] * _WEEK]
    behind = this_week if this_week < today else this_week - _WEEK
    ahead = this_week if this_week > today else this_week + _WEEK
    # People disagree on whether "last Monday" and "next Friday" can fall in the present week.
    if "last" in parts or "last_after" in parts:
        return [behind, this_week - _WEEK]
    if "next" in parts or "next_after" in parts:
        return [ahead, this_week + _WEEK]
    if "nearest" in parts:
        return [ahead if parts["nearest"] > 0 else behind]
    if "this" in parts and this_week >= today:
        return [this_week] if this_week > today or when == "past" else [today, ahead]
    days = [behind, today, ahead] if this_week == today else [behind, ahead]
    return [day for day in days if allowed(day, today, when)]


def counted(parts: Meanings, today: date, when: str | None) -> list[date]:
    count = -parts["count"] if "ago" in parts or "ago_before" in parts else parts["count"]
    start = today + timedelta(days=parts.get("named", 0))
    if "from" in parts and "weekday" in parts:
        start += timedelta(days=(parts["weekday"] - today.weekday()) % 7)
    size, kind = parts["unit"].split()
    if kind == "days":
        day = start + timedelta(days=count * int(size))
    else:
        year, month = _month_after(start, count * int(size))
        day = date(year, month, min(start.day, monthrange(year, month)[1]))
    return [_in_week_of(day, parts["weekday"]) if "weekday" in parts else day]


def allowed(day: date, today: date, when: str | None) -> bool:
    """Today counts as both past and future."""
    return day <= today if when == "past" else day >= today if when == "future" else True


def _last_day(year: int, month: int) -> date:
    return date(year, month, monthrange(year, month)[1])


def _year(parts: Meanings, today: date) -> int | None:
    if "short_year" in parts:
        latest = today.year + _YEARS_AHEAD
        return int(latest - (latest - parts["short_year"]) % 100)
    return today.year + parts["which_year"] if "which_year" in parts else parts.get("year")


def _real(triples: Iterable[tuple[int, int, int]]) -> list[date]:
    return [date(y, m, d) for y, m, d in triples if y > 0 and 1 <= m <= 12 and 1 <= d <= monthrange(y, m)[1]]


def _around(days: list[date], today: date, when: str | None) -> list[date]:
    """Of days in order, the last before today and the first after it."""
    if today in days:
        return [today]
    nearest = [day for day in days if day < today][-1:] + [day for day in days if day > today][:1]
    return [day for day in nearest if allowed(day, today, when)]


def _on_weekday(days: list[date], parts: Meanings) -> list[date]:
    """Where the weekday and the date disagree, either may be the slip."""
    if "weekday" not in parts or not days:
        return days
    slip = timedelta(days=(parts["weekday"] - days[0].weekday() + 3) % 7 - 3)
    return [day for day in days if day.weekday() == parts["weekday"]] or [*days, days[0] + slip]


def _in_week_of(day: date, weekday: int) -> date:
    return day + timedelta(days=weekday - day.weekday())


def _month_after(day: date, months: int) -> tuple[int, int]:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return year, month + 1
