"""Sharing out the values in a message among a form's fields."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from operator import attrgetter

from tasks.basics import translations
from tasks.task import Field
from tasks.values.choices import by_position, words
from tasks.values.fields import mentions, settle
from tasks.values.message import Message, scan
from tasks.values.reading import Context, Evidence, Invalid, Mention, Reading

_LABEL_REACH = 4  # words between a field's name and its value


def find(
    fields: Mapping[str, Field], message: str, context: Context, expecting: str | None = None
) -> dict[str, Reading]:
    """Scan free text for the values of closed fields. No words serve two of them.

    `expecting` is the field that was just asked for, whose value needs no cue.
    """
    scanned = scan(message)
    claims: dict[tuple[int, int], dict[str, Mention]] = defaultdict(dict)
    for name, field in fields.items():
        for mention in mentions(field, scanned, context):
            if mention.evidence < Evidence.SURE and field.type != "yes_no" and _is_named(name, field, mention, scanned):
                mention = mention._replace(evidence=Evidence.SURE)
            if mention.evidence is Evidence.SURE or name == expecting:
                claims[mention.start, mention.end][name] = mention
    spans = _apart(list(claims), len(scanned.text))
    shared: dict[tuple[str, ...], list[tuple[int, int]]] = defaultdict(list)
    for span in spans:
        shared[tuple(claims[span])].append(span)
    owned: dict[str, list[Mention]] = defaultdict(list)
    for rivals, places in shared.items():
        for turn, span in enumerate(places):
            in_order = rivals[turn] if len(places) == len(rivals) else None
            if owner := _owner(claims[span], fields, scanned, in_order, expecting):
                owned[owner].append(claims[span][owner])
    found = {name: reading for name in fields if (reading := settle(owned[name], asked=name == expecting))}
    if expecting in fields and expecting is not None and not found and (nth := by_position(fields[expecting], scanned)):
        return {expecting: nth}
    return found


def _apart(spans: list[tuple[int, int]], length: int) -> list[tuple[int, int]]:
    """Of spans that overlap, the longest."""
    taken = bytearray(length)
    kept = []
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        if taken.find(1, start, end) < 0:
            taken[start:end] = b"\1" * (end - start)
            kept.append((start, end))
    return sorted(kept)


def _owner(
    claims: dict[str, Mention],
    fields: Mapping[str, Field],
    message: Message,
    in_order: str | None,
    expecting: str | None,
) -> str | None:
    """The field that some words belong to. Where nothing tells, none gets them, and the form will ask."""
    claims = {name: mention for name, mention in claims.items() if mention.evidence > Evidence.FAINT} or claims
    if len(claims) == 1:
        return next(iter(claims))
    named = [name for name, mention in claims.items() if _is_named(name, fields[name], mention, message)]
    if len(named) == 1:
        return named[0]
    if in_order and all(fields[name].type == "date" for name in claims):  # "from 3 May to 7 May"
        return in_order
    if expecting in claims:
        return expecting
    valid = [name for name, mention in claims.items() if not isinstance(mention.reading, Invalid)]
    if len(valid) == 1 and fields[valid[0]].type == "date":
        return valid[0]
    patterned = [name for name in claims if fields[name].pattern or fields[name].type == "email"]
    return patterned[0] if len(patterned) == 1 else None


def _is_named(name: str, field: Field, mention: Mention, message: Message) -> bool:
    """Whether the field's label comes just before the value, or just after a count or date: `3 seats`, `3号入住`."""
    stems = _stems((name, *translations(field.label)))
    said = words(message)
    first, after = (bisect_left(said, place, key=attrgetter("start")) for place in (mention.start, mention.end))
    if field.type in ("integer", "number", "date"):
        following = [word for word in said[after : after + _LABEL_REACH] if not word.light][:1]
        if any(word.stem in stems and _is_unbroken(message, mention.end, word.start) for word in following):
            return True
    before = [word for word in said[max(first - _LABEL_REACH, 0) : first] if not word.light][-1:]
    return any(word.stem in stems and _is_unbroken(message, word.end, mention.start) for word in before)


def _is_unbroken(message: Message, start: int, end: int) -> bool:
    return set(",;").isdisjoint(message.text[start:end]) and ". " not in message.text[start:end]


@lru_cache(maxsize=1024)
def _stems(labels: tuple[str, ...]) -> frozenset[str]:
    return frozenset(word.stem for label in labels for word in words(scan(label)) if not word.light)
