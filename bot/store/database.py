"""One connection that every task shares. What is asked while it is busy goes together in its next trip."""

import asyncio
import json
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from sqlalchemy import ClauseElement, ColumnElement, Text, bindparam, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from bot.mistake import Mistake
from bot.store.drivers import Batch, Postgres, Row, Sqlite, driver_for
from bot.store.migrations import bring_up_to_date

type Change = tuple[ClauseElement, Sequence[Mapping[str, Any]]]  # a statement, and the rows to run it for
type Question = tuple[ClauseElement, tuple[tuple[str, Any], ...]]  # a statement and its parameters
type Writers = list[tuple[Sequence[Change], asyncio.Future[None]]]  # each with its changes
type Askers = list[tuple[str | None, asyncio.Future[list[Row]]]]  # of one question, each with its key

_EACH_KEY = "FROM json_array_elements_text(CAST(:keys AS json)) AS name"
LOCK = text(f"SELECT name, pg_try_advisory_lock(hashtextextended(name, 0)) {_EACH_KEY}")
UNLOCK = text(f"SELECT name, pg_advisory_unlock(hashtextextended(name, 0)) {_EACH_KEY}")


class Unavailable(Exception):
    """The database cannot be reached or written at the moment."""


class Rejected(Exception):
    """The database will never take this write, such as a second row with a unique key."""


class _Asked(FunctionElement[Any]):
    inherit_cache = True


@compiles(_Asked, "sqlite")
def _asked_in_sqlite(element: _Asked, compiler: SQLCompiler, **options: Any) -> str:
    column, keys = (compiler.process(clause, **options) for clause in element.clauses)
    return f"{column} IN (SELECT value FROM json_each({keys}))"


@compiles(_Asked, "postgresql")
def _asked_in_postgres(element: _Asked, compiler: SQLCompiler, **options: Any) -> str:
    column, keys = (compiler.process(clause, **options) for clause in element.clauses)
    return f"{column} = ANY(ARRAY(SELECT json_array_elements_text(CAST({keys} AS json))))"


def asked(column: ColumnElement[Any]) -> ColumnElement[Any]:
    """True where the column holds one of the keys given to `Database.read`."""
    return _Asked(column, bindparam("keys", type_=Text))


class Database:
    def __init__(self, driver: Sqlite | Postgres) -> None:
        self.driver = driver
        self.trouble: str | None = None  # why the last write failed, until one succeeds
        self._writes: Writers = []
        self._reads: dict[Question, Askers] = defaultdict(list)
        self._pump: asyncio.Task[None] | None = None
        self._compiled: dict[tuple[ClauseElement, tuple[str, ...]], tuple[str, list[str], dict[str, Any]]] = {}
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._holders: dict[str, asyncio.Task[Any]] = {}

    def read(self, statement: ClauseElement, key: str | None = None, **parameters: Any) -> asyncio.Future[list[Row]]:
        """With a key, the statement filters by `asked` and selects that column first; the rows come without it.

        That column needs an index, since SQLite answers a read with a key on the event loop.
        """
        future = asyncio.get_running_loop().create_future()
        self._reads[statement, tuple(parameters.items())].append((key, future))
        self._start()
        return future

    async def write(self, *changes: Change) -> None:
        """Returns once all of the changes are on disk. If it raises, none is."""
        future = asyncio.get_running_loop().create_future()
        self._writes.append((changes, future))
        self._start()
        await future

    async def insist(self, *changes: Change) -> None:
        """Write, waiting out a full disk: for recording work that must not be done again."""
        while True:
            with suppress(Unavailable):
                return await self.write(*changes)
            await asyncio.sleep(1)

    @asynccontextmanager
    async def lock(self, name: str, wait: bool = True) -> AsyncIterator[bool]:
        """Exclusive among all workers. If it is lost with the connection, the body is stopped by Unavailable."""
        async with self._locks.setdefault(name, asyncio.Lock()):
            task = asyncio.current_task()
            if not self.driver.shared or task is None:
                yield True
                return
            self._holders[name] = task
            held = True  # until the server says otherwise
            try:
                pause = 0.01
                while not (held := (await self.read(LOCK, name))[0][0]) and wait:
                    await asyncio.sleep(pause := min(pause * 2, 1))
                    held = True
                yield held
            except asyncio.CancelledError:
                if name not in self._holders and not task.uncancel():
                    raise Unavailable("the connection was lost") from None
                raise
            finally:
                if self._holders.pop(name, None) and held:
                    await asyncio.shield(self.read(UNLOCK, name))

    async def close(self) -> None:
        if self._pump:
            await self._pump
        await self.driver.close()

    def _start(self) -> None:
        if self._pump is None:
            self._pump = asyncio.create_task(self._work())

    async def _work(self) -> None:
        while self._writes or self._reads:
            writes, self._writes = self._writes, []
            await self._commit(writes)
            for question in list(self._reads):
                await self._answer(question, self._reads.pop(question))
        self._pump = None

    async def _commit(self, writes: Writers) -> None:
        """One transaction for all. If it is rejected, each half is tried alone, until only the guilty fail."""
        if not (writes := [(changes, future) for changes, future in writes if not future.cancelled()]):
            return
        failure = None
        try:
            match self._merged(writes):
                case [(sql, [arguments])]:  # a lone statement is its own transaction
                    await self.driver.fetch(sql, arguments)
                case batch:
                    await self.driver.transact(batch)
        except Exception as error:
            failure = self._explain(error)
        self.trouble = str(failure) if isinstance(failure, Unavailable) else None
        if isinstance(failure, Rejected) and len(writes) > 1:
            await self._commit(writes[: len(writes) // 2])
            await self._commit(writes[len(writes) // 2 :])
            return
        for _, future in writes:
            _resolve(future, failure)

    def _merged(self, writes: Writers) -> Batch:
        """Alike statements as one. Merging by position keeps each write's statements in their order."""
        merged: dict[tuple[int, str], list[Row]] = defaultdict(list)
        for changes, _ in writes:
            for position, (statement, alike) in enumerate(groupby(changes, key=itemgetter(0))):
                for row in chain.from_iterable(rows for _, rows in alike):
                    sql, arguments = self._bind(statement, row)
                    merged[position, sql].append(arguments)
        return [(sql, rows) for (_, sql), rows in sorted(merged.items())]

    async def _answer(self, question: Question, askers: Askers) -> None:
        statement, parameters = question
        if not (keys := list({key for key, future in askers if not future.cancelled()})):
            return
        is_keyed = keys != [None]
        fetch = self.driver.look_up if is_keyed else self.driver.fetch
        try:
            rows = await fetch(*self._bind(statement, dict(parameters, keys=json.dumps(keys))))
        except Exception as error:
            failure = self._explain(error)
            for _, future in askers:
                _resolve(future, failure)
            return
        found: dict[str, list[Row]] = defaultdict(list)
        for row in rows if is_keyed else ():
            found[row[0]].append(row[1:])
        for key, future in askers:
            _resolve(future, rows if key is None else found[key])

    def _bind(self, statement: ClauseElement, values: Mapping[str, Any]) -> tuple[str, Row]:
        shape = statement, tuple(values)
        if shape not in self._compiled:
            compiled: Any = statement.compile(dialect=self.driver.engine.dialect, column_keys=list(values))
            self._compiled[shape] = compiled.string, compiled.positiontup, compiled.params
        sql, names, constants = self._compiled[shape]
        return sql, [values[name] if name in values else constants[name] for name in names]

    def _explain(self, error: Exception) -> Unavailable | Rejected:
        if not self.driver.connected:
            # Another worker may have the locks by now. Cancelling their holders also withdraws their queued writes.
            while self._holders:
                self._holders.popitem()[1].cancel()
        kind = Unavailable if self.driver.is_outage(error) else Rejected
        return kind(_first_line(error))


def _resolve(future: asyncio.Future[Any], result: object) -> None:
    if future.cancelled():
        return
    if isinstance(result, Exception):
        future.set_exception(result)
    else:
        future.set_result(result)


def _first_line(error: BaseException) -> str:
    """The lines after it may quote what people wrote."""
    return str(error).partition("\n")[0] or type(error).__name__


@asynccontextmanager
async def open_database(database: str | Path, lease: float | None = None) -> AsyncIterator[Database]:
    """A worker gives a lease. Without one, the database is opened beside whichever workers are running."""
    db = Database(driver_for(database, lease))
    try:
        try:
            await db.driver.connect()
            await bring_up_to_date(db.driver)
        except Mistake:
            raise
        except Exception as error:  # each driver has errors of its own
            cause = error.orig if isinstance(error, DBAPIError) and error.orig else error
            raise Mistake(f"The database {db.driver.name} cannot be opened: {_first_line(cause)}") from error
        yield db
    finally:
        await db.close()
