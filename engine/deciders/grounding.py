"""No value that a model fills in is taken on trust."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from engine.deciders.embedded import meaning_of
from engine.deciders.prose import without_links
from engine.forms.filling import Answers
from engine.knowledge import Knowledge
from engine.session import Doubt
from tasks.task import Field
from tasks.values import UNREADABLE, Ambiguous, Context, Invalid, Reading, Value, accept, read, traces

TRACED = frozenset({"code", "email", "money", "number", "integer", "date"})

type Evidence = Sequence[tuple[str, Context]]
"""The person's words and look-up results, each with the day that it is read from."""


async def ground(
    fields: Mapping[str, Field],
    given: Mapping[str, Any],
    shown: Mapping[str, Any],
    evidence: Evidence,
    context: Context,
    knowledge: Knowledge,
) -> Answers:
    """Read the model's quotes by code. A value that the form shows already is no news, so a default stays one."""
    answers: dict[str, Reading | Doubt] = {}
    for name, quoted in given.items():
        field = fields.get(name)
        if field is None or field.type == "file" or quoted in (None, "") or isinstance(quoted, list | dict):
            continue
        if field.type == "text":
            quoted = without_links(str(quoted), [*(text for text, _ in evidence), str(shown.get(name, ""))])
        reading = read(field, quoted, context) if isinstance(quoted, str) else accept(field, quoted, context)
        if reading == Invalid("too_precise"):  # "1.234" may have been a thousand and more
            reading = read(field, str(quoted), context)
        if isinstance(reading, Invalid) and field.options:
            reading = await meaning_of(knowledge, field, str(quoted)) or reading
        if _is_placeholder(quoted, reading, evidence):
            continue
        if name in shown and reading == Value(shown[name]):
            continue
        answers[name] = _traced(field, reading, evidence) if field.type in TRACED or field.pattern else reading
    return answers


def _is_placeholder(quoted: Any, reading: Reading, evidence: Evidence) -> bool:
    """Models write 0 or "unknown" for what the person never gave."""
    if reading != UNREADABLE and quoted not in (0, "0"):
        return False
    return not re.search(rf"(?<![0-9a-z]){re.escape(str(quoted))}(?![0-9a-z])", evidence[0][0], re.IGNORECASE)


def _traced(field: Field, reading: Reading, evidence: Evidence) -> Reading | Doubt:
    match reading:
        case Value(stored):
            return traces(field, stored, evidence) or Doubt("untraced", (stored,))
        case Ambiguous(candidates):
            found = [each for candidate in candidates if (each := traces(field, candidate, evidence))]
            return (found[0] if len(found) == 1 else reading) if found else Doubt("untraced")
    return reading
