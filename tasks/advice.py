"""What is allowed in a desk, but is probably not what its author meant."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from tasks.basics import Text, base_language, in_language
from tasks.calls import VARIABLE
from tasks.desk import Desk, Profile
from tasks.expressions import ExpressionError, condition_names
from tasks.loader.checks.names import is_language
from tasks.loader.checks.schemas import unchecked_formats
from tasks.loader.files import SUFFIXES, DeskFiles
from tasks.loader.sections import open_yaml
from tasks.loader.wording import BUILT_IN, built_in
from tasks.loader.yaml_file import Mistakes, YamlFile
from tasks.problems import Problem, closest, suggestion
from tasks.task import Task
from tasks.trees import Where, strings

_FOLDERS = ("tasks", "pipelines", "tests", "wording")
_TOP = ("desk.yaml", "desk.yml", "calls.yaml", "calls.yml", "articles", *_FOLDERS)
_DOCUMENTS = (".doc", ".docx", ".odt", ".pages", ".pdf", ".rtf")
_SECRETS = ("bearer", "password", "client_secret", "value")
_GROUP_IDS = {
    "slack": (r"[CG][A-Z0-9]+", "a channel's id, such as C0123ABCD. It is at the foot of the channel's details"),
    "telegram": (r"-[0-9]+", "a group's number, which starts with a minus"),
}
_PERSON_IDS = {
    "slack": (r"[UW][A-Z0-9]+", "a member's id, such as U0123ABCD. Their profile has Copy member ID"),
    "telegram": (r"[0-9]+", "a person's number"),
}


def advise(files: DeskFiles, desk: Desk) -> Iterator[Problem]:
    """Also for a desk with errors, but not about the parts that have them."""
    found = [(files.profile.file, _about_profile(desk, files.wording)), (files.calls.file, _about_connections(desk))]
    found += [(file, _about_task(task, desk.profile)) for file, task in files.own_tasks()]
    for file, mistakes in found:
        for where, message in mistakes:
            if not (file.is_broken(where) or any(where == each[: len(where)] for each in file.reported)):
                yield file.problem(where, message)
    for file in files.opened:
        for where in file.cut_short:
            yield file.problem(where, "Everything from the # on is a comment. If it is part of the text, add quotes.")
    yield from _unread_files(desk.folder)


def advise_on_articles(desk: Desk, passages: Mapping[str, int], suffixes: Collection[str]) -> Iterator[Problem]:
    """Files that answer nobody. `passages` counts those of each article, and `suffixes` are the ones that are read."""
    top, audiences = desk.folder / "articles", desk.profile.audiences.values()
    shared = [top / folder for audience in audiences for folder in audience.articles]
    for path in sorted(top.rglob("[!.~]*")):
        name = path.relative_to(top).as_posix().removesuffix(path.suffix)
        if path.suffix.lower() in _DOCUMENTS and path.suffix.lower() not in suffixes:
            yield Problem(path, 1, "This is never read. Save its text as a .md or .txt file.")
        elif name not in passages or path.suffix.lower() not in suffixes:
            continue
        elif not passages[name]:
            yield Problem(path, 1, "This article has no text under its title, so it answers nothing.")
        elif audiences and not any(map(path.is_relative_to, shared)):
            yield Problem(path, 1, "No audience gets this article. Move it to a folder that `audiences` lists.")


def _about_profile(desk: Desk, wording: Mapping[str, YamlFile]) -> Mistakes:
    profile = desk.profile
    yield from _untranslated(profile, {("greeting",): profile.greeting, ("how_to_link",): profile.how_to_link})
    for index, language in enumerate(profile.languages):
        written = wording[language].data if language in wording else None
        written = written if isinstance(written, dict) else {}
        missing = [key for key, sentence in built_in("en").items() if isinstance(sentence, str) and key not in written]
        if missing and is_language(language) and base_language(language) not in BUILT_IN:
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
        yield from _odd_id(("teams", name, "desk"), team.desk, _GROUP_IDS)
        for index, approver in enumerate(team.approvers):
            yield from _odd_id(("teams", name, "approvers", index), approver, _PERSON_IDS)
    for index, chat in enumerate(profile.listen_in):
        yield from _odd_id(("listen_in", index), chat, _GROUP_IDS)


def _odd_id(where: Where, address: str, shapes: Mapping[str, tuple[str, str]]) -> Mistakes:
    platform, _, written = address.partition(":")
    if platform in shapes and not re.fullmatch(shapes[platform][0], written):
        yield where, f"`{written}` does not look like {shapes[platform][1]}."


def _about_connections(desk: Desk) -> Mistakes:
    for name, connection in desk.connections.items():
        for where, text in strings(("connections", name, "auth"), connection.auth and connection.auth.model_dump()):
            if where[-1] in _SECRETS and not VARIABLE.search(text):
                variable = f"{name.upper()}_SECRET"
                yield where, f'This file gets shared. Write "${{{variable}}}" here, and put {variable}=… in .env.'


def _about_task(task: Task, profile: Profile) -> Mistakes:
    yield from _untranslated(profile, dict(_texts(task)))
    if not task.examples:
        yield (), "With no `examples`, only the description tells this task from the others. Add a few."
    if task.output_schema:
        yield from unchecked_formats(("output_schema",), task.output_schema)
    for name, look_up in task.look_up.items():
        with suppress(ExpressionError):
            if look_up.owned_if and not condition_names(look_up.owned_if) & {"user", *task.look_up.keys() - {name}}:
                yield ("look_up", name, "owned_if"), "This does not mention `user`, so it may hold for anyone who asks."
    yield from _bare_names(task)
    yield from _twin_options(task, profile)


def _bare_names(task: Task) -> Mistakes:
    given: dict[Where, object] = {("look_up", name, "with"): each.with_ for name, each in task.look_up.items()}
    given["action", "with"] = task.action and task.action.with_
    for start, values in given.items():
        for where, text in strings(start, values):
            name = text.strip("{ }")
            is_part = re.fullmatch(r"\w+(\.\w+)+", name) and name.partition(".")[0] in ("user", *task.look_up)
            if "{{" not in text and (is_part or name in task.fields):
                yield where, f'This sends the words `{text}`. For the value, write "{{{{ {name} }}}}".'


def _twin_options(task: Task, profile: Profile) -> Mistakes:
    for name, field in task.fields.items():
        for language in profile.languages:
            first: dict[str, str] = {}
            for key, label in field.options.items():
                if label and (twin := first.setdefault(in_language(label, language), key)) != key:
                    yield ("fields", name, "options", key), f"This has the same label as `{twin}`. Change one of them."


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
    if not all(map(is_language, profile.languages)):
        return
    for where, text in texts.items():
        if not isinstance(text, dict):
            continue
        if missing := [each for each in profile.languages if each not in text and base_language(each) not in text]:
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
        elif path.name not in _TOP and path.suffix in SUFFIXES and (home := _folder_for(path)):
            yield Problem(path, 1, f"This is never read. Move it into {home}/.")
    for name in _FOLDERS:
        for path in (folder / name).glob("[!._~]*"):
            if path.is_dir() or (path.suffix.lower() not in (*SUFFIXES, ".md", ".py") and path.name[-1] != "~"):
                yield Problem(path, 1, f"This is never read: only files that end in .yaml, directly in {name}/, are.")


def _folder_for(path: Path) -> str | None:
    data = open_yaml(path).data
    keys = data if isinstance(data, dict) else {}
    return "tests" if isinstance(keys.get("steps"), list) else "tasks" if "description" in keys else None
