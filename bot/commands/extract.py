"""`frontdesk extract`: documents in, checked records out."""

import asyncio
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from datetime import date
from io import TextIOWrapper
from itertools import chain
from pathlib import Path
from typing import Literal, TextIO

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from bot.batches.batch import Batch
from bot.batches.sources import STANDARD_INPUT, Document, Kind, documents_in, files_in, kind_of
from bot.batches.spreadsheet import Spreadsheet
from bot.batches.tally import Tally
from bot.commands.output import remark
from bot.documents import Documents, desk_at, open_documents, operators_scope, task_named
from bot.finished import FinishedWork
from bot.mistake import Mistake
from bot.settings import Settings
from engine.documents.shapes import Record
from tasks import jsonio
from tasks.task import Task

RESUME_SUFFIX = ".resume"


@dataclass(frozen=True)
class Options:
    paths: list[Path]
    desk: Path | None
    task: str | None
    all_versions: bool
    column: str | None
    input_format: Kind | None
    output: Path | None
    format: Literal["jsonl", "csv"] | None
    date: date | None
    concurrency: int
    resume: bool


def run(options: Options) -> bool:
    """Whether every document passed."""
    if options.output == Path("-"):
        options = replace(options, output=None)
    try:
        tally = asyncio.run(_extract(options))
    except* (OSError, sqlite3.Error) as failures:  # a full disk, or a pipe whose reader has gone
        raise Mistake(f"The results cannot be written: {failures.exceptions[0]}") from None
    if not tally.total:
        raise Mistake("There are no documents in the input.")
    print(tally, file=sys.stderr)
    if tally.failed and options.output:
        print(f"The errors are in {options.output}. Add --resume to try those documents again.", file=sys.stderr)
    return not tally.failed


async def _extract(options: Options) -> Tally:
    files = _inputs(options)
    if options.column and not options.input_format and all(kind_of(path) == "text" for path in files):
        options = replace(options, input_format="csv")  # a pipe, or a spreadsheet's "Text (tab delimited)"
    desk = desk_at(options.desk)
    task = task_named(desk, operators_scope(desk), options.task) if options.task else None
    also = {name: list(each.values()) for name, each in desk.versions.items()} if options.all_versions else {}
    tally, stream = Tally(), _documents(files, options)
    if options.output and options.output.exists():
        stream = _unless_all_unreadable(stream, len(files), options.output)
    settings = Settings.of(desk.folder)
    # The embedding model is slow to load. It classifies, and with no language model it picks a choice's option.
    learn = task is None or (not settings.get("FRONTDESK_MODEL") and any(each.options for each in task.fields.values()))
    async with open_documents(desk, settings, learn) as documents:
        remark(documents.knowledge.notice if documents.knowledge else None)
        with ExitStack() as stack:
            finished, today = None, options.date or documents.today()
            if options.output:
                finished = stack.enter_context(closing(_finished(options.output, options.resume)))
                today = finished.date_of_run(options.date, today)
            write = _writer(options, _versions_written(documents, task, also), stack)
            advance = _progress_bar(files, options, stack)

            def deliver(lines: list[Record]) -> None:
                for line in lines:
                    write(line)
                    tally.add(line)
                advance()

            batch = Batch(documents.extractor, task, also, today, options.concurrency, finished)
            await batch.run(stream, deliver)
    return tally


def _inputs(options: Options) -> list[Path]:
    if not options.paths and sys.stdin.isatty():
        raise Mistake("Name the files or folders to read, or pipe a text in.")
    if options.resume and not options.output:
        raise Mistake("--resume needs --output, the file that the interrupted run was writing.")
    files = list(dict.fromkeys(files_in(options.paths or [STANDARD_INPUT])))
    if output := options.output:
        for path in [*options.paths, *files]:
            if output.resolve().is_relative_to(path.resolve()) or (
                output.exists() and path.exists() and output.samefile(path)
            ):
                raise Mistake(f"The output {output} would be written over or into the input {path}. Choose another.")
        if STANDARD_INPUT in files and output.exists() and output.samefile("/dev/stdin"):
            raise Mistake(f"The output {output} is also the standard input. Choose another.")
    return files


def _documents(files: list[Path], options: Options) -> Iterator[Document]:
    for path in files:
        yield from documents_in(path, options.column, options.input_format)


def _unless_all_unreadable(documents: Iterator[Document], files: int, output: Path) -> Iterator[Document]:
    """A mistyped file or column must not cost the results of an earlier run."""
    first: list[Document] = []
    for document in documents:
        first.append(document)
        if not document.problem or len(first) > files:
            return chain(first, documents)
    cause = f"{first[0].source}: {first[0].problem}" if first else "There are no documents in the input"
    raise Mistake(f"{cause}. {output} is left as it was.")


def _finished(output: Path, resume: bool) -> FinishedWork:
    path = output.with_name(output.name + RESUME_SUFFIX)
    if (output.exists() and not output.is_file()) or not output.parent.is_dir():
        raise Mistake(f"--output must name a file in a folder that exists, not {output}.")
    if resume and output.exists() and not path.exists():
        raise Mistake(f"{path} is missing, so the run cannot be resumed. Without --resume, {output} is written anew.")
    finished = FinishedWork(path)
    if not resume:
        finished.clear()
    return finished


def _versions_written(documents: Documents, task: Task | None, also: dict[str, list[Task]]) -> list[Task]:
    newest = [task] if task else documents.extractor.tasks.values()
    return [version for each in newest for version in (each, *also.get(each.name, ()))]


def _writer(options: Options, tasks: list[Task], stack: ExitStack) -> Callable[[Record], None]:
    output = options.output
    as_csv = options.format == "csv" if options.format else bool(output and output.suffix.lower() == ".csv")
    stream: TextIO = sys.stdout
    if output:
        try:  # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark
            stream = stack.enter_context(output.open("w", encoding="utf-8-sig" if as_csv else "utf-8", newline=""))
        except OSError as error:
            raise Mistake(f"{output} cannot be written: {error.strerror}.") from None
    elif isinstance(stream, TextIOWrapper):
        stream.reconfigure(newline="")  # CSV has line ends of its own
    sheet = Spreadsheet(stream, tasks) if as_csv else None

    def write(line: Record) -> None:
        if sheet:
            sheet.write(line)
        else:
            stream.write(f"{jsonio.dumps(line)}\n")
        stream.flush()

    return write


def _progress_bar(files: list[Path], options: Options, stack: ExitStack) -> Callable[[], None]:
    if not sys.stderr.isatty() or (sys.stdout.isatty() and not options.output):
        return lambda: None
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    progress = stack.enter_context(Progress(*columns, console=Console(stderr=True), redirect_stdout=False))
    countable = all(path.is_file() for path in files)  # a pipe can be read only once
    bar = progress.add_task("Extracting", total=sum(_count(path, options) for path in files) if countable else None)
    return lambda: progress.advance(bar)


def _count(path: Path, options: Options) -> int:
    is_one = (options.input_format or kind_of(path)) == "text"
    return 1 if is_one else sum(1 for _ in _documents([path], options))
