"""The interface of an action, and the guards around the actions of one request."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from typing import Any, Literal, Protocol

import msgspec

from engine.model.prompt_text import OUTSIDE_TEXT_CHARS, cut
from engine.model.schema import Schema
from tasks import jsonio
from tasks.desk import Limits
from tasks.loader.yaml_file import read_yaml

WORDING: dict[str, Any] = read_yaml(Path(__file__).with_name("wording.yaml")).data

log = logging.getLogger(__name__)

type Status = Literal["ok", "error", "refused", "timeout"]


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


def _told(status: Status, why: str, **details: object) -> Result:
    return Result(status, WORDING[why].format(**details))


class NoResult(Exception):
    """Ends an action with a sentence from the wording, for the model."""

    def __init__(self, status: Status, why: str, **details: object) -> None:
        self.result = _told(status, why, **details)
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

    async def run(self, name: str, params: Mapping[str, Any], seconds_left: float = inf) -> Result:
        result = await self._guarded(name, params, round(max(min(self._seconds, seconds_left), 0), 2))
        self.found.update((source.id, source) for source in result.sources)
        return replace(result, content=cut(result.content, OUTSIDE_TEXT_CHARS))

    async def _guarded(self, name: str, params: Mapping[str, Any], seconds: float) -> Result:
        if not (action := self._actions.get(name)):
            return _told("refused", "unknown", name=cut(name, 60), names=", ".join(self._actions))
        if problem := Schema(action.parameters, name).problem(params):
            return _told("error", "invalid", problem=problem)
        fingerprint = msgspec.json.encode([name, params], order="sorted")
        if fingerprint in self._done:
            return _told("refused", "repeated")
        if name in self._allowance and self._runs[name] >= self._allowance[name]:
            return _told("refused", "used_up", name=name, limit=self._allowance[name])
        self._runs[name] += 1
        result = await self._execute(action, params, seconds)
        if result.status != "refused":  # a refused link may yet come up in a search
            self._done.add(fingerprint)
        return result

    async def _execute(self, action: Action, params: Mapping[str, Any], seconds: float) -> Result:
        try:
            async with asyncio.timeout(seconds):
                return await action.execute(params)
        except TimeoutError:
            return _told("timeout", "timeout", name=action.name, seconds=seconds)
        except NoResult as ended:
            return ended.result
        except Exception:
            # The person still deserves an answer, and an exception's text is not for the model.
            log.exception("The action %s failed", action.name)
            return _told("error", "failed", name=action.name)


def _signature(action: Action) -> str:
    """As in `{"query": string, "max_results"?: integer}`, which costs a fraction of the schema's tokens."""
    required = action.parameters.get("required", ())
    members = []
    for key, rule in action.parameters.get("properties", {}).items():
        kind = jsonio.dumps(rule["enum"]) if "enum" in rule else rule.get("format") or rule.get("type", "any")
        members.append(f'"{key}"{"" if key in required else "?"}: {kind}')
    return f"{{{', '.join(members)}}}"
