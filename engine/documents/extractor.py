"""Classify, extract, validate, repair."""

import asyncio
import re
from collections.abc import Mapping
from datetime import date

from engine.documents.files import MAX_CHARACTERS
from engine.documents.grounding import Evidence
from engine.documents.inquiry import NEEDS_MODEL, Extraction, Inquiry, NotExtracted
from engine.documents.merging import LongText
from engine.documents.prompting import Misread, quoted, words
from engine.documents.pruning import prune, split
from engine.documents.reading import Reader
from engine.documents.shapes import Record, is_empty
from engine.documents.sorting import Routed, classify, route
from engine.documents.spotting import spot
from engine.knowledge import Knowledge
from engine.loop import Budget
from engine.masking import mask
from engine.model import Model, count_tokens
from tasks import jsonio
from tasks.desk import Profile
from tasks.task import Task
from tasks.values import typed

YEARS = range(1900, 2200)
UNSUPPORTED = "unsupported: the text fits none of the tasks"


class Extractor:
    def __init__(
        self, tasks: Mapping[str, Task], knowledge: Knowledge | None, model: Model | None, profile: Profile
    ) -> None:
        """A text is classified among those of `tasks` that make a record."""
        self.tasks = {name: task for name, task in tasks.items() if task.makes_a_record}
        self.model = model
        self._knowledge = knowledge
        self._profile = profile
        self._readers: dict[tuple[str, int], Reader] = {}

    async def extract(
        self, text: str, task: Task | None, today: date, budget: Budget | None = None, may_only_ask: bool = False
    ) -> Extraction:
        """With no `task` the text is classified first.

        `may_only_ask` is for a chat message that may just ask for the task. Its `data` is then empty.
        """
        result = Extraction(task.name, task.schema_version) if task else Extraction()
        inquiry = Inquiry(self.model, budget, result)
        try:
            evidence = self._evidence(text, today)
            chosen, presumed = (task, False) if task else await self._sort(evidence, inquiry)
            result.task, result.schema_version = chosen.name, chosen.schema_version
            record = await self._read(chosen, evidence, inquiry, may_only_ask)
            if presumed and is_empty(record):
                result.task = result.schema_version = None
                raise NotExtracted(UNSUPPORTED)
            result.data = _with_numbers(chosen, record)
        except NotExtracted as failure:
            result.error = str(failure)
        return result

    async def amend(
        self, task: Task, data: Record, follow_up: str, today: date, budget: Budget | None = None
    ) -> Extraction:
        """The record with a follow-up such as `the budget is 5,000` worked in. What it leaves unsaid stays."""
        result = Extraction(task.name, task.schema_version)
        try:
            said = self._evidence(follow_up, today)
            reader, before = self._reader(task, said), jsonio.dumps(data)
            known = Evidence(f"{before}\n{said.text}", said.context)
            request = words("amend", record=quoted("record", before), text=quoted("follow-up", said.text))
            result.data = await Inquiry(self.model, budget, result).ask(
                reader.instructions,
                request,
                reader.changes,
                lambda reply: reader.settle(_changes(data, reply), known, kept=data),
            )
        except NotExtracted as failure:
            result.error = str(failure)
        return result

    def _evidence(self, text: str, today: date) -> Evidence:
        if len(text) > MAX_CHARACTERS:
            raise NotExtracted(f"the text is longer than {MAX_CHARACTERS:,} characters")
        if today.year not in YEARS:
            raise NotExtracted(f"the date must lie in the years {YEARS[0]} to {YEARS[-1]}")
        if not text.strip():
            raise NotExtracted("there is no text")
        masked, _ = mask(re.sub(r"\r\n?", "\n", text).strip())
        return Evidence(masked, self._profile.context(today))

    def _reader(self, task: Task, evidence: Evidence) -> Reader:
        key = task.name, task.schema_version
        if key not in self._readers or self._readers[key].task is not task:
            self._readers[key] = Reader(task, evidence.context, self._profile.zone)
        return self._readers[key]

    async def _sort(self, evidence: Evidence, inquiry: Inquiry) -> tuple[Task, bool]:
        """The text's task, and whether that is only presumed, so that an empty record disproves it."""
        tasks = list(self.tasks.values())
        routed = Routed()
        if self._knowledge and tasks:
            routed = await route(evidence.text, self.tasks, self._knowledge, has_model=self.model is not None)
        if routed.task:
            return routed.task, routed.by_one_sentence
        if self.model is None:
            if tasks and not any(task.fields for task in tasks):
                raise NotExtracted(NEEDS_MODEL)
            unsure = f"unsure which task fits ({', '.join(routed.likely)}): name one, or set FRONTDESK_MODEL"
            raise NotExtracted(unsure if routed.likely else UNSUPPORTED)
        if len(tasks) == 1 and self._reader(tasks[0], evidence).may_be_empty:
            return tasks[0], True
        if tasks and (named := await classify(evidence.text, self.tasks, inquiry)):
            return named, False
        raise NotExtracted(UNSUPPORTED)

    async def _read(self, task: Task, evidence: Evidence, inquiry: Inquiry, may_only_ask: bool) -> Record:
        if self.model is None:
            if task.output_schema:
                raise NotExtracted(NEEDS_MODEL)
            return await spot(task, evidence, self._knowledge)
        reader, size = self._reader(task, evidence), self._profile.limits.prompt_tokens
        if count_tokens(evidence.text) > size:
            parts = await asyncio.to_thread(lambda: split(prune(evidence.text), size))
            if len(parts) > 1:
                return await LongText(reader, evidence.context, inquiry, size).read(parts)
            evidence = Evidence(parts[0], evidence.context)

        def settle(reply: Record) -> Record:
            return {} if may_only_ask and is_empty(reply) else reader.settle(reply, evidence)

        request = words("message" if may_only_ask else "text", text=quoted("text", evidence.text))
        return await inquiry.ask(reader.instructions, request, reader.part if may_only_ask else reader.whole, settle)


def _with_numbers(task: Task, record: Record) -> Record:
    """A form stores its amounts as text. A record gives them as numbers, as it does under an `output_schema`."""
    numeric = {name: field for name, field in task.fields.items() if field.type in ("money", "number")}
    return record | {name: typed(field, record[name]) for name, field in numeric.items() if name in record}


def _changes(data: Record, reply: Record) -> Record:
    """What the reply changes. A weak model may extract from the follow-up alone, which would wipe the rest."""
    filled = [name for name, value in data.items() if not is_empty(value)]
    wiped = [name for name in filled if name in reply and is_empty(reply[name])]
    if len(wiped) > max(1, len(filled) / 2):
        raise Misread("wiped", names=", ".join(wiped))
    return {name: value for name, value in reply.items() if name not in data or value != data[name]}
