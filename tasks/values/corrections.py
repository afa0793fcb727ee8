"""Which of the values in a message the person means, and which they deny or take back."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import attrgetter

from tasks.values.message import Message, Token
from tasks.values.reading import Evidence, Mention
from tasks.values.spelling import normalise

_REACH = 4  # tokens
_START = attrgetter("start")
_WITH_DIGIT = re.compile(r"(?<![A-Za-z0-9-])[A-Za-z]{0,3}[0-9][A-Za-z0-9-]*")
_A_NAME = re.compile(r"[ ,][A-ZÀ-Þ][a-zß-ÿ]")
_MAX_AMENDMENT_CHARS = 40


def standing(mentions: list[Mention], message: Message, described: bool) -> list[Mention]:
    """The mentions left after `not A, B`, `B instead of A` and `A, sorry, B`.

    A `described` value is said in words, which a negation reaches from further off: `it wasn't really damaged`.
    """
    kept: list[Mention] = []
    corrected = False
    for mention in mentions:
        if _is_denied(message, mention, described):
            corrected = True
            continue
        if kept and _takes_back(message, kept[-1], mention):
            corrected = True
            kept.pop()
        kept.append(mention)
    if corrected and len(kept) == 1 and kept[0].evidence is Evidence.LIKELY:  # "not 30 EUR, 20"
        return [kept[0]._replace(evidence=Evidence.SURE)]
    return kept


def amended(text: str, correction: str) -> str | None:
    """The text with one marking changed, as "no, flat 3B" changes "Mayor 5, 2A". None if there is any doubt."""
    if len(correction) > _MAX_AMENDMENT_CHARS or _A_NAME.search(correction):
        return None
    given = _WITH_DIGIT.findall(normalise(correction))
    if len(given) != 1 or given[0].isdigit():  # a bare number could be anything
        return None
    alike = [old for old in _WITH_DIGIT.finditer(text) if _shape(old[0]) == _shape(given[0])]
    return text[: alike[0].start()] + given[0] + text[alike[0].end() :] if len(alike) == 1 else None


def _shape(marking: str) -> str:
    return re.sub("[0-9]+", "0", re.sub("[A-Za-z]", "A", marking))


def _before(message: Message, place: int) -> Iterator[Token]:
    index = bisect_left(message.tokens, place, key=_START)
    return reversed(message.tokens[max(index - _REACH, 0) : index])


def _is_denied(message: Message, mention: Mention, described: bool) -> bool:
    for token in _before(message, mention.start):
        if "denial" in token.roles or ("negation" in token.roles and described):
            return True
        if token.roles.keys() & ({"stop", "clause"} if described else {"stop"}):
            return False
        if not described and not token.roles.keys() & {"between", "link", "names_a_number", "on_the"}:
            return False
    return False


def _takes_back(message: Message, earlier: Mention, later: Mention) -> bool:
    first, last = (bisect_left(message.tokens, place, key=_START) for place in (earlier.end, later.start))
    between = message.tokens[first:last]
    if len(between) > 2 * _REACH or any(token.roles.keys() & {"and", "also"} for token in between):
        return False
    if between and "negation" in between[-1].roles:  # "A, no B" means B in English and A in Spanish
        between = between[:-1]
    changed = any("change" in token.roles for token in _before(message, earlier.start))
    return any("retraction" in token.roles or (changed and "to" in token.roles) for token in between)
