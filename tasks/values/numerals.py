"""Numbers in figures, in words, or in both: `1.234,50`, `twenty-five`, `dos mil`, `两百五`, `1.5k`."""

import re
from decimal import Decimal

from tasks.values.lexicon import Meanings, lexicon

MAX_FIGURE_CHARS = 24  # within Decimal's precision, and far above any real quantity
_MAX_WORDS = 24

_NOTATIONS = (
    (re.compile(r"([0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})(?:\.([0-9]+))?"), ","),
    (re.compile(r"([0-9]+|[1-9][0-9]{0,2}(?:\.[0-9]{3})+)(?:,([0-9]+))?"), "."),
    (re.compile(r"([1-9][0-9]{0,2}(?:'[0-9]{3})+)(?:[.,]([0-9]+))?"), "'"),
    (re.compile(r"([0-9]+)'([0-9]{1,2})"), "'"),  # the decimal apostrophe of Spanish handwriting
)


def figure(text: str) -> tuple[Decimal, ...]:
    """Every number that the figure can be, largest first: two for `1.234`, none for `1.2.3`."""
    if len(text) > MAX_FIGURE_CHARS:
        return ()
    if text.isascii() and text.isdigit():
        return (Decimal(text),)
    numbers = {
        Decimal(f"{match[1].replace(grouping, '')}.{match[2] or ''}")
        for notation, grouping in _NOTATIONS
        if (match := notation.fullmatch(text))
    }
    return tuple(sorted(numbers, reverse=True))


def number_at(words: tuple[str, ...], at: int) -> tuple[int, tuple[Decimal, ...]]:
    """Where the number that starts at this word ends, and what it can be."""
    numbers = figure(words[at]) if words[at][0].isdigit() else ()
    if len(numbers) > 1:
        return at + 1, numbers
    end, whole = _whole(words, at)
    if whole is None:
        return at + 1, ()
    after, meanings = lexicon().longest(words, end)
    if "and_a_half" in meanings:
        return after, (whole + Decimal("0.5"),) if whole < 100 else ()  # "mil y medio" is not 1000.5
    if "point" in meanings and whole % 1 == 0:
        digits = ""
        while len(digits) < _MAX_WORDS and (part := _whole(words, after))[1] is not None and part[1] % 1 == 0:
            after, digits = part[0], digits + str(int(part[1]))
        if digits:
            return after, (Decimal(f"{int(whole)}.{digits}"),)
    return end, (whole,)


def _whole(words: tuple[str, ...], at: int) -> tuple[int, Decimal | None]:
    parts: list[tuple[Decimal, int]] = []  # each with the room that it leaves: twenty takes anything under ten
    end, previous, shorthand = at, {}, 1
    for index in range(at, min(len(words), at + _MAX_WORDS)):
        word = words[index]
        meanings: Meanings = lexicon().word(word)
        if scale := meanings.get("scale") or (parts and meanings.get("multiplier")):
            larger = [part for part in parts if part[0] >= scale]
            smaller = sum((value for value, _ in parts[len(larger) :]), Decimal(0))
            if "multiplier" in meanings and len(parts) == 1:
                larger, smaller = [], parts[0][0]
            if larger and not 0 < smaller * scale < larger[-1][1]:
                break
            parts, shorthand = [*larger, ((smaller if parts else Decimal(1)) * scale, scale)], 1
        elif parts and "joiner" in meanings and parts[-1][1]:
            previous = meanings
            continue
        else:
            spelt = "numeral" in meanings
            values = (Decimal(meanings["numeral"]),) if spelt else figure(word) if word[0].isdigit() else ()
            if len(values) != 1 or (parts and values[0] >= parts[-1][1]):
                break
            # In Chinese a last digit stands for the next place down: 两百五 is 250, and 两百零五 is 205.
            shorthand = parts[-1][1] // 10 if "shortens" in previous and values[0] < 10 else 1
            parts.append((values[0], _room(int(values[0])) if spelt else 0))
        end, previous = index + 1, meanings
    if not parts:
        return at, None
    total = sum((value for value, _ in parts[:-1]), parts[-1][0] * shorthand)
    return (end, total) if total.adjusted() < MAX_FIGURE_CHARS else (at, None)


def _room(value: int) -> int:
    return 0 if value < 20 or value % 10 else 100 if value % 100 == 0 else 10
