"""Makes a long text shorter, then cuts it into parts. Only furniture is dropped, and its first copy always stays.

A repeat is not enough: `Status: paid` on forty pages, or one specification under two rooms, is content.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from engine.documents.phrases import pattern
from engine.model import count_tokens

MIN_PAGES = 3  # with fewer, a header cannot be told from chance
SHORT_QUOTE_CHARACTERS = 30  # two people may well have written the same short line
_QUOTE_MARKS = re.compile(r"^[ \t]*>[> \t]*", re.MULTILINE)
_JOINTS = (r"(?<=\n\n)", r"(?<=\n)", r"(?<=[.!?;] )|(?<=[。！？；])", r"(?<= )", r"(?<=.)")  # the best first


def prune(text: str) -> str:
    return "\n\n".join(_without_repeats(list(_blocks(_without_margins(text)))))


def _without_margins(text: str) -> Iterator[str]:
    lines = text.split("\n")
    margins = _margins(lines)
    seen: set[str] = set()
    for at, line in enumerate(lines):
        words = margins.get(at, line.strip())
        if (at in margins or pattern("small_print").match(words)) and not pattern("fact").search(words):
            if words in seen:
                continue
            seen.add(words)
        yield line.replace("\f", "").rstrip()


def _margins(lines: list[str]) -> dict[int, str]:
    """Headers and footers, less their page numbers: lines beside a page's edge on every page, or all but the cover."""
    filled = [at for at, line in enumerate(lines) if line.strip(" \t")]
    breaks = [place for place, at in enumerate(filled) if "\f" in lines[at]]
    numbers = [place for place, at in enumerate(filled) if pattern("page_number").search(lines[at])]
    pages = len(breaks) + 1 if breaks else len(numbers)
    if pages < MIN_PAGES:
        return {}
    edges = (0, *breaks, *numbers, len(filled) - 1)
    beside = {
        at: pattern("page_number").sub("", lines[at]).strip()
        for place in edges
        for at in filled[max(place - 1, 0) : place + 2]
    }
    counts = Counter(beside.values())
    cover = {words for at, words in beside.items() if at < filled[(breaks or numbers)[0]]}
    return {at: words for at, words in beside.items() if counts[words] + (words not in cover) >= pages}


def _blocks(lines: Iterable[str]) -> Iterator[str]:
    """Paragraphs. A quotation or a signature starts one of its own."""
    block: list[str] = []
    for line in lines:
        words = _QUOTE_MARKS.sub("", line)
        if block and (not words or _depth(line) != _depth(block[-1]) or pattern("sign_off").match(words)):
            yield "\n".join(block)
            block = []
        if words:
            block.append(line)
    if block:
        yield "\n".join(block)


def _without_repeats(blocks: list[str]) -> Iterator[str]:
    """Drops signatures and disclaimers that were seen before, and quotations of what is there anyway."""
    texts = [_QUOTE_MARKS.sub("", block) for block in blocks]
    keys = [" ".join(text.split()) for text in texts]
    originals = {key for block, key in zip(blocks, keys, strict=True) if not _depth(block)}
    seen: set[str] = set()
    in_signature = False
    for block, text, key, following in zip(blocks, texts, keys, [*blocks[1:], ""], strict=False):
        if _depth(block):
            known = key in originals or (key in seen and len(key) >= SHORT_QUOTE_CHARACTERS)
            repeated, in_signature = known and not _answers(following, block), False
        else:
            in_signature = bool(pattern("sign_off").match(text)) or (in_signature and _signs_on(text, key in seen))
            repeated = key in seen and (in_signature or bool(pattern("disclaimer").search(key)))
        if not repeated:
            seen.add(key)
            yield block


def _signs_on(text: str, is_repeat: bool) -> bool:
    """Whether a paragraph after a sign-off is more of the signature, and not the start of the next letter."""
    return is_repeat and not pattern("letter_start").match(text)


def _answers(reply: str, quotation: str) -> bool:
    """`Yes` means nothing without the question that is quoted above it."""
    starts_anew = pattern("letter_start").match(reply) or pattern("sign_off").match(reply)
    is_question = _depth(quotation) == 1 and not pattern("sign_off").match(_QUOTE_MARKS.sub("", quotation))
    return bool(is_question and reply and not _depth(reply) and not starts_anew)


def _depth(line: str) -> int:
    """How many times it has been quoted."""
    marks = _QUOTE_MARKS.match(line)
    return marks[0].count(">") if marks else 0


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
