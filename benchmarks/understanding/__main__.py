"""Prints every figure on understanding: `python -m benchmarks.understanding DATA [PART...]`."""

import argparse
from importlib import import_module
from pathlib import Path

PARTS = ("routing", "articles", "values", "consent")

parser = argparse.ArgumentParser(prog="python -m benchmarks.understanding", description=__doc__)
parser.add_argument("data", type=Path, help="the folder that holds banking77, clinc150 and the other data sets")
parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(PARTS)}")
arguments = parser.parse_args()
if not arguments.data.is_dir() or not set(arguments.parts) <= set(PARTS):
    parser.error(f"give a folder of data sets, then any of: {', '.join(PARTS)}")
for part in arguments.parts or PARTS:
    print(f"\n== {part}", flush=True)
    import_module(f"benchmarks.understanding.{part}").main(arguments.data)
