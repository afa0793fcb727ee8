"""Printing and saving what holds people's words."""

import sys
from pathlib import Path

from adapters.terminal import harmless
from bot.mistake import Mistake


def show(text: str) -> None:
    print(harmless(text), flush=True)


def remark(*notes: str | None) -> None:
    """Those that there are, on standard error, where they stay out of a pipe."""
    for note in filter(None, notes):
        print(note, file=sys.stderr)


def refuse_to_replace(path: Path | None, *suffixes: str) -> None:
    """A slip of the shell's completion must not cost somebody a task or a test."""
    if path and path.suffix.lower() not in suffixes and (path.is_dir() or (path.is_file() and path.stat().st_size)):
        raise Mistake(f"{path} is there already, and is left alone. Name a file that ends in {suffixes[0]}.")


def save(path: Path, text: str, overwrite: bool = True) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w" if overwrite else "x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise Mistake(f"{path} cannot be written: {error.strerror}.") from None
