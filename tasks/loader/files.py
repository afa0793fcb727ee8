"""The files of a desk, each read into its model. Nothing here looks from one file to another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from tasks.calls import CallsFile
from tasks.desk import Profile
from tasks.loader.sections import open_yaml, parse
from tasks.loader.yaml_file import YamlFile
from tasks.pipeline import Pipeline
from tasks.problems import DeskError, Problem
from tasks.task import Task

SUFFIXES = (".yaml", ".yml")
_FILE_NAME = re.compile(r"(?P<name>\w[\w-]{0,63})(\.v(?P<version>[1-9][0-9]{0,8}))?")


@dataclass(frozen=True)
class Loaded[Model: BaseModel]:
    file: YamlFile
    model: Model | None  # None when too little of the file could be saved


class DeskFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.opened: list[YamlFile] = []
        tops = self._by_stem(folder, only=("desk", "calls"))
        if "desk" not in tops:
            raise DeskError([Problem(folder / "desk.yaml", 1, _why_no_desk(folder))])
        calls = tops.get("calls") or YamlFile(folder / "calls.yaml")
        self.profile = Loaded(tops["desk"], parse(tops["desk"], Profile))
        self.calls = Loaded(calls, parse(calls, CallsFile))
        self.tasks = [_named(file, Task) for file in self._by_stem(folder / "tasks").values()]
        self.pipelines = [_named(file, Pipeline) for file in self._by_stem(folder / "pipelines").values()]
        self.wording = self._by_stem(folder / "wording")

    def open(self, path: Path) -> YamlFile:
        self.opened.append(open_yaml(path))
        return self.opened[-1]

    def borrow(self, path: Path) -> None:
        """Add a task that lives in another desk."""
        self.tasks.append(_named(self.open(path), Task))

    def own_tasks(self) -> list[tuple[YamlFile, Task]]:
        """Without the borrowed ones, which the desk's author cannot edit."""
        folder = self.folder / "tasks"
        return [(each.file, each.model) for each in self.tasks if each.model and each.file.path.parent == folder]

    def problems(self) -> list[Problem]:
        return [problem for file in self.opened for problem in file.problems]

    def _by_stem(self, folder: Path, only: tuple[str, ...] = ()) -> dict[str, YamlFile]:
        files: dict[str, YamlFile] = {}
        for path in yaml_paths(folder):
            if not only or path.stem in only:
                file = self.open(path)
                if files.setdefault(path.stem, file) is not file:
                    file.report((), f"There is a {files[path.stem].path.name} too. Keep one of the two.")
        return files


def yaml_paths(folder: Path) -> Iterator[Path]:
    """Without the hidden files that editors and archivers leave."""
    for path in sorted(folder.glob("[!.~]*")):
        if path.suffix.lower() in SUFFIXES:
            yield path


def name_of(path: Path) -> str:
    """`contact` for both `contact.yaml` and `contact.v1.yaml`."""
    return path.name.partition(".")[0]


def _named[Model: BaseModel](file: YamlFile, model: type[Model]) -> Loaded[Model]:
    """A task or pipeline. Its name, and perhaps its version, are in the file's name."""
    name, written = name_of(file.path), _FILE_NAME.fullmatch(file.path.stem)
    if not written:
        file.report((), "Name this file with letters, digits and _ only, such as order_status.yaml or refund.v2.yaml.")
    if isinstance(file.data, dict):
        if file.data.get("name", name) != name:
            file.report(("name",), f"The name is the file's: `{name}`. Remove this line; `title` is what people see.")
        file.data["name"] = name
        version = written and written["version"]
        if version and model is Task and str(file.data.setdefault("schema_version", int(version))) != version:
            file.report(("schema_version",), f"The file's name says version {version}. Make the two agree.")
    return Loaded(file, parse(file, model))


def _why_no_desk(folder: Path) -> str:
    around = (*folder.parents[:2], *(path.parent for path in sorted(folder.glob("*/desk.yaml"))))
    if folder.exists() and (desk := next((each for each in around if (each / "desk.yaml").is_file()), None)):
        return f"A desk is the folder that holds desk.yaml. Did you mean `{desk}`?"
    if folder.is_file():
        return f"A desk is a folder, and {folder} is a file. Give the folder that holds desk.yaml."
    if near := next(folder.glob("[Dd]esk.*"), None):
        return f"There is no desk.yaml. Rename {near.name} to desk.yaml."
    missing = "There is no desk.yaml here" if folder.is_dir() else f"There is no folder {folder}"
    return f"{missing}. To start a desk, run `frontdesk init {folder}`."
