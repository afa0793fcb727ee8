"""`frontdesk check`: every problem with a desk at once."""

import asyncio
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from bot.assembly import build_knowledge, utc_now
from bot.commands.check_live import try_live
from bot.commands.check_request import requests_of
from bot.commands.output import show
from bot.env_file import advise_on_env
from bot.printable import counted
from bot.settings import Settings
from engine.knowledge.articles import READERS, read_articles
from engine.knowledge.cache import Cache
from tasks.advice import advise, advise_on_articles
from tasks.calls import variables_in
from tasks.desk import Desk
from tasks.loader import assemble, load_desk
from tasks.loader.files import DeskFiles
from tasks.loader.scripts import load_scripts, read_scripts
from tasks.problems import DeskError, Problem, in_order
from tasks.rehearsal import Rehearsal
from tasks.script import Script

MOST_CONFUSIONS_A_TASK = 5  # they have one cure between them


@dataclass
class _Findings:
    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)

    @contextmanager
    def carrying_on(self) -> Iterator[None]:
        try:
            yield
        except DeskError as error:
            self.errors += error.problems


def run(folder: Path, live: bool = False, strict: bool = False) -> bool:
    """Print what is wrong, and return whether the desk passes."""
    files, found = DeskFiles(folder), _Findings()
    desk = assemble(files)
    scripts = read_scripts(files, desk)
    found.errors += files.problems()
    found.warnings += advise(files, desk)
    _rehearse(files, desk, scripts, found)

    settings, articles = Settings(folder, {}), []
    with found.carrying_on():
        settings = Settings.of(folder)
        found.errors += settings.mistakes()
        found.warnings += advise_on_env(folder, _variables_of(files, desk))
    with found.carrying_on():
        articles = read_articles(folder / "articles", Cache(settings.cache))
        lengths = {each.article.id: len(each.passages) for each in articles}
        found.warnings += advise_on_articles(desk, lengths, READERS)
    if not found.errors:
        found.warnings += _confusions(files, desk, settings)

    errors, warnings = in_order(found.errors), in_order(found.warnings)
    for problem in (*(replace(each, message=f"warning: {each.message}") for each in warnings), *errors):
        show(str(problem))
    failures = len(errors) or (asyncio.run(try_live(desk, settings)) if live else 0)
    tally = f"{counted(failures, 'error')}, {counted(len(warnings), 'warning')}."
    if errors:
        show(f"\n{tally}{' Nothing is tried live until the errors are mended.' if live else ''}")
    else:
        parts = counted(len(desk.tasks), "task"), counted(len(articles), "article"), counted(len(scripts), "test")
        show(f"{desk.profile.name}: {', '.join(parts)}. {tally}")
    return not (failures or (strict and warnings))


def show_request(folder: Path, task: str, assignments: list[str]) -> None:
    desk = load_desk(folder)
    show(requests_of(desk, task, assignments, _rehearsal(desk, load_scripts(desk))))


def _rehearsal(desk: Desk, scripts: list[Script]) -> Rehearsal:
    return Rehearsal(desk, scripts, desk.profile.day_of(utc_now()))


def _rehearse(files: DeskFiles, desk: Desk, scripts: list[Script], found: _Findings) -> None:
    """Sample values need sound fields and calls, and a sound currency, language and time zone."""
    if any(where[:1] in (("currency",), ("languages",), ("timezone",)) for where in files.profile.file.reported):
        return
    rehearsal = _rehearsal(desk, scripts)
    for file, task in files.own_tasks():
        if not any(where[:1] == ("fields",) or where[-1:] == ("call",) for where in file.reported):
            for where, message, is_certain in rehearsal.mistakes(task):
                if where not in file.reported and not file.is_broken(where):
                    (found.errors if is_certain else found.warnings).append(file.problem(where, message))


def _variables_of(files: DeskFiles, desk: Desk) -> set[str]:
    return set(filter(None, [*variables_in(files.calls.file.data), desk.profile.models.fallback_key_variable]))


def _confusions(files: DeskFiles, desk: Desk, settings: Settings) -> Iterator[Problem]:
    with closing(build_knowledge(desk, settings)) as knowledge:
        if knowledge.notice:
            show(f"note: {knowledge.notice}")
        mistaken_for = {(task, example): other for example, task, other in knowledge.confusions()}
    for file, task in files.own_tasks():
        others = (mistaken_for.get((task.name, example.input)) for example in task.examples)
        confused = [(index, other) for index, other in enumerate(others) if other]
        for index, other in confused[:MOST_CONFUSIONS_A_TASK]:
            advice = "Add more examples like it here, or reword it."
            yield file.problem(("examples", index), f"This example reads more like `{other}`. {advice}")
