"""Many documents at once: a bounded number in hand, and results in the order of the input."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from bot.batches.sources import Document
from engine.documents.extractor import Extractor
from engine.documents.finished import Finished, key_of
from engine.documents.inquiry import Extraction
from engine.documents.shapes import Record
from tasks.task import Task

log = logging.getLogger(__name__)

READ_AHEAD = 16  # documents for each worker that may be finished while an earlier, slow one is awaited
SECONDS_BETWEEN_STARTS = 0.001  # calls that start together end together, and then each waits while all are handled


@dataclass
class Batch:
    extractor: Extractor
    task: Task | None
    also: Mapping[str, Sequence[Task]]  # further versions to write, by the task's name
    today: date
    concurrency: int
    finished: Finished | None = None
    _turnstile: asyncio.Lock = field(default_factory=asyncio.Lock, init=False)

    async def run(self, documents: Iterator[Document], write: Callable[[list[Record]], None]) -> None:
        """Calls `write` with each document's lines."""
        workers = asyncio.Semaphore(self.concurrency)
        waiting: asyncio.Queue[asyncio.Task[list[Record]] | None] = asyncio.Queue(self.concurrency * READ_AHEAD)

        async def work(document: Document) -> list[Record]:
            async with workers:
                return [{"source": document.source, **line} for line in await self._lines(document)]

        async def read() -> None:
            # In a thread, since a pipe may be slow and a PDF takes time to parse.
            while document := await asyncio.to_thread(next, documents, None):
                await waiting.put(group.create_task(work(document)))
            await waiting.put(None)

        async with asyncio.TaskGroup() as group:
            group.create_task(read())
            while lines := await waiting.get():
                write(await lines)

    async def _lines(self, document: Document) -> list[Record]:
        first = await self._line(document, self.task)
        others = [task for task in self.also.get(first["task"], ()) if task.schema_version != first["schema_version"]]
        return [first, *[await self._line(document, task) for task in others]]

    async def _line(self, document: Document, task: Task | None) -> Record:
        if document.problem:
            return _failure(task, document.problem)
        key = key_of(self._setup, task and task.name, task and task.schema_version, document.source, document.text)
        if self.finished and (line := self.finished.get(key)):
            return dict(line)
        async with self._turnstile:
            await asyncio.sleep(SECONDS_BETWEEN_STARTS)
        try:
            line = (await self.extractor.extract(document.text, task, self.today)).line()
        except Exception as error:
            log.exception("Extraction from %s crashed", document.source)
            return _failure(task, f"a fault in Frontdesk: {error!r}")
        if self.finished and "data" in line:
            self.finished.put(key, line)
        return line

    @cached_property
    def _setup(self) -> str:
        tasks = [self.task] if self.task else list(self.extractor.tasks.values())
        return key_of(self.today, repr(tasks), repr([self.also.get(task.name) for task in tasks]))


def _failure(task: Task | None, error: str) -> Record:
    return (Extraction(task.name, task.schema_version, error=error) if task else Extraction(error=error)).line()
