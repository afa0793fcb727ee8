"""The built-in sentences and phrases, with a desk's own over them."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from tasks.loader.yaml_file import Where, YamlFile, read_yaml
from tasks.problems import suggestion

BUILT_IN = ("en", "zh", "es")


@cache
def built_in(language: str) -> Mapping[str, Any]:
    path = Path(__file__).parent.parent / "wording" / f"{language}.yaml"
    return read_yaml(path).data if path.exists() else {}


def merge_wording(languages: Iterable[str], own: Mapping[str, YamlFile]) -> dict[str, Mapping[str, Any]]:
    """For each language: the desk's wording, over the built-in, over English. Mistakes go to the desk's files."""
    for file in own.values():
        _check(file, (), file.data or {}, built_in("en"))
    written = {language: file.data or {} for language, file in own.items() if not file.problems}
    wording = {}
    for language in dict.fromkeys([*BUILT_IN, *languages]):
        layers = [built_in("en"), built_in(base_language(language)), written.get(language, {})]
        wording[language] = _over(_over(layers[0], layers[1]), layers[2])
    return dict(wording)


def base_language(language: str) -> str:
    return re.split("[-_]", language)[0]


def _over(below: Mapping[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    changed = {key: _over(below.get(key, {}), new) if isinstance(new, dict) else new for key, new in above.items()}
    return {**below, **changed}


def _check(file: YamlFile, where: Where, written: Any, model: Any) -> None:
    """`model` is the English wording at the same place."""
    name = f"`{where[-1]}`" if where else "This file"
    if isinstance(model, Mapping) and isinstance(written, dict):
        for key, value in written.items():
            if key in model:
                _check(file, (*where, key), value, model[key])
            else:
                file.report((*where, key), f"There is no wording called `{key}`. {suggestion(key, model)}")
    elif isinstance(model, Mapping):
        file.report(where, f"{name} must be made of `key: value` lines.")
    elif isinstance(model, list) and isinstance(written, list):
        for index, phrase in enumerate(written):
            written[index] = file.as_typed.get((*where, index), phrase)
            _check_phrase(file, (*where, index), written[index])
    elif isinstance(model, list):
        file.report(where, f"{name} must be a list: [one, two].")
    elif isinstance(written, str):
        _check_sentence(file, where, written, model)
    else:
        file.report(where, f"{name} must be text. Put it in quotes.")


def _check_phrase(file: YamlFile, where: Where, phrase: Any) -> None:
    if not phrase or not isinstance(phrase, str):
        file.report(where, "A phrase must be text. Put it in quotes.")
        return
    try:
        re.compile(phrase)
    except re.error as error:
        file.report(where, f"`{phrase}` is not a valid pattern ({error}). Put \\ before a sign that is meant as it is.")


def _check_sentence(file: YamlFile, where: Where, sentence: str, model: str) -> None:
    allowed = _placeholders(model)
    try:
        unknown = _placeholders(sentence) - allowed
    except ValueError:
        unknown = set()
        file.report(where, "A { or } has no partner. Write a placeholder as {name}.")
    if re.search(r"\{\{ *\w+ *\}\}", sentence):
        file.report(where, "Wording takes single braces: write {name}, not {{ name }}.")
    for name in sorted(unknown):
        advice = suggestion(name, allowed, "This sentence takes none.")
        file.report(where, f"`{where[-1]}` has no placeholder {{{name}}}. {advice}")


def _placeholders(sentence: str) -> set[str]:
    parts = [part for part in Formatter().parse(sentence) if part[1] is not None]
    return {f"{name}{f'!{cast}' if cast else ''}{f':{form}' if form else ''}" for _, name, form, cast in parts}
