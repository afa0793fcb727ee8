"""Field values, read by code from what people type in English, Chinese or Spanish."""

from tasks.values.choices import position, telling
from tasks.values.corrections import amended
from tasks.values.display import json_schema, show, show_date, show_money, typed
from tasks.values.fields import MAX_TEXT_CHARS, accept, exactly, read, traces
from tasks.values.forms import find
from tasks.values.reading import UNREADABLE, Ambiguous, Context, Invalid, Reading, Stored, Value

__all__ = [
    "MAX_TEXT_CHARS",
    "UNREADABLE",
    "Ambiguous",
    "Context",
    "Invalid",
    "Reading",
    "Stored",
    "Value",
    "accept",
    "amended",
    "exactly",
    "find",
    "json_schema",
    "position",
    "read",
    "show",
    "show_date",
    "show_money",
    "telling",
    "traces",
    "typed",
]
