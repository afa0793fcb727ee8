"""Comparing a few texts with each other, with nothing learnt beforehand."""

from collections.abc import Sequence

import numpy as np

from engine.knowledge import cues
from engine.knowledge.cache import Floats
from engine.knowledge.words import WordIndex, terms

CLEARLY_MEANT = 0.25
CLEARLY_SAID = 0.5  # by words alone, one shared word is not enough
CLEAR_LEAD = 1.4  # times the next option
SAME_QUESTION = 0.6


class Likeness:
    """How like each of some texts another is, from 0 to 1: by meaning or by words, whichever says more."""

    def __init__(self, texts: Sequence[str], vectors: Floats) -> None:
        self._vectors = vectors
        self._words = WordIndex(WordIndex.build([terms(cues.subject(text)) for text in texts]))

    def to(self, text: str, vector: Floats) -> Floats:
        words = self._words.likeness(terms(cues.subject(text)))
        return np.asarray(np.maximum(np.vecdot(self._vectors, vector), words), np.float32)


def clearly_meant(text: str, vector: Floats, phrases: Sequence[tuple[str, str]], vectors: Floats) -> str | None:
    """The option that the text means, if one stands out. Each of `phrases` is an option and one way to say it."""
    if cues.asks(text) or not terms(cues.subject(text)):
        return None
    likeness = Likeness([phrase for _, phrase in phrases], vectors).to(text, vector)
    scores: dict[str, float] = {}
    for row in np.argsort(-likeness):
        scores.setdefault(phrases[row][0], float(likeness[row]))
    best, runner_up, *_ = *scores.values(), 0, 0
    if best < (CLEARLY_MEANT if vector.any() else CLEARLY_SAID) or best < CLEAR_LEAD * runner_up:
        return None
    meant = next(iter(scores))
    return None if any(option == meant and cues.denies(text, phrase) for option, phrase in phrases) else meant


def groups(texts: Sequence[str], vectors: Floats) -> list[list[int]]:
    """Each text that is in no group yet starts one, with the later ones that ask the same. The largest come first."""
    likeness = Likeness(texts, vectors)
    wording = np.array([hash(text) for text in texts])
    free = np.ones(len(texts), bool)
    found = []
    for row, text in enumerate(texts):
        if free[row]:
            members = free & ((likeness.to(text, vectors[row]) >= SAME_QUESTION) | (wording == wording[row]))
            free &= ~members
            found.append(np.flatnonzero(members).tolist())
    return sorted(found, key=len, reverse=True)
