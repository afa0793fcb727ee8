"""The one spelling in which typed words and word lists are compared."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

HAN = "\u3007\u3400-\u9fff"

_MARKS = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-") | dict.fromkeys("‘’ʼ", "'") | {"。": ".", "、": ","})
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_UNACCENTED = {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xC0, 0x250)}


def normalise(text: str) -> str:
    """Full-width forms, odd spaces, dashes and apostrophes become the plain ones."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text).replace("´", "'")).translate(_MARKS)


def fold(normal: str) -> str:
    """Normalised text in lower case and without accents. Every character keeps its place."""
    return normal.lower() if normal.isascii() else normal.translate(_UNACCENTED).lower()


def phrases(listed: str) -> list[str]:
    """The folded entries of a word list, which is written `one | another one`."""
    return [entry for part in fold(normalise(listed)).split("|") if (entry := part.strip())]


def word_files(folder: Path) -> dict[str, dict[str, Any]]:
    """Each file of word lists in a folder, by its name."""
    return {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(folder.glob("*.toml"))}
