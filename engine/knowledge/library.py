"""Which passages answer a question: by meaning and by words, each over the heading and over the whole passage."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from engine import language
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
    def of(cls, shelf: list[Shelved], embedder: Embedder, cache: Cache) -> Stock:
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


def _in_the_askers_language(text: str, hits: list[Hit]) -> list[Hit]:
    """Of an article in several languages, only the passages in the question's own, if one of those is of any use."""
    if len({_language_of(hit.passage.text) for hit in hits} - {None}) < 2 or not (spoken := _language_of(text)):
        return hits
    served = {hit.passage.article for hit in hits if hit.related and _language_of(hit.passage.text) == spoken}
    return [
        hit for hit in hits if hit.passage.article not in served or _language_of(hit.passage.text) in (spoken, None)
    ]


@lru_cache(maxsize=4_096)
def _language_of(text: str) -> str | None:
    return language.detect(text, "", ())


class Library:
    """The articles of some folders. The others have no say in it, not even in which words count as rare."""

    def __init__(self, folders: Sequence[str] | None, stock: Stock, cache: Cache) -> None:
        shelf = [entry for entry in stock.shelf if within(entry.article.id, folders)]
        rows = [within(entry.article.id, folders) for entry in stock.shelf for _ in entry.passages]
        self.passages = [passage for entry in shelf for passage in entry.passages]
        self._openings = {each.article: each for each in reversed(self.passages) if not each.heading}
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
        likeness, covered = self._words.likeness_and_coverage(question)
        words, coverage = (likeness[::2] + likeness[1::2]) / 2, covered[1::2]
        scores = np.where(meaning != 0, meaning + WORDS_WEIGHT * words, words + WORDS_WEIGHT * coverage)
        best = np.argsort(-scores, kind="stable")[: max(limit, RIVAL + 1)]
        rival = max(float(scores[best[RIVAL]]), 0) if len(best) > RIVAL else 0
        size = math.log(min(len(scores), LARGEST_FITTED))

        def hit(row: int, score: float, meant: float, said: float, share: float) -> Hit:
            match = {"meaning": meant} if meant else {"words": said}
            evidence = match | {"coverage": share, "lead": score - rival, "passages": size}
            return Hit(replace(self.passages[row], score=round(score, 4)), evidence)

        rows = best[scores[best] > 0][:limit]
        columns = (each[rows].tolist() for each in (scores, meaning, words, coverage))
        hits = list(map(hit, rows.tolist(), *columns, strict=True))
        return self._opening_first(text, _in_the_askers_language(text, hits))

    def _opening_first(self, text: str, hits: list[Hit]) -> list[Hit]:
        """Whoever asks only for what an article's title names wants its opening, and not one of its details."""
        if not hits or (opening := self._openings.get(hits[0].passage.article)) is None:
            return hits
        best = hits[0]
        asked, title, heading = (cues.key_words(each) for each in (text, opening.title, best.passage.heading))
        if not asked <= title or len(asked) / max(len(title), 1) < len(asked & heading) / max(len(asked | heading), 1):
            return hits
        others = [hit for hit in hits if hit.passage.text != opening.text]
        return [Hit(replace(opening, score=best.passage.score), best.evidence), *others][: len(hits)]
