"""One pass over the log. Nothing here grows with the number of conversations."""

import heapq
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.model_use import ModelUse
from bot.printable import one_line
from bot.report.requests import Outcome, Request, Requests
from bot.store import history
from bot.store.database import Database
from bot.store.history import LogRow
from engine.ports import Entry

TROUBLES_KEPT = 20
WORDINGS_KEPT = 10_000
QUESTION_CHARS = 200


class Trouble(NamedTuple):
    """A write that failed, or whose outcome was unknown."""

    at: float
    task: str
    outcome: str
    reference: str
    reason: str


@dataclass
class Waits:
    """Seconds, counted to two significant figures."""

    counts: Counter[float] = field(default_factory=Counter)

    def add(self, seconds: float) -> None:
        self.counts[float(f"{max(round(seconds, 2), 0):.2g}")] += 1

    def within(self, share: float) -> float:
        """The wait that this share of them did not exceed."""
        left = share * self.counts.total()
        for seconds in sorted(self.counts):
            if (left := left - self.counts[seconds]) <= 0:
                return seconds
        return 0


def _by_outcome() -> defaultdict[str, Counter[Outcome]]:
    return defaultdict(Counter)


@dataclass
class Figures:
    conversations: int = 0
    by_task: defaultdict[str, Counter[Outcome]] = field(default_factory=_by_outcome)
    by_channel: defaultdict[str, Counter[Outcome]] = field(default_factory=_by_outcome)
    by_day: defaultdict[date, Counter[Outcome]] = field(default_factory=lambda: defaultdict(Counter))
    waits: defaultdict[str, Waits] = field(default_factory=lambda: defaultdict(Waits))
    unmet: Counter[str] = field(default_factory=Counter)  # waits that have not ended, or ended with nobody coming
    writes: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # by task
    troubles: list[Trouble] = field(default_factory=list)  # a heap of the latest
    faults: Counter[str] = field(default_factory=Counter)  # by task or call
    latest_fault: dict[str, tuple[float, str]] = field(default_factory=dict)
    use: ModelUse = field(default_factory=ModelUse)
    unanswered: int = 0
    wordings: Counter[str] = field(default_factory=Counter)  # of those; the rarest are forgotten past a limit
    unhelpful: dict[str, str] = field(default_factory=dict)  # the article that a wording got, where it did not help

    @property
    def outcomes(self) -> Counter[Outcome]:
        return sum(self.by_channel.values(), Counter())


async def count(db: Database, since: datetime | None, now: datetime, zone: ZoneInfo) -> Figures:
    figures, reader = Figures(), None
    async for row in history.log_rows(db, since):
        if reader is None or reader.conversation != row.conversation:
            if reader:
                reader.finish(now)
            reader = _Reader(figures, zone, row.conversation, row.person.partition(":")[0])
        reader.take(row)
    if reader:
        reader.finish(now)
    return figures


@dataclass
class _Reader:
    """Adds one conversation to the figures."""

    figures: Figures
    zone: ZoneInfo
    conversation: str
    channel: str
    requests: Requests = field(default_factory=Requests)
    waiting: dict[tuple[str, str], float] = field(default_factory=dict)  # since when, by kind and subject
    is_taken: bool = False
    cited: str | None = None  # by the latest answer
    rejected: str | None = None  # that article, once the person has said that it did not help

    def take(self, row: LogRow) -> None:
        if row.wrote_at is not None and not self.is_taken:
            self.figures.waits["reply"].add(row.at - row.wrote_at)
        for request in self.requests.take(row.at, row.entries):
            self._add(request)
        for entry in row.entries:
            self._note(entry, row.at)

    def finish(self, now: datetime) -> None:
        self.figures.conversations += 1
        self.figures.unmet.update(kind for kind, _ in self.waiting)
        for request in self.requests.rest(now.timestamp()):
            self._add(request)

    def _add(self, request: Request) -> None:
        figures, day = self.figures, datetime.fromtimestamp(request.at, self.zone).date()
        for outcomes in figures.by_task[request.about], figures.by_channel[self.channel], figures.by_day[day]:
            outcomes[request.outcome] += 1

    def _note(self, entry: Entry, at: float) -> None:
        match entry["kind"]:
            case "model" | "extraction" | "decision":
                self.figures.use.count(entry)
            case "handoff" if not self.is_taken:
                self.waiting.setdefault(("case", ""), at)
            case "case":
                self._on_case(entry["event"], at)
            case "review":
                self.waiting[entry["question"], entry["proposal"]] = at
            case "approval":
                self._end_wait("approval_asked", entry["proposal"], at)
            case "resolved":
                self._end_wait("outcome_asked", entry["proposal"], at)
            case "void" if entry["why"] != "card_expired":  # the person took it back
                self.waiting.pop(("approval_asked", entry["proposal"]), None)
            case "outcome":
                self._on_outcome(entry, at)
            case "fault":
                subject = entry.get("task") or entry["call"]
                self.figures.faults[subject] += 1
                fault = at, entry["reason"]
                self.figures.latest_fault[subject] = max(self.figures.latest_fault.get(subject, fault), fault)
            case "answer":
                self.cited = next(iter(entry["sources"]), None)
            case "feedback":
                self.rejected = None if entry["helped"] else self.cited
            case "unanswered" if text := one_line(entry.get("text", ""), QUESTION_CHARS):
                self._on_unanswered(text)

    def _on_case(self, event: str, at: float) -> None:
        self.is_taken = event == "taken"
        if self.is_taken:
            self._end_wait("case", "", at)
        elif self.waiting.pop(("case", ""), None):
            self.figures.unmet["case"] += 1

    def _end_wait(self, kind: str, subject: str, at: float) -> None:
        if began := self.waiting.pop((kind, subject), None):
            self.figures.waits[kind].add(at - began)

    def _on_outcome(self, entry: Entry, at: float) -> None:
        figures, outcome = self.figures, entry["outcome"]
        self._end_wait("outcome_asked", entry["proposal"], at)  # the operator may have settled it
        if not outcome.get("needs_approval"):
            figures.writes[entry["task"]][outcome["type"]] += 1
        if outcome["type"] in ("Failed", "Unknown"):
            trouble = Trouble(at, entry["task"], outcome["type"].lower(), entry["proposal"], outcome["reason"])
            keep = heapq.heappush if len(figures.troubles) < TROUBLES_KEPT else heapq.heappushpop
            keep(figures.troubles, trouble)

    def _on_unanswered(self, text: str) -> None:
        figures = self.figures
        figures.unanswered += 1
        figures.wordings[text] += 1
        if self.rejected:
            figures.unhelpful[text], self.rejected = self.rejected, None
        if len(figures.wordings) > 2 * WORDINGS_KEPT:
            figures.wordings = Counter(dict(figures.wordings.most_common(WORDINGS_KEPT)))
            figures.unhelpful = {text: each for text, each in figures.unhelpful.items() if text in figures.wordings}
