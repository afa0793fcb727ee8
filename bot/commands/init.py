"""`frontdesk init`: a working desk to start from."""

import json
import shlex
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

from bot.mistake import Mistake
from tasks import bundled
from tasks.calls import CallsFile
from tasks.desk import Profile
from tasks.pipeline import Pipeline
from tasks.problems import suggestion
from tasks.script import Script
from tasks.task import Task

_FORMATS: dict[str, tuple[str, type[BaseModel]]] = {
    "desk.yaml": ("desk", Profile),
    "calls.yaml": ("calls", CallsFile),
    "tasks/*.yaml": ("task", Task),
    "pipelines/*.yaml": ("pipeline", Pipeline),
    "tests/*.yaml": ("test", Script),
}


def run(folder: Path, template: str) -> None:
    if template not in bundled.TEMPLATES:
        raise Mistake(f"There is no template called `{template}`. {suggestion(template, bundled.TEMPLATES)}")
    desk, extras = dict(_desk_files(bundled.folder(template))), dict(_extras())
    if taken := [name for name in desk if (folder / name).exists()]:
        raise Mistake(f"{folder} already has {taken[0]}, and nothing is ever overwritten. Choose another folder.")
    try:
        for name, text in (desk | extras).items():
            _create(folder / name, text)
    except OSError as error:
        raise Mistake(f"{error.filename} cannot be written: {error.strerror}.") from None
    place = shlex.quote(str(folder))
    print(f"The {template} desk is in {folder}. Start with desk.yaml, then:")
    print(f"  frontdesk chat {place}     talk to it")
    print(f"  frontdesk check {place}    find mistakes after an edit")
    print(f"  frontdesk test {place}     run its conversation tests")


def _create(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        advice = " Make sure that it lists .env and .frontdesk/." if path.name == ".gitignore" else ""
        print(f"Kept your {path}.{advice}")


def _desk_files(source: Path) -> Iterator[tuple[str, str]]:
    """Each YAML file gets the comment by which editors find its schema."""
    for path in sorted(source.rglob("*")):
        name = path.relative_to(source)
        if path.suffix in (".yaml", ".md", ".py") and not name.parts[0].startswith("."):
            text = path.read_text(encoding="utf-8")
            if kind := next((kind for pattern, (kind, _) in _FORMATS.items() if name.match(pattern)), None):
                up = "../" * (len(name.parts) - 1)
                text = f"# yaml-language-server: $schema={up}.schemas/{kind}.json\n{text}"
            yield name.as_posix(), text


def _extras() -> Iterator[tuple[str, str]]:
    for name in ("env.example", "gitignore"):
        yield f".{name}", (bundled.folder("starter") / name).read_text(encoding="utf-8")
    for kind, model in _FORMATS.values():
        yield f".schemas/{kind}.json", _json(model.model_json_schema())
    by_schema = {f"./.schemas/{kind}.json": f"/{pattern}" for pattern, (kind, _) in _FORMATS.items()}
    yield ".vscode/settings.json", _json({"yaml.schemas": by_schema})  # so that new files get completion too


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"
