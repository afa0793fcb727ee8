"""Measuring text, and marking it as data, before it goes into a prompt."""

import re

OUTSIDE_TEXT_CHARS = 2_000

# The fence's own marks, and the control tokens that some servers obey wherever they appear in a message.
_MARKUP = re.compile(r"<(?=[<|｜]|/?(?:s|think|(?:start|end)_of_turn)>)|(?<=>)>|\[(?=/?(?:INST|SYSTEM_PROMPT)\])")
_HARMLESS = {"<": "‹", ">": "›", "[": "⟦"}
_DENSE = b'0123456789{}[]":,.-_/\n'


def count_tokens(text: str) -> int:
    """A quick estimate: digits, punctuation and other scripts cost far more than English letters."""
    plain = text.encode("ascii", "ignore")
    letters = len(plain.translate(None, _DENSE))
    other_bytes = len(text.encode(errors="replace")) - len(plain)
    return (letters + 3) // 4 + (len(plain) - letters) * 3 // 4 + (other_bytes + 1) // 2


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: max(limit - 1, 0)] + "…"


def cut_to_tokens(text: str, tokens: int) -> str:
    while (cost := count_tokens(text)) > tokens and len(text) > 1:
        text = cut(text, len(text) * max(tokens, 0) // cost)
    return text


def defuse(text: str) -> str:
    """Text that can neither open nor close a fence, nor pass for a server's own tokens."""
    return _MARKUP.sub(lambda mark: _HARMLESS[mark[0]], text)


def fence(label: str, text: str, limit: int = OUTSIDE_TEXT_CHARS) -> str:
    """Outside text between `<<<label` and `>>>`, which neither it nor the label can write."""
    inside = f"{cut(' '.join(label.split()), 200)}\n{cut(text, limit)}"
    return f"<<<{defuse(inside)}\n>>>"
