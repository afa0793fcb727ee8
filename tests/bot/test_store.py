import asyncio
import sqlite3
import stat
from contextlib import closing
from datetime import UTC, datetime

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from bot.mistake import Mistake
from bot.store import inbox, outbox, pending, people, turns
from bot.store.database import Rejected, Unavailable, open_database
from bot.store.drivers import driver_for
from bot.store.migrations import upgrade
from bot.store.tables import REVISION, metadata
from engine.events import Undelivered

NOW = datetime(2027, 3, 10, tzinfo=UTC)


def event(conversation, key, reason="x"):
    return inbox.add(conversation, Undelivered(key, reason), NOW, key)


async def waiting(db, conversation):
    return [found.message for found in (await turns.load(db, conversation, NOW)).events]


async def commit(db, loaded):
    await db.write(turns.save(loaded, loaded.session(), NOW), *turns.record(loaded, [], NOW))


async def test_the_migrations_build_exactly_the_tables(database):
    def migrate(connection):
        upgrade(connection)
        context = MigrationContext.configure(connection)
        return context.get_current_revision(), compare_metadata(context, metadata)

    async with driver_for(database, None).engine.begin() as connection:
        assert await connection.run_sync(migrate) == (REVISION, [])


async def test_a_database_from_a_newer_version_is_refused(database):
    async with open_database(database, lease=5) as db:
        await db.write((text("UPDATE alembic_version SET version_num = '9999'"), [{}]))
    with pytest.raises(Mistake, match="newer Frontdesk"):
        async with open_database(database, lease=5):
            pass


async def test_one_bad_write_fails_neither_its_batch_nor_in_part(database):
    async with open_database(database, lease=5) as db:
        await db.write(event("old", "taken"))
        writes = [db.write(event(f"c{n}", f"k{n}")) for n in range(6)]
        writes.insert(3, db.write(event("bad", "fine"), inbox.once(event("bad", "taken"))))
        results = await asyncio.gather(*writes, return_exceptions=True)
        assert [type(result) for result in results if result] == [Rejected]
        stored = await asyncio.gather(*(waiting(db, name) for name in ("bad", "c0", "c3", "c5")))
        assert stored == [[], ["k0"], ["k3"], ["k5"]]


async def test_a_turn_commits_once_from_the_version_that_it_read(database):
    async with open_database(database, lease=5) as db:
        for key in ("first", "second"):
            await db.write(event("c", key), event("c", key))
            loaded = await turns.load(db, "c", NOW)
            assert len(loaded.events) == 1
            await commit(db, loaded)
            with pytest.raises(Rejected):
                await commit(db, loaded)
        assert await pending.everywhere(db, NOW) == []


async def test_a_sqlite_file_is_private_durable_and_has_one_worker(tmp_path):
    path = tmp_path / "data" / "frontdesk.db"
    async with open_database(path, lease=5) as db:
        await db.write(event("c", "k"))
        assert {stat.S_IMODE(file.stat().st_mode) for file in path.parent.iterdir()} == {0o600}
        assert await db.read(text("PRAGMA journal_mode")) == [("wal",)]
        assert await db.read(text("PRAGMA synchronous")) == [(2,)]
        with pytest.raises(Mistake, match="already using"):
            async with open_database(f"sqlite+aiosqlite:///{path}", lease=5):
                pass
        async with open_database(path) as beside:
            assert await waiting(beside, "c") == ["k"]


async def test_a_full_disk_stores_nothing_and_says_so(tmp_path):
    async with open_database(tmp_path / "db", lease=5) as db:
        await db.read(text("PRAGMA max_page_count = 1"))
        with pytest.raises(Unavailable, match="full"):
            await db.write(event("c", "small"), event("c", "large", "x" * 50_000))
        assert "full" in db.trouble
        assert await waiting(db, "c") == []
        await db.read(text("PRAGMA max_page_count = 100000"))
        await db.write(event("c", "large", "x" * 50_000))
        assert db.trouble is None


async def test_finding_work_reads_no_table_whole(tmp_path):
    statements = []
    async with open_database(tmp_path / "db", lease=5) as db:
        await db.driver._driver.set_trace_callback(statements.append)
        await pending.everywhere(db, NOW)
        await pending.in_conversation(db, "c")
        await pending.backlog(db, NOW)
        await turns.load(db, "c", NOW)
        await people.standing(db, "telegram:1")
        await outbox.unsent(db, "c")
        await outbox.collect(db, "c", None, NOW)
    with closing(sqlite3.connect(tmp_path / "db")) as connection:
        steps = [step for sql in statements for *_, step in connection.execute(f"EXPLAIN QUERY PLAN {sql}")]
    scans = [step for step in steps if step.startswith("SCAN") and "json_each" not in step]
    assert scans
    assert all(scan.endswith(("_waiting", "_open", "_waking")) for scan in scans), scans
    assert not [step for step in steps if "outbox_by_id" in step]


@pytest.mark.parametrize("url", ["mysql://x/y", "nonsense", "sqlite://", "sqlite:///:memory:"])
async def test_a_database_url_that_cannot_work_is_explained(url):
    with pytest.raises(Mistake, match="must be sqlite"):
        async with open_database(url, lease=5):
            pass


async def test_a_file_that_is_no_database_is_explained(tmp_path):
    (tmp_path / "db").write_text("not a database " * 100)
    with pytest.raises(Mistake, match="not a database"):
        async with open_database(tmp_path / "db", lease=5):
            pass


async def test_a_stalled_worker_loses_its_locks_and_cannot_commit(postgres):
    locked, resumed = asyncio.Event(), asyncio.Event()

    async def stall(db):
        async with db.lock("turn"):
            locked.set()
            await resumed.wait()
            await db.insist(event("c", "late"))

    async with open_database(postgres, lease=0.5) as slow, open_database(postgres, lease=5) as other:
        stalled = asyncio.create_task(stall(slow))
        await locked.wait()
        async with other.lock("turn", wait=False) as held:
            assert not held
        async with other.lock("turn"):
            resumed.set()
            with pytest.raises(Unavailable):
                await stalled
        await slow.write(event("c", "afresh"))
        assert await waiting(other, "c") == ["afresh"]
