"""The model calls made for one document, and what came of them."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from engine.documents.prompting import Misread
from engine.documents.shapes import Record
from engine.loop import Budget
from engine.model import Attempt, Model, Schema, ask_json

SECONDS_A_CALL = 180  # with its repairs
REPLY_TOKENS = 4_000
NEEDS_MODEL = "this needs a model: set FRONTDESK_MODEL, with OPENAI_API_KEY or a local server's OPENAI_BASE_URL"


@dataclass
class Extraction:
    """Has `data` or an `error`."""

    task: str | None = None
    schema_version: int | None = None
    repairs: int = 0
    data: Record | None = None
    error: str | None = None
    attempts: list[Attempt] = field(default_factory=list)

    @property
    def tokens(self) -> int:
        return sum(attempt.tokens for attempt in self.attempts)

    def line(self) -> Record:
        outcome = {"data": self.data} if self.error is None else {"error": self.error}
        return {"task": self.task, "schema_version": self.schema_version, "repairs": self.repairs, **outcome}


class NotExtracted(Exception):
    """Its text becomes the document's `error`."""


@dataclass
class Inquiry:
    model: Model | None
    budget: Budget | None
    result: Extraction

    async def ask(self, system: str, request: str, schema: Schema, settle: Callable[[Record], Record]) -> Record:
        """What `settle` makes of the first reply that fits `schema` and that it does not find Misread."""
        if self.model is None:
            raise NotExtracted(NEEDS_MODEL)
        if self.budget and self.budget.spent >= self.budget.tokens:
            raise NotExtracted(f"the budget of {self.budget.tokens:,} tokens is spent")
        settled: list[Record] = []

        def check(reply: Any) -> str | None:
            try:
                settled.append(settle(reply))
            except Misread as misread:
                return str(misread)
            return None

        messages = [{"role": "system", "content": system}, {"role": "user", "content": request}]
        deadline = asyncio.get_running_loop().time() + SECONDS_A_CALL
        deadline = min(deadline, self.budget.deadline) if self.budget else deadline
        answer = await ask_json(self.model, messages, schema, deadline=deadline, check=check, max_tokens=REPLY_TOKENS)
        self.result.attempts += answer.attempts
        self.result.repairs += answer.repairs
        if self.budget:
            self.budget.spent += answer.tokens
        if answer.down:
            raise NotExtracted(f"the model did not answer: {answer.down}")
        if answer.value is None:
            raise NotExtracted(f"the model gave no valid reply: {answer.attempts[-1].problem}")
        return settled[-1]
