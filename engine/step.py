"""The step: the one thing that a model ever writes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from engine.model import Schema

ENVELOPE = ("thought", "action_type", "action_param", "memory", "next_state")
THOUGHT_CHARS = 160

type Schemas = Mapping[str, dict[str, Any]]


@dataclass(frozen=True, slots=True)
class Step:
    action: str
    params: dict[str, Any]
    memory: dict[str, Any]
    read: dict[str, str] = field(default_factory=dict)  # what each reading action returned on the way to this step


class Contract:
    """The steps that are allowed, each with a schema for its parameters.

    A `reading` step runs, and the model is asked again. A `closing` step ends the loop. `narrowed` gives tighter
    schemas for servers that constrain their decoding; replies are not held to those.
    """

    def __init__(self, closing: Schemas, reading: Schemas, narrowed: Schemas | None = None) -> None:
        self.closing = frozenset(closing)
        actions = {**reading, **closing}
        self._names = {name: params.get("properties", {}).keys() - ENVELOPE for name, params in actions.items()}
        self._params = {name: Schema(params, name) for name, params in actions.items()}
        envelope = {
            "type": "object",
            "required": ["action_type"],
            "properties": {
                "thought": {},
                "action_type": {"enum": list(actions)},
                "action_param": {"type": ["object", "null"]},
                "memory": {"type": ["object", "null"]},
                "next_state": {},
            },
        }
        wire: dict[str, Any] = {"anyOf": [_exactly(*action) for action in {**actions, **(narrowed or {})}.items()]}
        for params, key in product(actions.values(), ("$defs", "definitions")):
            if key in params:  # references to these start from the root
                wire[key] = wire.get(key, {}) | params[key]
        self.schema = Schema(envelope, "step", wire=wire)

    def problem(self, value: dict[str, Any]) -> str | None:
        """What is wrong with the parameters of a step that fits `schema`."""
        step = self.read(value)
        problem = self._params[step.action].problem(step.params)
        return problem and f"In action_param of {step.action}: {problem}"

    def read(self, value: dict[str, Any]) -> Step:
        """A parameter that stands beside `action_param` is taken as one of it, where it would otherwise be lost."""
        action = value["action_type"]
        strays = {name: value[name] for name in self._names[action] if name in value}
        return Step(action, strays | (value.get("action_param") or {}), value.get("memory") or {})


def _exactly(action: str, params: dict[str, Any]) -> dict[str, Any]:
    """One action's whole step, for servers that constrain their decoding.

    A grammar puts required keys first, so all are required, in the template's order. A weak model would go on
    thinking until it is cut off, so the thought has a limit, and notes cannot nest.
    """
    return {
        "type": "object",
        "properties": {
            "thought": {"type": "string", "maxLength": THOUGHT_CHARS},
            "action_type": {"enum": [action]},
            "action_param": params,
            "memory": {"type": "object", "additionalProperties": {"type": ["string", "number", "boolean", "null"]}},
            "next_state": {"enum": ["SEARCHING", "NEED_INFO", "CONFIRMING", "DONE"]},
        },
        "required": list(ENVELOPE),
        "additionalProperties": False,
    }
