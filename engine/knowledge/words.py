"""Matching by words: whole words and pairs, pieces of words for typos and endings, and Chinese by character pairs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from engine.knowledge.cache import Arrays, Floats

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, Japanese and Chinese
WORD = re.compile(f"([{UNSPACED}]+)|[^\\W_{UNSPACED}]+")
ACCENTS = re.compile("[\u0300-\u036f]")
PIECE_CHARS = 4
STEM_CHARS = 5

type Terms = list[int]
"""Hashes, which spare the index a vocabulary."""


def fold(text: str) -> str:
    """In lower case and one width, without accents."""
    plain = ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold().replace("’", "'")))
    return unicodedata.normalize("NFC", plain)


def terms(text: str) -> Terms:
    found = [(match[0], bool(match[1])) for match in WORD.finditer(fold(text))]
    pairs = [crc32(f"{first} {second}".encode()) for (first, _), (second, _) in pairwise(found)]
    return pairs + [term for word, unspaced in found for term in _pieces(word, unspaced)]


def stems(text: str) -> set[str]:
    """Roughly the words without their endings, and every pair of Chinese characters."""
    found: set[str] = set()
    for match in WORD.finditer(fold(text)):
        found.update(map("".join, pairwise(match[0])) if match[1] else [match[0].removesuffix("s")[:STEM_CHARS]])
    return found


def is_unspaced(text: str) -> bool:
    return any(WORD.findall(text))


@lru_cache(maxsize=20_000)
def _pieces(word: str, unspaced: bool) -> Terms:
    if unspaced:
        pieces = [*word, *map("".join, pairwise(word))]
    else:
        padded = f" {word} "
        pieces = [word, *(padded[at : at + PIECE_CHARS] for at in range(len(padded) - PIECE_CHARS + 1))]
    return [crc32(piece.encode()) for piece in pieces]


class WordIndex:
    """TF-IDF over some texts. A question costs as much as the texts that share its terms."""

    def __init__(self, arrays: Arrays) -> None:
        self._size = int(arrays["size"])
        self._terms, self._starts = arrays["terms"], arrays["starts"]
        self._texts, self._weights = arrays["texts"], arrays["weights"]

    @staticmethod
    def build(texts: Sequence[Terms]) -> Arrays:
        size = max(len(texts), 1)
        postings = [np.array(text, np.int64) * size + number for number, text in enumerate(texts)]
        pairs, counts = np.unique(np.concatenate([np.zeros(0, np.int64), *postings]), return_counts=True)
        known, starts, spread = np.unique(pairs // size, return_index=True, return_counts=True)
        owners = (pairs % size).astype(np.int32)
        weights = (1 + np.log(counts)) * np.repeat(_rarity(spread, size), spread)
        weights /= np.sqrt(np.bincount(owners, weights**2))[owners]
        return {
            "size": np.array(len(texts)),
            "terms": np.append(known, 2**32),  # above every hash, so that a look-up always lands somewhere
            "starts": np.append(starts, [len(pairs)] * 2),
            "texts": owners,
            "weights": weights.astype(np.float32),
        }

    def likeness(self, question: Terms) -> Floats:
        """The cosine with each text."""
        postings, weights = self._look_up(question)
        return self._sum(postings, weights * self._weights[postings])

    def likeness_and_coverage(self, question: Terms) -> tuple[Floats, Floats]:
        """Coverage is the share of the question that each text holds, counting rare terms most."""
        postings, weights = self._look_up(question)
        return self._sum(postings, weights * self._weights[postings]), self._sum(postings, weights**2)

    def _look_up(self, question: Terms) -> tuple[NDArray[np.int64], Floats]:
        """Where the question's terms occur, with the weight that each has in the question."""
        asked, counts = np.array(sorted(Counter(question).items()), np.int64).reshape(-1, 2).T
        at = self._terms.searchsorted(asked)
        spread = (self._starts[at + 1] - self._starts[at]) * (self._terms[at] == asked)
        weights = (1 + np.log(counts)) * _rarity(spread, self._size)
        weights /= np.sqrt(weights @ weights)
        postings = np.arange(spread.sum()) + np.repeat(self._starts[at] - (spread.cumsum() - spread), spread)
        return postings, np.repeat(weights.astype(np.float32), spread)

    def _sum(self, postings: NDArray[np.int64], amounts: Floats) -> Floats:
        return np.bincount(self._texts[postings], amounts, self._size).astype(np.float32)


def _rarity(spread: NDArray[np.int64], size: int) -> NDArray[np.float64]:
    return 1 + np.log((1 + size) / (1 + spread))
