"""Deleting what is older than `keep_conversations`, a little at a time so that turns go on."""

from datetime import datetime

from sqlalchemy import bindparam, delete, select

from bot.store.database import Database
from bot.store.erasure import CONVERSATION_TABLES
from bot.store.outbox import NOTICES
from bot.store.tables import OPEN, UNCONSUMED, UNSENT, answers, effects, inbox, links, log, outbox, sessions

AT_ONCE = 200

_BEFORE, _OF = bindparam("before", type_=inbox.c.at.type), bindparam("of", type_=inbox.c.conversation.type)
_AT_REST = select(sessions.c.conversation).where(
    sessions.c.busy.is_(False),
    ~select(inbox.c.id).where(inbox.c.conversation == sessions.c.conversation, UNCONSUMED).correlate(sessions).exists(),
)
# Asked again within each deletion, in case a conversation has come back to life meanwhile.
_STILL_AT_REST = _AT_REST.where(sessions.c.conversation == _OF).correlate(None)
_IS_IDLE = sessions.c.active_at < _BEFORE

_SOME_IDLE = _AT_REST.where(_IS_IDLE).limit(AT_ONCE)
_DROP_IDLE = [
    delete(table).where(table.c.conversation.in_(_STILL_AT_REST.where(_IS_IDLE))) for table in CONVERSATION_TABLES
]

_NEXT_EVENTS = (
    select(*inbox.c["id", "conversation", "turn", "at"])
    .where(inbox.c.id > bindparam("after"))
    .order_by(inbox.c.id)
    .limit(AT_ONCE)
)
_DROP_TURNS = [
    delete(table).where(table.c.conversation.in_(_STILL_AT_REST), is_old)
    for table, is_old in (
        (inbox, inbox.c.turn <= bindparam("last")),
        (outbox, (outbox.c.turn <= bindparam("last")) & ~UNSENT),
        (log, log.c.turn <= bindparam("last")),
        (effects, (effects.c.at < _BEFORE) & ~OPEN),
    )
]

_DROP_NOTICES = [delete(table).where(table.c.conversation == _OF, table.c.at < _BEFORE) for table in (inbox, outbox)]
_DROP_ANSWERS = delete(answers).where(answers.c.at < _BEFORE)  # a client may poll where nobody has ever written
_DROP_LINKS = delete(links).where(links.c.expires_at < bindparam("now"))


async def expire(db: Database, before: datetime, now: datetime) -> int:
    """Returns how many conversations had something to delete. One with an open case, approval or write is spared."""
    cutoff = before.timestamp()
    await db.write(
        *((statement, [{"of": NOTICES, "before": cutoff}]) for statement in _DROP_NOTICES),
        (_DROP_ANSWERS, [{"before": cutoff}]),
        (_DROP_LINKS, [{"now": now.timestamp()}]),
    )
    return await _drop_idle(db, cutoff) + await _drop_old_turns(db, cutoff)


async def _drop_idle(db: Database, before: float) -> int:
    count = 0
    while idle := [{"of": name, "before": before} for (name,) in await db.read(_SOME_IDLE, before=before)]:
        await db.write(*((statement, idle) for statement in _DROP_IDLE))
        count += len(idle)
    return count


async def _drop_old_turns(db: Database, before: float) -> int:
    """A private chat is one conversation for life. Ids grow with time, so this reads no further than what is old."""
    after, trimmed = 0, set[str]()
    while old := [row for row in await db.read(_NEXT_EVENTS, after=after) if row[3] < before]:
        after = old[-1][0]
        latest = {name: {"of": name, "last": turn, "before": before} for _, name, turn, _ in old if turn}
        rows = [row for name, row in latest.items() if await db.read(_STILL_AT_REST, of=name)]
        await db.write(*((statement, rows) for statement in _DROP_TURNS))
        trimmed.update(row["of"] for row in rows)
    return len(trimmed)
