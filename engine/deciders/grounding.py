"""Nothing that a model writes is taken on trust: not a value, not a link, and not a claim to have acted."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from engine.deciders.embedded import meaning_of
from engine.forms.filling import Answers
from engine.knowledge import Knowledge
from engine.session import Doubt
from engine.wording import Wording
from tasks.task import Field
from tasks.values import Ambiguous, Context, Invalid, Reading, Value, accept, read, traces

TRACED = frozenset({"code", "email", "money", "number", "integer", "date"})
MAX_PROSE_CHARS = 20_000

Evidence = Sequence[tuple[str, Context]]
"""The person's words and look-up results, each with the day that it is read from."""

_LINK = re.compile(
    r"(?:\b[a-z][a-z0-9+.-]{1,20}://|\b(?:mailto|tel|tg|slack):|\bwww\.)[^\s<>\"'()\[\]，。；）]+"
    r"|(?<![\w.@-])(?:[\w.+-]{1,64}@)?(?:[a-z0-9-]{1,63}\.){1,8}(?:[a-z]{2,24}|\d{1,3}(?=[:/]))(?![a-z0-9])"
    r"(?:[:/?#][^\s<>\"'()\[\]，。；）]+)?",
    re.IGNORECASE | re.ASCII,
)
_FILE_NAME = re.compile(r"[\w-]+\.(?:pdf|txt|csv|json|ya?ml|docx?|xlsx?|png|jpe?g|exe|js|log)", re.IGNORECASE)
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]\n]{0,200})\]\(([^()\s]{0,2000})\)")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?=\s)|(?<=[。！？\n])")
_MARKS = re.compile("[✅✔✓☑⏳⚠👤❌]\ufe0f? ?")  # how receipts and notices begin, on channels that have no bold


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
        reading = read(field, quoted, context) if isinstance(quoted, str) else accept(field, quoted, context)
        if reading == Invalid("too_precise"):  # "1.234" may have been a thousand and more
            reading = read(field, str(quoted), context)
        if isinstance(reading, Invalid) and field.options:
            reading = await meaning_of(knowledge, field, str(quoted)) or reading
        if _is_placeholder(quoted, reading, evidence):
            continue
        if name in shown and reading == Value(shown[name]):
            continue
        answers[name] = _traced(field, reading, evidence) if field.type in TRACED else reading
    return answers


def _is_placeholder(quoted: Any, reading: Reading, evidence: Evidence) -> bool:
    """Models write 0 or "unknown" for what the person never gave."""
    if reading != Invalid("unreadable") and quoted not in (0, "0"):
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


def tidy(text: str, sources: Sequence[str]) -> str:
    """The model's prose, without a receipt's marks or any link that is in no source."""

    def keep(match: re.Match[str]) -> str:
        link = match[0].rstrip(".,;:!?")
        return match[0] if _bare(link) in known or _FILE_NAME.fullmatch(link) else match[0][len(link) :]

    text = _MARKS.sub("", _MARKDOWN_LINK.sub(r"\1 (\2)", text[:MAX_PROSE_CHARS]))
    if not _LINK.search(text):
        return text.strip()
    known = {_bare(link) for source in sources for link in _LINK.findall(source)}
    return re.sub(r" ?\(\)", "", _LINK.sub(keep, text)).strip()


def _bare(link: str) -> str:
    return link.rstrip(".,;:!?/").removeprefix("https://").removeprefix("http://")


def without_claims(text: str, wording: Wording) -> str:
    """The prose, less each sentence that announces a refund, a ticket or a transfer. Best effort."""
    sentences = _SENTENCE_END.split(text)
    kept = (each for each in sentences if not wording.finds("claim", each) or wording.finds("condition", each))
    return "".join(kept).strip()
