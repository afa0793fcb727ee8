"""The phrases that code looks for in a document."""

import re
from functools import cache
from pathlib import Path

from tasks.loader.yaml_file import read_yaml


@cache
def _phrases() -> dict[str, list[str]]:
    return dict(read_yaml(Path(__file__).with_suffix(".yaml")).data)


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile("|".join(_phrases()[name]), re.IGNORECASE | re.MULTILINE)
