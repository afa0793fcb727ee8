"""How much a model was used and how well it answered, counted from log entries."""

from dataclasses import astuple, dataclass

from bot.printable import share
from engine.ports import Entry


@dataclass
class ModelUse:
    calls: int = 0  # replies, repairs included
    prompt_tokens: int = 0
    completion_tokens: int = 0
    steps: int = 0  # what it was asked for, and replied to at least once
    valid_at_first: int = 0
    valid_after_repair: int = 0  # with or without one
    down: int = 0  # times that no model answered in time
    fallbacks: int = 0  # messages that the embedded decider took over

    def count(self, entry: Entry) -> None:
        """A document may take several steps, whose attempts are in one entry."""
        is_first = True
        for attempt in entry.get("attempts", ()):
            is_valid = not attempt["problem"]
            self.calls += 1
            self.prompt_tokens += attempt["prompt_tokens"]
            self.completion_tokens += attempt["completion_tokens"]
            self.steps += is_first
            self.valid_at_first += is_first and is_valid
            self.valid_after_repair += is_valid
            is_first = is_valid
        self.down += "down" in entry
        self.fallbacks += "gave_up" in entry

    def __add__(self, other: ModelUse) -> ModelUse:
        return ModelUse(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def rows(self) -> list[tuple[str, str]]:
        def of_steps(part: int) -> str:
            return f"{share(part, self.steps)} ({part:,} of {self.steps:,} steps)"

        tokens = self.prompt_tokens + self.completion_tokens
        return [
            ("Model calls", f"{self.calls:,}"),
            ("Tokens", f"{tokens:,} ({self.prompt_tokens:,} in, {self.completion_tokens:,} out)"),
            ("Valid at the first try", of_steps(self.valid_at_first)),
            ("Valid after repair", of_steps(self.valid_after_repair)),
            ("Times that no model answered", f"{self.down:,}"),
            ("Messages left to the embedded decider", f"{self.fallbacks:,}"),
        ]
