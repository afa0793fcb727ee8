"""The model's notes on a conversation. They go into its prompts and nowhere else: no rule or call can see them."""

from typing import Any

from engine.masking import mask
from tasks import jsonio

MAX_MEMORY_CHARS = 1_500


def merged(memory: dict[str, Any], delta: dict[str, Any]) -> dict[str, Any]:
    """Null forgets a key. Past the cap, what was written longest ago goes first."""
    kept = dict(memory)
    for key, value in delta.items():
        note = jsonio.dumps({key: value})
        if len(note) <= MAX_MEMORY_CHARS // 2 and not mask(note)[1]:
            kept.pop(key, None)
            if value is not None:
                kept[key] = value
            while len(jsonio.dumps(kept)) > MAX_MEMORY_CHARS:
                del kept[next(iter(kept))]
    return kept
