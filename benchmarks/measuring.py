"""What the speed benchmarks measure with, and their Markdown tables."""

import compileall
import os
import platform
import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import median

import psutil


def table(title, header, rows):
    lines = [header, ["---"] * len(header), *rows]
    print(f"\n### {title}\n", *(f"| {' | '.join(map(str, line))} |" for line in lines), sep="\n", flush=True)


def spread(values, digits=0):
    """The median, and the range."""
    return "{1:,.{0}f} ({2:,.{0}f}–{3:,.{0}f})".format(digits, median(values), min(values), max(values))


def verdict(met):
    return "met" if met else "**not met**"


def machine():
    cores, load = f"{os.cpu_count()} {platform.machine()} cores", os.getloadavg()[0]
    return f"{cores}, Python {platform.python_version()}, load {load:.1f} at the start"


def compile_packages():
    """An install does, and a checkout may not have. The libraries have been installed."""
    for package in ("tasks", "engine", "adapters", "bot"):
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)


def stored_bytes(database):
    """The pages in use, indexes included."""
    with closing(sqlite3.connect(database)) as connection:
        pages, free, size = (
            connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
        )
    return (pages - free) * size


def cpu_seconds(*servers):
    return sum(sum(psutil.Process(server.process.pid).cpu_times()[:2]) for server in servers)
