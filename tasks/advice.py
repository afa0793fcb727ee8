"""What is allowed in a desk, but is probably not what its author meant."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from tasks.basics import Text
from tasks.desk import Desk, Profile
from tasks.expressions import condition_names
from tasks.loader.files import SUFFIXES, DeskFiles
from tasks.loader.wording import BUILT_IN, built_in
from tasks.loader.yaml_file import Mistakes, Where, YamlFile
from tasks.problems import Problem, closest, suggestion
from tasks.task import Task

_FOLDERS = ("tasks", "pipelines", "tests", "wording")
_TOP = ("desk.yaml", "desk.yml", "calls.yaml", "calls.yml", "articles", *_FOLDERS)


def advise(files: DeskFiles, desk: Desk) -> Iterator[Problem]:
    """For a desk that loads."""
    for where, message in _about_profile(desk, files.wording):
        yield files.profile.file.problem(where, message)
    for file, task in files.own_tasks():
        for where, message in _about_task(task, desk.profile):
            yield file.problem(where, message)
    for file in files.opened:
        for where in file.cut_short:
            yield file.problem(where, "Everything from the # on is a comment. If it is part of the text, add quotes.")
    yield from _unread_files(desk.folder)


def _about_profile(desk: Desk, wording: Mapping[str, YamlFile]) -> Mistakes:
    profile = desk.profile
    yield from _untranslated(profile, {("greeting",): profile.greeting, ("how_to_link",): profile.how_to_link})
    for index, language in enumerate(profile.languages):
        written = (wording[language].data if language in wording else None) or {}
        missing = [key for key, sentence in built_in("en").items() if isinstance(sentence, str) and key not in written]
        if missing and language.partition("_")[0] not in BUILT_IN:
            advice = f"Add them to wording/{language}.yaml, starting with `{missing[0]}`."
            yield ("languages", index), f"{len(missing)} built-in sentences are in English, not `{language}`. {advice}"
    articles = desk.folder / "articles"
    for name, audience in profile.audiences.items():
        for index, folder in enumerate(audience.articles):
            if not (articles / folder).is_dir():
                advice = suggestion(folder, (each.name for each in articles.glob("*") if each.is_dir()), "Create it.")
                yield ("audiences", name, "articles", index), f"There is no folder articles/{folder}. {advice}"
    for name, team in profile.teams.items():
        platform = team.desk.partition(":")[0]
        if team.approvers and not any(each.startswith(f"{platform}:") for each in team.approvers):
            yield ("teams", name, "approvers"), f"Approvals go to {platform}, but no approver's id is from there."


def _about_task(task: Task, profile: Profile) -> Mistakes:
    yield from _untranslated(profile, dict(_texts(task)))
    if not task.examples:
        yield (), "With no `examples`, only the description tells this task from the others. Add a few."
    for index, rule in enumerate(task.rules):
        if rule.needs_approval and rule.say:
            yield ("rules", index, "say"), "This is never said: the card itself mentions the approval. Remove it."
    for name, look_up in task.look_up.items():
        if look_up.owned_if and not condition_names(look_up.owned_if) & {"user", *task.look_up.keys() - {name}}:
            yield ("look_up", name, "owned_if"), "This does not mention `user`, so it may hold for anyone who asks."


def _texts(task: Task) -> Iterator[tuple[Where, Text | None]]:
    yield ("title",), task.title
    for name, field in task.fields.items():
        yield from ((("fields", name, key), getattr(field, key)) for key in ("label", "ask", "hint"))
        yield from ((("fields", name, "options", key), label) for key, label in field.options.items())
    for name, look_up in task.look_up.items():
        yield ("look_up", name, "not_found"), look_up.not_found
    for index, rule in enumerate(task.rules):
        yield from ((("rules", index, key), getattr(rule, key)) for key in ("refuse", "say"))
    yield ("reply",), task.reply
    yield ("action", "done"), task.action.done if task.action else None


def _untranslated(profile: Profile, texts: Mapping[Where, Text | None]) -> Mistakes:
    """One string for all is allowed, so those get one warning a file between them."""
    for where, text in texts.items():
        if isinstance(text, dict) and (missing := [each for each in profile.languages if each not in text]):
            yield where, f"`{where[-1]}` has no translation for {', '.join(missing)}. Add one."
    single = [where for where, text in texts.items() if isinstance(text, str)]
    if single and len(profile.languages) > 1 and "languages" in profile.model_fields_set:
        subject = f"`{single[0][-1]}`" + (f", like {len(single) - 1} more in this file," if single[1:] else "")
        shape = ", ".join(f"{language}: …" for language in profile.languages)
        yield single[0], f"{subject} has no translations: everyone reads the same. To add them, write {{{shape}}}."


def _unread_files(folder: Path) -> Iterator[Problem]:
    for path in folder.glob("[!.]*"):
        meant = closest(path.name, _TOP)
        if meant and path.name not in _TOP and not (folder / meant).exists() and path.suffix != ".py":
            yield Problem(path, 1, f"This is never read. Did you mean to call it `{meant}`?")
    for name in _FOLDERS:
        for path in (folder / name).glob("[!._~]*"):
            if path.is_dir() or (path.suffix.lower() not in (*SUFFIXES, ".md", ".py") and path.name[-1] != "~"):
                yield Problem(path, 1, f"This is never read: only files that end in .yaml, directly in {name}/, are.")
