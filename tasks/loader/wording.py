"""The built-in sentences and phrases, with a desk's own over them."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, reduce
from pathlib import Path
from string import Formatter
from typing import Any

from tasks.basics import base_language
from tasks.loader.yaml_file import YamlFile, read_yaml
from tasks.problems import suggestion
from tasks.trees import Where

BUILT_IN = ("en", "zh", "es")


@cache
def built_in(language: str) -> Mapping[str, Any]:
    """`es_MX` has the wording of `es`."""
    base = base_language(language)
    path = Path(__file__).parent.parent / "wording" / f"{base}.yaml"
    return read_yaml(path).data if base in BUILT_IN else {}


def merge_wording(languages: Sequence[str], own: Mapping[str, YamlFile]) -> dict[str, Mapping[str, Any]]:
    """For each language: the desk's wording, over the built-in, over English. Mistakes go to the desk's files."""
    for language, file in own.items():
        if language not in (*BUILT_IN, *languages):
            file.report((), f"`{language}` is not one of the desk's languages. Add it to `languages` in desk.yaml.")
        _check(file, (), file.data or {}, built_in("en"))
    written = {language: file.data or {} for language, file in own.items() if not file.problems}

    def merged(language: str) -> Mapping[str, Any]:
        layers = built_in(language), written.get(base_language(language), {}), written.get(language, {})
        return reduce(_over, layers, built_in("en"))

    return {language: merged(language) for language in (*BUILT_IN, *languages)}


def _over(below: Any, above: Any) -> Any:
    """A sentence replaces the one below. Phrases add to those below, so that none stops being understood."""
    if isinstance(below, dict):
        return below | {key: _over(below.get(key), value) for key, value in above.items()}
    return list(dict.fromkeys([*below, *above])) if isinstance(below, list) else above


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
        re.compile(f"(?:{phrase})")  # as it will stand among the others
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
