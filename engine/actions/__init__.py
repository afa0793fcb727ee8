"""What a model may do inside a turn. All of it only reads."""

from engine.actions.researching import research
from engine.actions.web import WebReader

__all__ = ["WebReader", "research"]
