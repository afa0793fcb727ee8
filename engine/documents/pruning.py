"""Makes a long text shorter, then cuts it into parts. Only repetition is dropped: the first copy always stays."""

import re
from collections import Counter
from collections.abc import Iterator

from engine.documents.phrases import pattern
from engine.model import count_tokens

MARGIN_REPEATS = 3
MARGIN_SHARE = 0.8  # of the pages
BOILERPLATE_CHARACTERS = 120  # a shorter repeat, such as "Status: done", may well be content
_QUOTE_MARKS = re.compile(r"^[ \t]*>[> \t]*", re.MULTILINE)
_JOINTS = (r"(?<=\n\n)", r"(?<=\n)", r"(?<=[.!?;] )|(?<=[。！？；])", r"(?<= )", r"(?<=.)")  # the best first


def prune(text: str) -> str:
    return "\n\n".join(_without_repeats(_blocks(_without_margins(text))))


def _without_margins(text: str) -> Iterator[str]:
    """A line beside a page break or a page number is a header or footer if it is there on page after page."""
    lines = text.split("\n")
    filled = [at for at, line in enumerate(lines) if line.strip(" \t")]
    margins: dict[int, str] = {}
    for position, at in enumerate(filled):
        if position == 0 or "\f" in lines[at] or pattern("page_number").search(lines[at]):
            for near in filled[max(position - 1, 0) : position + 2]:
                margins[near] = pattern("page_number").sub("", lines[near]).strip()
    counts = Counter(margins.values())
    pages = max(text.count("\f"), len(pattern("page_number").findall(text)))
    seen: set[str] = set()
    for at, line in enumerate(lines):
        if at in margins and counts[margins[at]] >= max(MARGIN_REPEATS, pages * MARGIN_SHARE):
            if margins[at] in seen:
                continue
            seen.add(margins[at])
        yield line.replace("\f", "").rstrip()


def _blocks(lines: Iterator[str]) -> Iterator[str]:
    """Paragraphs. A quotation or a signature starts one of its own."""
    block: list[str] = []
    for line in lines:
        words = _QUOTE_MARKS.sub("", line)
        if block and (not words or _is_quoted(line) != _is_quoted(block[-1]) or pattern("sign_off").match(words)):
            yield "\n".join(block)
            block = []
        if words:
            block.append(line)
    if block:
        yield "\n".join(block)


def _without_repeats(blocks: Iterator[str]) -> Iterator[str]:
    plain = [(block, _QUOTE_MARKS.sub("", block)) for block in blocks]
    originals = {tuple(words.split()) for block, words in plain if not _is_quoted(block)}
    seen: set[tuple[str, ...]] = set()
    for block, words in plain:
        key = tuple(words.split())
        if _is_quoted(block):
            repeated = key in originals or (key in seen and len(words) >= BOILERPLATE_CHARACTERS // 4)
        else:
            repeated = key in seen and bool(len(words) >= BOILERPLATE_CHARACTERS or pattern("sign_off").match(words))
        if not repeated:
            seen.add(key)
            yield block


def _is_quoted(line: str) -> bool:
    return line.lstrip().startswith(">")


def split(text: str, tokens: int) -> list[str]:
    """Parts of about `tokens` at most, cut at paragraphs where possible. Joined, they are the text again."""
    parts: list[list[str]] = []
    room = 0
    for piece, size in _pieces(text, tokens, _JOINTS):
        if size > room or not parts:
            parts.append([])
            room = tokens
        parts[-1].append(piece)
        room -= size
    return ["".join(part) for part in parts]


def _pieces(text: str, tokens: int, joints: tuple[str, ...]) -> Iterator[tuple[str, int]]:
    size = count_tokens(text)
    if size <= tokens or not joints:
        yield text, size
    else:
        for piece in filter(None, re.split(joints[0], text)):
            yield from _pieces(piece, tokens, joints[1:])
