"""How many documents passed, for each task."""

from collections import Counter, defaultdict

from engine.documents.shapes import Record


class Tally:
    def __init__(self) -> None:
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, line: Record) -> None:
        name = f"{line['task']}@{line['schema_version']}" if line["task"] else "(no task)"
        passed = "data" in line
        self._counts[name].update(total=1, passed=int(passed), first_try=int(passed and not line["repairs"]))

    @property
    def total(self) -> int:
        return sum(count["total"] for count in self._counts.values())

    @property
    def failed(self) -> int:
        return self.total - sum(count["passed"] for count in self._counts.values())

    def __str__(self) -> str:
        rates = [
            f"{name}: first-try pass rate {_rate(count['first_try'], count['total'])}, "
            f"after-repair pass rate {_rate(count['passed'], count['total'])}"
            for name, count in sorted(self._counts.items())
        ]
        return "\n".join([*rates, f"{self.total - self.failed} passed, {self.failed} failed."])


def _rate(part: int, total: int) -> str:
    return f"{part * 1000 // total / 10:g}% ({part}/{total})"  # rounded down, so that 100% means all
