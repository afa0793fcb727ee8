"""Runs `frontdesk extract` on a large CSV file against a stand-in model with a fixed latency.

    python -m benchmarks.extraction [--rows 10000] [--concurrency 32] [--latency 0.2]

It reports the share of the rate that the concurrency allows, start-up included, and whether memory stays flat.
Memory is read from /proc, so it runs on Linux.
"""

import argparse
import asyncio
import csv
import json
import os
import re
import resource
import sys
import tempfile
import time
from pathlib import Path

from tests.fakes.model import FakeModel, Reply

UNSAID = dict.fromkeys(["company", "role", "website", "address"])


def write_rows(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "note"])
        for n in range(rows):
            note = f"Met Person{n} at the fair. Write to p{n}@example.com or ring +1 555 {n:07}. {'We talked. ' * 30}"
            writer.writerow([n, note])


def contact(n):
    return UNSAID | {"name": f"Person{n}", "email": f"p{n}@example.com", "phone": f"+1555{n:07}"}


def resident_mb(pid):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


async def measure(rows, concurrency, latency, folder):
    write_rows(folder / "in.csv", rows)
    memory = {}

    def reply(body):
        server.requests.clear()
        server.headers.clear()
        n = int(re.search(r"Person(\d+)", body["messages"][1]["content"])[1])
        if n in (rows // 10, rows // 2, rows - 1):
            memory[n + 1] = round(resident_mb(process.pid), 1)
        return Reply(contact(n), delay=latency)

    async with FakeModel(default=reply) as server:
        command = f"extract --task contact_details --column note --concurrency {concurrency} -o out.jsonl in.csv"
        started = time.perf_counter()
        process = await asyncio.create_subprocess_exec(
            *[sys.executable, "-c", "from bot.cli import app; app()", *command.split()],
            cwd=folder,
            env=os.environ | server.environ | {"FRONTDESK_DATA": str(folder)},
        )
        await process.wait()
        seconds = time.perf_counter() - started

    with (folder / "out.jsonl").open(encoding="utf-8") as lines:
        right = sum(json.loads(line).get("data") == contact(n) for n, line in enumerate(lines))
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return {
        "rows right and in order": f"{right} of {rows}",
        "seconds": round(seconds, 1),
        "share of the allowed rate": f"{rows * latency / concurrency / seconds:.1%}",
        "CPU ms a row": round((usage.ru_utime + usage.ru_stime) * 1000 / rows, 2),
        "resident MB, by row": memory,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--concurrency", type=int, default=32)
    parser.add_argument("--latency", type=float, default=0.2)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        figures = asyncio.run(measure(asked.rows, asked.concurrency, asked.latency, Path(scratch)))
    print(json.dumps(figures, indent=2))
