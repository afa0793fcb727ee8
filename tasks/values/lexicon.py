"""What each known word or phrase can mean, in all the languages at once."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from babel import Locale
from babel.core import get_global
from babel.numbers import get_currency_name

from tasks.basics import base_language
from tasks.values.spelling import HAN, fold, normalise, phrases, word_files

type Meanings = dict[str, Any]
"""A phrase's roles, each with its value: `{"month": 3}`, `{"link": True, "filler": True}`."""

PIECE = re.compile(
    r"(?:[0-9]{4}([-/.])[0-9]{1,2}\1[0-9]{1,2}|[0-9]{1,2}([-/.])[0-9]{1,2}\2(?:[0-9]{4}|[0-9]{2})"
    r"|[0-9]{1,2}/[0-9]{1,2})(?![0-9])"  # a date in figures
    r"|[0-9]+(?:[.,'][0-9]+)*"
    rf"|[^\W\d_{HAN}]+(?:'[a-z]+)?"  # Chinese has no spaces, so each of its characters is a piece
    r"|\S|\n"
)


def pieces(folded: str) -> tuple[str, ...]:
    return tuple(piece[0] for piece in PIECE.finditer(folded))


class Lexicon:
    def __init__(self, entries: Iterator[tuple[str, str, Any]]) -> None:
        meanings: dict[tuple[str, ...], Meanings] = defaultdict(dict)
        lengths = defaultdict(set)
        for phrase, role, value in entries:
            key = pieces(phrase)
            meanings[key].setdefault(role, value)
            lengths[key[0]].add(len(key))
        self._meanings = dict(meanings)
        self._lengths = {first: sorted(sizes, reverse=True) for first, sizes in lengths.items()}

    def longest(self, words: tuple[str, ...], at: int) -> tuple[int, Meanings]:
        """Where the longest phrase that starts here ends, and its meanings. An unknown word has none."""
        for length in self._lengths.get(words[at], ()) if at < len(words) else ():
            if at + length <= len(words) and (meanings := self._meanings.get(words[at : at + length])):
                return at + length, meanings
        return at + 1, {}

    def word(self, word: str) -> Meanings:
        return self._meanings.get((word,), {})


@cache
def _files() -> dict[str, dict[str, Any]]:
    return word_files(Path(__file__).parent / "words")


@cache
def lexicon() -> Lexicon:
    return Lexicon(_entries())


def yes_or_no(answer: bool, language: str) -> str:
    """The first word listed for that answer."""
    answers = _files().get(base_language(language), _files()["en"])["answer"]
    return str(answers["1" if answer else "0"].split("|")[0].strip())


def _entries() -> Iterator[tuple[str, str, Any]]:
    for lists in _files().values():
        for role, listed in lists.items():
            for key, words in listed.items() if isinstance(listed, dict) else [("1", listed)]:
                value = int(key) if key.lstrip("-").isdigit() else key
                yield from ((phrase, role, value) for phrase in phrases(words))
    yield from _currencies([name for name in _files() if name != "signs"])


def _currencies(languages: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """The code and full names of every currency in use."""
    history = get_global("territory_currencies").values()
    codes = sorted({code for spells in history for code, _, until, tender in spells if tender and until is None})
    yield from ((code.lower(), "currency", code) for code in codes)
    for locale in map(Locale, languages):
        for code in codes:
            for name in {get_currency_name(code, count, locale) for count in (1, 2)}:
                yield fold(normalise(name)), "currency", code
