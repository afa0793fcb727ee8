"""How servers differ in the requests that they accept."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from engine.model.completion import Question
from engine.model.wording import WORDING

GRAMMAR_IGNORED = "failed to parse input"  # llama.cpp, when it could not compile a schema and went on without it

_NAMES_FORMAT = re.compile(r"response.?format|json.?(?:schema|object|mode)|grammar|guided|structured.output|schema")
_NOT_SUPPORTED = re.compile(r"unsupported|not (?:support|permitted|allowed)|unknown|unrecogni[sz]ed|unexpected|instead")
_NEXT_FORMAT = {"json_schema": "json_object", "json_object": "none"}
_OTHER_CAP = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}


@dataclass(frozen=True, slots=True)
class Dialect:
    response_format: str
    token_cap: str
    takes_temperature: bool = True

    def body(self, question: Question) -> dict[str, Any]:
        messages = _alternating(question.messages)
        body: dict[str, Any] = {"messages": messages, self.token_cap: question.max_tokens}
        if self.takes_temperature:
            body["temperature"] = 0
        if self.response_format == "json_schema":
            named = {"name": question.schema.name, "schema": question.schema.wire}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        elif self.response_format == "json_object":
            body["response_format"] = {"type": "json_object"}
            if not any("json" in message["content"].lower() for message in messages):
                messages[0]["content"] += f"\n\n{WORDING['say_json']}"
        return body

    def after(self, refusal: str) -> Self | None:
        """The dialect to try next, if the refusal names something that can be left out or put another way."""
        refusal = refusal.lower()
        if GRAMMAR_IGNORED in refusal:
            refusal = "grammar"  # the rest quotes the model, which may have said anything
        if self.takes_temperature and "temperature" in refusal:
            return replace(self, takes_temperature=False)
        if self.token_cap in refusal and _NOT_SUPPORTED.search(refusal):
            return replace(self, token_cap=_OTHER_CAP[self.token_cap])
        if self.response_format in _NEXT_FORMAT and _NAMES_FORMAT.search(refusal):
            return replace(self, response_format=_NEXT_FORMAT[self.response_format])
        return None


def _alternating(messages: Sequence[Mapping[str, str]]) -> list[dict[str, str]]:
    """One system message, then turns that start with the user's, which is all that some chat templates take."""
    system = [message["content"] for message in messages if message["role"] == "system"]
    turns: list[tuple[str, list[str]]] = [("system", system)] if system else []
    for message in messages:
        if message["role"] == "system" or not message["content"]:
            continue
        role = "assistant" if message["role"] == "assistant" else "user"
        last = turns[-1][0] if turns else "system"
        if role == "assistant" and last == "system":  # a history trimmed in mid-exchange
            turns.append(("user", ["…"]))
        if role != last:
            turns.append((role, []))
        turns[-1][1].append(message["content"])
    return [{"role": role, "content": "\n\n".join(parts)} for role, parts in turns]
