"""A desk's calls to outside systems: prepared without secrets, then read, or written at most once."""

from engine.calls.attempts import CallFailed
from engine.calls.caller import Caller
from engine.calls.request import Progress, Request

__all__ = ["CallFailed", "Caller", "Progress", "Request"]
