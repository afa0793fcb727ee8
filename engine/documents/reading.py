"""One task, compiled once: what the model is told, and how its reply becomes a checked record."""

import re
from datetime import date
from typing import Any

from engine.documents.grounding import DATE, Evidence
from engine.documents.phrases import pattern
from engine.documents.shapes import Leaf, Record, Shape, leaves, with_dates_in_words, with_nulls_allowed
from engine.model import Schema, fence
from engine.prompt import prompt_data
from tasks import jsonio, values
from tasks.task import Field, Task

CODE_LETTERS = 3  # `USD` is a true reading of `$`, so so short a value is never taken for a copy


class Objection(Exception):
    """What is wrong with a reply, in words for the model."""

    def __init__(self, key: str, **details: object) -> None:
        super().__init__(prompt_data("documents")["objections"][key].format_map(details))


def quoted(label: str, text: str) -> str:
    """Fenced as data, and whole."""
    return fence(label, text, limit=len(text) + 1)


def schema_of(task: Task) -> Record:
    """A task made of `fields` gives each of them, as null where the text does not."""
    return task.output_schema or with_nulls_allowed(values.json_schema(task.fields))


class Reader:
    def __init__(self, task: Task, context: values.Context) -> None:
        self.task = task
        schema = schema_of(task)
        self.shape = Shape.of(schema)
        self._strict = Schema(schema, task.name)
        self._strict_part = Schema(with_nulls_allowed(schema), task.name)
        shown = with_dates_in_words(schema)
        # Fields are read by code, which takes `20 EUR` for an amount although their schema would not.
        asked = shown if task.output_schema else {"type": "object", "properties": {name: {} for name in task.fields}}
        self.whole = Schema(asked, task.name)
        self.part = Schema(with_nulls_allowed(asked), task.name)
        self.changes = Schema(asked | {"required": []}, task.name)
        self.instructions = self._instructions(shown)
        self._example_values = {
            (leaf.names, leaf.value)
            for example in task.examples
            for leaf in leaves(example.output or {}, self.shape)
            if _could_be_copied(leaf) and Evidence(example.input, context).supports(leaf.value)
        }

    def _instructions(self, schema: Record) -> str:
        words = prompt_data("documents")
        examples = [
            words["example"].format(text=quoted("example", example.input.strip()), record=jsonio.dumps(example.output))
            for example in self.task.examples
            if example.output is not None
        ]
        rules = words["extract"].format(description=self.task.description, schema=jsonio.dumps(schema))
        return "\n\n".join([rules, *([words["examples"], *examples] if examples else [])])

    def settle(self, reply: Record, evidence: Evidence, whole: bool = True) -> Record:
        """The reply with its dates resolved, once it fits the schema and the text. Raises Objection."""
        if not self.task.output_schema:
            fields = self.task.fields
            if reply and fields.keys().isdisjoint(reply):
                raise Objection("undecided", names=", ".join(fields))
            return {name: _field_value(name, field, reply.get(name), evidence) for name, field in fields.items()}
        found = list(leaves(reply, self.shape))
        resolved = {leaf.path for leaf in found if _resolve_date(leaf, evidence)}
        if problem := self.problem(reply, whole):
            raise Objection("schema", problem=problem)
        for leaf in found:
            if leaf.path not in resolved and evidence.lacks(leaf):
                key = "computed_date" if leaf.shape.get("format") == "date" else "invented"
                raise Objection(key, place=leaf, value=leaf.value)
            if (leaf.names, leaf.value) in self._example_values and not evidence.supports(leaf.value):
                raise Objection("copied", place=leaf, value=leaf.value)
        return reply

    def problem(self, record: Record, whole: bool = True) -> str | None:
        return (self._strict if whole else self._strict_part).problem(record)


def _could_be_copied(leaf: Leaf) -> bool:
    closed = any(leaf.shape.get(keyword) is not None for keyword in ("enum", "const", "format"))
    return not closed and not (isinstance(leaf.value, str) and leaf.value.isascii() and len(leaf.value) <= CODE_LETTERS)


def _resolve_date(leaf: Leaf, evidence: Evidence) -> bool:
    """Replaces words such as `next Friday` by their date, and says whether it did."""
    words = leaf.value
    if leaf.shape.get("format") != "date" or not isinstance(words, str) or re.fullmatch(r"\d{4}-\d\d-\d\d", words):
        return False
    match values.read(DATE, words, evidence.context):
        case values.Value(stored):
            days = [str(stored)]
        case values.Ambiguous(candidates):
            days = _likely(sorted(map(str, candidates)), words, leaf.shape.get("x-when"), evidence.context.today)
        case values.Invalid():
            raise Objection("unreadable_date", place=leaf, value=words)
    if not evidence.supports(words):
        raise Objection("invented", place=leaf, value=words)
    if len(days) > 1:
        raise Objection("which_date", place=leaf, value=words, days=" or ".join(days), today=evidence.context.today)
    leaf.holder[leaf.path[-1]] = days[0]
    return True


def _likely(candidates: list[str], words: str, when: str | None, today: date) -> list[str]:
    """A document cannot be asked what it meant, so convention settles what it can. The model judges the rest."""
    days = [date.fromisoformat(candidate) for candidate in candidates]
    if len({(day.month, day.day) for day in days}) == 1:  # no year was given
        return [str(min(days, key=lambda day: abs(day - today)))]
    if re.search(r"\d[./-]\d", words):  # day and month could be either way round
        return candidates
    coming, past = [day for day in days if day > today], [day for day in days if day <= today]
    if coming and (not past or when == "future" or pattern("deadline").search(words)):
        return [str(coming[0])]
    return [str(past[-1])] if not coming or when == "past" else candidates


def _field_value(name: str, field: Field, given: Any, evidence: Evidence) -> Any:
    if given is None or given == "" or field.type == "file":
        return None
    reading = None if isinstance(given, dict | list) else values.accept(field, given, evidence.context)
    if not isinstance(reading, values.Value):
        raise Objection("field", place=name, value=given)
    if field.type not in ("text", "choice", "yes_no"):
        traced = values.traces(field, reading.stored, [(evidence.text, evidence.context)])
        if not isinstance(traced, values.Value):
            raise Objection("invented" if traced is None else "field", place=name, value=given)
    return reading.stored
