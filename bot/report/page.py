"""The report as one HTML page, with no script and nothing to fetch."""

from collections import Counter
from collections.abc import Mapping
from datetime import date, timedelta
from math import ceil
from operator import itemgetter
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from bot.printable import share
from bot.report.figures import Figures
from bot.report.requests import OUTCOMES, Outcome
from bot.report.tables import Table

MOST_COLUMNS = 92
MOST_TICKS = 7


def page(
    desk: str,
    summary: str,
    days: tuple[date, date],
    figures: Figures,
    tables: Mapping[str, Table],
    alerts: list[tuple[str, str]],
) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    width, columns = _columns(figures.by_day, *days)
    return template.render(
        desk=desk,
        summary=summary,
        tables=tables,
        alerts=alerts,
        names=OUTCOMES,
        outcomes=figures.outcomes,
        share=share,
        in_order=itemgetter(*OUTCOMES),
        columns=columns,
        days_a_column=width,
        ticks=list(columns)[:: _columns_a_tick(len(columns))],
        top=_round_above(max(counts.total() for counts in columns.values())),
    )


def _columns(
    by_day: Mapping[date, Counter[Outcome]], first: date, last: date
) -> tuple[int, dict[date, Counter[Outcome]]]:
    """Days with no request keep their place. A long period goes by whole weeks."""
    days = (last - first).days + 1
    width = 1 if days <= MOST_COLUMNS else 7 * ceil(days / 7 / MOST_COLUMNS)
    columns: dict[date, Counter[Outcome]] = {first + timedelta(offset): Counter() for offset in range(0, days, width)}
    for day, counts in by_day.items():
        columns[day - timedelta((day - first).days % width)].update(counts)
    return width, columns


def _columns_a_tick(columns: int) -> int:
    """Whole weeks, where there is room."""
    least = ceil(columns / MOST_TICKS)
    return least if least < 4 else 7 * ceil(least / 7)


def _round_above(most: int) -> int:
    """The top of an axis whose middle is a round number too."""
    unit = 10 ** max(len(str(most)) - 2, 0)
    return int(next(top * unit for top in (2, 4, 6, 8, 10, 12, 16, 20, 30, 40, 50, 60, 80, 100) if top * unit >= most))
