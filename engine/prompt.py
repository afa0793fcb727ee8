"""A prompt that keeps to a token budget, however much there is to say."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from zlib import crc32

from engine.model.prompt_text import count_tokens, cut_to_tokens, defuse, fence
from tasks.loader.yaml_file import read_yaml

MARGIN = 0.08  # of the budget, left free since tokens are only estimated
RESULTS_SHARE = 0.6  # of the room after the system message: the most that this turn's results may take
MIN_RESULT_TOKENS = 200  # even if the budget is too small for the desk
FENCE_TOKENS = 8


@cache
def prompt_data(name: str) -> Any:
    """The contents of `engine/prompts/<name>.yaml`."""
    return read_yaml(Path(__file__).with_name("prompts") / f"{name}.yaml").data


@dataclass(frozen=True, slots=True)
class Piece:
    heading: str
    text: str
    rank: float = 0  # when room is short, higher ranks go first; 0 always stays
    ref: str = ""  # names it in the log


@dataclass(frozen=True, slots=True)
class Round:
    """A reading step, its result, and what the model is asked to do next."""

    step: str
    label: str
    result: str
    outside: bool  # whether the result is outside text, as opposed to code's own hint
    request: str

    def messages(self, room: int) -> list[dict[str, str]]:
        room -= count_tokens(self.step + self.label + self.request) + FENCE_TOKENS
        result = cut_to_tokens(defuse(self.result), room)
        seen = fence(self.label, result) if self.outside else f"{self.label}\n{result}"
        return [{"role": "assistant", "content": self.step}, {"role": "user", "content": f"{seen}\n{self.request}"}]


@dataclass(frozen=True)
class Prompt:
    system: str  # the same bytes every time, so that servers can cache it
    pieces: Sequence[Piece]
    budget: int

    def render(self, rounds: Sequence[Round] = (), free: int = 0) -> tuple[list[dict[str, str]], list[str]]:
        """The messages, with `free` tokens of the budget to spare, and the references of what went into them."""
        tokens, version = _measured(self.system)
        room = int(self.budget * (1 - MARGIN)) - tokens - free
        room -= sum(count_tokens(heading) + 3 for heading in {piece.heading for piece in self.pieces})
        spare = room - sum(count_tokens(piece.text) + 1 for piece in self.pieces if piece.rank == 0)
        later, used = _latest(rounds, max(min(spare, int(room * RESULTS_SHARE)), MIN_RESULT_TOKENS))
        kept = _fit(self.pieces, room - used)
        messages = [{"role": "system", "content": self.system}, {"role": "user", "content": _join(kept)}, *later]
        results = (f"result:{number + 1}" for number in range(len(rounds) - len(later) // 2, len(rounds)))
        return messages, [f"system:{version}", *dict.fromkeys(piece.ref for piece in kept if piece.ref), *results]


@lru_cache(maxsize=64)
def _measured(system: str) -> tuple[int, str]:
    """Its tokens, and a checksum that tells one version of it from another."""
    return count_tokens(system), f"{crc32(system.encode()):08x}"


def _latest(rounds: Sequence[Round], room: int) -> tuple[list[dict[str, str]], int]:
    """Rounds from the newest back, and their tokens. The newest always stays, cut if need be."""
    messages: list[dict[str, str]] = []
    used = 0
    for round_ in reversed(rounds):
        pair = round_.messages(room)
        cost = sum(count_tokens(message["content"]) for message in pair)
        if messages and used + cost > room:
            break
        messages[:0] = pair
        used += cost
    return messages, used


def _fit(pieces: Sequence[Piece], room: int) -> list[Piece]:
    """A section ends at its first piece that does not fit, so a history never has a gap in it."""
    kept, full = [], set()
    for place, piece in sorted(enumerate(pieces), key=lambda pair: pair[1].rank):
        cost = count_tokens(piece.text) + 1
        if piece.rank == 0 or (cost <= room and piece.heading not in full):
            kept.append(place)
            room -= cost
        else:
            full.add(piece.heading)
    return [pieces[place] for place in sorted(kept)]


def _join(pieces: Sequence[Piece]) -> str:
    sections: dict[str, list[str]] = {}
    for piece in pieces:
        sections.setdefault(piece.heading, [f"## {piece.heading}"]).append(piece.text)
    return "\n\n".join("\n".join(lines) for lines in sections.values())
