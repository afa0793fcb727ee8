"""What an embedding model can read, found out from what it makes of the background sentences."""

import re
from functools import cache
from pathlib import Path

import numpy as np

from engine.knowledge.cache import Floats

LETTERS = re.compile(r"[^\W\d_]")
NOT_LATIN = re.compile(r"[^\W\d_\u0000-\u024f\u1e00-\u1eff]")
LEAST_VARIETY = 0.8  # of a language's sentences, beside those of the model's best language
TYPICAL_ENOUGH = 0.65  # to be taken for a language, where 1 is its average sentence


@cache
def _languages() -> list[list[str]]:
    blocks = Path(__file__).with_name("background.txt").read_text(encoding="utf-8").split("\n\n")
    return [block.splitlines() for block in blocks if not block.startswith("#")]


def background() -> list[str]:
    """Sentences that ask for no task."""
    return [sentence for language in _languages() for sentence in language]


class Survey:
    """To an English model all Spanish looks alike, and so does all Chinese: anything would match anything."""

    def __init__(self, background_vectors: Floats) -> None:
        ends = np.cumsum([len(language) for language in _languages()])
        self._centres = np.array([block.mean(axis=0) for block in np.split(_unit(background_vectors), ends[:-1])])
        self._sameness = (self._centres**2).sum(axis=1)
        self._foreign = 1 - self._sameness < LEAST_VARIETY * (1 - self._sameness.min())
        self._shared = np.linalg.qr(self._centres.T).Q
        foreign = [language for language, foreign in zip(_languages(), self._foreign, strict=True) if foreign]
        self._latin_only = any(NOT_LATIN.search(language[0]) for language in foreign)

    def worth_encoding(self, text: str) -> bool:
        letters = len(LETTERS.findall(text))
        return len(NOT_LATIN.findall(text)) * 6 < letters if self._latin_only else letters > 0

    def refine(self, vector: Floats) -> Floats:
        """Zeros for a language that the model cannot read.

        Otherwise the vector less what all sentences of a language share, so that unrelated ones score near zero.
        """
        typical = self._centres @ _unit(vector) / self._sameness
        language = (typical * np.sqrt(self._sameness)).argmax()
        if self._foreign[language] and typical[language] > TYPICAL_ENOUGH:
            return np.zeros_like(vector)
        return _unit(vector - self._shared @ (vector @ self._shared))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), np.float32)
