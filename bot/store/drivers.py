"""The connection to SQLite, and to PostgreSQL.

SQLAlchemy connects, and compiles each statement once. The compiled text runs on the driver's own connection, which
takes a fifth of the time.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine
from sqlalchemy.pool import NullPool

from bot.mistake import Mistake

type Row = Sequence[Any]
type Batch = list[tuple[str, list[Row]]]  # statements, each with the rows to run it for

PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON", "busy_timeout=15000")


class Sqlite:
    shared = False
    connected = True

    def __init__(self, path: Path, worker: bool) -> None:
        self.path = path.resolve()
        self.name = str(path)
        url = URL.create("sqlite+aiosqlite", database=str(self.path))
        self.engine = create_async_engine(url, poolclass=NullPool, connect_args={"check_same_thread": False})
        self._only_worker = FileLock(f"{self.path}.lock", mode=0o600, thread_local=False) if worker else None
        self._connection: AsyncConnection | None = None

    async def connect(self) -> None:
        if self._only_worker:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                self._only_worker.acquire(blocking=False)
            except Timeout:
                raise Mistake(
                    f"Another Frontdesk process is already using {self.name}. A SQLite file serves one at a time: "
                    "stop the other, or set FRONTDESK_DATABASE_URL to a PostgreSQL database."
                ) from None
            if not self.path.exists():
                self.path.touch(mode=0o600)
        elif not self.path.exists():
            raise Mistake(f"There is no database at {self.name}: this desk has had no conversation yet.")
        self._connection = await self.engine.connect()
        await self._connection.execution_options(isolation_level="AUTOCOMMIT")
        driver: Any = (await self._connection.get_raw_connection()).driver_connection
        self._driver = driver
        self._sqlite: sqlite3.Connection = driver._conn
        for pragma in PRAGMAS:
            await self.fetch(f"PRAGMA {pragma}", ())

    async def fetch(self, sql: str, arguments: Row) -> list[Row]:
        rows: list[Row] = await self._driver.execute_fetchall(sql, arguments)
        return rows

    async def look_up(self, sql: str, arguments: Row) -> list[Row]:
        """A read by an index waits for no lock, and takes less time than the trip to aiosqlite's thread would."""
        return self._sqlite.execute(sql, arguments).fetchall()

    async def transact(self, batch: Batch) -> None:
        def whole() -> None:
            with self._sqlite:
                self._sqlite.execute("BEGIN IMMEDIATE")
                for sql, rows in batch:
                    self._sqlite.executemany(sql, rows)

        await self._driver._execute(whole)  # its public methods make a trip to its thread for each statement

    def is_outage(self, error: Exception) -> bool:
        return type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError)

    async def close(self) -> None:
        if self._connection:
            await self._connection.close()
        if self._only_worker:
            self._only_worker.release()


class Postgres:
    """A worker's locks and commits share one connection, so a worker that has lost its locks cannot commit."""

    shared = True

    def __init__(self, url: URL, lease: float | None) -> None:
        self.name = url.render_as_string()
        self.on_event: Callable[[str], None] = lambda conversation: None
        self._lease = lease
        self._connection: AsyncConnection | None = None
        self._driver: Any = None
        options = {"ssl": url.query["sslmode"]} if "sslmode" in url.query else {}
        url = url.set(drivername="postgresql+asyncpg").difference_update_query(["sslmode"])
        try:
            self.engine = create_async_engine(url, poolclass=NullPool, connect_args=options)
        except ImportError:
            raise Mistake("PostgreSQL needs its driver. In Frontdesk's folder: pip install '.[postgres]'") from None

    @property
    def connected(self) -> bool:
        return self._driver is not None

    async def connect(self) -> None:
        await self.close()
        self._connection = await self.engine.connect()
        driver: Any = (await self._connection.get_raw_connection()).driver_connection
        if self._lease:
            # The server hangs up on a worker that has gone quiet, which frees its locks for the others.
            for setting in ("idle_session_timeout", "idle_in_transaction_session_timeout"):
                await driver.execute(f"SET {setting} = {round(self._lease * 1000)}")
            # Plans are cached, and one made while the tables were small would go on reading them whole.
            await driver.execute("SET enable_seqscan = off; SET jit = off")
            await driver.add_listener("frontdesk_inbox", lambda *notice: self.on_event(notice[-1]))
        self._driver = driver

    async def fetch(self, sql: str, arguments: Row) -> list[Row]:
        async with self._line() as driver:
            rows: list[Row] = await driver.fetch(sql, *arguments)
        return rows

    look_up = fetch

    async def transact(self, batch: Batch) -> None:
        async with self._line() as driver, driver.transaction():
            for sql, rows in batch:
                await driver.executemany(sql, rows)

    @asynccontextmanager
    async def _line(self) -> AsyncIterator[Any]:
        """A trip that outlasts the lease counts as a lost connection: the server may have given up on us."""
        if not self.connected:
            await asyncio.wait_for(self.connect(), self._lease)
        driver = self._driver
        overdue = self._lease and asyncio.get_running_loop().call_later(self._lease, driver.terminate)
        try:
            yield driver
        finally:
            if overdue:
                overdue.cancel()
            if driver.is_closed():
                self._driver = None
                raise ConnectionError("the connection to the database was lost")

    def is_outage(self, error: Exception) -> bool:
        bad_data = isinstance(error, ValueError) or str(getattr(error, "sqlstate", ""))[:2] in ("22", "23", "54")
        return not (self.connected and bad_data)

    async def close(self) -> None:
        if self._connection:
            with suppress(Exception):  # it may be broken already
                await self._connection.invalidate()
                await self._connection.close()
        self._connection = self._driver = None


def driver_for(database: str | Path, lease: float | None) -> Sqlite | Postgres:
    """Only a worker has a lease: the seconds for which it may stall before it loses its locks."""
    if isinstance(database, Path):
        return Sqlite(database, worker=bool(lease))
    with suppress(ArgumentError, ValueError):
        url = make_url(database)
        if url.get_backend_name() in ("postgresql", "postgres"):
            return Postgres(url, lease)
        if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
            return Sqlite(Path(url.database), worker=bool(lease))
    raise Mistake("The database URL must be sqlite:///path/to/file.db or postgresql://user:password@host/database.")
