"""Values as text for the operator. What people wrote can neither steer a terminal nor break a line."""

import re
from collections.abc import Mapping
from typing import Any

from adapters.terminal import UNPRINTABLE, harmless
from tasks.jsonio import dumps

DETAIL_CHARS = 300  # the export has the whole of it
_UNSAFE_IN_JSON = re.compile(f"{UNPRINTABLE.pattern}|[\u2028\u2029\ufeff\ufffe\uffff]")


def one_line(text: str, most: int = DETAIL_CHARS) -> str:
    line = harmless(" ".join(text.split()))
    return line if len(line) <= most else f"{line[: most - 1]}…"


def printable_json(value: object) -> str:
    """JSON that is safe in a terminal, and one line to every reader."""
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", dumps(value))


def spelled(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{name} = {each if isinstance(each, str) else dumps(each)}" for name, each in value.items())
    return value if isinstance(value, str) else dumps(value)


def share(part: int, whole: int) -> str:
    """100% means all: nothing less is rounded up to it."""
    return f"{min(round(100 * part / whole, 1), 100 if part == whole else 99.9):g}%" if whole else "–"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
