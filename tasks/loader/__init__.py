"""Loads a desk's folder, and finds every mistake in it in one go."""

from pathlib import Path

from tasks import bundled
from tasks.calls import CallsFile
from tasks.desk import Desk, Profile
from tasks.loader.checks import cross_check
from tasks.loader.files import DeskFiles, name_of, yaml_paths
from tasks.loader.wording import merge_wording
from tasks.problems import DeskError, suggestion
from tasks.task import Task

__all__ = ["assemble", "load_desk"]


def load_desk(folder: Path) -> Desk:
    """Raises DeskError, which lists every problem."""
    files = DeskFiles(Path(folder))
    desk = assemble(files)
    if problems := files.problems():
        raise DeskError(problems)
    return desk


def assemble(files: DeskFiles) -> Desk:
    """The desk, as far as its files make one. What is wrong with it is left in `files.problems()`."""
    profile = files.profile.model or Profile(name="")
    calls = files.calls.model or CallsFile()
    _borrow_documents(files, profile)
    versions = _versions(files)
    desk = Desk(
        folder=files.folder,
        profile=profile,
        tasks={name: each[max(each)] for name, each in versions.items()},
        versions=versions,
        connections=calls.connections,
        calls=calls.calls,
        pipelines={each.model.name: each.model for each in files.pipelines if each.model},
        wording=merge_wording(profile.languages, files.wording),
    )
    cross_check(files, desk)
    return desk


def _borrow_documents(files: DeskFiles, profile: Profile) -> None:
    """A desk's own task of the same name wins, so a bundled one can be copied and changed."""
    own = {name_of(task.file.path) for task in files.tasks}
    paths = list(yaml_paths(bundled.folder("documents") / "tasks")) if profile.documents else []
    offered = set(map(name_of, paths))
    for index, name in enumerate(profile.documents):
        if name not in offered:
            message = f"No bundled document task is called `{name}`. {suggestion(name, offered)}"
            files.profile.file.report(("documents", index), message)
    for path in paths:
        if name_of(path) in set(profile.documents) - own:
            files.borrow(path)


def _versions(files: DeskFiles) -> dict[str, dict[int, Task]]:
    versions: dict[str, dict[int, Task]] = {}
    for each in files.tasks:
        if task := each.model:
            known = versions.setdefault(task.name, {})
            if known.setdefault(task.schema_version, task) is not task:
                message = f"Another file holds version {task.schema_version} of `{task.name}`. Raise `schema_version`."
                each.file.report(("schema_version",), message)
    return {name: dict(sorted(each.items())) for name, each in versions.items()}
