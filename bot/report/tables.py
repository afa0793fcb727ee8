"""The figures as tables of text, which the terminal and the page both show."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from bot.printable import one_line, share
from bot.report.figures import TROUBLES_KEPT, Figures
from bot.report.requests import OUTCOMES, Outcome
from bot.store.effects import Effect
from engine.knowledge import Knowledge
from tasks.loader.yaml_file import read_yaml

WORDINGS_GROUPED = 1_000  # the commonest; grouping compares each with every other
GROUPS_SHOWN = 20

_FIGURE = re.compile(r"[\d.]+(%| s| min| h| days)?|–")

type Cell = str | int


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[Sequence[Cell]]
    note: str  # beneath the rows, or in their place

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it is set flush right."""
        return [all(_FIGURE.fullmatch(str(cell)) for cell in column) for column in zip(*self.rows, strict=True)]


@dataclass(frozen=True)
class Gap:
    """A question that no article answers."""

    asked: int
    wordings: list[str]  # the commonest first


async def gaps(wordings: Counter[str], knowledge: Knowledge) -> list[Gap]:
    texts = [text for text, _ in wordings.most_common(WORDINGS_GROUPED)]
    groups = [[texts[row] for row in sorted(rows)] for rows in await knowledge.group(texts)]
    found = [Gap(sum(wordings[text] for text in group), group) for group in groups]
    return sorted(found, key=lambda gap: -gap.asked)[:GROUPS_SHOWN]


def tabulate(figures: Figures, missing: list[Gap], unknown: list[Effect], zone: ZoneInfo) -> dict[str, Table]:
    """By their names in wording.yaml. One that has no rows, and nothing to say of that, is left out."""

    def when(at: float) -> str:
        return f"{datetime.fromtimestamp(at, zone):%Y-%m-%d %H:%M}"

    use, outcomes, meanings = figures.use, figures.outcomes, _wording()["outcomes"]["rows"]
    rows: dict[str, Iterable[Sequence[Cell]]] = {
        "outcomes": [
            (name, outcomes[name], share(outcomes[name], outcomes.total()), meanings[name])
            for name in (OUTCOMES if outcomes else ())
        ],
        "tasks": _by_outcome(figures.by_task),
        "channels": _by_outcome(figures.by_channel),
        "articles": [
            (gap.asked, gap.wordings[0], " · ".join(gap.wordings[1:4]), _what_to_do(gap, figures.unhelpful))
            for gap in missing
        ],
        "waits": _waits(figures),
        "writes": [
            (task, *(counts[outcome] for outcome in ("Done", "Failed", "Unknown", "Objection")))
            for task, counts in sorted(figures.writes.items())
        ],
        "unknown": [
            (when(each.confirmed_at.timestamp()), each.proposal.task, each.proposal.requester.id, each.proposal.id)
            for each in unknown[:TROUBLES_KEPT]
        ],
        "troubles": [(when(each.at), *each[1:]) for each in sorted(figures.troubles, reverse=True)],
        "faults": [
            (subject, times, when(figures.latest_fault[subject][0]), figures.latest_fault[subject][1])
            for subject, times in figures.faults.most_common()
        ],
        "model": use.rows() if use.calls or use.down or use.fallbacks else [],
    }
    counts = {"shown": sum(gap.asked for gap in missing), "total": figures.unanswered, "unknown": len(unknown)}
    tables = {name: _table(name, each, counts) for name, each in rows.items()}
    return {name: table for name, table in tables.items() if table.rows or table.note}


def alerts(figures: Figures, unknown: list[Effect]) -> list[tuple[str, str]]:
    """What somebody should look into, each with the name of the table that says more."""
    counts = {
        "unknown": len(unknown),
        "troubles": sum(each["Failed"] for each in figures.writes.values()),
        "faults": figures.faults.total(),
        "waits": figures.unmet["case"],
    }
    return [(name, _wording()[name]["alert"].format(count=count)) for name, count in counts.items() if count]


@cache
def _wording() -> dict[str, Any]:
    return dict(read_yaml(Path(__file__).with_name("wording.yaml")).data)


def _table(name: str, rows: Iterable[Sequence[Cell]], counts: Mapping[str, int]) -> Table:
    words = _wording()[name]
    cells: list[Sequence[Cell]] = [[one_line(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    columns = words["columns"] + ([each.capitalize() for each in OUTCOMES] if name in ("tasks", "channels") else [])
    return Table(words["title"], columns, cells, words.get("note" if cells else "empty", "").format_map(counts))


def _by_outcome(groups: Mapping[str, Counter[Outcome]]) -> Iterable[Sequence[Cell]]:
    for name, counts in sorted(groups.items(), key=lambda group: (-group[1].total(), group[0])):
        yield name, counts.total(), *(counts[outcome] for outcome in OUTCOMES)


def _what_to_do(gap: Gap, unhelpful: Mapping[str, str]) -> str:
    words, article = _wording()["articles"], next(filter(None, map(unhelpful.get, gap.wordings)), None)
    return str(words["improve"].format(article=article) if article else words["write"])


def _waits(figures: Figures) -> Iterable[Sequence[Cell]]:
    for kind, label in _wording()["waits"]["rows"].items():
        waits = figures.waits[kind]
        if waits.counts or figures.unmet[kind]:
            spans = (_span(waits.within(part)) if waits.counts else "–" for part in (0.5, 0.9, 1))
            yield label, waits.counts.total(), *spans, figures.unmet[kind]


def _span(seconds: float) -> str:
    for size, unit in (86_400, "days"), (3_600, "h"), (60, "min"):
        if seconds >= 1.5 * size:
            return f"{round(seconds / size, 1 if seconds < 10 * size else 0):g} {unit}"
    return f"{max(seconds, 0.01):g} s"
