"""The small types that every desk file is made of."""

from datetime import timedelta
from typing import Any, TypeAlias

from pydantic import BaseModel, ConfigDict

Text: TypeAlias = str | dict[str, str]
"""What people read: one string for everyone, or a map by language."""

Condition: TypeAlias = str
"""A sandboxed Jinja expression."""

Tree: TypeAlias = Any
"""YAML or JSON data, whose strings may hold `{{ }}` templates."""

Duration: TypeAlias = timedelta
"""Written as `30 minutes`."""


class Section(BaseModel):
    """A part of a desk file. Unknown keys are errors."""

    model_config = ConfigDict(extra="forbid", frozen=True)


def in_language(text: Text, language: str) -> str:
    """The text in `language`, or else in the first language that its author wrote."""
    return text if isinstance(text, str) else text.get(language) or next(iter(text.values()))
