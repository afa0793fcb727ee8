"""A desk's extraction and pipelines, as the command line, the HTTP API and Python callers all use them."""

from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from pathlib import Path

from bot.assembly import build_knowledge, build_models, utc_now
from bot.finished import FinishedWork
from bot.mistake import Mistake
from bot.settings import Settings
from engine.actions import WebReader, research
from engine.actions.action import Action
from engine.documents import Extraction, Extractor
from engine.documents.files import MAX_CHARACTERS
from engine.documents.finished import key_of
from engine.documents.inquiry import NEEDS_MODEL
from engine.knowledge import Knowledge, Scope
from engine.model import Model
from engine.pipelines import Run, RunResult
from tasks import bundled
from tasks.desk import Desk
from tasks.loader import load_desk
from tasks.pipeline import Pipeline
from tasks.problems import suggestion
from tasks.task import Task

RUNS_FILE = "runs.db"
KEEP_FAILED_RUNS = timedelta(days=7)


@cache
def bundled_desk() -> Desk:
    """Its tasks and pipelines can be named on any desk that has none of the same name."""
    return load_desk(bundled.folder("documents"))


def desk_at(folder: Path | None) -> Desk:
    return load_desk(folder) if folder else bundled_desk()


def _versions_named(desk: Desk, scope: Scope, name: str) -> Mapping[int, Task]:
    own = [each for each in scope.tasks if desk.tasks[each].makes_a_record]
    if name in own:
        return desk.versions[name]
    if name not in bundled_desk().tasks:
        hint = suggestion(name, own or bundled_desk().tasks, "")
        raise Mistake(f"No task with `output_schema` or `fields` is called `{name}`. {hint}")
    return bundled_desk().versions[name]


def task_named(desk: Desk, scope: Scope, name: str) -> Task:
    """`name` is a task's newest version, and `name@1` its first."""
    name, _, version = name.partition("@")
    versions = {str(number): task for number, task in sorted(_versions_named(desk, scope, name).items())}
    if version and version not in versions:
        raise Mistake(f"`{name}` has no version {version}. It has: {', '.join(versions)}.")
    return versions[version or next(reversed(versions))]


def pipeline_named(desk: Desk, scope: Scope, name: str) -> Pipeline:
    """A desk's own pipeline is on offer only where all of its tasks are."""
    offered = {
        each.name: each
        for each in desk.pipelines.values()
        if all(step.task in scope.tasks for step in each.steps.values() if step.task)
    }
    if name not in offered:
        offered = {**bundled_desk().pipelines, **offered}
    if name not in offered:
        raise Mistake(f"No pipeline is called `{name}`. {suggestion(name, offered)}")
    return offered[name]


def drop_old_runs(settings: Settings) -> None:
    """Forgets the finished steps of runs that failed long ago."""
    if (settings.data / RUNS_FILE).exists():
        with closing(FinishedWork(settings.data / RUNS_FILE)) as finished:
            finished.drop_older_than(KEEP_FAILED_RUNS.total_seconds())


def operators_scope(desk: Desk) -> Scope:
    """Every task and article."""
    return Scope(frozenset(desk.tasks), None)


@dataclass
class Documents:
    desk: Desk
    settings: Settings
    scope: Scope
    knowledge: Knowledge | None
    model: Model | None
    extraction_model: Model | None
    web: WebReader

    def __post_init__(self) -> None:
        tasks = {name: task for name, task in self.desk.tasks.items() if name in self.scope.tasks}
        self.extractor = Extractor(tasks, self.knowledge, self.extraction_model or self.model, self.desk.profile)

    def today(self) -> date:
        return self.desk.profile.day_of(utc_now())

    async def extract(self, text: str, task: str | None = None, today: date | None = None) -> Extraction:
        chosen = task_named(self.desk, self.scope, task) if task else None
        return await self.extractor.extract(text, chosen, today or self.today())

    async def run(self, name: str, text: str, today: date | None = None, fresh: bool = False) -> RunResult:
        """Takes up a failed run on the same text where it stopped. A run that succeeds leaves nothing stored."""
        pipeline = pipeline_named(self.desk, self.scope, name)
        if self.model is None:
            raise Mistake(f"`{pipeline.name}`: {NEEDS_MODEL}.")
        if not text.strip() or len(text) > MAX_CHARACTERS:
            raise Mistake(f"The input must be text of 1 to {MAX_CHARACTERS:,} characters.")
        run = key_of(pipeline.name, text, sorted(self.scope.tasks), self.scope.folders)
        tasks = {
            step.task: task_named(self.desk, self.scope, step.task) for step in pipeline.steps.values() if step.task
        }
        drop_old_runs(self.settings)
        with closing(FinishedWork(self.settings.data / RUNS_FILE, run)) as finished:
            if fresh:
                finished.clear()
            today = finished.date_of_run(today, self.today())

            def actions() -> list[Action]:
                return research(self.knowledge, self.scope, self.web, today) if self.knowledge else []

            steps = Run(pipeline, tasks, self.extractor, self.model, actions, self.desk.profile, finished, today)
            result = await steps.on(text)
            if result.error is None:
                finished.clear()
        return result


@asynccontextmanager
async def open_documents(desk: Desk, settings: Settings, learn: bool = True) -> AsyncIterator[Documents]:
    """Without `learn` the embedding model is not loaded, so texts cannot be routed nor articles searched."""
    async with AsyncExitStack() as stack:
        knowledge = stack.enter_context(closing(build_knowledge(desk, settings))) if learn else None
        model, extraction_model = build_models(desk, settings)
        web = WebReader(desk.profile.web)
        stack.push_async_callback(web.close)
        for opened in filter(None, (model, extraction_model)):
            opened.rests = False  # or one bad document would fail all those behind it
            stack.push_async_callback(opened.close)
        yield Documents(desk, settings, operators_scope(desk), knowledge, model, extraction_model, web)
