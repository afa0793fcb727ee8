"""Classify, extract, validate, repair."""

import asyncio
import re
from collections.abc import Mapping
from datetime import date

from engine.documents.files import MAX_CHARACTERS
from engine.documents.grounding import Evidence
from engine.documents.inquiry import NEEDS_MODEL, Extraction, Failed, Inquiry
from engine.documents.merging import merge
from engine.documents.phrases import pattern
from engine.documents.pruning import prune, split
from engine.documents.reading import Objection, Reader, quoted
from engine.documents.shapes import Record, is_empty
from engine.knowledge import Knowledge, Scope
from engine.loop import Budget
from engine.masking import mask
from engine.model import Model, Schema, count_tokens
from engine.prompt import prompt_data
from tasks import jsonio, values
from tasks.desk import Profile
from tasks.task import Task

OPENING_CHARACTERS = 3_000  # enough to tell what kind of document it is
UNSUPPORTED = "unsupported: the text fits none of the tasks"


class Extractor:
    def __init__(
        self, tasks: Mapping[str, Task], knowledge: Knowledge | None, model: Model | None, profile: Profile
    ) -> None:
        """A text is classified among those of `tasks` that have an `output_schema` or `fields`."""
        self.tasks = {name: task for name, task in tasks.items() if task.output_schema or task.fields}
        self._knowledge = knowledge
        self._model = model
        self._profile = profile
        self._readers: dict[tuple[str, int], Reader] = {}
        self._any_object = Schema({"type": "object"}, "answer")

    async def extract(self, text: str, task: Task | None, today: date, budget: Budget | None = None) -> Extraction:
        """With no `task` the text is classified first."""
        result = Extraction(task.name, task.schema_version) if task else Extraction()
        inquiry = Inquiry(self._model, budget, result)
        try:
            evidence = self._evidence(text, today)
            chosen = task or await self._classify(evidence, inquiry)
            result.task, result.schema_version = chosen.name, chosen.schema_version
            record = await self._read(chosen, evidence, inquiry) if self._model else _fill(chosen, evidence)
            if task is None and chosen.output_schema and is_empty(record):
                result.task = result.schema_version = None
                raise Failed(UNSUPPORTED)
            result.data = record
        except Failed as failure:
            result.error = str(failure)
        return result

    async def amend(
        self, task: Task, data: Record, words: str, today: date, budget: Budget | None = None
    ) -> Extraction:
        """The record with a follow-up such as `the budget is 5,000` worked in. What it leaves unsaid stays."""
        result = Extraction(task.name, task.schema_version)
        try:
            said = self._evidence(words, today)
            reader, before = self._reader(task, said), jsonio.dumps(data)
            known = Evidence(f"{before}\n{said.text}", said.context)
            request = _words("amend", record=quoted("record", before), text=quoted("follow-up", said.text))
            result.data = await Inquiry(self._model, budget, result).ask(
                reader.instructions, request, reader.changes, lambda reply: reader.settle(_amended(data, reply), known)
            )
        except Failed as failure:
            result.error = str(failure)
        return result

    def _evidence(self, text: str, today: date) -> Evidence:
        if len(text) > MAX_CHARACTERS:
            raise Failed(f"the text is longer than {MAX_CHARACTERS:,} characters")
        if not text.strip():
            raise Failed("there is no text")
        masked, _ = mask(re.sub(r"\r\n?", "\n", text).strip())
        return Evidence(masked, values.Context(today, self._profile.currency, self._profile.languages[0]))

    def _reader(self, task: Task, evidence: Evidence) -> Reader:
        key = task.name, task.schema_version
        if key not in self._readers:
            self._readers[key] = Reader(task, evidence.context)
        return self._readers[key]

    async def _classify(self, evidence: Evidence, inquiry: Inquiry) -> Task:
        if len(self.tasks) == 1 and (only := next(iter(self.tasks.values()))).output_schema:
            return only
        opening = evidence.text[:OPENING_CHARACTERS]
        if self._knowledge:
            triage = await self._knowledge.triage(opening, Scope(frozenset(self.tasks), ()))
            if triage.decision == "task":
                return self.tasks[triage.tasks[0]]
            if self._model is None and triage.decision == "choose":
                raise Failed(f"unsure which task fits ({', '.join(triage.tasks)}): name one, or set FRONTDESK_MODEL")
        if not self.tasks or (self._model is None and any(task.fields for task in self.tasks.values())):
            raise Failed(UNSUPPORTED)
        kinds = "\n".join(f"- {name}: {task.description}" for name, task in self.tasks.items())
        request = _words("classify_text", text=quoted("text", opening))
        reply = await inquiry.ask(_words("classify", kinds=kinds), request, self._any_object, self._named)
        if reply["task"] is None:
            raise Failed(UNSUPPORTED)
        return self.tasks[reply["task"]]

    def _named(self, reply: Record) -> Record:
        """Models label their answer in many ways, so any one task's name will do."""
        said = [reply["task"]] if "task" in reply else list(reply.values())
        said = [value.get("task") if isinstance(value, dict) else value for value in said]
        names = {str(value).strip().casefold().replace(" ", "_") for value in said}
        if len(named := [name for name in self.tasks if name.casefold() in names]) == 1:
            return {"task": named[0]}
        if all(pattern("no_task").match(name) for name in names):
            return {"task": None}
        raise Objection("no_such_task", names=", ".join(self.tasks))

    async def _read(self, task: Task, evidence: Evidence, inquiry: Inquiry) -> Record:
        reader, size = self._reader(task, evidence), self._profile.limits.prompt_tokens
        parts = [evidence.text]
        if count_tokens(evidence.text) > size:
            parts = await asyncio.to_thread(lambda: split(prune(parts[0]), size))
        if len(parts) == 1:
            request, evidence = _words("text", text=quoted("text", parts[0])), Evidence(parts[0], evidence.context)
            return await inquiry.ask(reader.instructions, request, reader.whole, lambda r: reader.settle(r, evidence))
        records = [
            await _read_part(reader, Evidence(part, evidence.context), number, len(parts), inquiry)
            for number, part in enumerate(parts, start=1)
        ]
        return await _join(reader, records, evidence.context, inquiry)


async def _read_part(reader: Reader, part: Evidence, number: int, parts: int, inquiry: Inquiry) -> Record:
    request = _words("part", number=number, parts=parts, text=quoted("text", part.text))
    try:
        return await inquiry.ask(reader.instructions, request, reader.part, lambda r: reader.settle(r, part, False))
    except Failed as failure:
        raise Failed(f"part {number} of {parts}: {failure}") from None


async def _join(reader: Reader, records: list[Record], context: values.Context, inquiry: Inquiry) -> Record:
    """The model is asked only about what the parts disagree on, and cannot drop what code has joined."""
    joined, disputed = merge(records, reader.shape)
    if not disputed:
        if problem := reader.problem(joined):
            raise Failed(f"the parts together do not fit the schema: {problem}")
        return joined
    known = Evidence(jsonio.dumps(records), context)

    def settle(reply: Record) -> Record:
        if undecided := [name for name in disputed if name not in reply]:
            raise Objection("undecided", names=", ".join(undecided))
        return reader.settle(joined | {name: reply[name] for name in disputed}, known)

    request = _words("merge", values=quoted("values", jsonio.dumps(disputed)))
    return await inquiry.ask(reader.instructions, request, reader.changes, settle)


def _amended(data: Record, reply: Record) -> Record:
    """A weak model may extract from the follow-up alone, which would wipe the rest."""
    filled = [name for name, value in data.items() if not is_empty(value)]
    wiped = [name for name in filled if name in reply and is_empty(reply[name])]
    if len(wiped) > max(1, len(filled) / 2):
        raise Objection("wiped", names=", ".join(wiped))
    return data | reply


def _fill(task: Task, evidence: Evidence) -> Record:
    """With no model: values that code can spot, and those on a line of their own as `label: value`."""
    if task.output_schema:
        raise Failed(NEEDS_MODEL)
    found = values.find(task.fields, evidence.text, evidence.context)
    for name, field in task.fields.items():
        labels = field.label.values() if isinstance(field.label, dict) else [field.label or name]
        spellings = "|".join(map(re.escape, (name, name.replace("_", " "), *labels)))
        line = re.search(rf"^[ \t]*(?:{spellings})[ \t]*[:：](.+)$", evidence.text, re.IGNORECASE | re.MULTILINE)
        if line and field.type != "file":
            found[name] = values.read(field, line[1], evidence.context)
    record: Record = dict.fromkeys(task.fields)
    for name, reading in found.items():
        match reading:
            case values.Value(stored):
                record[name] = stored
            case values.Ambiguous(candidates):
                raise Failed(f"{name} could be {' or '.join(map(str, candidates))}")
            case values.Invalid(why):
                raise Failed(f"{name} is not valid: {why.replace('_', ' ')}")
    return record


def _words(key: str, **details: object) -> str:
    return str(prompt_data("documents")[key].format_map(details))
