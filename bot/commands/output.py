"""Printing and saving what holds people's words."""

import sys
from pathlib import Path

from adapters.terminal import harmless
from bot.settings import Mistake


def show(text: str) -> None:
    """What the terminal's encoding lacks becomes an escape, and never a crash."""
    encoding = sys.stdout.encoding or "utf-8"
    print(harmless(text).encode(encoding, "backslashreplace").decode(encoding), flush=True)


def save(path: Path, text: str, overwrite: bool = True) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w" if overwrite else "x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise Mistake(f"{path} cannot be written: {error.strerror}.") from None
