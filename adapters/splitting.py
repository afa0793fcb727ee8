"""Long content, cut into parts that each fit one message."""

from bisect import bisect_right
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from engine.messages import Content

type Measure = Callable[[str], int]  # a text's length as a platform counts it; never less than `len`

BREAKS = ("\n\n", "\n", ". ", "。", " ")  # best first
BLANK = "…"  # neither platform takes a message without text


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def cut(text: str, limit: int, measure: Measure = utf16_length) -> Iterator[str]:
    """Pieces that add up to the text, each ending at a natural break if its second half has one."""
    start = 0
    while start < len(text):
        piece = _longest_start(text[start : start + limit], limit, measure)
        if start + len(piece) < len(text):
            ends = (at + len(mark) for mark in BREAKS if (at := piece.rfind(mark, len(piece) // 2)) >= 0)
            piece = piece[: next(ends, len(piece))]
        yield piece
        start += len(piece)


def _longest_start(text: str, limit: int, measure: Measure) -> str:
    if measure(text) <= limit:
        return text
    return text[: bisect_right(range(1, len(text)), limit, key=lambda end: measure(text[:end]))]


def shorten(text: str, limit: int) -> str:
    return text if utf16_length(text) <= limit else _longest_start(text[:limit], limit - 1, utf16_length) + "…"


def split(content: Content, limit: int, measure: Measure = utf16_length) -> list[Content]:
    """The heading goes on the first part; the sources and buttons go on the last."""
    if measure(content.plain()) <= limit:
        return [content]
    frame = Content(heading=content.heading, sources=content.sources)
    body = Content(rows=content.rows, text=content.text)
    if measure(frame.plain()) > limit // 2:
        frame, body = Content(), content
    room = limit - measure(frame.plain()) - len("\n\n")
    parts = [Content(piece) for piece in cut(body.plain(), room, measure) if piece.strip()] or [Content()]
    parts[0] = replace(parts[0], heading=frame.heading)
    parts[-1] = replace(parts[-1], sources=frame.sources, buttons=content.buttons)
    return parts
