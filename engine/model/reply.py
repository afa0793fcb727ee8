"""Finding the one object that a reply means, among its reasoning, prose and wrappings."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from engine.model.loose_json import LooseJson, same
from engine.model.schema import Schema
from engine.model.wording import Unusable

MAX_REPLY_CHARS = 200_000

_THINK = r"(?:think(?:ing)?|thoughts?|reasoning|analysis|scratchpad|reflection|monologue|思考|推理)"
_TAG = rf"(?:[a-z]{{1,12}}[:_])?{_THINK}(?:_process)?"
_THINKING_STARTS = (
    rf"< ?{_TAG}(?: [^<>]{{0,80}})?>|<\|(?:begin_of|start)_{_THINK}\|>|\[think\]|◁think▷|<\|channel\|?>{_THINK}"
)
_THINKING_ENDS = re.compile(
    rf"< ?/ ?{_TAG} ?>|<\|end(?:_of)?_{_THINK}\|>|\[/think\]|◁/think▷|<\|channel\|>final|<channel\|>|assistantfinal",
    re.IGNORECASE,
)
THINKING_TAG = re.compile(f"{_THINKING_STARTS}|{_THINKING_ENDS.pattern}", re.IGNORECASE)
_OBJECT_STARTS = r"""(?:\[\s*+)?[{｛]\{?\s*+(?:["'“”‘„},]|\\n|[\w-]++\s*+[:：]|/[/*]|\#|\Z)"""
_ENCODED_OBJECT_STARTS = r'"\{(?:\s|\\n)*+\\"'
_LANDMARK = re.compile(
    rf"(?P<starts>{_THINKING_STARTS})|(?P<ends>{_THINKING_ENDS.pattern})|{_OBJECT_STARTS}|{_ENCODED_OBJECT_STARTS}",
    re.IGNORECASE,
)
_SEPARATORS = str.maketrans("", "", " _-\\")
_ENVELOPES = {"arguments", "parameters", "input", "function", "properties", "data", "result", "response", "output"}
_NOT_ENVELOPE = re.compile("example|error|previous|draft|wrong|invalid", re.IGNORECASE)
_ADJOINING = re.compile("[ ,]*")


def read_reply(raw: str, schema: Schema) -> dict[str, Any]:
    """The one object in the reply, which fits the schema: untouched, if it did so as written. Raises Unusable."""
    if len(raw) > MAX_REPLY_CHARS:
        raise Unusable("too_long", limit=MAX_REPLY_CHARS)
    telling = {_folded(key) for key in schema.json_schema.get("required") or schema.json_schema.get("properties", ())}
    values = _values(raw, telling)
    alone = values if len(values) == 1 and isinstance(values[0], dict) else []
    if alone and schema.fits(alone[0]):
        return dict(alone[0])
    answers = [answer for value in values for answer in _answers(value, telling)] or alone
    if not answers:
        raise Unusable("empty")
    if not all(same(answers[0], other) for other in answers[1:]):
        raise Unusable("several")
    answer = answers[0] if schema.fits(answers[0]) else _conform(answers[0], schema.json_schema)
    if problem := schema.problem(answer):
        raise Unusable("misfit", problem=problem)
    return dict(answer)


def _values(raw: str, telling: set[str]) -> list[Any]:
    """The JSON values outside the reasoning. A tag inside a JSON string is text, as each value is read whole."""
    values: list[Any] = []
    failures: list[tuple[Unusable, str]] = []
    at = 0
    while landmark := _LANDMARK.search(raw, at):
        if landmark["starts"]:
            if not (end := _THINKING_ENDS.search(raw, landmark.end())):
                raise Unusable("still_thinking")
            at = end.end()
        elif landmark["ends"]:  # the opening tag was part of the server's template: all so far was reasoning
            values, failures, at = [], [], landmark.end()
        else:
            # After a failure or a key, this may be one member of a broken object.
            reader = LooseJson(raw, landmark.start(), doubtful=bool(failures) or '":' in raw[at : landmark.start()])
            try:
                values.append(reader.read())
            except Unusable as unusable:
                failures.append((unusable, _folded(raw[landmark.start() : reader.at])))
            else:
                if _ADJOINING.fullmatch(raw, at, landmark.start()) and _spills_over(values[-2:], telling):
                    raise Unusable("several")
            at = max(reader.at, landmark.start() + 1)
    for failure, words in failures:
        # Braces in prose are passed over. A broken answer is not, even beside a whole one.
        if failure.why in ("cut_off", "too_deep") or not (values and telling) or any(key in words for key in telling):
            raise failure
    return values


def _spills_over(pair: list[Any], telling: set[str]) -> bool:
    """An answer with another object right beside it, which may hold the rest of it."""
    return [any(True for _ in _answers(value, telling)) for value in pair] == [True, False] and bool(pair[1])


def _answers(value: Any, telling: set[str]) -> Iterator[dict[str, Any]]:
    """The objects that set out to be the answer, since they have one of its keys, out of their envelopes."""
    value = _decoded(value)
    if isinstance(value, list):
        for item in value:
            yield from _answers(item, telling)
    elif isinstance(value, dict):
        if not telling or any(_folded(key) in telling for key in value):
            yield value
        elif not _is_schema(value):
            for key, inner in value.items():
                if key in _ENVELOPES or (len(value) == 1 and not _NOT_ENVELOPE.search(key)):
                    yield from _answers(inner, telling)


def _is_schema(value: dict[str, Any]) -> bool:
    properties = value.get("properties")
    return isinstance(properties, dict) and all(isinstance(rule, dict) for rule in properties.values())


def _conform(value: Any, schema: Any) -> Any:
    """Mend what the schema leaves no doubt about: a key's spelling, JSON inside a string, null for "left out"."""
    if not isinstance(schema, dict):
        return value
    if not _allows(schema, "string"):
        value = _decoded(value)
    if isinstance(value, list):
        return [_conform(item, schema.get("items")) for item in value]
    if not isinstance(value, dict):
        return value
    rules = schema.get("properties", {})
    spellings = {_folded(name): name for name in rules}
    members: dict[str, Any] = {}
    for key, member in value.items():
        name: str = key if key in rules else spellings.get(_folded(key)) or key
        if member is None and name not in schema.get("required", ()) and not _allows(rules.get(name), "null"):
            continue
        member = _conform(member, rules.get(name))
        if not same(members.setdefault(name, member), member):
            raise Unusable("duplicate", key=name)
    return members


def _allows(rule: Any, kind: str) -> bool:
    return not isinstance(rule, dict) or kind in rule.get("type", kind)


def _decoded(value: Any) -> Any:
    """The object or list that a string spells out in full; any other value as it is."""
    if isinstance(value, str) and (text := value.strip()).startswith(("{", "[")):
        reader = LooseJson(text)
        with suppress(Unusable):
            inner = reader.read()
            if reader.at == len(text):
                return inner
    return value


def _folded(key: str) -> str:
    return key.translate(_SEPARATORS).casefold()
