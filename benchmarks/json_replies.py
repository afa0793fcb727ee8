"""How the reply reader does on malformed model replies, and whether it leaves valid JSON alone.

    python benchmarks/json_replies.py DATA

DATA holds `model_outputs/cases.jsonl` (rows of `kind`, `raw`, `expect` and `judgement`) and `json_valid/y_*.json`,
the documents that JSONTestSuite says every parser must accept. `malformed_replies.jsonl`, beside this file, has
rarer kinds, model-written and model-labelled. An `expect` of null means that the model should be asked again.
"""

import argparse
import json
import time
from collections import Counter
from decimal import Decimal
from pathlib import Path

from engine.model import Schema
from engine.model.reply import read_reply
from engine.model.wording import Unusable
from tasks import jsonio

TEXT, OBJECT = {"type": "string"}, {"type": "object"}
STEP = {
    "type": "object",
    "properties": {"thought": TEXT, "action_type": TEXT, "action_param": OBJECT, "memory": OBJECT, "next_state": TEXT},
    "required": ["action_type", "action_param"],
}


def accepted(raw, schema):
    try:
        return read_reply(raw, schema)
    except Unusable:
        return None


def outcome(value, expected):
    return "right" if value == expected else "asked again" if value is None else "accepted but wrong"


def report(title, outcomes):
    counts = Counter(result for _, result in outcomes)
    tally = ", ".join(f"{counts[name]} {name}" for name in ("right", "asked again", "accepted but wrong"))
    print(f"{title} ({len(outcomes)}): {tally}")
    for name, result in outcomes:
        if result != "right":
            print(f"  {result}: {name}")


def main(data):
    step, wrapper = Schema(STEP, "step"), Schema({"type": "object", "required": ["value"]}, "wrapper")
    rows = [jsonio.loads(line) for line in (data / "model_outputs/cases.jsonl").read_bytes().splitlines()]
    started = time.process_time()
    scored = [(row, outcome(accepted(row["raw"], step), row["expect"])) for row in rows]
    milliseconds = (time.process_time() - started) * 1000 / len(rows)
    report("Malformed replies", [(row["kind"], result) for row, result in scored if not row["judgement"]])
    report("With another defensible outcome", [(row["kind"], result) for row, result in scored if row["judgement"]])
    rare = map(jsonio.loads, Path(__file__).with_name("malformed_replies.jsonl").read_bytes().splitlines())
    report("Rarer kinds", [(row["kind"], outcome(accepted(row["raw"], step), row["expect"])) for row in rare])
    documents = {path.name: f'{{"value": {path.read_bytes().decode()}}}' for path in data.glob("json_valid/y_*.json")}
    report(
        "Valid JSON",
        [
            (name, outcome(accepted(raw, wrapper), json.loads(raw, parse_float=Decimal)))
            for name, raw in sorted(documents.items())
        ],
    )
    print(f"CPU a malformed reply: {milliseconds:.2f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    main(parser.parse_args().data)
