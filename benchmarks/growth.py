"""Whether Frontdesk stays flat as it grows: a long conversation, a full database, an idle server and a rush.

    pip install -e '.[benchmarks]'
    python -m benchmarks.growth

The two sides of each ratio take turns, so that both meet the same noise. It needs 1 GB of temporary disk.
"""

import asyncio
import resource
import subprocess
import sys
import time
from datetime import timedelta
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from uuid import uuid4

import psutil

from benchmarks import demo
from benchmarks.conversations import Customers
from benchmarks.measuring import cpu_seconds, machine, stored_bytes, table, verdict
from benchmarks.served import OnPlatform, fill, shop_at
from benchmarks.stand_in import stand_in
from bot.assembly import utc_now
from tests.fakes.serving import FRONTDESK, Serve
from tests.fakes.slack import FakeSlack

PAIRS = 100
FEW, MANY, RUSH = 100, 100_000, 2_000
IDLE_SECONDS = 20
HEAVY = {"aiohttp", "jinja2", "numpy", "onnxruntime", "openai", "pydantic", "slack_bolt", "sqlalchemy", "telegram"}


async def compare(what, small, large):
    """The medians of two jobs that are run by turns, in CPU time and on the clock."""
    costs = {(job, clock): [] for job in (small, large) for clock in (time.process_time, time.perf_counter)}
    for job in [small, large, large, small] * (PAIRS // 2):
        began = {clock: clock() for clock in (time.process_time, time.perf_counter)}
        await job()
        for clock, start in began.items():
            costs[job, clock].append(1000 * (clock() - start))
    for unit, clock in (("CPU ms", time.process_time), ("ms", time.perf_counter)):
        yield ratio(f"{what}, {unit}", median(costs[small, clock]), median(costs[large, clock]))


def ratio(what, small, large, most=1.2):
    return what, f"{small:,.1f} → {large:,.1f}: {large / small:.2f}×", f"≤ {most}×", verdict(large / small <= most)


async def long_conversation(folder, model):
    customers, database, ahead = Customers(), folder / "long.db", timedelta()

    async def ask(user, turns=1):
        nonlocal ahead
        for _ in range(turns):
            ahead += timedelta(minutes=15)  # nobody is allowed a thousand turns in one day
            await customers.ask(bot, user, turns=1)

    async with demo.opened(database, model.environ(), lambda: utc_now() + ahead) as bot:
        sizes = []
        for turns in (50, 450, 450):
            await ask("old", turns)
            sizes.append(stored_bytes(database))
        early, late = (sizes[1] - sizes[0]) / 450, (sizes[2] - sizes[1]) / 450
        yield ratio("Bytes stored a turn, turns 50–500 → 500–950", early, late, most=1.05)
        async for row in compare("Turn 50 → turn 1,000", partial(ask, "young"), partial(ask, "old")):
            yield row


async def full_database(folder, model):
    few, many = await fill(folder / "few.db", FEW, model), await fill(folder / "many.db", MANY, model)
    customers = Customers()
    async with demo.opened(few, model.environ()) as small, demo.opened(many, model.environ()) as large:
        jobs = [lambda bot=bot: customers.refund(bot, uuid4().hex[:10]) for bot in (small, large)]
        async for row in compare(f"A whole refund beside {FEW} → {MANY:,} stored conversations", *jobs):
            yield row


async def idle(folder, model):
    async with (
        FakeSlack() as slack,
        serving(folder, "few.db", **model.environ(), **slack.environ) as small,
        serving(folder, "many.db", **model.environ(), **slack.environ) as large,
    ):
        await asyncio.sleep(3)  # the embedding model loads behind the start
        before = cpu_seconds(large)
        await asyncio.sleep(IDLE_SECONDS)
        share = (cpu_seconds(large) - before) / IDLE_SECONDS
        memory = [psutil.Process(server.process.pid).memory_info().rss / 1e6 for server in (small, large)]
    yield ratio(f"Resident MB with {FEW} → {MANY:,} idle conversations", *memory, most=1.05)
    yield "An idle server's share of a core", f"{share:.2%}", "< 1%", verdict(share < 0.01)


async def rush(folder, model):
    """Each is a stranger to the bot, so Slack is asked for every profile too."""
    async with FakeSlack() as slack, serving(folder, "rush.db", **model.environ(latency=2), **slack.environ) as server:
        await slack.connected()
        customers, bot, process = Customers(), OnPlatform(slack), psutil.Process(server.process.pid)
        await customers.ask(bot, RUSH, turns=1)
        began, peak = time.perf_counter(), 0
        asking = asyncio.gather(*(customers.ask(bot, user, turns=1) for user in range(RUSH)), return_exceptions=True)
        while not (await asyncio.wait([asking], timeout=0.1))[0]:
            peak = max(peak, process.memory_info().rss / 1e6)
        seconds, answered = time.perf_counter() - began, asking.result().count(None)
        slowest, late = slack.slowest_ack, slack.redeliveries  # the server's exit will leave an event unanswered
    what = f"{RUSH:,} questions at once on Slack, with a 2 s model: answered by the model"
    yield what, f"{answered:,} in {seconds:.1f} s", "all", verdict(answered == RUSH)
    yield "The slowest acknowledgement in that rush", f"{slowest:.2f} s, {late} late", "< 3 s", verdict(not late)
    yield "The most memory in that rush", f"{peak:.0f} MB", "< 500 MB", verdict(peak < 500)


async def asking_for_help(folder, model):
    began = time.perf_counter()
    ran = subprocess.run([sys.executable, "-X", "importtime", *FRONTDESK, "--help"], capture_output=True, check=True)
    seconds, heavy = time.perf_counter() - began, HEAVY & set(ran.stderr.decode().split())
    yield "Heavy imports for `--help`", f"{', '.join(heavy) or 'none'}, {seconds:.2f} s", "none", verdict(not heavy)


def serving(folder, database, **settings):
    return Serve(folder / "shop", FRONTDESK_DATABASE_URL=f"sqlite:///{folder / database}", **settings)


async def main(folder, model):
    shop_at(folder / "shop")
    parts = long_conversation, full_database, idle, rush, asking_for_help
    return [row for part in parts async for row in part(folder, model)]


if __name__ == "__main__":
    print(machine())
    resource.setrlimit(resource.RLIMIT_NOFILE, (8_192, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    with TemporaryDirectory() as scratch, stand_in() as started:
        table("As it grows", ["", "Measured", "Target", ""], asyncio.run(main(Path(scratch), started)))
