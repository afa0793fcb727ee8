"""A long text: read in parts, whose records are then joined."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.documents.grounding import Evidence
from engine.documents.inquiry import Inquiry, NotExtracted
from engine.documents.prompting import Misread, quoted, words
from engine.documents.reading import Reader
from engine.documents.shapes import Record, Shape, completed, is_empty
from engine.model import count_tokens
from tasks import jsonio
from tasks.values import Context


class _Disagreement(Exception):
    pass


@dataclass
class LongText:
    reader: Reader
    context: Context
    inquiry: Inquiry
    tokens: int  # of text, in one call

    async def read(self, parts: Sequence[str]) -> Record:
        records = [await self._part(part, number, len(parts)) for number, part in enumerate(parts, start=1)]
        record = completed(await self._joined(records), self.reader.shape)
        if not self.reader.task.fields and (problem := self.reader.problem(record)):
            raise NotExtracted(f"the parts together do not fit the schema: {problem}")
        return record

    async def _part(self, text: str, number: int, parts: int) -> Record:
        reader, evidence = self.reader, Evidence(text, self.context)
        request = words("part", number=number, parts=parts, text=quoted("text", text))
        try:
            return await self.inquiry.ask(
                reader.instructions, request, reader.part, lambda reply: reader.settle(reply, evidence, whole=False)
            )
        except NotExtracted as failure:
            raise NotExtracted(f"part {number} of {parts}: {failure}") from None

    async def _joined(self, records: list[Record]) -> Record:
        """The model is asked only about what the parts disagree on, and cannot drop what code has joined."""
        joined, disputed = _merge(records, self.reader.shape)
        if not disputed:
            return joined
        given = jsonio.dumps(disputed)
        if count_tokens(given) > self.tokens and len(records) > 2:
            half = len(records) // 2
            return await self._joined([await self._joined(records[:half]), await self._joined(records[half:])])
        known = Evidence(given, self.context)

        def settle(reply: Record) -> Record:
            if undecided := [name for name in disputed if is_empty(reply.get(name))]:
                raise Misread("undecided", names=", ".join(undecided))
            return self.reader.settle({name: reply[name] for name in disputed}, known, whole=False, kept=joined)

        request = words("merge", values=quoted("values", given))
        return await self.inquiry.ask(self.reader.instructions, request, self.reader.changes, settle)


def _merge(records: Sequence[Record], shape: Shape) -> tuple[Record, Record]:
    """What code can join, and for each other property, such as a summary, the values that the parts gave."""
    joined, disputed = {}, {}
    for name, given in _by_name(records).items():
        try:
            joined[name] = _join(given, shape[name])
        except _Disagreement:
            disputed[name] = _distinct([value for value in given if not is_empty(value)])
    return joined, disputed


def _join(given: list[Any], shape: Shape) -> Any:
    said = [value for value in given if not is_empty(value)]
    if not said:
        return next((value for value in given if value is not None), None)
    if all(isinstance(value, dict) for value in said):
        return {name: _join(inner, shape[name]) for name, inner in _by_name(said).items()}
    if all(isinstance(value, list) for value in said):
        # Equal items within one part are two real lines. Across parts they are one thing, said twice.
        items: list[Any] = []
        seen: set[str] = set()
        for value in said:
            items += [item for item in value if _key(item) not in seen]
            seen.update(map(_key, value))
        if len(items) > (shape.get("maxItems") or len(items)):
            raise _Disagreement
        return items
    if len(_distinct(said)) > 1:
        raise _Disagreement
    return said[0]


def _by_name(records: Sequence[Record]) -> dict[str, list[Any]]:
    by_name: dict[str, list[Any]] = {}
    for record in records:
        for name, value in record.items():
            by_name.setdefault(name, []).append(value)
    return by_name


def _distinct(given: list[Any]) -> list[Any]:
    return list({_key(value): value for value in given}.values())


def _key(value: Any) -> str:
    return jsonio.dumps(value).casefold()
