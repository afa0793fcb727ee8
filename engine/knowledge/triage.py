"""Whether a message asks for a task, is answered by an article, needs a choice, or fits nothing."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from engine.knowledge import cues
from engine.knowledge.articles import Passage
from engine.knowledge.library import Hit
from engine.knowledge.router import Ranking
from engine.knowledge.words import is_unspaced

TOP = 3
# Each is the least chance of being right at which...
SURE_OF_TASK = 0.75  # a task is started
SURE_OF_ARTICLE = 0.65  # a passage is given as the answer
TASK_WORTH_OFFERING = 0.17  # the best tasks are offered
ARTICLE_WORTH_OFFERING = 0.33  # the best passages are offered
# The odds are hard on a desk with many examples. A task with this score is offered whatever they say.
NEARBY = 0.245
AS_TAUGHT = 0.9  # words this like an example are that example
STATEMENT = 0.3  # what is neither request nor question is likelier a request
# As leads, where each side counts for 2 at most:
FORM_WEIGHT = 2.0  # what it counts that a message is put as a request, or as an enquiry
CLEAR_LEAD = 0.5  # by which a task must beat an article, or the reverse, to be taken without asking

type Decision = Literal["task", "article", "choose", "none"]


@dataclass(frozen=True, slots=True)
class Triage:
    decision: Decision
    tasks: list[str]
    passages: list[Passage]  # each from another article
    choices: list[str | Passage]  # what to offer when the decision is `choose`


def decide(text: str, ranking: Ranking | None, hits: Sequence[Hit]) -> Triage:
    best: dict[str, Hit] = {}
    for hit in hits:
        best.setdefault(hit.passage.article, hit)
    hits = list(best.values())[:TOP]
    tasks, passages = ranking.tasks[:TOP] if ranking else [], [hit.passage for hit in hits]
    related = [hit.passage for hit in hits if hit.related]

    task = _odds("task", ranking.evidence) if ranking else -math.inf
    article = _odds("article", hits[0].evidence) if hits and hits[0].related else -math.inf
    task_fits = ranking is not None and (_chance(task) >= TASK_WORTH_OFFERING or ranking.evidence["score"] >= NEARBY)
    article_fits = _chance(article) >= ARTICLE_WORTH_OFFERING
    if ranking and task_fits and article_fits:
        lead = _tempered(task) - _tempered(article) + FORM_WEIGHT * _form(text, ranking)
    elif task_fits or article_fits:
        lead = math.inf if task_fits else -math.inf
    else:
        return Triage("none", tasks, passages, [])

    is_clear = ranking is not None and not ranking.tied and not _is_vague(text, ranking)
    if lead >= CLEAR_LEAD and _chance(task) >= SURE_OF_TASK and is_clear:
        return Triage("task", tasks, passages, [])
    if lead <= -CLEAR_LEAD and _chance(article) >= SURE_OF_ARTICLE:
        return Triage("article", tasks, passages, [])
    first, second = (tasks, related) if lead > 0 else (related, tasks)
    rival = second[:1] if task_fits and article_fits else []
    return Triage("choose", tasks, passages, [*first[:1], *rival, *first[1:]][:TOP])


def _is_vague(text: str, ranking: Ranking) -> bool:
    """One word, such as "order", names a subject and no wish, unless the task was taught that very word."""
    return len(text.split()) == 1 and not is_unspaced(text) and ranking.evidence["words"] < AS_TAUGHT


def _form(text: str, ranking: Ranking) -> float:
    """How far the way that a message is put speaks for the task (1) or for the article (-1)."""
    leaning = cues.leaning(text)
    if leaning > 0 or ranking.evidence["words"] >= AS_TAUGHT:
        return 1
    if leaning < 0:
        return 0 if cues.leaning(ranking.example) < 0 else -1  # some tasks are asked for by a question
    return 0 if cues.asks(text) else STATEMENT


def _tempered(odds: float) -> float:
    """Where both match well they share a subject, and the form of the sentence must be able to decide."""
    return FORM_WEIGHT * math.tanh(odds / 4)


@cache
def _weights() -> Any:
    """Fitted by benchmarks/understanding/calibrate.py, on desks of every size."""
    return json.loads(Path(__file__).with_name("odds.json").read_bytes())


def _odds(question: str, evidence: Mapping[str, float]) -> float:
    weights = _weights()[question]["meaning" if "meaning" in evidence else "words"]
    return float(weights["base"] + sum(weights[name] * value for name, value in evidence.items()))


def _chance(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2
