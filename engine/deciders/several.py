"""Finding several requests or questions in one message, when no model reads it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from engine.knowledge import Triage
from engine.knowledge.cues import key_words, leaning, without_codes
from engine.turn import Turn
from tasks.values import Reading, find

MAX_PARTS = 4
MAX_SPLIT_CHARS = 500  # a longer text is a story or a document, not a list


@dataclass(slots=True)
class Part:
    text: str
    triage: Triage
    task: str | None  # None for a question


async def parts_of(turn: Turn, text: str, triage_of: Callable[[str], Awaitable[Triage]]) -> list[Part]:
    """Empty unless there are two at least. A clause that asks for nothing of its own stays with the one before."""
    clauses = turn.wording.split_requests(text) if len(text) <= MAX_SPLIT_CHARS else []
    if not 1 < len(clauses) <= 2 * MAX_PARTS:
        return []
    parts: list[Part] = []
    opening = ""
    for clause in (clause for clause in clauses if not turn.wording.small_talk(clause)):
        triage = await triage_of(clause)
        last = next((part for part in reversed(parts) if part.task), None)
        task = _further_task(turn, clause, triage, last)
        if task or _is_own_question(turn, clause, triage, follows=bool(parts or opening)):
            parts.append(Part(f"{opening}{clause}" if task and not last else clause, triage, task))
        elif parts:
            parts[-1].text += f", {clause}"
        else:
            opening += f"{clause}, "
    if any(part.task for part in parts):  # a question with no answer is then likelier a part of the request
        parts = [part for part in parts if part.task or part.triage.decision == "article"]
    return parts[:MAX_PARTS] if len(parts) > 1 else []


def codes_in(turn: Turn, task: str, text: str) -> dict[str, Reading]:
    fields = turn.task_named(task).fields
    return find(
        {name: each for name, each in fields.items() if each.type == "code" and each.pattern}, text, turn.context()
    )


def _is_own_question(turn: Turn, clause: str, triage: Triage, follows: bool) -> bool:
    """It has to name its subject: "when will it arrive?" goes with what came before."""
    if triage.decision == "task" or (follows and turn.wording.finds("refers_back", clause)):
        return False
    has_subject = triage.decision == "article" or len(key_words(clause)) >= 2
    return has_subject and ("¿" in clause or turn.wording.says("question", clause))


def _further_task(turn: Turn, clause: str, triage: Triage, last: Part | None) -> str | None:
    """A second request has a code of its own or is asked for outright, so that a mere aside never counts as one."""
    name = next((name for name in triage.tasks if codes_in(turn, name, clause)), None)
    if last is None or last.task is None:
        if name is None:
            return _outright(turn, clause, triage)
        return name if triage.decision in ("task", "choose") else None
    had = codes_in(turn, last.task, last.text)
    if name is None or not had or had == codes_in(turn, last.task, clause):
        wanted = _outright(turn, clause, triage)
        return wanted if wanted != last.task and _outright(turn, last.text, last.triage) else None
    if triage.decision == "task" and name == triage.tasks[0]:
        return name
    if turn.wording.finds("correction", clause):
        return None
    return last.task if codes_in(turn, last.task, clause.split()[0]) else name  # "refund A-1 and A-2"


def _outright(turn: Turn, clause: str, triage: Triage) -> str | None:
    is_asked_for = leaning(without_codes(clause)) > 0 or turn.wording.is_question(clause)
    return triage.tasks[0] if triage.decision == "task" and is_asked_for else None
