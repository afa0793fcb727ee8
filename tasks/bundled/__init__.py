"""The desks that come with Frontdesk."""

from pathlib import Path

TEMPLATES = ("shop", "helpdesk", "minimal")


def folder(name: str) -> Path:
    """`shop` (the demo), `helpdesk`, `minimal`, or `documents` (the bundled document tasks and pipelines)."""
    return Path(__file__).parent / name
