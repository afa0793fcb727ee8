"""The step: the one thing that a model ever writes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.model import Schema


@dataclass(frozen=True, slots=True)
class Step:
    action: str
    params: dict[str, Any]
    memory: dict[str, Any]
    read: dict[str, str] = field(default_factory=dict)  # what each reading action returned on the way to this step


class Contract:
    """The steps that are allowed, each with a schema for its parameters.

    A `reading` step runs, and the model is asked again. A `closing` step ends the loop.
    """

    def __init__(self, closing: Mapping[str, dict[str, Any]], reading: Mapping[str, dict[str, Any]]) -> None:
        self.closing = frozenset(closing)
        actions = {**reading, **closing}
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
        self.schema = Schema(envelope, "step", wire={"anyOf": [_exactly(*action) for action in actions.items()]})

    def problem(self, value: dict[str, Any]) -> str | None:
        """What is wrong with the parameters of a step that fits `schema`."""
        step = self.read(value)
        problem = self._params[step.action].problem(step.params)
        return problem and f"In action_param of {step.action}: {problem}"

    @staticmethod
    def read(value: dict[str, Any]) -> Step:
        return Step(value["action_type"], value.get("action_param") or {}, value.get("memory") or {})


def _exactly(action: str, params: dict[str, Any]) -> dict[str, Any]:
    """One action's whole step, for servers that constrain their decoding."""
    return {
        "type": "object",
        "properties": {
            "thought": {"type": "string"},
            "action_type": {"enum": [action]},
            "action_param": params,
            "memory": {"type": "object"},
            "next_state": {"enum": ["SEARCHING", "NEED_INFO", "CONFIRMING", "DONE"]},
        },
        "required": ["action_type", "action_param"],
        "additionalProperties": False,
    }
