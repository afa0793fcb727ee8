"""Files, folders and standard input as a stream of documents. What cannot be read is a document with a problem."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import TextIOWrapper
from pathlib import Path
from typing import Any, BinaryIO, Literal, TextIO

from bot.batches.tables import NOT_UTF8, TableError, numbered_rows
from engine.documents.files import MAX_FILE_BYTES, Unreadable, file_text
from tasks import jsonio

type Kind = Literal["text", "csv", "jsonl", "json"]
KINDS: dict[str, Kind] = {".csv": "csv", ".tsv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json"}
SYSTEM_FILES = ("Thumbs.db", "desktop.ini", "__MACOSX")  # hidden on their own systems
STANDARD_INPUT = Path("-")


@dataclass(frozen=True, slots=True)
class Document:
    source: str  # the file, then `:` and the row or line
    text: str = ""
    problem: str | None = None


def files_in(paths: Iterable[Path]) -> Iterator[Path]:
    """Folders are opened, in order of name, without their hidden files."""
    for path in paths:
        try:
            inside = sorted(path.iterdir())
        except OSError:  # not a folder, or one whose fault is reported when it is read
            yield path
        else:
            for entry in inside:
                if not entry.name.startswith((".", "~$")) and entry.name not in SYSTEM_FILES:
                    yield from [entry] if entry.is_symlink() else files_in([entry])  # a link could lead in a circle


def kind_of(path: Path) -> Kind:
    return KINDS.get(path.suffix.lower(), "text")


def documents_in(path: Path, column: str | None = None, kind: Kind | None = None) -> Iterator[Document]:
    name = str(path).encode(errors="replace").decode()
    documents = _read(name, path, column, kind)
    yield next(documents, Document(name, problem="it has no rows"))
    yield from documents


def _read(name: str, path: Path, column: str | None, kind: Kind | None) -> Iterator[Document]:
    try:
        with sys.stdin.buffer if path == STANDARD_INPUT else path.open("rb") as stream:
            match kind or kind_of(path):
                case "text":
                    yield Document(name, file_text(name, stream.read(MAX_FILE_BYTES + 1)))
                case "csv":
                    yield from _table(name, _lines(stream), column)
                case "jsonl":
                    yield from _json_lines(name, _lines(stream), column)
                case "json":
                    yield from _json_file(name, file_text(name, stream.read(MAX_FILE_BYTES + 1)), column)
    except OSError as error:
        yield Document(name, problem=f"it cannot be read: {error.strerror or error}")
    except (Unreadable, TableError) as error:
        yield Document(name, problem=str(error))


def _lines(stream: BinaryIO) -> Iterator[str]:
    # A byte that is not UTF-8 then fails its own row, not the rest of the file.
    text: TextIO = TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape", newline="")
    while line := text.readline(MAX_FILE_BYTES):
        if len(line) == MAX_FILE_BYTES:
            raise Unreadable(f"a line is longer than {MAX_FILE_BYTES:,} characters, so the rest was not read")
        yield line


def _table(name: str, lines: Iterator[str], column: str | None) -> Iterator[Document]:
    for row in numbered_rows(lines, column):
        source = f"{name}:{row.number}"
        said = {heading: cell for heading, cell in row.cells.items() if cell.strip()}
        if row.problem:
            yield Document(source, problem=row.problem)
        elif column:
            yield Document(source, row.cells[column])
        elif list(said) == list(row.cells)[:1]:  # one column, perhaps with empty ones beside it
            yield Document(source, "".join(said.values()))
        else:
            yield Document(source, "\n".join(f"{heading}: {cell}" for heading, cell in said.items()))


def _json_lines(name: str, lines: Iterator[str], column: str | None) -> Iterator[Document]:
    for number, line in enumerate(lines, start=1):
        if NOT_UTF8.search(line):
            yield Document(f"{name}:{number}", problem="it is not UTF-8 text; save the file as UTF-8")
        elif line.strip() and not line.startswith("```"):
            try:
                yield _json_document(f"{name}:{number}", _parsed(line), column)
            except Unreadable as error:
                yield Document(f"{name}:{number}", problem=f"{error}; JSON Lines has one whole value on each line")


def _json_file(name: str, text: str, column: str | None) -> Iterator[Document]:
    value = _parsed(text)
    if isinstance(value, list):
        yield from (_json_document(f"{name}:{number}", item, column) for number, item in enumerate(value, start=1))
    else:
        yield _json_document(name, value, column)


def _parsed(text: str) -> Any:
    try:
        return jsonio.loads(text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"it is not valid JSON ({error})") from None


def _json_document(source: str, value: Any, column: str | None) -> Document:
    if isinstance(value, dict) and (column or "text" in value):
        if (key := column or "text") not in value:
            return Document(source, problem=f"it has no key {key!r}; its keys are: {', '.join(value)}")
        value = value[key]
    return Document(source, value if isinstance(value, str) else "" if value is None else jsonio.dumps(value))
