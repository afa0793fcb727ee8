"""The interface of an action, and the guards around the actions of one request."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Protocol

import msgspec
from ruamel.yaml import YAML

from engine.model.prompt_text import OUTSIDE_TEXT_CHARS, cut
from engine.model.schema import Schema
from tasks import jsonio
from tasks.desk import Limits

WORDING: dict[str, Any] = YAML(typ="safe").load(Path(__file__).with_name("wording.yaml"))

log = logging.getLogger(__name__)

Status = Literal["ok", "error", "refused", "timeout"]


@dataclass(frozen=True, slots=True)
class Found:
    """An article or page that was really retrieved, and so may be cited."""

    id: str
    title: str
    url: str | None


@dataclass(frozen=True, slots=True)
class Result:
    status: Status
    content: str
    sources: tuple[Found, ...] = ()


class Action(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def description(self) -> str: ...

    @property
    def parameters(self) -> dict[str, Any]:
        """A JSON Schema, which `params` fit by the time that `execute` sees them."""

    async def execute(self, params: Mapping[str, Any]) -> Result: ...


class NoResult(Exception):
    """Ends an action with a sentence from the wording, for the model."""

    def __init__(self, status: Status, why: str, **details: object) -> None:
        self.result = Result(status, WORDING[why].format(**details))
        super().__init__(self.result.content)


class Toolbox:
    """The actions of one request. Whatever they do or the model asks for, `run` returns a result in time."""

    def __init__(self, actions: Iterable[Action], limits: Limits) -> None:
        self.found: dict[str, Found] = {}
        self._actions = {action.name: action for action in actions}
        self._seconds = limits.action_time.total_seconds()
        self._allowance = {"search": limits.searches, "read_page": limits.page_reads}
        self._runs: Counter[str] = Counter()
        self._done: set[bytes] = set()

    def describe(self) -> str:
        """One line an action, for a prompt."""
        return "\n".join(
            f"- {action.name} {_signature(action)}: {action.description}" for action in self._actions.values()
        )

    def schemas(self) -> dict[str, dict[str, Any]]:
        return {name: action.parameters for name, action in self._actions.items()}

    async def run(self, name: str, params: Mapping[str, Any]) -> Result:
        try:
            result = await self._execute(self._admit(name, params), params)
        except NoResult as ended:
            result = ended.result
        self.found.update((source.id, source) for source in result.sources)
        return replace(result, content=cut(result.content, OUTSIDE_TEXT_CHARS))

    def _admit(self, name: str, params: Mapping[str, Any]) -> Action:
        if not (action := self._actions.get(name)):
            raise NoResult("refused", "unknown", name=cut(name, 60), names=", ".join(self._actions))
        if problem := Schema(action.parameters, name).problem(params):
            raise NoResult("error", "invalid", problem=problem)
        fingerprint = msgspec.json.encode([name, params], order="sorted")
        if fingerprint in self._done:
            raise NoResult("refused", "repeated")
        if name in self._allowance and self._runs[name] >= self._allowance[name]:
            raise NoResult("refused", "used_up", name=name, limit=self._allowance[name])
        self._done.add(fingerprint)
        self._runs[name] += 1
        return action

    async def _execute(self, action: Action, params: Mapping[str, Any]) -> Result:
        try:
            async with asyncio.timeout(self._seconds):
                return await action.execute(params)
        except TimeoutError:
            raise NoResult("timeout", "timeout", name=action.name, seconds=self._seconds) from None
        except NoResult:
            raise
        except Exception:
            # The person still deserves an answer, and an exception's text is not for the model.
            log.exception("The action %s failed", action.name)
            raise NoResult("error", "failed", name=action.name) from None


def _signature(action: Action) -> str:
    """As in `{"query": string, "max_results"?: integer}`, which costs a fraction of the schema's tokens."""
    required = action.parameters.get("required", ())
    members = []
    for key, rule in action.parameters.get("properties", {}).items():
        kind = jsonio.dumps(rule["enum"]) if "enum" in rule else rule.get("format") or rule.get("type", "any")
        members.append(f'"{key}"{"" if key in required else "?"}: {kind}')
    return f"{{{', '.join(members)}}}"
