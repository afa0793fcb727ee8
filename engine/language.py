"""Which language to speak.

The evidence is each language's everyday words and its script. Names, addresses and codes have no such words, so they
never change the language, and one word alone does not either.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tasks.basics import base_language
from tasks.values.spelling import HAN, fold, normalise

_SAMPLE_CHARS = 600
_MAX_REQUEST_CHARS = 80
_ENOUGH = 2.0  # two everyday words
_PARTICLE = 0.25  # "de la" and "of the" are also found in names and addresses

_NOT_PROSE = re.compile(r"\[[a-z ]+\]|(?<![!-~])[!-~]*[0-9@/_\\][!-~]*|\"[^\"]*\"|“[^“”]*”|`[^`]*`")
_WORD = re.compile(rf"[^\W\d_{HAN}]+(?:'[^\W\d_]+)?|[{HAN}]|[.!?¿¡\n]")
_CLAUSE_BREAK = re.compile(r"[,.!?¿¡;\n]")


class _Words(NamedTuple):
    weights: dict[str, dict[str, float]]  # of each word, for each language
    spellings: dict[str, re.Pattern[str]]  # what only that language's words look like
    signs: list[tuple[str, re.Pattern[str], float]]  # what each match anywhere in the text counts for
    greetings: dict[str, str]
    names: dict[str, str]
    request: re.Pattern[str]
    chinese_address: re.Pattern[str]


def detect(text: str, current: str, offered: Sequence[str]) -> str | None:
    """The language to speak now, which may be one that is not offered. None means that there is no telling."""
    regional = {base_language(language): language for language in (*offered, current)}  # "pt" for "pt_BR"
    language = _detect(normalise(text[:_SAMPLE_CHARS]), base_language(current), list(regional))
    return language and regional.get(language, language)


def _detect(text: str, current: str, offered: Sequence[str]) -> str | None:
    clauses = [clause for clause in _CLAUSE_BREAK.split(text) if clause.strip()]
    # In a longer message a language's bare name may be about something else, such as a book.
    asked = (requested(clause) for clause in clauses if fold(clause).strip() not in _words().names)
    if language := requested(text) or next(filter(None, asked), None):
        return language
    if len(clauses) == 1 and (language := _words().greetings.get(fold(clauses[0]).strip())) in offered:
        return language
    scores = _scores(_NOT_PROSE.sub(" ", text))
    best = max(scores, key=lambda code: (scores[code], code == current, code in offered), default=None)
    if best is None or scores[best] < _ENOUGH:
        return None
    return best if best == current or scores[best] >= max(scores[current] + 1, scores[current] * 1.5) else None


def requested(text: str) -> str | None:
    """The language that the message asks for, if it does nothing else."""
    if len(text) > _MAX_REQUEST_CHARS:
        return None
    match = _words().request.fullmatch(" ".join(re.findall(r"[\w']+", fold(normalise(text)))) + " ")
    return _words().names[match["name"]] if match else None


def _scores(text: str) -> dict[str, float]:
    known = _words()
    scores: dict[str, float] = defaultdict(float)
    words = _prose_words(text)
    for word in words:
        if weights := known.weights.get(fold(word)):
            for language, weight in weights.items():
                scores[language] += weight
        elif word.islower() or not (word.isascii() or word.istitle()):
            scores.update({code: scores[code] + 1 for code, shape in known.spellings.items() if shape.search(word)})
    if not text.isascii():
        text = known.chinese_address.sub(" ", text)
        for language, sign, weight in known.signs:
            scores[language] += weight * len(sign.findall(text))
        if scores["ja"] >= _ENOUGH:  # it is written with Chinese characters too
            scores["ja"] += scores.pop("zh")
    return scores


def _prose_words(text: str) -> set[str]:
    """The distinct words, without those whose capital letter marks a name."""
    words = _WORD.findall(text)
    return {
        word
        for before, word in zip([".", *words], words, strict=False)
        if word.isalpha() or "'" in word
        if not word.istitle() or before in ".!?¿¡\n" or word == "I"
    }


@cache
def _words() -> _Words:
    data = tomllib.loads((Path(__file__).parent / "words" / "languages.toml").read_text(encoding="utf-8"))
    languages = data["language"]

    def listed(key: str) -> list[tuple[str, str]]:
        return [(word, code) for code, lists in languages.items() for word in fold(lists.get(key, "")).split()]

    def patterns(key: str) -> dict[str, re.Pattern[str]]:
        return {code: re.compile(lists[key], re.VERBOSE) for code, lists in languages.items() if key in lists}

    weights: dict[str, dict[str, float]] = defaultdict(dict)
    for key, weight in (("words", 1.0), ("particles", _PARTICLE)):
        for word, code in listed(key):
            weights[word][code] = weight
    names = dict(listed("names"))
    asking = f"(?:(?:{'|'.join(fold(data['asking']).split())})(?: |(?<=[{HAN}])))"
    request = re.compile(f"{asking}{{0,8}}(?P<name>{'|'.join(names)})(?: |(?<=[{HAN}])){asking}{{0,4}} ?")
    address = re.compile(data["chinese_address"], re.VERBOSE)
    signs = [
        (*sign, weight) for key, weight in (("signs", 1.0), ("telling", _ENOUGH)) for sign in patterns(key).items()
    ]
    return _Words(dict(weights), patterns("spelling"), signs, dict(listed("greetings")), names, request, address)
