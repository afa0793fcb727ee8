"""What the model is told about a document. The words are in prompts/documents.yaml."""

from engine.model import fence
from engine.prompt import prompt_data


class Misread(Exception):
    """What is wrong with a reply, in words for the model."""

    def __init__(self, key: str, **details: object) -> None:
        super().__init__(prompt_data("documents")["objections"][key].format_map(details))


def words(key: str, **details: object) -> str:
    return str(prompt_data("documents")[key].format_map(details))


def quoted(label: str, text: str) -> str:
    """Fenced as data, and whole."""
    return fence(label, text, limit=len(text) + 1)
