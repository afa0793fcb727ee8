"""Dates and amounts on the banking queries of NLU++, read through the functions that the engine calls.

Each labelled slot is read twice: from its own words, as when a model quotes them, and from its whole sentence, as when
there is no model. The field has no `when`, and the desk's currency is the label's.
"""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from tasks.task import Field
from tasks.values import Ambiguous, Context, Reading, Value, find, read

TODAY = date(2022, 3, 15)
FIELDS = {"date": Field(type="date"), "amount": Field(type="money")}
KINDS = {"date": "date", "date_from": "date", "date_to": "date", "amount_of_money": "amount"}
VERDICTS = ("right", "fairly asked", "missed", "silently wrong")

# Words of a sentence, and a label in it that they cannot mean (model-labelled).
WRONG_LABELS = (
    ("last week", "2022-02-07"),
    ("the 7 June", "2022-04-01"),  # "from the 1st to the 7 June"
    ("the 6th of January", "2022-04-03"),  # "from the 3rd to the 6th of January"
    ("the 7th and the 25th of Dec", "2022-04-07"),
    ("Jan 15th to the 16th", "2022-03-16"),
    ("last Friday", "2022-03-18"),
    ("Friday 7 January 2016", "2016-01-01"),
    ("Friday, October the 16th", "2026-10-16"),
    ("Saturday, 26 Oct", "2024-10-26"),
    ("got stolen on Thursday, 16th November", "2023-11-16"),
    ("Feb 17 to Mar 4 supposedly I spent", "2023-02-17"),
)


class Slot(NamedTuple):
    fold: int
    kind: str
    words: str
    sentence: str
    label: str
    context: Context


def main(data: Path) -> None:
    lines = (data / "nlupp" / "banking.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    everything = [slot for row in rows for slot in slots(row)]
    kept = [slot for slot in everything if not is_mislabelled(slot)]
    parts = {
        "even folds, developed on": [slot for slot in kept if slot.fold % 2 == 0],
        "odd folds": [slot for slot in kept if slot.fold % 2],
        "all folds": kept,
        "all folds, wrong labels too": everything,
    }
    for way in (from_words, from_sentence, from_answer):
        print(f"Dates and amounts (nlupp), {way.__doc__}")
        for name, part in parts.items():
            print(f"  {name}: {summary([verdict(way(slot), slot) for slot in part])}")
        for kind in FIELDS:
            print(f"  all folds, {kind}s: {summary([verdict(way(slot), slot) for slot in kept if slot.kind == kind])}")
    for kind, field in FIELDS.items():
        without = [row["text"] for row in rows if kind not in map(KINDS.get, row["slots"])]
        found = sum(
            isinstance(find({kind: field}, text, Context(TODAY, "GBP", "en")).get(kind), Value) for text in without
        )
        print(f"Sentences with no labelled {kind} in which one was found: {found} of {len(without)}")
    print(f"Left out as wrongly labelled: {len(everything) - len(kept)}")
    for words, label in WRONG_LABELS:
        print(f"  {words!r} labelled {label}")


def slots(row: dict[str, Any]) -> Iterator[Slot]:
    for name, slot in row["slots"].items():
        if name not in KINDS:
            continue
        value, currency = slot["value"], "GBP"
        if KINDS[name] == "amount":
            number, unit = value.values()
            label, currency = f"{Decimal(str(number)):.2f}", currency if unit == "ambiguous" else unit
        else:
            label = value if value == "ambiguous" else f"{value['year']}-{value['month']:02}-{value['day']:02}"
        yield Slot(row["fold"], KINDS[name], slot["text"], row["text"], label, Context(TODAY, currency, "en"))


def is_mislabelled(slot: Slot) -> bool:
    return any(words in slot.sentence and label == slot.label for words, label in WRONG_LABELS)


def from_words(slot: Slot) -> Reading | None:
    """from the slot's words"""
    return read(FIELDS[slot.kind], slot.words, slot.context)


def from_sentence(slot: Slot) -> Reading | None:
    """from the whole sentence, unprompted"""
    return find(FIELDS, slot.sentence, slot.context).get(slot.kind)


def from_answer(slot: Slot) -> Reading | None:
    """from the whole sentence, as the answer to a question for that field"""
    return find(FIELDS, slot.sentence, slot.context, expecting=slot.kind).get(slot.kind)


def verdict(reading: Reading | None, slot: Slot) -> str:
    """A question is fair only if the label is among the answers that it offers, or is itself "ambiguous"."""
    if isinstance(reading, Value):
        return "right" if reading.stored == slot.label else "silently wrong"
    offered = isinstance(reading, Ambiguous) and slot.label in reading.candidates
    return "fairly asked" if offered or slot.label == "ambiguous" else "missed"


def summary(verdicts: list[str]) -> str:
    counts = Counter(verdicts)
    shares = ", ".join(f"{name} {counts[name] / len(verdicts):.1%}" for name in VERDICTS)
    return f"{shares} of {len(verdicts)}"
