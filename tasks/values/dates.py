"""Finding dates in a message."""

import re
from collections.abc import Callable, Iterator
from datetime import date
from functools import cache, lru_cache
from typing import NamedTuple

from tasks.task import Field
from tasks.values import days
from tasks.values.lexicon import Meanings
from tasks.values.message import Message
from tasks.values.reading import Context, Evidence, Invalid, Mention, Reading, Value, either

type Rule = Callable[[Meanings, date, str | None], list[date]]

# Each form is a run of roles from the word lists. Links such as "of" and "de" may come between any two.
_FORMS: dict[Rule, tuple[str, ...]] = {
    days.named: ("weekday? named weekday?",),
    days.in_figures: ("weekday? comma? figures",),
    days.in_month: (
        "weekday? comma? day nth? month comma? year? which_year?",
        "weekday? comma? day nth? month short_year",
        "weekday? comma? month day nth? comma? year? which_year?",
        "year year_mark? month day nth? weekday?",
        "short_year year_mark month day nth? weekday?",
        "which_year? month day nth? weekday?",
    ),
    days.weekday: (
        "weekday which_week?",
        "which_week unit? comma? weekday",
        "last weekday",
        "weekday last_after",
        "next weekday",
        "weekday next_after",
        "this weekday",
        "nearest weekday",
    ),
    days.counted: (
        "weekday? comma? count unit ago named? weekday?",
        "weekday? comma? ago_before count unit",
        "weekday? in count unit hence?",
        "count unit hence",
        "count unit from named",
        "count unit from weekday",
    ),
    days.end_of_month: (
        "end_of which_month",
        "end_of month year? which_year?",
        "month_end",
        "which_month end_after",
        "year year_mark? month end_after",
        "which_year? month end_after",
    ),
    days.day_of_month: ("day nth? which_month", "which_month day nth", "weekday? comma? day nth?"),
}
_MAX_LINKS = 2
_DAY_AND_MONTH = re.compile(r"([0-9]{1,2})[-. ]([0-9]{1,2})")


class Phrase(NamedTuple):
    first: int  # tokens
    last: int
    rule: Rule
    parts: Meanings
    evidence: Evidence | None  # None: it speaks of time, but names no day that can be worked out


def mentions(field: Field, message: Message, context: Context) -> Iterator[Mention]:
    found = [
        (message.at(phrase.first).start, message.at(phrase.last).end, phrase.rule, phrase.parts, phrase.evidence)
        for phrase in date_phrases(message)
    ]
    if alone := _DAY_AND_MONTH.fullmatch(message.folded, *message.core):
        found = [(*message.core, days.in_figures, {"figures": (alone[1], alone[2], None)}, Evidence.LIKELY)]
    for start, end, rule, parts, evidence in found:
        if evidence is None:
            continue
        try:
            meant = rule(parts, context.today, field.when or ("past" if "since" in parts else None))
        except OverflowError, ValueError:  # beyond the calendar
            meant = []
        if meant:
            yield Mention(start, end, either(check(field, day, context) for day in meant), evidence, tuple(meant))


def check(field: Field, day: date, context: Context) -> Reading:
    if days.allowed(day, context.today, field.when):
        return Value(day.isoformat())
    return Invalid("not_past" if field.when == "past" else "not_future")


@lru_cache(maxsize=16)
def date_phrases(message: Message) -> list[Phrase]:
    """The longest form at each place, from left to right."""
    forms = _forms_by_first_role()
    found: list[Phrase] = []
    for first, token in enumerate(message.tokens):
        if (found and first <= found[-1].last) or forms.keys().isdisjoint(token.roles):
            continue
        matches = [
            (*match, rule)
            for role in token.roles
            for steps, rule in forms.get(role, ())
            if (match := _match(message, first, steps))
        ]
        if matches:
            last, parts, rule = max(matches, key=lambda match: match[0])
            evidence = _evidence(message, first, last, parts)
            found.append(Phrase(first, last, rule, parts | _since(message, first, last), evidence))
            if len(found) > 1:
                found[-2:] = _as_range(message, *found[-2:])
    return found


def _since(message: Message, first: int, last: int) -> Meanings:
    """`since Monday` looks back, unless it gives a reason: `since Monday is a holiday`."""
    ends_a_clause = message.has(first - 1, "since") and message.has(last + 1, "stop", "and")
    return {"since": True} if ends_a_clause or message.has(last + 1, "since_after") else {}


def _as_range(message: Message, opening: Phrase, closing: Phrase) -> tuple[Phrase, Phrase]:
    """In `from 3 to 7 May` and `5月3日到7日`, the lone day is in the other's month."""
    between = range(opening.last + 1, closing.first)
    if not (0 < len(between) <= _MAX_LINKS + 1 and message.has(between[0], "or", "to", "and")):
        return opening, closing
    if not all(message.has(at, "link", "on_the") for at in between[1:]):
        return opening, closing
    if not 0 < opening.parts.get("day", 0) < closing.parts.get("day", 0):
        return opening, closing

    def completed(lone: Phrase, full: Phrase) -> Phrase:
        parts = {role: value for role, value in full.parts.items() if role != "weekday"} | lone.parts
        return lone._replace(rule=full.rule, parts=parts, evidence=Evidence.SURE)

    in_code = message.has(opening.first - 1, "names_a_number") or message.at(opening.first - 1).text == "-"
    if _is_lone_day(opening.parts) and "month" in closing.parts and not in_code:
        return completed(opening, closing), closing._replace(evidence=Evidence.SURE)
    if _is_lone_day(closing.parts) and "nth" in closing.parts and "month" in opening.parts:
        return opening, completed(closing, opening)
    return opening, closing


def _is_lone_day(parts: Meanings) -> bool:
    return parts.keys() <= {"day", "nth"}


@cache
def _forms_by_first_role() -> dict[str, list[tuple[list[tuple[str, bool]], Rule]]]:
    index: dict[str, list[tuple[list[tuple[str, bool]], Rule]]] = {}
    for rule, forms in _FORMS.items():
        for form in forms:
            steps = [(step.rstrip("?"), step.endswith("?")) for step in form.split()]
            for skipped, (role, optional) in enumerate(steps):
                if role != "comma":
                    index.setdefault(role, []).append((steps[skipped:], rule))
                if not optional:
                    break
    return index


def _match(message: Message, first: int, steps: list[tuple[str, bool]]) -> tuple[int, Meanings] | None:
    parts: Meanings = {}
    at = last = first
    for role, optional in steps:
        index = at
        while role not in (roles := message.at(index).roles) and "link" in roles and index < at + _MAX_LINKS:
            index += 1
        if role in roles and ("number" not in roles or _fits(message, index, role)):
            parts[role], at = roles[role], index + 1
            last = last if role == "comma" else index
        elif not optional:
            return None
    return last, parts


def _fits(message: Message, index: int, role: str) -> bool:
    """Whether a number can be this part of a date, and is not a price or a time of day beside one."""
    if role == "count":
        return True
    if role == "short_year" and not message.has(index + 1, "year_mark"):
        return message.at(index).end >= message.core[1] or message.at(index - 1).text in ("-", "'", "/")
    clock = message.at(index + 1).text == ":" and message.touches_next(index + 1)
    return not clock and (
        message.has(index + 1, "nth") or not message.has(index + 1, "currency", "cents", "measure", "not_counted")
    )


def _evidence(message: Message, first: int, last: int, parts: Meanings) -> Evidence | None:
    has = message.has
    start, end = message.at(first).start, message.at(last).end
    in_a_code = re.search(r"[a-z0-9][-/]?[0-9]$", message.folded[max(start - 2, 0) : start + 1])
    shifted = (has(first - 1, "shift") and has(first - 2, "unit", "weekday")) or (
        has(last, "weekday") and has(last + 1, "shift") and has(last + 2, "last", "next")
    )
    rough = has(first, "count") and (
        has(first - 1, "vague", "number") or (has(first - 1, "or", "and") and has(first - 2, "count", "unit"))
    )
    # "the last Friday of February", "Monday the week before"
    of_a_period = "weekday" in parts and has(last + 1, "link", "in") and has(last + 2, "month", "which_month", "unit")
    if in_a_code or shifted or of_a_period or has(first - 1, "year_mark") or (rough and "unit" in parts):
        return None
    if message.is_all(start, end):
        return Evidence.LIKELY if _is_lone_day(parts) else Evidence.SURE
    if _is_lone_day(parts):
        return _evidence_for_lone_day(message, first, last)
    if "day" in parts and not parts.keys() & {"month", "which_month", "nth"} and not has(last + 1, "stop", "follower"):
        return None  # "on Friday 2 parcels came"
    return Evidence.FAINT if first == last and has(first, "homonym") else Evidence.SURE


def _evidence_for_lone_day(message: Message, first: int, last: int) -> Evidence | None:
    """`on the 5th` is a date; `the 5th time` and `5` are not."""
    has = message.has
    has_ending = first < last  # `5th`, `5号`
    is_chinese = has_ending and not message.at(last).text.isascii()
    if not (is_chinese or has(last + 1, "stop", "follower", "or", "shift", "in")):
        return None
    is_ordinal = has_ending or not has(first, "number")
    if (is_ordinal and has(first - 1, "on_the")) or (has_ending and not is_chinese and has(first - 1, "link")):
        return Evidence.SURE
    return Evidence.LIKELY if has_ending or has(first - 1, "on_the") else None
