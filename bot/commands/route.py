"""`frontdesk route`: what the embedded decider makes of each line, or how it scores on labelled messages."""

import asyncio
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from io import BufferedReader, BytesIO
from itertools import batched
from pathlib import Path
from typing import cast

from bot.assembly import build_knowledge
from bot.batches.tables import TableError, rows
from bot.commands.output import remark, show
from bot.mistake import Mistake
from bot.printable import printable_json
from bot.settings import Settings
from engine.audience import scope_for, scope_of
from engine.events import Person, Place
from engine.knowledge import Knowledge, Scope, Triage
from engine.wording import Wording
from tasks.desk import Desk
from tasks.loader import load_desk
from tasks.problems import suggestion

TEXT_COLUMNS = ("text", "message", "utterance", "sentence", "query", "question", "input")
LABEL_COLUMNS = ("label", "task", "intent", "category", "expected", "article")
NOTHING_FITS = ("", "none", "oos")
VERDICTS = ("right", "offered", "missed", "wrong")
LEGEND = """
offered: it asked what was meant, and the right one (if any) was among the buttons.
missed: it did nothing, or offered only others. wrong: it started another task, or quoted another article.
To mend a confusion, add examples like its messages to the task, or their question as a heading to the article."""
MOST_CONFUSIONS = 20
BYTES_AT_ONCE, ROWS_AT_ONCE = 4_096, 64

type Triager = Callable[[str], Awaitable[Triage]]


def run(folder: Path, audience: str | None, labelled: Path | None) -> None:
    desk = load_desk(folder)
    scope = _scope(desk, audience)
    with closing(build_knowledge(desk, Settings.of(folder))) as knowledge:
        remark(knowledge.notice)
        triage_of = partial(_triage, knowledge, Wording(desk.wording), scope)
        known = [*scope.tasks, *(article.id for article in knowledge.articles(scope))]
        asyncio.run(_score(triage_of, _read_labelled(labelled, known)) if labelled else _route(triage_of))


async def _triage(knowledge: Knowledge, wording: Wording, scope: Scope, text: str) -> Triage:
    """Small talk has replies of its own, so it fits nothing unless the desk has a task for it."""
    triage = await knowledge.triage(text, scope)
    small_talk = wording.small_talk(text)
    return replace(triage, decision="none", choices=[]) if small_talk and triage.decision != "task" else triage


def _scope(desk: Desk, audience: str | None) -> Scope:
    if audience is None:
        return scope_for(desk, Person("terminal:me"), Place("terminal", "me"))
    if audience not in desk.profile.audiences:
        advice = suggestion(audience, desk.profile.audiences, "Leave out --audience: this desk has none.")
        raise Mistake(f"There is no audience `{audience}`. {advice}")
    return scope_of(desk, audience)


async def _route(triage_of: Triager) -> None:
    for texts in _arriving_lines():
        for text, triage in zip(texts, await asyncio.gather(*map(triage_of, texts)), strict=True):
            found = {"decision": triage.decision, "tasks": triage.tasks, "articles": _articles(triage)}
            print(printable_json({"text": text, **found}), flush=True)  # a program may be waiting for it


def _arriving_lines() -> Iterator[list[str]]:
    """As many lines as have come, so that every core can embed and none waits for the next."""
    stdin, number = cast(BufferedReader, sys.stdin.buffer), 0
    while arrived := stdin.read1(BYTES_AT_ONCE):
        texts: list[str] = []
        for line in BytesIO(arrived if arrived.endswith(b"\n") else arrived + stdin.readline()):
            number += 1
            try:
                texts.append(line.decode("utf-8-sig").rstrip("\r\n"))
            except UnicodeDecodeError:
                yield texts
                raise Mistake(f"Line {number} of the input is not UTF-8 text.") from None
        yield texts


def _articles(triage: Triage) -> list[str]:
    return [passage.article for passage in triage.passages]


@dataclass(frozen=True, slots=True)
class Scored:
    text: str
    label: str | None
    triage: Triage

    @property
    def got(self) -> str:
        taken = {"task": self.triage.tasks, "article": _articles(self.triage)}.get(self.triage.decision)
        return taken[0] if taken else f"({self.triage.decision})"

    @property
    def verdict(self) -> str:
        match self.triage.decision:
            case "none":
                return "missed" if self.label else "right"
            case "choose":
                offered = [choice if isinstance(choice, str) else choice.article for choice in self.triage.choices]
                return "offered" if self.label is None or self.label in offered else "missed"
            case _:
                return "right" if self.got == self.label else "wrong"


async def _score(triage_of: Triager, labelled: list[tuple[str, str | None]]) -> None:
    scored: list[Scored] = []
    for some in batched(labelled, ROWS_AT_ONCE, strict=False):
        triages = await asyncio.gather(*(triage_of(text) for text, _ in some))
        scored += (Scored(*row, triage) for row, triage in zip(some, triages, strict=True))
    show(f"{'':16}{'messages':>9}" + "".join(f"{verdict:>9}" for verdict in VERDICTS))
    for name, fits in (("something fits", True), ("nothing fits", False)):
        if counts := Counter(row.verdict for row in scored if bool(row.label) is fits):
            shares = "".join(f"{counts[verdict] / counts.total():9.1%}" for verdict in VERDICTS)
            show(f"{name:16}{counts.total():9}{shares}")
    confusions = defaultdict(list)
    for row in scored:
        if row.verdict in ("missed", "wrong"):
            confusions[row.label or "(none)", row.got].append(row.text)
    if confusions:
        show("\nConfusions, the commonest first:")
    for (label, got), texts in sorted(confusions.items(), key=lambda pair: -len(pair[1]))[:MOST_CONFUSIONS]:
        show(f"{len(texts):5}  {label} -> {got}, such as {printable_json(texts[0][:80])}")
    if len(confusions) > MOST_CONFUSIONS:
        show(f"and {len(confusions) - MOST_CONFUSIONS} rarer ones.")
    show(LEGEND)


def _read_labelled(path: Path, known: list[str]) -> list[tuple[str, str | None]]:
    """Each message with its task or article, or None where nothing should fit."""
    try:
        table = [{name.casefold(): cell.strip() for name, cell in row.items()} for row in rows(path)]
    except TableError as error:
        raise Mistake(str(error)) from None
    except OSError as error:
        raise Mistake(f"{path}: {error.strerror}") from None
    if not table:
        raise Mistake(f"{path} has no messages under a header such as `text,label`.")
    text, label = (_column(path, names, list(table[0])) for names in (TEXT_COLUMNS, LABEL_COLUMNS))
    meanings = dict.fromkeys(NOTHING_FITS) | {_label(name): name for name in known}
    messages = [row for row in table if row[text]]
    if not messages:
        raise Mistake(f"{path}: the column `{text}` is empty.")
    if unknown := dict.fromkeys(row[label] for row in messages if _label(row[label]) not in meanings):
        problems = (
            f"{path}: `{name}` is no task or article of this audience. {suggestion(name, [*known, 'none'])}"
            for name in unknown
        )
        raise Mistake("\n".join(problems))
    return [(row[text], meanings[_label(row[label])]) for row in messages]


def _label(written: str) -> str:
    """`Order status` is `order_status`, and a file's name stands for its task or article."""
    return re.sub(r"[\s_-]+", "_", re.sub(r"\.(md|ya?ml)$", "", written.casefold()))


def _column(path: Path, names: tuple[str, ...], header: list[str]) -> str:
    if found := next((name for name in names if name in header), None):
        return found
    raise Mistake(f"{path} needs a column named `{names[0]}`. Its columns are: {', '.join(header)}.")
