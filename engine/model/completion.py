"""What is asked of a model server, and what comes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.model.schema import Schema


@dataclass(frozen=True, slots=True)
class Question:
    messages: Sequence[Mapping[str, str]]
    schema: Schema
    max_tokens: int


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    cut_off: bool
    prompt_tokens: int
    completion_tokens: int
    model: str


class NoAnswer(Exception):
    """The message is for the operator. `status` is None unless the server answered with an HTTP error."""

    def __init__(self, why: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(why)
        self.status = status
        self.retry_after = retry_after

    @property
    def may_pass(self) -> bool:
        return self.status is None or self.status in (408, 409, 429) or self.status >= 500

    @property
    def about_the_request(self) -> bool:
        """Such as a prompt that is too long: no reason to keep other conversations from the model."""
        return self.status in (400, 413, 422)
