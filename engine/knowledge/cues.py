"""What the form of a sentence says, as against its subject. The patterns are in cues.yaml."""

import re
from functools import cache
from itertools import permutations
from pathlib import Path
from typing import Any

import yaml

from engine.knowledge.words import fold, stems

MAX_CHARS = 1_000  # a message has said what it is about by then
CLAUSE_END = re.compile(r"(?<=[.,;!?]\s)|(?<=[，。；！？\n])|(?=\b(?:but|just|pero|solo)\b)")
CODE = re.compile(r"(?<![a-z0-9])(?:[a-z]{1,4}-?\d{3,}|#\d{3,}|\d{5,})[a-z0-9-]*", re.IGNORECASE)
SENTENCE_END = re.compile(r"(?<=[.!?] )|(?<=[。！？\n])")


@cache
def _cues() -> Any:
    return yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CBaseLoader)


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in _cues()[name]))


@cache
def _empty_words() -> re.Pattern[str]:
    words = _cues()["empty_words"].split()
    spaced, unspaced = ("|".join(word for word in words if word.isascii() is wanted) for wanted in (True, False))
    return re.compile(rf"\b(?:{spaced})\b|{unspaced}")


def _says(name: str, text: str) -> bool:
    return bool(_pattern(name).search(fold(text).strip(" ¿¡\n")))


def gist(message: str) -> str:
    """The start of a message, less the clauses that say what the person does not want."""
    opening = message.strip()[:MAX_CHARS].encode(errors="replace").decode()  # JSON can carry half a character
    wanted = "".join(clause for clause in CLAUSE_END.split(opening) if not _says("declines", clause))
    return wanted.strip() if subject(wanted).strip(" .,!?，。！？") else opening


def without_codes(text: str) -> str:
    """An order number says nothing of what is wanted, and resembles every other order number."""
    return CODE.sub(" ", text)


def subject(text: str) -> str:
    """The text less its empty words."""
    return _empty_words().sub(" ", fold(text))


def key_words(text: str) -> set[str]:
    return stems(subject(without_codes(text)))


def leaning(message: str) -> int:
    """1 for a request, -1 for an enquiry, 0 for both or neither."""
    clauses = CLAUSE_END.split(message)
    return _says("requests", message) - any(_says("enquires", part) for part in [message, *clauses])


def requests(message: str) -> list[str]:
    """The first few clauses of a longer message that are put as requests."""
    return [clause for clause in CLAUSE_END.split(message) if clause != message and leaning(clause) > 0][:3]


def asks(message: str) -> bool:
    return message.rstrip().endswith(("?", "？")) or _says("opens_a_question", message)


def split_description(description: str) -> tuple[str, list[str]]:
    """What a task is for, and the sentences that say what it is not for."""
    sentences = SENTENCE_END.split(description)
    excluded = [sentence for sentence in sentences if _says("excludes", sentence)]
    return "".join(sentence for sentence in sentences if sentence not in excluded).strip(), excluded


def negates(message: str) -> bool:
    return _says("negates", message)


def denies(message: str, phrase: str) -> bool:
    """Whether the message says the opposite of the phrase, which embeddings take for much the same."""
    said, meant = (re.findall(r"\w+", fold(text)) for text in (message, phrase))
    for pair in _cues()["opposites"]:
        if any(one in said and one not in meant and other in meant for one, other in permutations(pair)):
            return True
    if not meant or _says("negates", f"{phrase} "):
        return False
    return _says("is_not", message) or bool(
        re.search(f"(?:{_pattern('negates').pattern})(?:{'|'.join(meant)})", fold(message))
    )
