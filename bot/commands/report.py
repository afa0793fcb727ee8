"""`frontdesk report`: the figures in the terminal, and as a page."""

import asyncio
from contextlib import closing
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table as Grid

from bot.assembly import build_knowledge, utc_now
from bot.commands.output import refuse_to_replace, save, show
from bot.commands.records import records, start_of
from bot.printable import counted
from bot.report.figures import count
from bot.report.page import page
from bot.report.tables import Table, alerts, gaps, tabulate
from bot.settings import Settings
from bot.store import effects
from tasks.desk import Desk
from tasks.loader import load_desk

PIPE_WIDTH = 120


def run(folder: Path, days: int | None, html: Path | None) -> None:
    refuse_to_replace(html, ".html", ".htm")
    asyncio.run(_run(load_desk(folder), days, html))


async def _run(desk: Desk, days: int | None, html: Path | None) -> None:
    settings, zone, now = Settings.of(desk.folder), desk.profile.zone, utc_now()
    since, today = start_of(days, now, zone), desk.profile.day_of(now)
    async with records(settings) as db:
        figures, unknown = await count(db, since, now, zone), await effects.unknown(db)
    missing = []
    if figures.wordings:
        with closing(build_knowledge(desk, settings)) as knowledge:
            missing = await gaps(figures.wordings, knowledge)
    tables, warnings = tabulate(figures, missing, unknown, zone), alerts(figures, unknown)

    covered = [since.date() if since else today, today, *figures.by_day]
    first, last = min(covered), max(covered)
    totals = f"{counted(figures.outcomes.total(), 'request')} in {counted(figures.conversations, 'conversation')}"
    summary = f"{totals}, from {first} to {last} ({zone})."
    if html:  # first, since printing stops when a pager is closed
        save(html, page(desk.profile.name, summary, (first, last), figures, tables, warnings))
    show(f"{desk.profile.name}: {summary}")
    for _, warning in warnings:
        show(f"  ! {warning}")
    for table in tables.values():
        show(f"\n{_drawn(table)}")
    if html:
        show(f"\nSaved {html}. It quotes what people asked, so mind who gets it.")


def _drawn(table: Table) -> str:
    console = Console(markup=False, emoji=False, highlight=False, color_system=None)
    console.width = console.width if console.is_terminal else PIPE_WIDTH
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, is_numeric in zip(table.columns, table.numeric, strict=False):
        grid.add_column(column, justify="right" if is_numeric else "left", overflow="fold")
    for row in table.rows:
        grid.add_row(*(f"{cell:,}" if isinstance(cell, int) else cell for cell in row))
    with console.capture() as drawn:
        console.print(*filter(None, (table.title.upper(), grid if table.rows else None, table.note)), sep="\n")
    return "\n".join(line.rstrip() for line in drawn.get().splitlines())
