"""Every command and channel as a real process, at a usual size and at ten times it.

    pip install -e '.[benchmarks,postgres]'
    python -m benchmarks.interfaces DATA [--postgres URL]

DATA holds `banking77` and `covid_faq_deepset`, which make the larger desks. URL is a PostgreSQL server on which a
scratch database may be made. A command's time includes its start. The stand-in model answers at once.
"""

import argparse
import asyncio
import re
import resource
import time
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from sqlalchemy import make_url

from benchmarks import extraction
from benchmarks.conversations import RECEIPT, Customers, expect, questions
from benchmarks.measuring import compile_packages, cpu_seconds, machine, table
from benchmarks.served import OnPlatform, OverHttp, fill, shop_at
from benchmarks.stand_in import StandIn, stand_in
from benchmarks.understanding import desks
from tests.fakes.model import FakeModel
from tests.fakes.serving import Serve, frontdesk
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram


@dataclass
class Bench:
    data: Path
    postgres: str | None
    model: StandIn
    folder: Path = Path()
    times: int = 1  # the usual size
    costs: dict = field(default_factory=lambda: defaultdict(list))  # seconds and CPU seconds, at each size

    @asynccontextmanager
    async def timing(self, what, cpu):
        began, cpu_before = time.perf_counter(), cpu()
        yield
        self.costs[what].append((time.perf_counter() - began, cpu() - cpu_before))

    async def command(self, what, *arguments, prints="", count=1, **given):
        async with self.timing(what, lambda: sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])):
            status, printed = await frontdesk(*arguments, **given)
        if status or printed.count(prints) < count:
            raise AssertionError(f"{what} ended with status {status}: {printed[-1000:]}")

    async def refunds(self, what, usual, bot, *servers):
        customers = Customers()

        async def refund(user):
            await customers.request_refund(bot, user)
            expect(RECEIPT, await bot.confirm(user))

        await refund(1)
        async with self.timing(f"{what}: {usual} refunds at once", lambda: cpu_seconds(*servers)):
            await asyncio.gather(*(refund(2 + user) for user in range(usual * self.times)))


async def channels(bench):
    shop, model = shop_at(bench.folder / "shop"), bench.model.environ()
    for what, platform in (("Telegram, paced to 30 sends a second", FakeTelegram()), ("Slack", FakeSlack())):
        async with platform, Serve(shop, **model, **platform.environ) as server:
            await bench.refunds(what, 10, OnPlatform(platform), server)
    async with Serve(shop, **model) as server:
        await bench.refunds("HTTP API", 30, OverHttp(server), server)
    for workers, what in enumerate(("one worker", "two workers") if bench.postgres else (), 1):
        async with scratch_database(bench.postgres) as url, AsyncExitStack() as stack:
            servers = [Serve(shop, **model, FRONTDESK_DATABASE_URL=url) for _ in range(workers)]
            for server in servers:
                await stack.enter_async_context(server)
            await bench.refunds(f"HTTP API on PostgreSQL, {what}", 30, OverHttp(*servers), *servers)
    asked = [question for question, _ in islice(questions(), 10 * bench.times)]  # within a day's tokens
    given = {"stdin": "\n".join(asked), "prints": "Source", "count": len(asked)}
    await bench.command("`chat`: 10 questions", "chat", shop, **given, **model)
    await bench.command("`test`: the demo's tests, once", "test", shop, "--repeat", bench.times)


@asynccontextmanager
async def scratch_database(server):
    import asyncpg  # an extra

    name, admin = f"frontdesk_{uuid4().hex}", await asyncpg.connect(server)
    await admin.execute(f"CREATE DATABASE {name}")
    try:
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
    finally:
        await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
        await admin.close()


async def a_desk(bench):
    tasks = dict(islice(desks.tasks_from(desks.banking(bench.data, "train"), examples=12).items(), 7 * bench.times))
    articles = dict(islice(desks.covid(bench.data)[0].items(), 20 * bench.times))
    desk = desks.write_desk(bench.folder / "bank", tasks, articles).folder
    lines = [" ".join(text.split()) for text, _ in desks.banking(bench.data, "test")[: 200 * bench.times]]
    await bench.command("Indexing: 7 tasks and 20 articles", "route", desk)
    await bench.command("`check`: that desk", "check", desk)
    given = {"stdin": "\n".join(lines), "prints": '"decision"', "count": len(lines)}
    await bench.command("`route`: that desk and 200 messages", "route", desk, **given)
    async with Serve(desk) as server, bench.timing("Reload: that desk, after two edits", lambda: cpu_seconds(server)):
        (desk / "articles" / "new.md").write_text("# Parking\n\nThere are ten free spaces behind the building.")
        (desk / "tasks" / "new.yaml").write_text("{description: Book a parking space., reply: Booked.}")
        await server.logged("The desk was reloaded")


async def documents(bench):
    def reply(body):
        n = int(re.search(r"Person(\d+)", body["messages"][1]["content"])[1])
        email = {"to": f"p{n}@example.com", "subject": "The fair", "body": "Good to meet you."}
        is_step = body["response_format"]["json_schema"]["name"] == "step"
        return {"action_type": "finish", "action_param": email} if is_step else extraction.contact(n)

    notes, rows = bench.folder / "notes.csv", 100 * bench.times
    extraction.write_rows(notes, rows)
    talk = " ".join(text for text, _ in desks.banking(bench.data, "test"))[: 1_000 * bench.times]
    note = f"Met Person7 at the fair. Write to p7@example.com or ring +1 555 0000007. {talk}"
    async with FakeModel(default=reply) as model:
        given = model.environ | {"FRONTDESK_DATA": str(bench.folder / "documents"), "prints": '"data"'}
        extract = "extract", "--task", "contact_details", "--column", "note", notes
        await bench.command("`extract`: 100 rows", *extract, count=rows, **given)
        await bench.command("`run`: two steps on 1,000 characters", "run", "follow_up_email", "-", stdin=note, **given)


async def records(bench):
    shop, stored = bench.folder / "shop", 1_000 * bench.times
    url = f"sqlite:///{await fill(bench.folder / 'full.db', stored, bench.model)}"
    for what, arguments, prints, count in (
        ("`log`: the latest of", ["log", shop], "direct:", 20),
        ("`log`: one story among", ["log", shop, "last"], "direct:", 1),
        ("`log --jsonl`:", ["log", shop, "--jsonl"], "\n", stored),
        ("`report`:", ["report", shop], "refund", 1),
        ("`backup`:", ["backup", shop, bench.folder / "copy.db"], "copy.db", 1),
        ("`forget`: one person among", ["forget", shop, "direct:0"], "direct:0", 1),
    ):
        given = {"prints": prints, "count": count, "FRONTDESK_DATABASE_URL": url}
        await bench.command(f"{what} 1,000 conversations", *arguments, **given)


async def main(bench):
    for times in (1, 10):
        with TemporaryDirectory() as scratch:
            bench.folder, bench.times = Path(scratch), times
            for part in (channels, a_desk, documents, records):
                await part(bench)
    rows = [
        [what, *(f"{seconds:.2f} ({cpu:.2f})" for seconds, cpu in (usual, large)), f"{large[0] / usual[0]:.1f}×"]
        for what, (usual, large) in bench.costs.items()
    ]
    table("Every interface", ["The usual size", "Seconds (CPU)", "At ten times the size", "Growth"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--postgres", metavar="URL")
    asked = parser.parse_args()
    print(machine())
    compile_packages()
    with stand_in() as started:
        asyncio.run(main(Bench(asked.data, asked.postgres, started)))
