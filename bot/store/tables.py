"""The schema. Times are seconds since the epoch, and whatever has a shape is JSON text."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    literal_column,
)

REVISION = "0001"  # the newest migration
SERIAL = BigInteger().with_variant(Integer, "sqlite")

metadata = MetaData()

# What happened. A row stays as the record of what was said.
inbox = Table(
    "inbox",
    metadata,
    Column("id", SERIAL, primary_key=True),
    Column("key", Text, nullable=False, unique=True),
    Column("conversation", Text, nullable=False),
    Column("turn", Integer),  # the turn that consumed it; none while it waits
    Column("person", Text, index=True),  # who said or pressed it
    Column("at", Double, nullable=False),
    Column("event", Text, nullable=False),
    Index("inbox_by_turn", "conversation", "turn"),
)

sessions = Table(
    "sessions",
    metadata,
    # Random, so that new rows go all over the table and fill the room that sessions leave as they shrink.
    Column("slot", SERIAL, primary_key=True, autoincrement=False),
    Column("conversation", Text, nullable=False, unique=True),
    Column("turn", Integer, nullable=False),
    Column("person", Text, index=True),
    Column("active_at", Double, nullable=False, index=True),
    Column("wake_at", Double),
    Column("busy", Boolean, nullable=False),
    Column("session", Text, nullable=False),
)

# A row a turn, never changed. Its keys are the version check: a turn cannot commit twice, or after an erasure.
log = Table(
    "log",
    metadata,
    Column("conversation", Text, ForeignKey("sessions.conversation"), primary_key=True),
    Column("turn", Integer, primary_key=True, autoincrement=False),
    Column("at", Double, nullable=False),
    Column("entries", Text, nullable=False),
)

# What is to be sent. A row stays as the record of what was.
outbox = Table(
    "outbox",
    metadata,
    Column("id", SERIAL, primary_key=True),
    Column("conversation", Text, nullable=False),
    Column("turn", Integer, nullable=False),
    Column("name", Text, unique=True),  # a Post's or StaffPost's id
    Column("destination", Text, nullable=False),
    Column("state", Text, nullable=False),  # waiting, then sent or parked; held until an HTTP client collects it
    Column("parts_sent", Integer, nullable=False),
    Column("ref", Text),  # the platform's id for its last part
    Column("at", Double, nullable=False),  # when it was queued; once sent, when the send that delivered it began
    Column("message", Text, nullable=False),
    Index("outbox_by_id", "conversation", "id"),
)

# Which outbox rows each HTTP request was answered with, so that a repeat gets the same.
answers = Table(
    "answers",
    metadata,
    Column("key", Text, primary_key=True),
    Column("conversation", Text, nullable=False, index=True),
    Column("first", BigInteger, nullable=False),
    Column("last", BigInteger, nullable=False),
    Column("at", Double, nullable=False, index=True),
)

# Confirmed proposals. The primary key is why there is at most one write for each.
effects = Table(
    "effects",
    metadata,
    Column("id", Text, primary_key=True),
    Column("conversation", Text, nullable=False, index=True),
    Column("person", Text, nullable=False),
    Column("account", Text),
    Column("task", Text, nullable=False),
    Column("state", Text, nullable=False),  # see bot.store.effects.State
    Column("open", Boolean, nullable=False),  # still to be run, or unknown
    Column("at", Double, nullable=False),
    Column("proposal", Text, nullable=False),
    Column("progress", Text, nullable=False),
)

# A row for each platform id that leads to a case: its thread's, and those of the messages in it.
threads = Table(
    "threads",
    metadata,
    Column("anchor", Text, primary_key=True),
    Column("conversation", Text, nullable=False, index=True),
    Column("case", Text, nullable=False),
    Column("desk", Text, nullable=False),
    Column("place", Text, nullable=False),
)

people = Table(
    "people",
    metadata,
    Column("person", Text, primary_key=True),
    Column("account", Text, nullable=False),
)

links = Table(
    "links",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("account", Text, nullable=False),
    Column("expires_at", Double, nullable=False),
    Column("used_by", Text),  # the inbox key of the message that opened it
)

# Small facts that every worker keeps in memory: paused, blocked, moved, and erasures to be made.
flags = Table(
    "flags",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# The few rows that are live have indexes of their own, which a query uses only if it repeats the condition exactly.
UNCONSUMED = inbox.c.turn.is_(None)
UNSENT = outbox.c.state == literal_column("'waiting'")
HELD = outbox.c.state == literal_column("'held'")
OPEN = effects.c.open.is_(literal_column("true"))


def _partial_index(name: str, where: ColumnElement[bool], *columns: Column[Any]) -> None:
    Index(name, *columns, sqlite_where=where, postgresql_where=where)


_partial_index("inbox_waiting", UNCONSUMED, inbox.c.conversation, inbox.c.turn)  # or SQLite scans `inbox_by_turn`
_partial_index("outbox_waiting", UNSENT, outbox.c.conversation)
_partial_index("outbox_held", HELD, outbox.c.conversation)
_partial_index("effects_open", OPEN, effects.c.person)
_partial_index("sessions_waking", sessions.c.wake_at.is_not(None), sessions.c.wake_at)
