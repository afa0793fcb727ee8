"""Which passages answer a question: by meaning and by words, each over the heading and over the whole passage."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from engine.knowledge import cues
from engine.knowledge.articles import Passage, Shelved
from engine.knowledge.cache import Cache, Floats
from engine.knowledge.embeddings import Embedder
from engine.knowledge.words import WordIndex, terms

WORDS_WEIGHT = 0.3  # beside 1 for meaning
RIVAL = 3  # a real answer stands out from the passage this far down the list
LARGEST_FITTED = 300  # the odds were not fitted on more passages than about this
RELATED = 0.25  # meaning and coverage together


@dataclass(frozen=True, slots=True)
class Stock:
    """All of a desk's articles, with a vector for each passage."""

    shelf: list[Shelved]
    vectors: Floats

    @classmethod
    def of(cls, shelf: list[Shelved], embedder: Embedder, cache: Cache) -> "Stock":
        texts = [view for entry in shelf for passage in entry.passages for view in _views(passage)]
        vectors = embedder.embed_changed(texts, cache, "passages")
        return cls(shelf, (vectors[::2] + vectors[1::2]) / 2)


def _views(passage: Passage) -> tuple[str, str]:
    """A question often resembles the heading more than it does the answer."""
    heading = f"{passage.title}: {passage.heading}" if passage.heading else passage.title
    return heading, f"{heading}. {passage.text}"


@dataclass(frozen=True, slots=True)
class Hit:
    passage: Passage
    evidence: dict[str, float]  # odds.json says what it is worth

    @property
    def related(self) -> bool:
        """Whether it could be of any use, which is far less than being the answer."""
        return self.evidence.get("meaning", self.evidence.get("words", 0)) + self.evidence["coverage"] >= RELATED


def within(id: str, folders: Sequence[str] | None) -> bool:
    return folders is None or any(f"{id}/".startswith(f"{folder.strip('/')}/") for folder in folders)


class Library:
    """The articles of some folders. The others have no say in it, not even in which words count as rare."""

    def __init__(self, folders: Sequence[str] | None, stock: Stock, cache: Cache) -> None:
        shelf = [entry for entry in stock.shelf if within(entry.article.id, folders)]
        rows = [within(entry.article.id, folders) for entry in stock.shelf for _ in entry.passages]
        self.passages = [passage for entry in shelf for passage in entry.passages]
        self._vectors = stock.vectors if all(rows) else stock.vectors[rows]
        index = cache.get(
            "words",
            [entry.version for entry in shelf],
            lambda: WordIndex.build([terms(cues.subject(view)) for each in self.passages for view in _views(each)]),
        )
        self._words = WordIndex(index)

    def search(self, text: str, vector: Floats, limit: int) -> list[Hit]:
        """The best first, however poor."""
        question = terms(cues.subject(text))
        if not question:
            return []
        meaning = np.vecdot(self._vectors, vector)  # `@` would wake BLAS threads, which go on spinning
        words = self._words.likeness(question).reshape(-1, 2).mean(axis=1)
        coverage = self._words.coverage(question)[1::2]
        scores = np.where(meaning != 0, meaning + WORDS_WEIGHT * words, words + WORDS_WEIGHT * coverage)
        kept = min(max(limit, RIVAL + 1), len(scores))
        best = sorted(np.argpartition(-scores, kept - 1)[:kept], key=lambda row: (-scores[row], row))
        rival = max(scores[best[RIVAL]], 0) if kept > RIVAL else 0

        def hit(row: int) -> Hit:
            evidence = {
                "meaning" if meaning[row] else "words": meaning[row] or words[row],
                "coverage": coverage[row],
                "lead": scores[row] - rival,
                "passages": np.log(min(len(scores), LARGEST_FITTED)),
            }
            passage = replace(self.passages[row], score=round(float(scores[row]), 4))
            return Hit(passage, {name: float(value) for name, value in evidence.items()})

        return [hit(row) for row in best[:limit] if scores[row] > 0]
