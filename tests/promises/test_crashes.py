"""Nothing lost and nothing twice, however the server dies. `benchmarks/crash.py` is the same at length."""

import asyncio
from collections import Counter

from tests.promises.crash import AT_RANDOM, Crashes
from tests.promises.launcher import BOUNDARIES, SAFEGUARDS
from tests.promises.world import World


async def test_every_promise_holds_through_a_kill_at_every_boundary(tmp_path, database):
    postgres = database if isinstance(database, str) else None
    async with World(tmp_path, postgres) as world:
        shared = {"workers": 2, "cuts": True} if postgres else {}
        run = Crashes(world, conversations=50, kills=[*BOUNDARIES, AT_RANDOM, AT_RANDOM], **shared)
        assert await run.run() == {}
    assert run.killed.keys() > set(BOUNDARIES)
    assert all((world.shop.refunds, world.shop.tickets, world.model.requests))
    assert Counter(customer.ending for customer in run.customers)["done"] >= 15


TICKETS, REFUNDS = {"ticket": ["press"]}, {"refund": ["press"]}
# For each safeguard: what its absence must be seen to break, and a run that needs it.
NEEDED = {
    "storing before acknowledging": ("unanswered", {"kills": ["before the inbox commit"], "patience": 3}),
    "unique event keys": ("handled twice", {"repeats": 1, "conversations": 6, "at_once": 6, "patience": 3}),
    'committing "sending" first': ("repeated", {"kills": ["after the write"]}),
    "a stable idempotency key": ("repeated", {"kills": ["after the write"], "habits": REFUNDS}),
    "the unknown outcome": ("false done", {"kills": ["before the write"]}),
    "consent": ("unconfirmed", {"habits": {"ticket": ["walk away"]}}),
    "taking up unfinished work": ("stuck", {"kills": ["after the consent commit"], "patience": 3}),
}


async def test_the_crash_test_fails_without_each_safeguard(tmp_path):
    async def is_missed(safeguard, folder):
        breach, needs = NEEDED[safeguard]
        calm = {"conversations": 1, "at_once": 1, "kills": [], "faults": 0, "repeats": 0, "habits": TICKETS}
        async with World(folder) as world:
            return breach in await Crashes(world, without=safeguard, **calm | needs).run()

    missed = await asyncio.gather(*(is_missed(name, tmp_path / str(n)) for n, name in enumerate(SAFEGUARDS)))
    assert dict(zip(SAFEGUARDS, missed, strict=True)) == dict.fromkeys(SAFEGUARDS, True)
