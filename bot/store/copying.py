"""Whole copies of a SQLite database: to a file, and to PostgreSQL."""

from pathlib import Path

from sqlalchemy import func, insert, select, text

from bot.mistake import Mistake
from bot.store.database import Database
from bot.store.tables import inbox, metadata, outbox

_COPY = text("VACUUM INTO :file")


async def to_file(db: Database, file: Path) -> None:
    """One moment's state, though a server may be writing. The file gets its name only once it is whole."""
    partial = file.with_name(f"{file.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        await db.read(_COPY, file=str(partial.resolve()))
        partial.rename(file)
    finally:
        partial.unlink(missing_ok=True)


async def to_postgres(source: Database, target: Database) -> int:
    """Copy every row in one transaction, and say how many there were."""
    copied = 0
    async with source.driver.engine.connect() as reading, target.driver.engine.begin() as writing:
        for table in metadata.sorted_tables:
            if await writing.scalar(select(func.count()).select_from(table)):
                raise Mistake(f"{target.driver.name} is not empty: its table {table.name} has rows.")
            async for rows in (await reading.stream(select(table))).mappings().partitions(1000):
                await writing.execute(insert(table), [dict(row) for row in rows])
                copied += len(rows)
        for table in (inbox, outbox):
            sequence = func.pg_get_serial_sequence(table.name, "id")
            await writing.execute(select(func.setval(sequence, func.max(table.c.id))))
    return copied
