"""The likely cause of YAML that does not parse, in words for somebody who has never heard of a parser."""

import re
from collections.abc import Iterator

import yaml

QUOTE_TEMPLATE = 'Put a value that starts with {{ in quotes: "{{ name }}".'
CURLY_QUOTES = "Use straight quotes (\" or '), not the curly ones that a word processor types."
LINES_LOOKED_BACK = 40

_NO_SPACE = r"^ *-[^\s-]", "Put a space after the dash."
_SLIPS = [  # the first that fits the offending line is the likely cause
    (r"^[ -]*\t", "Indent with spaces, not tabs."),
    (r"(^[ -]*|:)[\u00a0\u3000]", "This line has special spaces, as pasted text often does. Retype its spaces."),
    (r"^```", "Remove the ``` lines that came with the pasted text."),
    (r"^\{\\rtf", "It was saved as rich text. Save it as plain text."),
    (r"^[^\"']*(: +|- +|[\[,] *)\{[{%]", QUOTE_TEMPLATE),
    (r"(: +|- +|[\[,] *)[“‘]", CURLY_QUOTES),
    (r"^[ -]*\w+：", "Use a plain colon and a space after the key, not `：`."),
    (r"^[ -]*\w+:\S", "Put a space after the colon."),
    _NO_SPACE,
    (r'"[^"]*\\[^"\\nt]', "Put text that holds a backslash in single quotes: '\\d+'."),
    (r"\{.*[，、；] *\w+: ", "Between { }, put a plain comma between the parts, not `，`."),
    (
        r"\{(.*,)? *\w+: +[^,{\[\"']*: ",
        "Between { }, put a comma between the parts, and quotes around text with a colon.",
    ),
    (r"^[ -]*\w+: +[^\"'{\[].*:( |$)", "Put text that holds a colon in quotes."),
    (r"^[ -]*\w+: +([@`%*!&]|\[.*\] *[^\s#])", "Put text that starts with a symbol in quotes."),
    (r'^[ -]*(\w+: +)?"[^"]*" *[^\s#:,\]}]', 'Text that holds " goes whole in single quotes: \'"Broken", she said\'.'),
    (r"(: +|- +)'[^']*'\w", "Text that holds an apostrophe goes in double quotes."),
]
_LEFT_OPEN = [  # which is allowed, so these are tried last
    (r"^[ -]*\w+: +(\{[^}]*|\[[^\]]*)$", "Something opens here. Check that its bracket is closed."),
    (r'^[^"#]*("[^"]*"[^"]*)*"[^"]*$', "Check that the quote which opens here is closed."),
]
_MISALIGNED = ("expected key", "'-' indicator", "mapping values", "block sequence entries")


def likely_slip(text: str, error: yaml.MarkedYAMLError) -> tuple[int, str]:
    """A line's number, and the advice. The parser often notices a slip only some lines later."""
    lines = [line[:1000] for line in (*text.split("\n"), "")]
    suspects = [min(mark.line, len(lines) - 1) for mark in (error.problem_mark, error.context_mark) if mark] or [0]
    if re.search("flow|quoted|simple key", error.context or ""):
        suspects.reverse()
    noticed, problem = suspects[0], error.problem or ""
    above = list(_written_above(lines, noticed))
    trials = [(number, _SLIPS) for number in suspects]
    if "mapping values" in problem:
        trials += [(number, _SLIPS) for number in above[:1]] + [(number, [_NO_SPACE]) for number in above]
    if "nest" in problem:
        return noticed + 1, "It is nested too deeply. Flatten it."
    for number, slips in (*trials, (noticed, _LEFT_OPEN)):
        for pattern, advice in slips:
            if re.search(pattern, lines[number]):
                return number + 1, advice
    if "expected key" in problem and lines[noticed].lstrip().startswith("- "):
        return noticed + 1, "The lines around it are no list. Remove its dash, or move it into the list it belongs to."
    if above and any(words in problem for words in _MISALIGNED):
        here, there = (len(lines[number]) - len(lines[number].lstrip(" -")) for number in (noticed, above[0]))
        starts = f"starts in column {here + 1}, and line {above[0] + 1} in column {there + 1}"
        return noticed + 1, f"Line it up with its neighbours: its text {starts}."
    return noticed + 1, f"Check the indentation, and that every quote and bracket is closed ({problem})."


def _written_above(lines: list[str], number: int) -> Iterator[int]:
    for earlier in reversed(range(max(number - LINES_LOOKED_BACK, 0), number)):
        if lines[earlier].strip()[:1] not in ("", "#"):
            yield earlier


def why_alone(key: str) -> str:
    """For what stands between { } with no value, which YAML allows and nobody means."""
    if re.match(r"[^\W\d]\w*[:：]", key):
        return f"In `{key}`, put a plain colon and a space after the key."
    if key.isdecimal():
        return f"A comma ends the value before `{key}`. Write a number as 1250.50, and put text in quotes."
    if key.startswith("\\rtf"):
        return "This file was saved as rich text. Save it as plain text."
    return f"`{key}` stands alone between {{ }}. Put text that holds a comma in quotes" + (
        f', and write a placeholder as "{{{{ {key} }}}}".' if re.fullmatch(r"[a-z][\w.]+", key) else "."
    )
