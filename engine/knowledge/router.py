"""Which task a message asks for: kernel ridge regression over the examples, by meaning and by words.

Each task gets a score that is near 1 on its own examples, and falls to 0 on other tasks' and far from all of them.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.knowledge import cues
from engine.knowledge.cache import Arrays, Cache, Floats
from engine.knowledge.embeddings import Embedder
from engine.knowledge.likeness import Likeness
from engine.knowledge.survey import background
from engine.knowledge.words import Terms, WordIndex, is_unspaced, terms
from tasks.basics import translations
from tasks.task import Task

SHARPNESS = 2.0  # how much more a close example counts than a loose one
# Beside 1 for meaning, words count for more where a task has more examples, since with few they often match by chance.
FEW_AND_MANY_EXAMPLES, WORDS_WEIGHTS = (15, 60), (0.2, 0.4)
SMOOTHING = 0.5  # of the words' weight
BACKGROUND_CLASH = 0.5
MAX_SAMPLES = 16_000  # learning takes memory by their square: a gigabyte here
# The odds were fitted on little more than these, and are not stretched beyond them.
MOST_TERMS, MOST_EXAMPLES, MOST_TASKS = 120, 61, 130
TIE = 0.7  # of the best score
CONFUSING_SCORE = 0.3
NO_TASK = -1


@dataclass(frozen=True, slots=True)
class Samples:
    """Texts to learn from."""

    tasks: list[str | None]  # None for what a description rules out
    texts: list[str]
    vectors: Floats

    @classmethod
    def of(cls, tasks: Mapping[str, Task], embedder: Embedder, cache: Cache) -> Samples:
        each = [_samples(name, task) for name, task in tasks.items()]
        # In turns, so that past the limit only the tasks with the most examples lose some.
        ranked = sorted(((turn, pair) for pairs in each for turn, pair in enumerate(pairs)), key=lambda row: row[0])
        pairs = [pair for _, pair in ranked[:MAX_SAMPLES]]
        texts = [text for _, text in pairs]
        return cls([task for task, _ in pairs], texts, embedder.embed_changed(texts, cache, "examples"))


def _samples(name: str, task: Task) -> list[tuple[str | None, str]]:
    purpose, excluded = cues.split_description(task.description)
    texts = [
        re.sub(r"[_-]+", " ", name),
        purpose,
        *translations(task.title),
        *(example.input for example in task.examples),
    ]
    unique = {text.casefold().rstrip("."): text.strip()[: cues.MAX_CHARS] for text in texts if text.strip()}
    return [*((name, text) for text in unique.values()), *((None, text) for text in excluded)]


@dataclass(frozen=True, slots=True)
class Ranking:
    tasks: list[str]  # the best first
    example: str  # the first one's nearest
    evidence: dict[str, float]  # for the first; odds.json says what it is worth

    @property
    def tied(self) -> bool:
        return self.evidence["runner_up"] > TIE * self.evidence["score"]


@dataclass(frozen=True, slots=True)
class _Peers:
    """A task's examples in one language, as far as script and model tell languages apart."""

    count: int
    stems: Counter[str]
    sameness: float  # a task whose examples differ widely gives its own messages lower scores


class Router:
    """Learnt for one set of tasks, so that those which a chat may not see have no say in it."""

    def __init__(self, tasks: Collection[str], samples: Samples, embedder: Embedder, cache: Cache) -> None:
        self._names = names = sorted(tasks)
        numbers: dict[str | None, int] = {None: NO_TASK} | {name: number for number, name in enumerate(names)}
        own = [row for row, task in enumerate(samples.tasks) if task in numbers]
        others = background()
        self._texts = [samples.texts[row] for row in own] + others
        self._labels = np.array([numbers[samples.tasks[row]] for row in own] + [NO_TASK] * len(others))
        self._vectors = np.concatenate([samples.vectors[own], embedder.background])
        self._words_weight = float(np.interp(len(own) / len(names), FEW_AND_MANY_EXAMPLES, WORDS_WEIGHTS))
        self._word_scales = self._word_scale(self._vectors)
        source = (self._texts, self._labels.tolist(), embedder.version, embedder.notice)
        learnt = cache.get("router", (names, source), self._learn)
        self._words, self._weights = WordIndex(learnt), learnt["task_weights"]
        self._peers = lru_cache(maxsize=None)(self._find_peers)

    def rank(self, text: str, vector: Floats) -> Ranking:
        question = _terms(text)
        # `@` would wake BLAS threads, which go on spinning.
        meaning, words = np.vecdot(self._vectors, vector), self._words.likeness(question)
        likeness = self._kernel(meaning, words, float(self._word_scale(vector)))
        scores = np.vecdot(self._weights, likeness)
        order = np.argsort(-scores, kind="stable")
        best = np.flatnonzero(self._labels == order[0])
        nearest = best[likeness[best].argmax()]
        peers = self._peers(int(order[0]), bool(vector.any()), is_unspaced(text))
        score = float(scores[order[0]])
        root = math.sqrt(max(score, 0))
        length = math.log1p(min(len(question), MOST_TERMS))
        examples = math.log1p(min(peers.count or len(best), MOST_EXAMPLES))
        size = math.log(min(len(order), MOST_TASKS))
        evidence = {
            "score": score,
            "root_of_score": root,
            "runner_up": scores[order[1]] if len(order) > 1 else 0,
            "words": words[best].max(),
            "key_word": max((peers.stems[stem] for stem in cues.key_words(text)), default=0) / (peers.count + 1),
            "length": length,
            "examples": examples,
            "tasks": size,
            "score_by_length": root * length,
            "score_by_examples": score * examples,
            "examples_by_tasks": examples * size,
        }
        if meaning[nearest]:
            evidence |= {
                "meaning": meaning[best].max(),
                "usual_meaning": meaning[best].sum() / np.count_nonzero(meaning[best]),
                "sameness": peers.sameness,
            }
        else:
            evidence["subject"] = self._words.likeness_and_coverage(_terms(cues.subject(text)))[1][best].max()
        tasks = [self._names[task] for task in order]
        return Ranking(tasks, self._texts[nearest], {name: float(x) for name, x in evidence.items()})

    def confusions(self) -> list[tuple[str, str, str]]:
        """Each sample that would go to another task had it been left out: its text, its task and that other one."""
        from scipy.linalg import inv  # not needed on a warm start

        kernel, targets = self._problem(self._words, [_terms(text) for text in self._texts])
        inverse = inv(kernel.T, overwrite_a=True, assume_a="pos")
        left_out = targets - inverse @ targets / inverse.diagonal()[:, None]
        return [
            (text, self._names[label], self._names[scores.argmax()])
            for text, label, scores in zip(self._texts, self._labels, left_out, strict=True)
            if label != NO_TASK and scores.argmax() != label and scores.max() > CONFUSING_SCORE
        ]

    def _find_peers(self, task: int, is_read: bool, unspaced: bool) -> _Peers:
        own = np.flatnonzero(self._labels == task)
        rows = [row for row in own if (self._vectors[row].any(), is_unspaced(self._texts[row])) == (is_read, unspaced)]
        sameness = np.linalg.norm(self._vectors[rows or own].mean(axis=0))
        return _Peers(
            len(rows), Counter(stem for row in rows for stem in cues.key_words(self._texts[row])), float(sameness)
        )

    def _learn(self) -> Arrays:
        from scipy.linalg import solve  # not needed on a warm start

        questions = [_terms(text) for text in self._texts]
        index = WordIndex.build(questions)
        kernel, targets = self._problem(WordIndex(index), questions)
        weights = solve(kernel.T, targets, overwrite_a=True, check_finite=False, assume_a="pos")
        return index | {"task_weights": np.ascontiguousarray(weights.T)}

    def _problem(self, words: WordIndex, questions: Sequence[Terms]) -> tuple[Floats, Floats]:
        """How alike all samples are, and the scores that they should get, with a column for each task."""
        kernel = self._vectors @ self._vectors.T.copy()
        for row, question in enumerate(questions):
            kernel[row] = self._kernel(kernel[row], words.likeness(question), self._word_scales[row])
        clashing = self._clashing()
        kernel[np.diag_indices_from(kernel)] += SMOOTHING * self._words_weight
        kernel[clashing, clashing] += 100  # smoothed until they count for nothing
        return kernel, (self._labels[:, None] == np.arange(len(self._names))).astype(np.float32)

    def _clashing(self) -> list[int]:
        """The background sentences that may well be one of this desk's tasks."""
        first = len(self._texts) - len(background())
        examples = Likeness(self._texts[:first], self._vectors[:first])
        rows = range(first, len(self._texts))
        return [row for row in rows if examples.to(self._texts[row], self._vectors[row]).max() > BACKGROUND_CLASH]

    def _word_scale(self, vectors: Floats) -> Floats:
        """Where the model cannot read a text, its words carry the weight of its meaning too."""
        return np.asarray(np.sqrt(self._words_weight + ~vectors.any(axis=-1)), np.float32)

    def _kernel(self, meaning: Floats, words: Floats, word_scale: float) -> Floats:
        by_meaning = np.expm1(SHARPNESS * meaning) / np.float32(np.expm1(SHARPNESS))
        return np.asarray(by_meaning + words * self._word_scales * word_scale, np.float32)


def _terms(text: str) -> Terms:
    return terms(cues.without_codes(text))
