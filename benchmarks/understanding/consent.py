"""Typed consent on replies to a confirmation, from the Schema-Guided Dialogue data set."""

import json
from collections import Counter
from pathlib import Path

from engine.consent import is_plain_yes

LABELS = {"affirm": "plain affirmations", "affirm_plus": "a yes with a question", "negate_with_change": "corrections"}


def main(data: Path) -> None:
    lines = (data / "sgd" / "confirm_replies.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    print("Typed consent (sgd): replies taken as a yes, weighted by count")
    for name, part in (("even rows, developed on", rows[::2]), ("odd rows, held out", rows[1::2]), ("all rows", rows)):
        total: Counter[str] = Counter()
        taken: Counter[str] = Counter()
        for row in part:
            total[row["label"]] += row["count"]
            taken[row["label"]] += row["count"] * is_plain_yes(row["text"])
        shares = (f"{words} {taken[key]}/{total[key]} ({taken[key] / total[key]:.1%})" for key, words in LABELS.items())
        print(f"  {name}: {', '.join(shares)}")
