"""One task, compiled once: what the model is told, and how its reply becomes a checked record."""

from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from engine.documents.dating import day_meant, moment_meant
from engine.documents.grounding import Evidence
from engine.documents.phrases import pattern
from engine.documents.prompting import Misread, quoted, words
from engine.documents.shapes import Leaf, Record, Shape, completed, for_the_model, leaves, with_nulls_allowed
from engine.model import Schema
from tasks import jsonio, values
from tasks.basics import in_language
from tasks.task import NUMERIC, Field, Task

CODE_LETTERS = 3  # `USD` is a true reading of `$`, so a value this short is never taken for a copy


def schema_of(task: Task) -> Record:
    """A task made of `fields` gives each of them, as null where the text does not."""
    return task.output_schema or with_nulls_allowed(values.json_schema(task.fields))


class Reader:
    def __init__(self, task: Task, context: values.Context, zone: ZoneInfo) -> None:
        self.task = task
        self._zone = zone
        schema = schema_of(task)
        self.shape = Shape.of(schema)
        self._strict = Schema(schema, task.name)
        self._strict_part = Schema(with_nulls_allowed(schema), task.name)
        if task.output_schema:
            shown, asked = for_the_model(schema, marked=True), for_the_model(schema, marked=False)
        else:  # code reads a field from the text's own words, such as `20 EUR`, which its schema would not take
            shown = _fields_schema(task)
            asked = {"type": "object", "properties": {name: {} for name in task.fields}}
        self.whole = Schema(asked, task.name)
        self.part = Schema(with_nulls_allowed(asked), task.name)
        self.changes = Schema(with_nulls_allowed(asked) | {"required": []}, task.name)
        self.instructions = _instructions(task, jsonio.dumps(shown))
        self._example_values = {
            (leaf.names, leaf.value)
            for example in task.examples
            for leaf in leaves(example.output or {}, self.shape)
            if _could_be_copied(leaf) and Evidence(example.input, context).supports(leaf.value)
        }

    @property
    def may_be_empty(self) -> bool:
        """Whether the schema takes a record that says nothing."""
        required = self.shape.get("required") or ()
        nothing: Record = {name: [] if self.shape[name].allows("array") else None for name in required}
        return bool(self.task.output_schema) and self._strict.fits(nothing)

    def settle(self, reply: Record, evidence: Evidence, whole: bool = True, kept: Record | None = None) -> Record:
        """The record, once it fits the schema and the text. `kept` has the properties that were checked before.

        Raises Misread.
        """
        fields = self.task.fields
        if fields:
            if reply and fields.keys().isdisjoint(reply):
                raise Misread("undecided", names=", ".join(fields))
            read = {name: _field_value(name, fields[name], reply[name], evidence) for name in fields if name in reply}
            return dict.fromkeys(fields) | (kept or {}) | read
        for leaf in list(leaves(reply, self.shape)):
            leaf.holder[leaf.path[-1]] = self._checked(leaf, evidence)
        record = (kept or {}) | reply
        record = completed(record, self.shape) if whole else record
        if problem := self.problem(record, whole):
            raise Misread("schema", problem=problem)
        return record

    def problem(self, record: Record, whole: bool = True) -> str | None:
        return (self._strict if whole else self._strict_part).problem(record)

    def _checked(self, leaf: Leaf, evidence: Evidence) -> Any:
        value, when = leaf.value, leaf.shape.get("x-when")
        if isinstance(value, str):
            if _stands_for_null(leaf, evidence):
                return None
            if leaf.shape.get("format") == "date":
                return day_meant(leaf, value, when, evidence).isoformat()
            if leaf.shape.get("format") == "date-time":
                moment = moment_meant(leaf, value, when, evidence, self._zone).isoformat()
                return moment.replace("+00:00", "Z") if value.endswith("Z") else moment
        if (leaf.names, value) in self._example_values and not evidence.supports(value):
            raise Misread("copied", place=leaf, value=value)
        if invented := evidence.invented(leaf):
            raise Misread("invented", place=leaf, value=invented)
        return value


def _instructions(task: Task, schema: str) -> str:
    rules = [
        words("extract", description=task.description.strip()),
        *([words("dates")] if '-or-words"' in schema else []),
        *([words("times")] if '"date-time-or-words"' in schema else []),
        words("schema", schema=schema),
    ]
    unsaid = dict.fromkeys(task.fields)
    examples = [
        words("example", text=quoted("example", example.input.strip()), record=jsonio.dumps(unsaid | example.output))
        for example in task.examples
        if example.output is not None
    ]
    return "\n\n".join(["\n".join(rules), *([words("examples"), *examples] if examples else [])])


def _fields_schema(task: Task) -> Record:
    """With what the chat would tell a person about each field: its question, and the options' labels."""
    required = {name: field.model_copy(update={"optional": False}) for name, field in task.fields.items()}
    schema = for_the_model(values.json_schema(required), marked=True)
    for name, field in task.fields.items():
        rule = schema["properties"][name]
        notes = [in_language(field.ask, "en")] if field.ask else []
        notes += [f"{key}: {in_language(label, 'en')}." for key, label in field.options.items()]
        if field.type in ("money", "number"):
            del rule["pattern"]
            notes.append(words("figure"))
        rule["type"] = "null" if field.type == "file" else [rule["type"], "null"]
        rule |= {"enum": [*field.options, None]} if field.options else {}
        rule |= {"description": " ".join(notes)} if notes else {}
    return dict(schema)


def _could_be_copied(leaf: Leaf) -> bool:
    """Not so a value that the schema itself offers, such as `present` for the end of a job."""
    if any(leaf.shape.get(keyword) is not None for keyword in ("enum", "const", "format")):
        return False
    if not isinstance(leaf.value, str):
        return bool(leaf.value != leaf.shape.get("default"))
    offered = " ".join(str(leaf.shape.get(keyword)) for keyword in ("pattern", "default"))
    return leaf.value not in offered and not (leaf.value.isascii() and len(leaf.value) <= CODE_LETTERS)


def _stands_for_null(leaf: Leaf, evidence: Evidence) -> bool:
    """`N/A` and the like, unless they are the text's own words or one of the schema's choices."""
    if not pattern("not_said").fullmatch(leaf.value) or not leaf.shape.allows("null") or leaf.shape.get("enum"):
        return False
    return leaf.shape.get("format") is not None or leaf.value.casefold() not in evidence.plain


def _field_value(name: str, field: Field, given: Any, evidence: Evidence) -> Any:
    if given is None or given == "" or field.type == "file":
        return None
    if field.type == "date" and isinstance(given, str):
        day = day_meant(name, given, field.when, evidence)
        reading = values.accept(field, day, evidence.context)
    else:
        reading = values.accept(field, given, evidence.context)
    if not isinstance(reading, values.Value):
        why = reading.why.replace("_", " ") if isinstance(reading, values.Invalid) else "ambiguous"
        raise Misread("field", place=name, value=given, why=why)
    if field.type not in ("text", "choice", "yes_no", "date"):
        traced = evidence.reads_as(field, reading.stored)
        if isinstance(traced, values.Invalid):
            raise Misread("field", place=name, value=given, why=traced.why.replace("_", " "))
        if traced is None and not _is_written(field, reading.stored, evidence):
            raise Misread("invented", place=name, value=given)
    return reading.stored


def _is_written(field: Field, stored: values.Stored, evidence: Evidence) -> bool:
    """The chat's reader passes over figures such as `$40/unit` and `20-30`, which a model can read."""
    return field.type in NUMERIC and evidence.has_figure(Decimal(stored))
