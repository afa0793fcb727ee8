"""Which passages answer a question: by meaning and by words, each over the heading and over the whole passage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from engine.knowledge import cues
from engine.knowledge.articles import Passage, Shelved
from engine.knowledge.cache import Cache, Floats, fingerprint
from engine.knowledge.embeddings import Embedder
from engine.knowledge.words import WordIndex, terms

WORDS_WEIGHT = 0.3  # beside 1 for meaning
CANDIDATES = 100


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
            f"words-{fingerprint(folders)}",
            [entry.version for entry in shelf],
            lambda: WordIndex.build([terms(cues.subject(view)) for each in self.passages for view in _views(each)]),
        )
        self._words = WordIndex(index)

    def search(self, text: str, vector: Floats) -> Iterator[Hit]:
        """The best first, however poor."""
        question = terms(cues.subject(text))
        meaning = self._vectors @ vector
        words = self._words.likeness(question).reshape(-1, 2).mean(axis=1)
        coverage = self._words.coverage(question)[1::2]
        scores = meaning + WORDS_WEIGHT * words
        best = np.argpartition(-scores, min(CANDIDATES, len(scores)) - 1)[:CANDIDATES] if question else []
        for row in sorted(best, key=lambda row: (-scores[row], row)):
            evidence = {"words": words[row], "coverage": coverage[row], "passages": np.log(len(scores))}
            if meaning[row]:
                evidence["meaning"] = meaning[row]
            passage = replace(self.passages[row], score=round(float(scores[row]), 4))
            yield Hit(passage, {name: float(value) for name, value in evidence.items()})
