"""The model's notes on a conversation. They go into its prompts and nowhere else: no rule or call can see them."""

from collections.abc import Callable
from typing import Any

from engine.masking import mask
from tasks import jsonio

MAX_MEMORY_CHARS = 1_500


def overlaid(notes: dict[str, Any], delta: dict[str, Any]) -> dict[str, Any]:
    """Objects are merged key by key, at any depth. What the delta writes comes last."""
    kept = dict(notes)
    for key, value in delta.items():
        old = kept.pop(key, None)
        kept[key] = overlaid(old, value) if isinstance(old, dict) and isinstance(value, dict) else value
    return kept


def merged(memory: dict[str, Any], delta: dict[str, Any], tidy: Callable[[str], str]) -> dict[str, Any]:
    """Null forgets a key. Past the cap, what was written longest ago goes first.

    `/memory` shows the notes to the person, so they are tidied like the model's other words.
    """
    for key, value in delta.items():
        written = jsonio.dumps({key: value})
        if len(written) <= MAX_MEMORY_CHARS // 2 and not mask(written)[1]:
            memory = _without_nulls(overlaid(memory, _tidied({key: value}, tidy)))
            while len(jsonio.dumps(memory)) > MAX_MEMORY_CHARS:
                del memory[next(iter(memory))]
    return memory


def _tidied(value: Any, tidy: Callable[[str], str]) -> Any:
    match value:
        case str():
            return tidy(value)
        case list():
            return [_tidied(item, tidy) for item in value]
        case dict():
            return {tidy(key) or "…": _tidied(item, tidy) for key, item in value.items()}
    return value


def _without_nulls(notes: dict[str, Any]) -> dict[str, Any]:
    present = ((key, value) for key, value in notes.items() if value is not None)
    return {key: _without_nulls(value) if isinstance(value, dict) else value for key, value in present}
