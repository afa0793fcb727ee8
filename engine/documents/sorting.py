"""Which task a document belongs to: by the embedded router where it is sure, and else by the model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from engine.documents.inquiry import Inquiry
from engine.documents.phrases import pattern
from engine.documents.prompting import Misread, quoted, words
from engine.documents.shapes import Record
from engine.documents.spotting import labelled_lines
from engine.knowledge import Knowledge, Scope
from engine.model import Schema
from tasks.task import Task

OPENING_CHARACTERS = 3_000  # enough to tell what kind of document it is
SENTENCES_WEIGHED = 16
_SENTENCE_END = re.compile(r"(?<=[.!?:] )|(?<=[。！？：\n])")
_ANY_OBJECT = Schema({"type": "object"}, "answer")


@dataclass(frozen=True, slots=True)
class Routed:
    task: Task | None = None
    by_one_sentence: bool = False
    likely: tuple[str, ...] = ()  # where there is no task: those that it could be


async def route(text: str, tasks: Mapping[str, Task], knowledge: Knowledge, has_model: bool) -> Routed:
    """The router is made for short messages, and a whole document dilutes what it is about.

    So the task that it ranks first is also taken when one heading or sentence is surely about that task.
    """
    opening, scope = text[:OPENING_CHARACTERS], Scope(frozenset(tasks), ())
    if form := _filled_in(opening, tasks):
        return Routed(form)
    whole = await knowledge.triage(opening, scope)
    first = tasks[whole.tasks[0]]
    if whole.decision == "task":
        return Routed(first)
    # A heading can name a kind of document. Whether a letter makes a request is better left to a model.
    if not has_model or (whole.decision == "choose" and first.output_schema):
        sentences = [sentence for each in _SENTENCE_END.split(opening) if (sentence := each.strip(" \t\n#*-:："))]
        for sentence in sentences[:SENTENCES_WEIGHED]:
            alone = await knowledge.triage(sentence, scope)
            if alone.decision == "task" and alone.tasks[0] == first.name:
                return Routed(first, by_one_sentence=True)
    return Routed(likely=tuple(whole.tasks) if whole.decision == "choose" else ())


def _filled_in(text: str, tasks: Mapping[str, Task]) -> Task | None:
    """The one task that has the most of its fields in the text as `label: value` lines, if most of them are there."""
    lines = {name: len(labelled_lines(task, text)) for name, task in tasks.items()}
    first, *tied = [name for name, count in lines.items() if count == max(lines.values())]
    is_clear = not tied and lines[first] > max(1, len(tasks[first].fields) / 2)
    return tasks[first] if is_clear else None


async def classify(text: str, tasks: Mapping[str, Task], inquiry: Inquiry) -> Task | None:
    def named(reply: Record) -> Record:
        """Models label their answer in many ways, so any one task's name will do."""
        said = [reply["task"]] if "task" in reply else list(reply.values())
        said = [value.get("task") if isinstance(value, dict) else value for value in said]
        names = {str(value).strip().casefold().replace(" ", "_") for value in said}
        if len(known := [name for name in tasks if name.casefold() in names]) == 1:
            return {"task": known[0]}
        if all(pattern("no_task").match(name) for name in names):
            return {"task": None}
        raise Misread("no_such_task", names=", ".join(tasks))

    kinds = "\n".join(f"- {name}: {' '.join(task.description.split())}" for name, task in tasks.items())
    request = words("classify_text", text=quoted("text", text[:OPENING_CHARACTERS]))
    reply = await inquiry.ask(words("classify", kinds=kinds), request, _ANY_OBJECT, named)
    return tasks.get(reply["task"])
