"""Whether a typed message is a plain yes or a plain no.

Every word must fit a grammar of agreement, so anything unforeseen (a change, a condition, a question) is not a yes.
"""

import re
from functools import cache
from pathlib import Path

from tasks.values.spelling import normalise, word_files

_MAX_CHARS = 160
_CLAUSE_BREAK = re.compile(r"[,.!¡;\n]+| - ")
_TRAILS_OFF = re.compile(r"\.\s*\.|,\s*$")
_IGNORED = re.compile(r"[\s']")


def is_plain_yes(text: str) -> bool:
    said = _parts(text, "yes")
    # "ok, thanks" is also how people take their leave.
    return "firm" in said or ("soft" in said and "thanks" not in said)


def is_plain_no(text: str) -> bool:
    return "no" in _parts(text, "no")


def _parts(text: str, answer: str) -> set[str]:
    """The kinds of phrase in a message, or none unless all its clauses fit the answer's grammar."""
    if len(text) > _MAX_CHARS or _TRAILS_OFF.search(text := normalise(text).lower()):
        return set()
    kinds = set()
    for clause in filter(None, (_IGNORED.sub("", clause) for clause in _CLAUSE_BREAK.split(text))):
        match = next(filter(None, (grammar.fullmatch(clause) for grammar in _grammars(answer))), None)
        if match is None:
            return set()
        kinds |= {group.partition("_")[0] for group, words in match.groupdict().items() if words}
    return kinds


@cache
def _grammars(answer: str) -> list[re.Pattern[str]]:
    languages = word_files(Path(__file__).parent / "words" / "consent").values()
    return [re.compile(_expand(rules[answer], rules), re.VERBOSE) for rules in languages]


def _expand(rule: str, rules: dict[str, str]) -> str:
    """Put each rule in the place of its `<name>`. Those named for a kind of phrase are captured."""

    def inner(reference: re.Match[str]) -> str:
        name = reference[1]
        kept = name.partition("_")[0] in ("firm", "soft", "thanks", "no")
        return f"(?{f'P<{name}>' if kept else ':'}{_expand(rules[name], rules)})"

    return re.sub(r"<(\w+)>", inner, rule)
