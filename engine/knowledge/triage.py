"""Whether a message asks for a task, is answered by an article, needs a choice, or fits nothing."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from engine.knowledge.articles import Passage
from engine.knowledge.library import Hit
from engine.knowledge.router import Ranking

TOP = 3
# Each is the least chance of being right at which...
SURE_OF_TASK = 0.65  # a task is started
SURE_OF_ARTICLE = 0.5  # a passage is given as the answer
WORTH_OFFERING = 0.2  # the best matches are offered
RELATED = 0.03  # a passage is shown to a model, or offered beside a better match
# In log odds:
FORM_WEIGHT = 2.0  # what it counts that a message is put as a request, or as an enquiry
CLEAR_LEAD = 0.7  # by which a task must beat an article, or the reverse, to be taken without asking

Decision = Literal["task", "article", "choose", "none"]


@dataclass(frozen=True, slots=True)
class Triage:
    decision: Decision
    tasks: list[str]
    passages: list[Passage]  # each from another article
    choices: list[str | Passage]  # what to offer when the decision is `choose`


def decide(ranking: Ranking | None, hits: Sequence[Hit], leaning: int) -> Triage:
    """`hits` are the related passages, and `leaning` is 1 for a request and -1 for an enquiry."""
    tasks = ranking.tasks[:TOP] if ranking else []
    best: dict[str, Passage] = {}
    for hit in hits:
        best.setdefault(hit.passage.article, hit.passage)
    passages = list(best.values())[:TOP]

    task = _odds("first_task", ranking.evidence) if ranking else -math.inf
    some_task = _odds("some_task", ranking.evidence) if ranking else -math.inf
    article = _odds("article", hits[0].evidence) if hits else -math.inf
    task_fits, article_fits = (_chance(odds) >= WORTH_OFFERING for odds in (some_task, article))
    if not task_fits and not article_fits:
        return Triage("none", tasks, passages, [])

    lead = (
        task - article + FORM_WEIGHT * leaning if task_fits and article_fits else math.inf if task_fits else -math.inf
    )
    if lead >= CLEAR_LEAD and _chance(task) >= SURE_OF_TASK:
        return Triage("task", tasks, passages, [])
    if lead <= -CLEAR_LEAD and _chance(article) >= SURE_OF_ARTICLE:
        return Triage("article", tasks, passages, [])
    first, second = (tasks, passages) if lead > 0 else (passages, tasks)
    rival = second[:1] if task_fits and article_fits else []
    return Triage("choose", tasks, passages, [*first[:1], *rival, *first[1:]][:TOP])


def is_related(hit: Hit) -> bool:
    return _chance(_odds("article", hit.evidence)) >= RELATED


@cache
def _weights() -> Any:
    """Fitted by benchmarks/understanding/calibrate.py, on desks of every size."""
    return json.loads(Path(__file__).with_name("odds.json").read_bytes())


def _odds(question: str, evidence: Mapping[str, float]) -> float:
    weights = _weights()[question]["meaning" if "meaning" in evidence else "words"]
    return float(weights["base"] + sum(weights[name] * value for name, value in evidence.items()))


def _chance(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2
