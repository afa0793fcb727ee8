"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

# Tells every worker at once that a conversation has a new event.
ANNOUNCE = """
CREATE FUNCTION announce_event() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN PERFORM pg_notify('frontdesk_inbox', NEW.conversation); RETURN NULL; END $$
"""
ON_INSERT = """
CREATE TRIGGER announce AFTER INSERT ON inbox FOR EACH ROW WHEN (NEW.turn IS NULL) EXECUTE FUNCTION announce_event()
"""


def _partial_index(name: str, table: str, columns: list[str], where: str) -> None:
    op.create_index(name, table, columns, sqlite_where=sa.text(where), postgresql_where=sa.text(where))


def upgrade() -> None:
    op.create_table(
        "answers",
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("conversation", sa.Text, nullable=False),
        sa.Column("first", sa.BigInteger(), nullable=False),
        sa.Column("last", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_index("ix_answers_at", "answers", ["at"])
    op.create_index("ix_answers_conversation", "answers", ["conversation"])
    op.create_table(
        "effects",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("conversation", sa.Text, nullable=False),
        sa.Column("person", sa.Text, nullable=False),
        sa.Column("account", sa.Text),
        sa.Column("task", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("open", sa.Boolean, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("proposal", sa.Text, nullable=False),
        sa.Column("progress", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    _partial_index("effects_open", "effects", ["person"], "open IS true")
    op.create_index("ix_effects_conversation", "effects", ["conversation"])
    op.create_table(
        "flags",
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("value", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("kind", "name"),
    )
    op.create_table(
        "inbox",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("conversation", sa.Text, nullable=False),
        sa.Column("turn", sa.Integer),
        sa.Column("person", sa.Text),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("event", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("key"),
    )
    op.create_index("inbox_by_turn", "inbox", ["conversation", "turn"])
    _partial_index("inbox_waiting", "inbox", ["conversation", "turn"], "turn IS NULL")
    op.create_index("ix_inbox_person", "inbox", ["person"])
    op.create_table(
        "links",
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("account", sa.Text, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
        sa.Column("used_by", sa.Text),
        sa.PrimaryKeyConstraint("digest"),
    )
    op.create_table(
        "outbox",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), nullable=False),
        sa.Column("conversation", sa.Text, nullable=False),
        sa.Column("turn", sa.Integer, nullable=False),
        sa.Column("name", sa.Text),
        sa.Column("destination", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("parts_sent", sa.Integer, nullable=False),
        sa.Column("ref", sa.Text),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("message", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
    )
    op.create_index("outbox_by_id", "outbox", ["conversation", "id"])
    _partial_index("outbox_held", "outbox", ["conversation"], "state = 'held'")
    _partial_index("outbox_waiting", "outbox", ["conversation"], "state = 'waiting'")
    op.create_table(
        "people",
        sa.Column("person", sa.Text, nullable=False),
        sa.Column("account", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("person"),
    )
    op.create_table(
        "sessions",
        sa.Column("slot", sa.BigInteger().with_variant(sa.Integer, "sqlite"), autoincrement=False, nullable=False),
        sa.Column("conversation", sa.Text, nullable=False),
        sa.Column("turn", sa.Integer, nullable=False),
        sa.Column("person", sa.Text),
        sa.Column("active_at", sa.Double, nullable=False),
        sa.Column("wake_at", sa.Double),
        sa.Column("busy", sa.Boolean, nullable=False),
        sa.Column("session", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("slot"),
        sa.UniqueConstraint("conversation"),
    )
    op.create_index("ix_sessions_active_at", "sessions", ["active_at"])
    op.create_index("ix_sessions_person", "sessions", ["person"])
    _partial_index("sessions_waking", "sessions", ["wake_at"], "wake_at IS NOT NULL")
    op.create_table(
        "threads",
        sa.Column("anchor", sa.Text, nullable=False),
        sa.Column("conversation", sa.Text, nullable=False),
        sa.Column("case", sa.Text, nullable=False),
        sa.Column("desk", sa.Text, nullable=False),
        sa.Column("place", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("anchor"),
    )
    op.create_index("ix_threads_conversation", "threads", ["conversation"])
    op.create_table(
        "log",
        sa.Column("conversation", sa.Text, nullable=False),
        sa.Column("turn", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("entries", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(
            ["conversation"],
            ["sessions.conversation"],
        ),
        sa.PrimaryKeyConstraint("conversation", "turn"),
    )
    if op.get_bind().dialect.name == "postgresql":
        op.execute(ANNOUNCE)
        op.execute(ON_INSERT)
