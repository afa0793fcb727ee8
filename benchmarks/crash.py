"""The crash test at length: python -m benchmarks.crash [--postgres URL --workers 2]

The PostgreSQL database must be empty. The exit status is 1 if any promise was broken.
"""

import argparse
import asyncio
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.promises.crash import Crashes, schedule
from tests.promises.launcher import SAFEGUARDS
from tests.promises.verdict import BREACHES
from tests.promises.world import World


async def measure(folder, postgres, kills, **options):
    began = time.monotonic()
    async with World(folder, postgres) as world:
        run = Crashes(world, kills=schedule(kills, options["seed"]), hangs=True, **options)
        broken = await run.run()

    shop, shown = world.shop, [message for each in run.customers for message in each.user.chat.messages]
    questions = sum("Send again" in post.past_buttons | post.buttons for post in world.support.chat.messages)
    print(f"{len(run.customers)} conversations, {run.killed.total()} kills, {time.monotonic() - began:.0f} s")
    print("kills:", dict(sorted(run.killed.items())))
    if run.cuts:
        print("database connections cut:", run.cut)
    print("endings:", dict(Counter(each.ending for each in run.customers)))
    print(f"messages: {sum(len(each.said) for each in run.customers)} from customers, {len(shown)} to them")
    print(f"writes: {len(shop.writes)} requests made {len(shop.refunds)} refunds and {len(shop.tickets)} tickets")
    print(f"questions to staff about an unknown outcome: {questions}; model calls: {len(world.model.requests)}")
    for breach in dict.fromkeys((*BREACHES, *broken)):
        print(f"{breach}: {len(broken.get(breach, ()))}", *broken.get(breach, ())[:5], sep="\n    ")
    return bool(broken)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--patience", type=float, default=120, help="seconds of silence that count as stuck")
    parser.add_argument("--postgres", metavar="URL")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--cuts", action="store_true", help="PostgreSQL also hangs up on every worker now and then")
    parser.add_argument("--webhooks", action="store_true", help="the platforms call the server; for one worker")
    parser.add_argument("--without", choices=SAFEGUARDS, help="a safeguard to remove")
    with TemporaryDirectory() as folder:
        sys.exit(asyncio.run(measure(Path(folder), **vars(parser.parse_args()))))
