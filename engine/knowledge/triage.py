"""Whether a message asks for a task, is answered by an article, needs a choice, or fits nothing."""

from dataclasses import dataclass
from typing import Literal

from engine.knowledge.articles import Passage


@dataclass(frozen=True, slots=True)
class Triage:
    decision: Literal["task", "article", "choose", "none"]
    tasks: list[str]
    passages: list[Passage]
    choices: list[str | Passage]
