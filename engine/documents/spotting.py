"""A task's `fields`, filled by code alone."""

import asyncio
import re
from datetime import date

from engine.documents.dating import likely_days
from engine.documents.grounding import Evidence
from engine.documents.inquiry import NotExtracted
from engine.documents.phrases import pattern
from engine.documents.shapes import Record
from engine.knowledge import Knowledge
from tasks import values
from tasks.basics import translations
from tasks.task import Field, Task
from tasks.values.reading import UNREADABLE


async def spot(task: Task, evidence: Evidence, knowledge: Knowledge | None) -> Record:
    """Values that code can tell by their form or their `label:`, and the option that the text clearly means."""
    text, context = evidence.text, evidence.context
    found = await asyncio.to_thread(values.find, task.fields, text, context)
    labelled = labelled_lines(task, text)
    found |= {name: values.read(task.fields[name], words, context) for name, words in labelled.items()}
    name, first = next(iter(task.fields.items()))
    if first.type == "text" and not first.pattern and name not in found:
        found[name] = values.read(first, text, context)  # as in chat: "my laptop won't charge" is the problem
    for name, field in task.fields.items():
        if name in labelled and (pattern("not_said").fullmatch(labelled[name]) or not labelled[name].strip("-—")):
            if field.type == "text" or isinstance(found[name], values.Invalid):
                del found[name]
        elif knowledge and field.options and found.get(name, UNREADABLE) == UNREADABLE:
            ways = {key: [*translations(label), *field.synonyms.get(key, [])] for key, label in field.options.items()}
            if meant := await knowledge.closest(labelled.get(name, text), ways):
                found[name] = values.Value(meant)

    record: Record = dict.fromkeys(task.fields)
    for name, reading in found.items():
        match _one_day(task.fields[name], reading, labelled.get(name), context.today):
            case values.Value(stored):
                record[name] = stored
            case values.Ambiguous(candidates):
                raise NotExtracted(f"{name} could be {' or '.join(map(str, candidates))}")
            case values.Invalid(why):
                raise NotExtracted(f"{name} is not valid: {why.replace('_', ' ')}")
    return record


def _one_day(field: Field, reading: values.Reading, words: str | None, today: date) -> values.Reading:
    """Convention chooses among the readings of one date, but never between two dates that the text gives."""
    if field.type != "date" or not isinstance(reading, values.Ambiguous):
        return reading
    lacks_only_the_year = len({str(candidate)[5:] for candidate in reading.candidates}) == 1
    days = likely_days(reading, words or "", field.when, today) if words or lacks_only_the_year else []
    return values.Value(str(days[0])) if len(days) == 1 else reading


def labelled_lines(task: Task, text: str) -> dict[str, str]:
    """The words after each field's name or label, on lines such as `Note: dented`."""
    lines = {}
    for name, field in task.fields.items():
        labels = "|".join(map(re.escape, (name, name.replace("_", " "), *translations(field.label or name))))
        line = re.search(rf"^[ \t*•-]*(?:{labels})[ \t*]*[:：][ \t*]*(\S.*)$", text, re.IGNORECASE | re.MULTILINE)
        if line and field.type != "file":
            lines[name] = line[1].strip()
    return lines
