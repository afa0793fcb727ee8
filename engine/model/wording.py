"""What a model is told when its reply cannot be used."""

from pathlib import Path
from typing import Any

from tasks.loader.yaml_file import read_yaml

WORDING: dict[str, Any] = read_yaml(Path(__file__).with_suffix(".yaml")).data


class Unusable(ValueError):
    """A reply cannot be used. The message is for the model."""

    def __init__(self, why: str, **details: object) -> None:
        super().__init__(WORDING[why].format(**details))
        self.why = why
