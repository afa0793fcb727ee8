"""A desk's `.env`: `NAME=value` lines."""

import io
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from dotenv.parser import parse_stream

from tasks.loader.slips import CURLY_QUOTES
from tasks.loader.yaml_file import read_text
from tasks.problems import DeskError, Problem, closest

OWN_NAMES = (
    *(f"FRONTDESK_{end}" for end in ("MODEL", "LISTEN", "API_KEY", "DATA", "DATABASE_URL", "TAKEOVER_SECONDS", "LOG")),
    *(f"TELEGRAM_{end}" for end in ("BOT_TOKEN", "API_URL", "WEBHOOK_URL", "WEBHOOK_SECRET")),
    *(f"SLACK_{end}" for end in ("BOT_TOKEN", "APP_TOKEN", "SIGNING_SECRET", "API_URL")),
    *(f"OPENAI_{end}" for end in ("BASE_URL", "API_KEY")),
)
SECRET_NAME_ENDINGS = ("TOKEN", "KEY", "SECRET", "PASSWORD")


class Setting(NamedTuple):
    name: str
    value: str
    line: int


def read_env(path: Path) -> list[Setting]:
    """Those that have a value. Raises DeskError, which never quotes a line: it may hold a secret."""
    settings, problems = [], []
    for name, value, (source, line), failed in parse_stream(io.StringIO(read_text(path) if path.is_file() else "")):
        line += source.removesuffix(source.lstrip()).count("\n")  # the parser counts from the blank lines before it
        if failed or (name and (value is None or not re.fullmatch(r"[\w.-]+", name))):
            problems.append(Problem(path, line, "Write a setting as NAME=value on one line, and close any quote."))
        elif value and value[0] in "“‘":
            problems.append(Problem(path, line, CURLY_QUOTES))
        elif name and value:
            settings.append(Setting(name, value, line))
    if problems:
        raise DeskError(problems)
    return settings


def advise_on_env(folder: Path, wanted: Collection[str]) -> Iterator[Problem]:
    """Settings that are never read. `wanted` are the names that the desk's own files use."""
    known = {*OWN_NAMES, *wanted}
    path = folder / ".env"
    settings = read_env(path)
    unset = known - {setting.name for setting in settings}
    for name, _, line in settings:
        if name not in known and (meant := closest(name, unset)):
            yield Problem(path, line, f"Nothing reads `{name}`. Did you mean `{meant}`?")
    for name in () if path.exists() else (".env.txt", "env", "env.txt", ".env.example.txt"):
        if (folder / name).is_file():
            yield Problem(folder / name, 1, "This is never read. Did you mean to call it `.env`?")
    for name, _, line in _lenient(example := folder / ".env.example"):
        if name.endswith(SECRET_NAME_ENDINGS):
            yield Problem(example, line, f"This file is never read, and git does not ignore it. Move `{name}` to .env.")


def _lenient(path: Path) -> list[Setting]:
    try:
        return read_env(path)
    except DeskError:
        return []
