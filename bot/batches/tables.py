"""CSV and TSV as spreadsheets save them: any of three separators, title rows above the header, empty rows."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, count, islice
from pathlib import Path

SEPARATORS = ",;\t"
SAMPLE_LINES = 200  # the header is looked for among these
TITLE_ROWS = 10  # at most, above a table of one column
MAX_CELL_CHARACTERS = 2_000_000
NOT_UTF8 = re.compile("[\0\udc80-\udcff]")  # what UTF-16 and legacy encodings look like under `surrogateescape`
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE)  # Excel's own hint
_FENCE = re.compile(r"```\w*")  # around a table that was copied from a chat
_HEADING = re.compile(r"\w[^\s.!?@。，！？]{0,19}(?: [^\s.!?@]{1,15}){0,2}")
# A row that starts with an id or a date, or has an address.
_ONLY_DATA = re.compile(r"(?:[A-Z]+-)?\d[\d./:, -]*\t|.*\w@\w")


class TableError(ValueError):
    """The table cannot be read. The message names the cause."""


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # as a spreadsheet shows it
    cells: dict[str, str]
    problem: str | None = None


def rows(path: Path) -> Iterator[dict[str, str]]:
    """Each row by its header, as it is read."""
    try:
        with path.open(encoding="utf-8-sig", errors="surrogateescape", newline="") as lines:
            for row in numbered_rows(lines):
                if row.problem:
                    raise TableError(f"row {row.number}: {row.problem}")
                yield row.cells
    except TableError as error:
        raise TableError(f"{path}: {error}") from None


def numbered_rows(lines: Iterator[str], column: str | None = None) -> Iterator[Row]:
    """A faulty row comes with its problem, and the rest still follow. Naming a `column` makes the header certain."""
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    sample = list(islice(lines, SAMPLE_LINES))
    if sample and NOT_UTF8.search(sample[0]):
        raise TableError("it is not UTF-8 text; save it as CSV UTF-8")
    separators = SEPARATORS
    if sample and (hint := _SEPARATOR_LINE.match(sample[0])):
        separators, sample = hint[1], sample[1:]
    layout = _find_layout(sample, separators, column)
    if layout is None:
        return
    names = _unique([column if column and _same(cell, column) else cell.strip() for cell in layout.header])
    for number, cells, problem in _records(chain(sample, lines), layout.separator):
        if number > layout.number:
            problem = problem or _fault(cells, len(names))
            padded = chain(cells, [""] * len(names))
            yield Row(number, {} if problem else dict(zip(names, padded, strict=False)), problem)


@dataclass(frozen=True, slots=True)
class _Layout:
    separator: str
    number: int
    header: list[str]
    fit: tuple[bool, float, int]  # greater is likelier


def _find_layout(sample: list[str], separators: str, column: str | None) -> _Layout | None:
    layouts = [layout for separator in separators if (layout := _layout(sample, separator, column))]
    if not layouts:
        return None
    best = max(layouts, key=lambda layout: layout.fit)
    if column and not best.fit[0]:
        found = ", ".join(cell.strip() for cell in best.header if cell.strip())
        raise TableError(f"it has no column {column!r}; its columns are: {found}")
    return best if column else _checked_header(best, sample)


def _checked_header(layout: _Layout, sample: list[str]) -> _Layout:
    """The row that was taken for the header may be a one-column table's title, or a first row that has no header."""
    table = {number: cells for number, cells, problem in _records(sample, layout.separator) if not problem}
    headless = replace(layout, number=layout.number - 1, header=[""] * len(layout.header))
    if any(cell.strip() for cell in layout.header[1:]):
        return headless if _ONLY_DATA.match("\t".join(layout.header).strip()) else layout
    first = layout.header[0].strip()
    if not (first.isascii() and first.isidentifier()):
        for number in range(layout.number + 1, layout.number + TITLE_ROWS):
            heading, above = (table.get(row, [""])[0].strip() for row in (number, number - 1))
            set_apart = (not above or above.startswith("#")) and number + 1 in table
            if set_apart and _HEADING.fullmatch(heading) and len(heading) < len(first):
                return replace(layout, number=number, header=table[number])
    return layout if _HEADING.fullmatch(first) else headless


def _layout(sample: list[str], separator: str, column: str | None) -> _Layout | None:
    records = list(_records(sample, separator))
    table = {number: cells for number, cells, problem in records if not problem}
    if not table:
        return None
    named = [number for number, cells in table.items() if column and any(_same(cell, column) for cell in cells)]
    guessed = _first_full_row(table)
    start = named[0] if named and guessed not in named[:2] else guessed
    width = len(table[start])
    regular = sum(len(cells) == width for number, cells in table.items() if number >= start) / len(records)
    text = "".join(sample)
    if start != next(iter(table)) and not named and text.count(f"{separator} ") * 2 > text.count(separator):
        regular = 0  # one heading over sentences with commas in them, not a title over a table
    # Any text is a perfectly regular table of one column, so that reading only wins when no other is plausible.
    return _Layout(separator, start, table[start], (bool(named), regular if width > 1 else regular * 0.3, width))


def _first_full_row(table: dict[int, list[str]]) -> int:
    """Title rows leave most of the table's columns empty, the last one above all."""
    width = max(Counter(map(len, table.values())).items(), key=lambda counted: counted[::-1])[0]
    filled = {number: {at for at, cell in enumerate(cells) if cell.strip()} for number, cells in table.items()}
    usage = Counter(at for columns in filled.values() for at in columns if at < width)
    used = {at for at, times in usage.items() if times > 1} or set(usage)
    full = (number for number, columns in filled.items() if max(used) in columns and len(columns) * 2 > len(used))
    return next(full, next(iter(table)))


def _records(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str], str | None]]:
    """A stray quote swallows the lines after it, so those are read again as rows of their own."""
    rest, again, taken = iter(lines), deque[str](), list[str]()

    def take() -> str | None:
        if line := again.popleft() if again else next(rest, None):
            taken.append(line)
        return line

    reader = None
    for number in count(1):
        reader = reader or csv.reader(iter(take, None), delimiter=separator, strict=True, skipinitialspace=True)
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            again.extendleft(reversed(taken[1:]))
            reader = None
            yield number, [], f"it cannot be read; check its quotes ({error})"
        else:
            if any(cell.strip() for cell in cells) and not (len(cells) == 1 and _FENCE.fullmatch(cells[0])):
                yield number, cells, None


def _fault(cells: list[str], width: int) -> str | None:
    if any(NOT_UTF8.search(cell) for cell in cells):
        return "it is not UTF-8 text, or holds a NUL; save the file as CSV UTF-8"
    if any(cell.strip() for cell in cells[width:]):
        return f"it has {len(cells)} cells and the header has {width}; quote any text that holds the separator"
    return None


def _same(cell: str, column: str) -> bool:
    return cell.strip().casefold() == column.strip().casefold()


def _unique(header: list[str]) -> list[str]:
    """No cell is lost under an empty or repeated heading."""
    names: dict[str, None] = {}
    for position, name in enumerate(header, start=1):
        names[name if name and name not in names else f"{name or 'column'} {position}"] = None
    return list(names)
