"""Removing a person on request."""

import re

from sqlalchemy import bindparam, delete, select, text, union

from bot.store import flags
from bot.store.database import Change, Database, Unavailable
from bot.store.outbox import NOTICES
from bot.store.tables import OPEN, answers, effects, inbox, links, log, outbox, people, sessions, threads
from tasks.jsonio import dumps

CONVERSATION_TABLES = (inbox, outbox, answers, effects, threads, log, sessions)

_PERSON = bindparam("person", type_=sessions.c.person.type)
_THEIRS = select(sessions.c.conversation).where(sessions.c.person == _PERSON)
_TRACES = union(
    _THEIRS,
    select(inbox.c.conversation).where(inbox.c.person == _PERSON),
    select(people.c.person).where(people.c.person == _PERSON),
).limit(1)
_WRITING = select(effects.c.id).where(OPEN, effects.c.person == _PERSON)
_ERASE = [
    delete(links).where(links.c.account.in_(select(people.c.account).where(people.c.person == _PERSON))),
    delete(people).where(people.c.person == _PERSON),
    delete(inbox).where(inbox.c.person == _PERSON),
    *(delete(table).where(table.c.conversation.in_(_THEIRS)) for table in CONVERSATION_TABLES),
]
# Staff's commands, and the answers to them, name people by their ids.
_NOTICES = [
    (
        select(column.table.c.id, column).where(column.table.c.conversation == bindparam("of")),
        delete(column.table).where(column.table.c.id == bindparam("row")),
    )
    for column in (inbox.c.event, outbox.c.message)
]
_VACUUM, _EMPTY_WAL = text("VACUUM"), text("PRAGMA wal_checkpoint(TRUNCATE)")


async def knows(db: Database, person: str) -> bool:
    return bool(await db.read(_TRACES, person=person))


async def erase(db: Database, person: str) -> bool:
    """Delete the person's rows. False, with nothing deleted, while a write of theirs is under way or in doubt."""
    if await db.read(_WRITING, person=person):
        return False
    changes: list[Change] = [(statement, [{"person": person}]) for statement in _ERASE]
    names_them = re.compile(rf'{re.escape(dumps(person)[1:-1])}[.,]?[ "]').search
    for notices, removal in _NOTICES:
        rows = await db.read(notices, of=NOTICES)
        changes.append((removal, [{"row": row} for row, words in rows if names_them(words)]))
    await db.write(*changes, flags.lowered("blocked", person))
    return True


async def scrub(db: Database) -> None:
    """Rebuild a SQLite file. Deleting zeroes a row, but not the copies that it left behind in moving between pages."""
    if not db.driver.shared:
        await db.read(_VACUUM)
    await empty_the_wal(db)


async def empty_the_wal(db: Database) -> None:
    """SQLite's write-ahead log holds pages as they were before a deletion."""
    if not db.driver.shared:
        [(blocked, *_)] = await db.read(_EMPTY_WAL)
        if blocked:
            raise Unavailable("another program is reading the database, so its write-ahead log cannot be emptied")
