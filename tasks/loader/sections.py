"""Turns a YAML file into its model, and pydantic's objections into problems that a non-programmer can fix."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, TypeAliasType, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from tasks.loader.yaml_file import YamlFile, read_yaml
from tasks.problems import DeskError, closest, suggestion
from tasks.trees import Where

_MOST_PASSES = 5
_WANTED = {
    "string": "text",
    "bool": "true or false",
    "int": "a whole number",
    "decimal": "a number, such as 49.90",
    "float": "a number, such as 1.5",
    "list": "a list: [one, two], or one item a line, each after a dash and a space",
    "dict": "a group of `key: value` lines, indented under it",
    "model": "a group of `key: value` lines, indented under it",
}
_EMPTY = {"dict_type": dict, "model_type": dict, "list_type": list}


def open_yaml(path: Path) -> YamlFile:
    """The file. If it cannot be read it is marked as broken throughout, and its problems say why."""
    try:
        return read_yaml(path)
    except DeskError as error:
        return YamlFile(path, problems=error.problems, broken={()})


def parse[Model: BaseModel](file: YamlFile, model: type[Model]) -> Model | None:
    """Report each mistake, and return what can be saved of the file, so that the other checks can go on."""
    if () in file.broken:
        return None
    if not isinstance(file.data, dict | None):
        file.report((), "This file must be made of `key: value` lines, with a space after each colon.")
        file.broken.add(())
        return None
    file.data = file.data or {}
    for _ in range(_MOST_PASSES):
        try:
            return model.model_validate(file.data)
        except ValidationError as error:
            if not _Repair(file, model).all(error.errors(include_url=False)):
                break
    if not file.problems:
        file.report((), "This file does not fit its format.")
    file.broken.add(())
    return None


class _Repair:
    """One pass over pydantic's errors: each is reported, and the data is changed so that the next pass gets further."""

    def __init__(self, file: YamlFile, model: type[BaseModel]) -> None:
        self._file = file
        self._model = model
        self._broken: set[Where] = set()

    def all(self, errors: list[ErrorDetails]) -> bool:
        placed: dict[Where, ErrorDetails] = {}
        for error in sorted(errors, key=lambda error: error["type"] == "missing"):  # a misspelt key is not missing too
            placed.setdefault(self._place(error), error)
        around_others = {where[:length] for where in placed for length in range(len(where))}
        mended = [self._one(where, error) for where, error in placed.items() if where not in around_others]
        self._file.broken |= self._broken
        return any(mended)

    def _place(self, error: ErrorDetails) -> Where:
        """Pydantic's location, less the names of the union branches that it tried."""
        where: list[str | int] = []
        value = self._file.data
        for part in error["loc"]:
            if (isinstance(value, dict) and part in value) or (isinstance(value, list) and isinstance(part, int)):
                where.append(part)
                value = self._file.at(tuple(where))
        return (*where, error["loc"][-1]) if error["type"] == "missing" else tuple(where)

    def _one(self, where: Where, error: ErrorDetails) -> bool:
        if not where:
            self._file.report(where, _sentence(error))
            return False
        holder, key, kind = self._file.at(where[:-1]), where[-1], error["type"]
        if kind == "string_type" and self._file.as_typed.get(where) and holder[key] is not None:
            holder[key] = self._file.as_typed[where]
        elif kind in _EMPTY and error["input"] is None:
            holder[key] = _EMPTY[kind]()
        elif kind == "extra_forbidden":
            self._unknown_key(where, holder)
        elif kind == "missing":
            if key not in holder:
                self._blame(where, f"`{key}` is missing. Add it{_under(where)}.")
                holder[key] = ""
        else:
            if any(inner[: len(where)] == where for inner in self._file.broken):
                self._file.broken.add(where)  # it lacks only what an earlier pass took out
            objection = f"{_objection(where, error)} {self._further_left(where)}".rstrip()
            self._blame(where, objection, alone=isinstance(holder[key], dict))
            if isinstance(holder, list):
                return False  # taking it out would move the items after it off their lines
            del holder[key]
        return True

    def _unknown_key(self, where: Where, holder: dict[str, Any]) -> None:
        key, keys = str(where[-1]), list(holder)
        before, value = keys[max(keys.index(key) - 1, 0)], holder.pop(key)
        known = list(_keys_at(self._model, where[:-1]))
        advice = suggestion(key, known)
        if meant := closest(key, set(known) - set(holder)):
            holder[meant] = value
            self._file.lines[*where[:-1], meant] = self._file.lines.get(where, 1)
        elif key != key.lstrip():
            advice = "It is indented with special spaces, as pasted text often is. Retype them."
        elif elsewhere := self._further_left(where):
            advice = elsewhere
        elif " " in key or where[0] == "examples":
            advice = "If this is part of a text that holds a colon, put the whole text in quotes."
        elif isinstance(holder.get(before), dict) and self._file.line((*where[:-1], before)) < self._file.line(where):
            advice = f"If it belongs under `{before}`, indent it further. If not: {advice[0].lower()}{advice[1:]}"
        self._blame(where, f"Unknown key `{key}`{_under(where)}. {advice}")
        if not holder:
            self._file.broken.add(where[:-1])  # it was never meant as a group of keys, so none is missing

    def _further_left(self, where: Where) -> str:
        """Advice for a key that belongs at the top of the file's format, and is nowhere else in it."""
        is_top_key = len(where) > 1 and str(where[-1]) in _keys_at(self._model, ())
        if is_top_key and where[-1] not in (*self._file.data, *_keys_at(self._model, where[:-1])):
            return f"If this is the file's own `{where[-1]}`, start it at the left margin."
        return ""

    def _blame(self, where: Where, message: str, alone: bool = False) -> None:
        """Unless the mistake stands `alone`, nothing beside it can be judged either."""
        self._file.report(where, message)
        self._broken.add(where if alone or len(where) == 1 else where[:-1])


def _under(where: Where) -> str:
    names = [part for part in where[:-1] if isinstance(part, str)]
    return f" under `{names[-1]}`" if names else ""


def _objection(where: Where, error: ErrorDetails) -> str:
    name = next(part for part in reversed(where) if isinstance(part, str))
    subject = f"`{name}`" if isinstance(where[-1], str) else f"An item of `{name}`"
    value, kind = error["input"], error["type"]
    if value is None:
        return f"{subject} is empty. Give it a value, indent what belongs under it, or remove it. A # needs quotes."
    if kind == "literal_error":
        allowed = [word.strip("' ") for word in error["ctx"]["expected"].replace(" or ", ",").split(",")]
        return f"{subject} cannot be `{value}`. {suggestion(str(value), allowed)}"
    if wanted := _WANTED.get(kind.partition("_")[0]) if not kind.endswith(("short", "long", "mismatch")) else None:
        quoting = " If it holds a colon or brackets, put it in quotes." if kind == "string_type" else ""
        return f"{subject} must be {wanted}.{quoting}"
    return f"{subject}: {_sentence(error)}"


def _sentence(error: ErrorDetails) -> str:
    message = error["msg"].removeprefix("Value error, ").replace("Input should", "it should", 1)
    return message if message.endswith((".", "?")) else f"{message}."


def _keys_at(annotation: Any, where: Where) -> Iterator[str]:
    """The keys that the format allows at a place."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if isinstance(annotation, TypeAliasType):
        yield from _keys_at(annotation.__value__, where)
    elif origin in (dict, list):
        yield from _keys_at(parts[-1], where[1:]) if where else ()
    elif origin:
        for branch in parts[:1] if origin is Annotated else parts:
            yield from _keys_at(branch, where)
    elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = {field.alias or name: field.annotation for name, field in annotation.model_fields.items()}
        yield from _keys_at(fields.get(str(where[0])), where[1:]) if where else fields
