"""Getting valid JSON from any OpenAI-compatible model, with no tool calling."""

from engine.model.asking import Answer, Attempt, ask_json
from engine.model.client import Model
from engine.model.prompt_text import count_tokens, fence
from engine.model.schema import Schema

__all__ = ["Answer", "Attempt", "Model", "Schema", "ask_json", "count_tokens", "fence"]
