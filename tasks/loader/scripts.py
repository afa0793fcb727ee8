"""Loads a desk's conversation tests, and refuses those that could not fail or that name what is not there."""

from collections.abc import Collection, Iterator

from tasks.desk import Desk
from tasks.loader.checks.names import USE_A_CODE, is_language
from tasks.loader.files import DeskFiles, yaml_paths
from tasks.loader.sections import open_yaml, parse
from tasks.loader.yaml_file import Mistakes, YamlFile
from tasks.problems import DeskError, suggestion
from tasks.script import CHANNELS, Script
from tasks.trees import Where


def load_scripts(desk: Desk) -> list[Script]:
    """The desk's conversation tests. Raises DeskError, which lists every problem."""
    files = [open_yaml(path) for path in yaml_paths(desk.folder / "tests")]
    scripts = _parsed(files, desk)
    if problems := [problem for file in files for problem in file.problems]:
        raise DeskError(problems)
    return scripts


def read_scripts(files: DeskFiles, desk: Desk) -> list[Script]:
    """Those that can be read, with what is wrong left in `files.problems()`."""
    is_whole = not any(file.broken for file in files.opened)  # or a name might be unknown only because it was lost
    return _parsed([files.open(path) for path in yaml_paths(desk.folder / "tests")], desk if is_whole else None)


def _parsed(files: list[YamlFile], desk: Desk | None) -> list[Script]:
    scripts = []
    for file in files:
        if script := parse(file, Script):
            file.report_all(_mistakes(script))
            if desk:
                file.report_all(_unknown_names(script, desk))
            lines = [file.line(("steps", index)) for index in range(len(script.steps))]
            scripts.append(script.found_in(file.path, lines))
    return scripts


def _mistakes(script: Script) -> Mistakes:
    channel, _, person = script.user.partition(":")
    if channel not in CHANNELS or not person:
        yield ("user",), f"Write the user as channel:id, such as terminal:me. The channels are {', '.join(CHANNELS)}."
    if script.language and not is_language(script.language.partition("-")[0]):
        yield ("language",), f"`{script.language}` is not a language. {USE_A_CODE}"
    if not any(step.expect for step in script.steps):
        yield ("steps",), "This test checks nothing. Add an `expect` step."
    for index, step in enumerate(script.steps):
        if step.say is not None:
            break
        if step.expect or step.press or step.staff:
            yield ("steps", index), "Nothing has happened yet at this step. Put a `say` before it."
            break


def _unknown_names(script: Script, desk: Desk) -> Mistakes:
    for where, kind, name, known in _references(script, desk):
        if isinstance(name, str) and name not in known:
            yield where, f"There is no {kind} called `{name}`. {suggestion(name, known, 'The desk has none.')}"


def _references(script: Script, desk: Desk) -> Iterator[tuple[Where, str, object, Collection[str]]]:
    fields = {name for task in desk.tasks.values() for name in task.value_names}
    for name in script.calls:
        yield ("calls", name), "call", name, desk.calls
    for index, step in enumerate(script.steps):
        for name in step.calls or ():
            yield ("steps", index, "calls", name), "call", name, desk.calls
        if expect := step.expect:
            where = ("steps", index, "expect")
            yield (*where, "called"), "call", expect.called, desk.calls
            yield (*where, "handed_to"), "team", expect.handed_to, desk.profile.teams
            yield (*where, "asks"), "field", expect.asks, fields
            for name in expect.card if isinstance(expect.card, dict) else ():
                yield (*where, "card", name), "field", name, fields
