"""A prompt that keeps to a token budget, however much there is to say."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from engine.model import count_tokens
from tasks.loader.yaml_file import read_yaml

REPAIR_SHARE = 0.08  # left free for a failed reply and its error
RESULTS_SHARE = 0.6  # of the room after the system message: the most that this turn's results may take


@cache
def prompt_data(name: str) -> Any:
    """The contents of `engine/prompts/<name>.yaml`."""
    return read_yaml(Path(__file__).with_name("prompts") / f"{name}.yaml").data


@dataclass(frozen=True, slots=True)
class Piece:
    heading: str
    text: str
    rank: int = 0  # when room is short, higher ranks go first; 0 always stays
    ref: str = ""  # names it in the log


@dataclass(frozen=True, slots=True)
class Round:
    """A reading step and its result."""

    step: str
    result: str


@dataclass(frozen=True)
class Prompt:
    system: str  # the same bytes every time, so that servers can cache it
    pieces: Sequence[Piece]
    budget: int

    def render(self, rounds: Sequence[Round] = ()) -> tuple[list[dict[str, str]], list[str]]:
        """The messages, and the references of the pieces that went into them."""
        room = int(self.budget * (1 - REPAIR_SHARE)) - _tokens_once(self.system)
        spare = room - sum(count_tokens(piece.text) for piece in self.pieces if piece.rank == 0)
        later, used = _latest(rounds, min(spare, int(room * RESULTS_SHARE)))
        kept = _fit(self.pieces, room - used)
        messages = [{"role": "system", "content": self.system}, {"role": "user", "content": _join(kept)}, *later]
        return messages, [piece.ref for piece in kept if piece.ref]


_tokens_once = cache(count_tokens)


def _latest(rounds: Sequence[Round], room: int) -> tuple[list[dict[str, str]], int]:
    """Whole rounds, from the newest back, and their tokens. The newest always stays."""
    messages: list[dict[str, str]] = []
    used = 0
    for round_ in reversed(rounds):
        cost = count_tokens(round_.step) + count_tokens(round_.result)
        if messages and used + cost > room:
            break
        messages[:0] = [{"role": "assistant", "content": round_.step}, {"role": "user", "content": round_.result}]
        used += cost
    return messages, used


def _fit(pieces: Sequence[Piece], room: int) -> list[Piece]:
    room -= sum(count_tokens(heading) + 2 for heading in {piece.heading for piece in pieces})
    kept = []
    for place, piece in sorted(enumerate(pieces), key=lambda pair: pair[1].rank):
        cost = count_tokens(piece.text) + 1
        if piece.rank == 0 or cost <= room:
            kept.append(place)
            room -= cost
    return [pieces[place] for place in sorted(kept)]


def _join(pieces: Sequence[Piece]) -> str:
    sections: dict[str, list[str]] = {}
    for piece in pieces:
        sections.setdefault(piece.heading, [f"## {piece.heading}"]).append(piece.text)
    return "\n\n".join("\n".join(lines) for lines in sections.values())
