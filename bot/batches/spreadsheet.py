"""Extraction results as CSV."""

import csv
import unicodedata
from collections.abc import Iterable
from typing import Any, TextIO

from engine.documents.reading import schema_of
from engine.documents.shapes import Record, Shape
from tasks import jsonio
from tasks.task import Task

OWN_COLUMNS = ("source", "task", "schema_version", "repairs", "error")
FORMULA_STARTS = ("=", "+", "-", "@")
UNDECLARED = "data.*"  # the column for properties that a schema allows without naming them


def inert(text: str) -> str:
    """The text as a cell that no spreadsheet runs as a formula."""
    start = unicodedata.normalize("NFKC", text.lstrip()[:1])
    return f"'{text}" if start.startswith(FORMULA_STARTS) or text.startswith(("\t", "\r")) else text


class Spreadsheet:
    """A column for each top-level property of the tasks. Lists and objects are written as JSON."""

    def __init__(self, stream: TextIO, tasks: Iterable[Task]) -> None:
        shapes = [(Shape.of(schema_of(task)), task) for task in tasks]
        self._names = dict.fromkeys(name for shape, _ in shapes for name in shape.names)
        self._open = any(
            task.output_schema and shape.get("additionalProperties") is not False for shape, task in shapes
        )
        # Every text is quoted, so that a spreadsheet that splits at `;` cannot find a formula inside one.
        self._writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
        headings = [f"data.{name}" if name in OWN_COLUMNS else name for name in self._names]
        self._writer.writerow(map(inert, [*OWN_COLUMNS, *headings, *([UNDECLARED] if self._open else [])]))

    def write(self, line: Record) -> None:
        data = line.get("data", {})
        values = [*map(line.get, OWN_COLUMNS), *map(data.get, self._names)]
        if self._open:
            values.append({name: value for name, value in data.items() if name not in self._names} or None)
        self._writer.writerow(map(_cell, values))


def _cell(value: Any) -> str:
    return "" if value is None else inert(value) if isinstance(value, str) else jsonio.dumps(value)
