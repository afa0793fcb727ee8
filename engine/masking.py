"""Takes card numbers and secrets out of a message before anything stores it."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Literal

type Kind = Literal["card", "secret"]
type Span = tuple[int, int]

_CARD, _CARD_DETAIL, _SECRET = "[card number]", "[card detail]", "[secret]"

# One character for one, so that a place in the plain copy is the same place in the message.
_PLAIN = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000\u200b\u200e\u200f\u2060\ufeff\t"), ord(" "))
    | {zero + digit: ord("0") + digit for zero in (0x660, 0x6F0, 0x966) for digit in range(10)}  # Arabic and Indic
    | dict.fromkeys(map(ord, "‐‑‒–—−"), ord("-"))
    | dict.fromkeys(map(ord, "“”「」"), ord('"'))
)
_DIGIT_RUN = re.compile(r"[0-9]+(?:[ ._/\n-]{1,3}[0-9]+)*")
_DIGITS = re.compile(r"[0-9]+")
_SHORTEST_CARD, _LONGEST_CARD = 13, 19
_PRINTED_GROUPS = {
    (4, 4, 4, 4),
    (4, 4, 4, 4, 3),
    (4, 4, 4, 3),
    (4, 6, 5),
    (4, 6, 4),
    (4, 4, 4, 2),
    (4, 4, 4, 1),
    (6, 13),
    (8, 8),
}
_LABEL_REACH = 48  # characters


def mask(text: str) -> tuple[str, tuple[Kind, ...]]:
    """The text with masks in place of what must not be kept, and the kinds of thing that were found."""
    plain = text if text.isascii() else text.translate(_PLAIN)
    cards = list(_cards(plain))
    details = list(_card_details(plain, cards))
    secrets = list(_secrets(plain))
    masks = [(span, _CARD) for span in cards] + [(span, _CARD_DETAIL) for span in details]
    parts, kept_from = [], 0
    for (start, end), label in sorted(masks + [(span, _SECRET) for span in secrets], key=lambda found: found[0][0]):
        if start >= kept_from:
            parts += [text[kept_from:start], label]
        kept_from = max(kept_from, end)
    kinds: tuple[Kind, ...] = ("card",) if masks else ()
    return "".join(parts) + text[kept_from:], (*kinds, "secret") if secrets else kinds


def _cards(text: str) -> Iterator[Span]:
    for run in _DIGIT_RUN.finditer(text):
        if len(run[0]) < _SHORTEST_CARD or _pattern("longer_number").match(text, run.start()):
            continue
        groups = list(_DIGITS.finditer(text, *run.span()))
        taken = 0
        for first, group in enumerate(groups):
            if group.start() >= taken and (end := _card_end(groups, first)) and not _is_other(text, group.start(), end):
                taken = end
                yield group.start(), end


def _card_end(groups: list[re.Match[str]], first: int) -> int | None:
    """Where the card number that starts at this group ends. Among other numbers, it must be grouped as cards are."""
    digits, sizes = "", []
    for group in groups[first : first + _LONGEST_CARD]:
        digits += group[0]
        sizes.append(len(group[0]))
        if len(digits) > _LONGEST_CARD:
            return None
        grouped = len(sizes) in (1, len(groups)) or tuple(sizes) in _PRINTED_GROUPS
        if grouped and _pattern("issued").fullmatch(digits) and _passes_luhn(digits):
            return group.end()
    return None


def _passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(int(digit) * 2, 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0


def _is_other(text: str, start: int, end: int) -> bool:
    """Whether the words around it make it some other number, of which one in ten passes Luhn by chance."""
    before = text[max(start - _LABEL_REACH, 0) : start]
    if _pattern("card_label").search(before) or _pattern("details_after").match(text, end):
        return False
    labels = ("other_label", "weak_label") if text[start:end].isdigit() else ("other_label",)
    return any(_pattern(label).search(before) for label in labels)


def _card_details(text: str, cards: list[Span]) -> Iterator[Span]:
    yield from (match.span() for match in _pattern("security_code").finditer(text))
    if cards:
        yield from (match.span() for match in _pattern("details_anywhere").finditer(text))
    for _, end in cards:
        if match := _pattern("unlabelled_details").match(text, end):
            yield match.span("details")


def _secrets(text: str) -> Iterator[Span]:
    yield from (match.span(match.lastgroup or 0) for match in _pattern("key").finditer(text))
    if _pattern("about_signing_in").search(text):
        yield from (match.span("word") for match in _pattern("strong_password").finditer(text))
    for match in _pattern("password").finditer(text):
        if match["quoted"] and match["is"] and not _pattern("not_a_password").match(match["quoted"]):
            yield match.span("quoted")
        elif match["word"] and _is_password(match, text):
            yield match.start("word"), match.start("word") + len(match["word"].rstrip(".,;"))


def _is_password(match: re.Match[str], text: str) -> bool:
    word = match["word"].rstrip(".,;!?)")
    if len(word) < 4 or _pattern("not_a_password").match(word):
        return False
    if not match["is"]:  # "password hunter2", but not "password reset"
        return len(word) >= 6 and re.search("[0-9]|[a-z][!#$%&*][a-z]", word) is not None
    ordinary = word.isalpha() and (word.islower() or word.istitle() or word.isupper())
    return not ordinary or _pattern("clause_end").match(text, match.start("word") + len(word)) is not None


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(
        re.sub(r"(?<!P)<(\w+)>", lambda part: f"(?:{_rules()[part[1]]})", _rules()[name]), re.VERBOSE | re.I
    )


@cache
def _rules() -> dict[str, str]:
    return tomllib.loads((Path(__file__).parent / "words" / "masking.toml").read_text(encoding="utf-8"))
