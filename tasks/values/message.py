"""A message cut into tokens, each with the roles that it can play."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tasks.values.lexicon import PIECE, Meanings, lexicon
from tasks.values.numerals import number_at
from tasks.values.spelling import fold, normalise

_SPACED_THOUSANDS = re.compile(
    r"(?<![0-9a-z][-/#:])(?<![a-z])[1-9][0-9]{0,2}(?: [0-9]{3}){1,4}(?:[.,][0-9]+)?(?![0-9])"
)
_DATE_IN_FIGURES = re.compile(r"([0-9]{1,4})([-/.])([0-9]{1,2})(?:\2([0-9]{1,4}))?")


class Token(NamedTuple):
    start: int
    end: int
    text: str
    roles: Meanings


_LINE_BREAK = {"stop": 1, "filler": 1}
_EDGE = Token(-1, -1, "", {"stop": 1})


@dataclass(frozen=True, slots=True, eq=False)
class Message:
    text: str  # normalised
    folded: str
    tokens: list[Token]
    core: tuple[int, int]  # what is left without "it's" before it and "please" after it

    def at(self, index: int) -> Token:
        """The token at this place, or a full stop if that is outside the message."""
        return self.tokens[index] if 0 <= index < len(self.tokens) else _EDGE

    def has(self, index: int, *roles: str) -> bool:
        return not self.at(index).roles.keys().isdisjoint(roles)

    def touches_next(self, index: int) -> bool:
        return self.at(index).end == self.at(index + 1).start

    def is_all(self, start: int, end: int) -> bool:
        """Whether the message says nothing but this."""
        return start <= self.core[0] and self.core[1] <= end


@lru_cache(maxsize=16)  # a turn reads the same few messages once for each field
def scan(typed: str) -> Message:
    text = normalise(typed)
    folded = fold(text)
    tokens = _tokens(folded)
    said = [token for token in tokens if "filler" not in token.roles] or tokens
    return Message(text, folded, tokens, (said[0].start, said[-1].end) if said else (0, 0))


def _tokens(folded: str) -> list[Token]:
    found = list(PIECE.finditer(folded))
    words = tuple(piece[0] for piece in found)
    longest = lexicon().longest
    tokens: list[Token] = []
    at = 0
    while at < len(words):
        start = found[at].start()
        end, roles = longest(words, at) if words[at] != "\n" else (at + 1, _LINE_BREAK)
        if end == at + 1 and ("0" <= words[at][0] <= "9" or "numeral" in roles or "scale" in roles):
            after_month = bool(tokens) and "month" in tokens[-1].roles
            if not after_month and (spaced := _SPACED_THOUSANDS.match(folded, start)):
                end, numbers = at + spaced[0].count(" ") + 1, number_at((spaced[0].replace(" ", "'"),), 0)[1]
            else:
                end, numbers = number_at(words, at)
            roles = (roles if end == at + 1 else {}) | _number_roles(words[at], numbers, alone=end == at + 1)
        stop = found[end - 1].end()
        tokens.append(Token(start, stop, folded[start:stop], roles))
        at = end
    return tokens


def _number_roles(first_word: str, numbers: tuple[Decimal, ...], alone: bool) -> Meanings:
    if not numbers:
        match = _DATE_IN_FIGURES.fullmatch(first_word)
        return {"figures": (match[1], match[3], match[4])} if match else {}
    roles: Meanings = {"number": numbers}
    if len(numbers) == 1 and numbers[0] % 1 == 0 and first_word.isalnum():
        whole = roles["count"] = int(numbers[0])
        if 1 <= whole <= 31:
            roles["day"] = whole
        if 1900 <= whole <= 2199:
            roles["year"] = whole
        if alone and len(first_word) == 2 and first_word.isdigit():
            roles["short_year"] = whole
    return roles
