"""What a model is told when its reply cannot be used."""

from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

WORDING: dict[str, Any] = YAML(typ="safe").load(Path(__file__).with_suffix(".yaml"))


class Unusable(ValueError):
    """A reply cannot be used. The message is for the model."""

    def __init__(self, why: str, **details: object) -> None:
        super().__init__(WORDING[why].format(**details))
        self.why = why
