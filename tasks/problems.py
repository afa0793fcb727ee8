"""Mistakes in a desk, each with its place and its fix."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

MOST_NAMES_LISTED = 20  # a longer list hides the message


@dataclass(frozen=True, slots=True)
class Problem:
    file: Path | str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


class DeskError(Exception):
    """Everything that is wrong with a desk. As text it is one line a problem."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = in_order(problems)
        super().__init__("\n".join(map(str, self.problems)))


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(set(problems), key=lambda each: (str(each.file), each.line, each.message))


def closest(name: str, known: Iterable[str], likeness: float = 0.7) -> str | None:
    """The known name that `name` is probably a slip for."""
    by_folded = {each.casefold(): each for each in known}
    return next((by_folded[match] for match in get_close_matches(name.casefold(), by_folded, 1, likeness)), None)


def suggestion(name: str, known: Iterable[str], otherwise: str = "Remove it.") -> str:
    """What to write in place of an unknown name. `otherwise` is the advice when no name would do."""
    names = sorted(known)
    if meant := closest(name, names):
        return f"Did you mean `{meant}`?"
    if not names:
        return otherwise
    more = ", …" if len(names) > MOST_NAMES_LISTED else "."
    return f"Choose from: {', '.join(names[:MOST_NAMES_LISTED])}{more}"
