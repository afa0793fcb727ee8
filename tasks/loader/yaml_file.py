"""Reads YAML as its author meant it, and remembers the line of everything in it.

Only `true`, `false`, `null` and plainly written numbers are anything but text, so `no`, `18:00`, `01234` and `1_000`
stay as typed. Keys are always text, and fractions are Decimals.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import yaml

from tasks.loader.slips import CURLY_QUOTES, QUOTE_TEMPLATE, likely_slip, why_alone
from tasks.problems import DeskError, Problem
from tasks.trees import Where

MAX_BYTES = 5_000_000
MAX_DEPTH = 50
MAX_VALUES = 500_000  # with aliases written out: a few lines of them can stand for billions


type Mistakes = Iterator[tuple[Where, str]]

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,99})(\.[0-9]+)?")
_RUNS_INTO_COMMENT = re.compile(r" #[0-9{]")
_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_COLON = re.compile(r"\s*:")


@dataclass
class YamlFile:
    """A file's data, and the problems found in it so far."""

    path: Path
    data: Any = None
    problems: list[Problem] = field(default_factory=list)
    lines: dict[Where, int] = field(default_factory=dict)
    as_typed: dict[Where, str] = field(default_factory=dict)  # for values that were read as something other than text
    cut_short: list[Where] = field(default_factory=list)  # text that runs into a comment, as `Order #12` does
    broken: set[Where] = field(default_factory=set)  # already reported: more objections there would be echoes
    reported: set[Where] = field(default_factory=set)

    def at(self, where: Where) -> Any:
        return reduce(getitem, where, self.data)

    def line(self, where: Where) -> int:
        """The line of `where`, or else of the nearest thing around it that the file has."""
        while where and where not in self.lines:
            where = where[:-1]
        return self.lines.get(where, 1)

    def problem(self, where: Where, message: str) -> Problem:
        return Problem(self.path, self.line(where), message)

    def report(self, where: Where, message: str) -> None:
        if not self.is_broken(where):
            self.problems.append(self.problem(where, message))
            self.reported.add(where)

    def report_all(self, mistakes: Mistakes) -> None:
        for where, message in mistakes:
            self.report(where, message)

    def is_broken(self, where: Where) -> bool:
        return any(where[:length] in self.broken for length in range(len(where) + 1))


def read_yaml(path: Path) -> YamlFile:
    """Raises DeskError if the file cannot be read at all. Lesser mistakes are in its `problems`."""
    text = read_text(path)
    file = YamlFile(path)
    try:
        _Builder(file, text).build()
    except yaml.MarkedYAMLError as error:
        line, advice = likely_slip(text, error)
        raise DeskError([*file.problems, Problem(path, line, f"This is not valid YAML. {advice}")]) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        message = "There is an invisible control character here. Retype the line, and save the file as UTF-8."
        raise DeskError([Problem(path, line, message)]) from None
    return file


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size <= MAX_BYTES:
            return path.read_text(encoding="utf-8-sig")
        problem = Problem(path, 1, f"This file is larger than {MAX_BYTES // 1_000_000} MB. Split it up.")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        problem = Problem(path, line, "This file is not UTF-8 text. Save it again with the encoding UTF-8.")
    except OSError as error:
        problem = Problem(path, 1, f"This file cannot be read: {error.strerror}.")
    raise DeskError([problem])


class _Builder:
    """Builds data straight from the parser's events, so that it can stop before a limit is passed."""

    def __init__(self, file: YamlFile, text: str) -> None:
        self._file = file
        self._text = text
        self._events: Iterator[Any] = yaml.parse(text, yaml.CBaseLoader)
        self._anchors: dict[str, tuple[Any, int, int]] = {}  # each with its count of values and its depth
        self._values = 0
        self._deepest = 0

    def build(self) -> None:
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                data = self._value(next(self._events), ())
                if data is not None and self._file.data is not None:
                    raise self._fatal(event, "`---` starts a second document. Remove it, or use a second file.")
                self._file.data = self._file.data if data is None else data

    def _value(self, event: Any, where: Where) -> Any:
        self._file.lines.setdefault(where, event.start_mark.line + 1)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, where)
        before, deepest_outside, self._deepest = self._values, self._deepest, 0
        self._count(event, 1, len(where))
        if event.tag and event.tag != "tag:yaml.org,2002:str":
            self._file.report(where, "Put text that starts with `!` in quotes. YAML tags are not used here.")
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event, where)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, (*where, index)) for index, item in enumerate(self._members())]
        else:
            value = self._mapping(where, event.flow_style)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._values - before, self._deepest - len(where))
        self._deepest = max(self._deepest, deepest_outside)
        return value

    def _alias(self, event: Any, where: Where) -> Any:
        if event.anchor not in self._anchors:
            raise self._fatal(event, f"Nothing above is marked `&{event.anchor}`. If this is text, put it in quotes.")
        value, count, depth = self._anchors[event.anchor]
        self._count(event, count, len(where) + depth)
        return value

    def _scalar(self, event: Any, where: Where) -> Any:
        text = event.value
        self._count(event, len(text) // 100, 0)  # long text weighs more, or aliases could multiply it freely
        if event.style or event.tag:
            return text
        if text in _WORDS:
            self._file.as_typed[where] = text
            return _WORDS[text]
        if number := _NUMBER.fullmatch(text):
            self._file.as_typed[where] = text
            return Decimal(text) if number[1] else int(text)
        if _RUNS_INTO_COMMENT.match(self._text, event.end_mark.index):
            self._file.cut_short.append(where)
        if text[0] in "“‘" and text[-1] in "”’":
            self._file.report(where, CURLY_QUOTES)
            return text[1:-1]
        return text

    def _mapping(self, where: Where, in_braces: bool) -> Any:
        own: dict[str, Any] = {}
        for event in self._members():
            line = event.start_mark.line + 1
            if not isinstance(event, yaml.ScalarEvent):
                raise self._fatal(event, QUOTE_TEMPLATE)
            key, key_end = event.value, event.end_mark.index if event.end_mark else 0
            if key in own:
                message = f"`{key}` is already set on line {self._file.lines[*where, key]}. Keep one of the two."
                self._file.problems.append(Problem(self._file.path, line, message))
            self._file.lines[*where, key] = line
            own[key] = self._value(next(self._events), (*where, key))
            if in_braces and own[key] is None and not _COLON.match(self._text, key_end):
                self._file.problems.append(Problem(self._file.path, line, why_alone(key)))
                self._file.broken.add(where)
                del own[key]
        merged = own.pop("<<", [])
        for shared in merged if isinstance(merged, list) else [merged]:
            if isinstance(shared, dict):
                own = {**shared, **own}
            else:
                self._file.report((*where, "<<"), "`<<` takes an alias of a group of keys, such as `<<: *order`.")
        return own

    def _members(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _count(self, event: Any, values: int, depth: int) -> None:
        self._values += values
        self._deepest = max(self._deepest, depth)
        if self._values > MAX_VALUES:
            raise self._fatal(event, f"With its aliases, this file holds over {MAX_VALUES:,} values. Use fewer.")
        if depth > MAX_DEPTH:
            raise self._fatal(event, f"This is nested more than {MAX_DEPTH} levels deep. Flatten it.")

    def _fatal(self, event: Any, message: str) -> DeskError:
        return DeskError([*self._file.problems, Problem(self._file.path, event.start_mark.line + 1, message)])
