"""Finding codes and email addresses in a message."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from tasks.task import Field
from tasks.values.dates import date_phrases
from tasks.values.message import Message
from tasks.values.quantities import quantities
from tasks.values.reading import Context, Evidence, Mention, Value

MAX_CODE_CHARS = 64
_MAX_RECASED_WORDS = 3

_EMAIL = re.compile(
    r"(?<![A-Za-zÀ-ɏ0-9_.%+@-])([A-Za-zÀ-ɏ0-9_%+-]+(?:[.'][A-Za-zÀ-ɏ0-9_%+-]+){0,8})"
    r"@((?:[A-Za-zÀ-ɏ0-9][A-Za-zÀ-ɏ0-9-]{0,62}\.){1,8}[A-Za-z]{2,24})(?![A-Za-z0-9@-])"
)
_MAX_EMAIL_CHARS = 254
_WORD = re.compile(r"[A-Za-zÀ-ɏ0-9]+(?:[-_ー]+[A-Za-zÀ-ɏ0-9]+)*")
_GAP = re.compile(r"[-_ー一 ./#~]{1,3}")
_MAX_WORDS = 6
_PATTERN_PART = re.compile(r"\[(?:\\.|[^\]])*\]|\(\?[a-zA-Z-]+[:)]|(\\?[-_ /]|\\\.)(?![?*+{])|\\.")
_REPEATED_GROUP = re.compile(r"\)(?:[*+]|\{[0-9]*,)")


class Shape(NamedTuple):
    exact: re.Pattern[str]
    loose: re.Pattern[str]  # in any case, with or without its separators
    separators: str


def email_mentions(field: Field, message: Message, context: Context) -> Iterator[Mention]:
    for match in _EMAIL.finditer(message.text) if "@" in message.text else ():
        address = f"{match[1]}@{match[2].lower()}"
        if len(address) <= _MAX_EMAIL_CHARS and re.fullmatch(field.pattern or ".*", address):
            yield Mention(*match.span(), Value(address))


def mentions(field: Field, message: Message, context: Context) -> Iterator[Mention]:
    text = message.text
    whole = text.strip()
    if field.pattern and tidy(field, whole) == whole and (whole.isupper() or _has_digit(whole)):
        yield Mention(0, len(text), Value(whole), Evidence.LIKELY if whole.isdigit() else Evidence.SURE)
        return
    words = list(_WORD.finditer(text))
    taken = 0
    for first, word in enumerate(words):
        if word.start() < taken:
            continue
        longest = None
        for end in _ends(field, message, words, first):
            typed = text[word.start() : end]
            if longest and " " in typed[-3:]:  # "INC123 5 days ago"
                break
            code = None if typed.isalpha() and not typed.isupper() else tidy(field, typed)
            if code and (evidence := _evidence(field, message, word.start(), end, code)) is not None:
                longest, taken = Mention(word.start(), end, Value(code), evidence), end
        if longest:
            yield longest


def tidy(field: Field, typed: str) -> str | None:
    """The code as its pattern spells it, if only one spelling fits."""
    if not 0 < len(typed) <= MAX_CODE_CHARS:
        return None
    if field.pattern is None:
        return typed if typed.isprintable() and " " not in typed else None
    shape = _shape(field.pattern)
    if shape.loose.fullmatch(typed) and (code := _recased(shape, typed)):
        return code
    if typed.replace(".", "").replace("/", "").isdigit() and not typed.isdigit():  # a price or a date
        return None
    bare = _GAP.sub("", typed)
    if not shape.loose.fullmatch(bare):
        return None
    for separator in shape.separators:
        if code := _recased(shape, _GAP.sub(separator, typed)):
            return code
    gaps = [
        next((mark for mark in shape.separators if shape.loose.fullmatch(bare[:at] + mark + bare[at:])), "")
        for at in range(len(bare))
    ]
    return _recased(shape, "".join(gap + char for gap, char in zip(gaps, bare, strict=True)))


@lru_cache(maxsize=1024)
def _shape(pattern: str) -> Shape:
    separators = "".join(dict.fromkeys(part[1][-1] for part in _PATTERN_PART.finditer(pattern) if part[1]))
    # Without its separators, a group that repeats freely would take exponential time to fail.
    optional = "" if _REPEATED_GROUP.search(pattern) else "?"
    loose = _PATTERN_PART.sub(lambda part: part[0] + optional if part[1] else part[0], pattern)
    return Shape(re.compile(pattern), re.compile(loose, re.IGNORECASE), separators)


def _recased(shape: Shape, code: str) -> str | None:
    for spelling in (code, code.upper(), code.lower()):
        if shape.exact.fullmatch(spelling):
            return spelling
    parts = re.findall(r"[A-Za-z]+[^A-Za-z]*|[^A-Za-z]+", code)
    cases = [(part, part.upper(), part.lower(), part.title()) for part in parts]
    mixed = map("".join, product(*cases)) if 0 < len(parts) <= _MAX_RECASED_WORDS else ()
    return next(filter(shape.exact.fullmatch, mixed), None)


def _ends(field: Field, message: Message, words: list[re.Match[str]], first: int) -> list[int]:
    """Where a code that starts at this word might end. A stray space may have split it."""
    ends = [words[first].end()]
    for word in words[first + 1 : first + _MAX_WORDS]:
        gap = message.text[ends[-1] : word.start()]
        if not _GAP.fullmatch(gap) or (field.pattern is None and " " in gap):
            break
        is_prose = " " in gap and word[0].isalpha() and not word[0].isupper()
        if is_prose and not message.is_all(words[first].start(), word.end()):
            break
        ends.append(word.end())
    return ends


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _evidence(field: Field, message: Message, start: int, end: int, code: str) -> Evidence | None:
    typed = message.text[start:end]
    if "@" in (message.text[start - 1 : start], message.text[end : end + 1]):
        return None
    alone = message.is_all(start, end)
    if not _has_digit(typed):  # an ordinary word may fit the pattern too
        return Evidence.LIKELY if field.pattern and typed.isupper() and (alone or not message.text.isupper()) else None
    if alone:
        return Evidence.SURE if field.pattern else Evidence.LIKELY
    if (not typed[0].isalpha() or " " in typed or field.pattern is None) and _is_price_or_date(message, start, end):
        return None
    if field.pattern is None:
        return Evidence.LIKELY if typed.isdigit() or len(typed) < 4 else Evidence.SURE
    if " " in typed and typed.upper() != code.upper():
        prefix = typed.split()[0]
        in_pattern = prefix.lower() in field.pattern.lower().replace("a-z", "")
        if prefix.isalpha() and not (prefix.isupper() or in_pattern or "-" in typed):
            return Evidence.FAINT if len(prefix) == 1 else None  # "a 1000", "is 1234"
        if not any(map(str.isalpha, typed)):
            return Evidence.LIKELY
    return Evidence.SURE


def _is_price_or_date(message: Message, start: int, end: int) -> bool:
    in_a_figure = re.match(r"[.,][0-9]{1,2}(?![0-9])", message.text[end : end + 4]) is not None
    return in_a_figure or end - 1 in _prices_and_dates(message)


@lru_cache(maxsize=16)
def _prices_and_dates(message: Message) -> frozenset[int]:
    spans = [(quantity.start, quantity.end) for quantity in quantities(message) if quantity.use == "priced"]
    spans += [
        (message.at(phrase.first).start, message.at(phrase.last).end)
        for phrase in date_phrases(message)
        if phrase.evidence is Evidence.SURE
    ]
    return frozenset(place for span in spans for place in range(*span))
