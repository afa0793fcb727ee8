"""Alembic's migrations. A new one goes in `versions/`, and its number in `tables.REVISION`."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from bot.mistake import Mistake
from bot.store.drivers import Postgres, Sqlite
from bot.store.tables import REVISION, metadata


async def bring_up_to_date(driver: Sqlite | Postgres) -> None:
    async with driver.engine.begin() as connection:
        if await connection.run_sync(_revision) != REVISION:
            # One process migrates, in one transaction. Any other waits, and then finds nothing left to do.
            await connection.exec_driver_sql("SELECT pg_advisory_xact_lock(0)" if driver.shared else "BEGIN IMMEDIATE")
            is_new_file = not driver.shared and not await connection.run_sync(_revision)
            await connection.run_sync(_create if is_new_file else upgrade)


def _revision(connection: Connection) -> str:
    if not inspect(connection).has_table("alembic_version"):
        return ""
    revision = connection.scalar(text("SELECT version_num FROM alembic_version")) or ""
    if revision > REVISION:
        raise Mistake(
            f"The database was written by a newer Frontdesk (schema {revision}; this one knows {REVISION}). "
            "Upgrade Frontdesk, or restore a backup."
        )
    return revision


def _create(connection: Connection) -> None:
    """What the migrations would build, without the wait for Alembic: the demo makes a new file at every start."""
    metadata.create_all(connection)
    connection.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)"))
    connection.execute(text("INSERT INTO alembic_version VALUES (:revision)"), {"revision": REVISION})


def upgrade(connection: Connection) -> None:
    # Alembic is slow to import, and most starts find the database current.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    command.upgrade(config, "head")
