"""A task's `fields`, filled by code alone."""

import re
from datetime import date

from engine.documents.dating import likely_days
from engine.documents.grounding import Evidence
from engine.documents.inquiry import Failed
from engine.documents.shapes import Record
from tasks import values
from tasks.task import Field, Task


def spot(task: Task, evidence: Evidence) -> Record:
    """Values that code can tell by their form, and those on a line of their own as `label: value`."""
    text, context = evidence.text, evidence.context
    found = values.find(task.fields, text, context)
    labelled = {name: words for name, field in task.fields.items() if (words := _labelled(name, field, text))}
    found |= {name: values.read(task.fields[name], words, context) for name, words in labelled.items()}
    name, first = next(iter(task.fields.items()))
    if first.type == "text" and not first.pattern and name not in found:
        found[name] = values.read(first, text, context)  # as in chat: "my laptop won't charge" is the problem

    record: Record = dict.fromkeys(task.fields)
    for name, reading in found.items():
        match _one_day(task.fields[name], reading, labelled.get(name), context.today):
            case values.Value(stored):
                record[name] = stored
            case values.Ambiguous(candidates):
                raise Failed(f"{name} could be {' or '.join(map(str, candidates))}")
            case values.Invalid(why):
                raise Failed(f"{name} is not valid: {why.replace('_', ' ')}")
    return record


def _one_day(field: Field, reading: values.Reading, words: str | None, today: date) -> values.Reading:
    """Convention chooses among the readings of one date, but never between two dates that the text gives."""
    if field.type != "date" or not isinstance(reading, values.Ambiguous):
        return reading
    lacks_only_the_year = len({str(candidate)[5:] for candidate in reading.candidates}) == 1
    days = likely_days(reading, words or "", field.when, today) if words or lacks_only_the_year else []
    return values.Value(str(days[0])) if len(days) == 1 else reading


def _labelled(name: str, field: Field, text: str) -> str | None:
    labels = field.label.values() if isinstance(field.label, dict) else [field.label or name]
    spellings = "|".join(map(re.escape, (name, name.replace("_", " "), *labels)))
    line = re.search(rf"^[ \t*•-]*(?:{spellings})[ \t*]*[:：][ \t*]*(\S.*)$", text, re.IGNORECASE | re.MULTILINE)
    return line[1] if line and field.type != "file" else None
