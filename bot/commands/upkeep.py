"""`frontdesk backup`, `move-to-postgres`, `forget` and `resolve`. All but the move work beside a running server."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from adapters.terminal import harmless
from bot.mistake import Mistake
from bot.settings import LEASE_SECONDS, Settings
from bot.store import copying, effects, erasure
from bot.store.database import Database, Unavailable, open_database
from engine.ports import Resolve
from tasks.jsonio import dumps


def _with_database(folder: Path, work: Callable[[Database], Awaitable[str]], alone: bool = False) -> None:
    async def run() -> str:
        database = Settings.of(folder).database
        async with open_database(database) as db:
            if not alone or db.driver.shared:
                return await work(db)
        async with open_database(database, LEASE_SECONDS) as db:
            return await work(db)

    try:
        print(asyncio.run(run()))
    except (Unavailable, OSError) as error:
        raise Mistake(f"That could not be finished: {error}") from None
    except DBAPIError as error:  # whose own text quotes the rows
        raise Mistake(f"That could not be finished: {str(error.orig).splitlines()[0]}") from None


def backup(folder: Path, where: Path) -> None:
    file = where / f"frontdesk-{datetime.now(UTC):%F-%H%M%S}.db" if where.is_dir() else where

    async def copy(db: Database) -> str:
        if db.driver.shared:
            raise Mistake("This desk's database is PostgreSQL: back it up with pg_dump.")
        await copying.to_file(db, file)
        return f"Saved {file}."

    if file.exists():
        raise Mistake(f"{file} exists already. Name a new file.")
    if not file.parent.is_dir():
        raise Mistake(f"There is no folder {file.parent}.")
    _with_database(folder, copy)


def move_to_postgres(folder: Path, url: str) -> None:
    async def move(db: Database) -> str:
        if db.driver.shared or not url.startswith("postgres"):
            raise Mistake("This moves a SQLite database to an empty one at a postgresql:// URL.")
        async with open_database(url) as target:
            return f"Copied {await copying.to_postgres(db, target)} rows. Now set FRONTDESK_DATABASE_URL to that URL."

    _with_database(folder, move, alone=True)


def forget(folder: Path, person: str) -> None:
    async def erase(db: Database) -> str:
        known = await erasure.knows(db, person)
        if not await erasure.erase(db, person):
            raise Mistake(f"A write for {person} is not settled yet. `frontdesk resolve` lists those in doubt.")
        await erasure.scrub(db)  # even for nobody: an earlier run may have been cut off before this
        if not known:
            raise Mistake(f"Nothing is stored about {person}. An id looks like telegram:42 or slack:U0123.")
        return f"Erased {person}."

    _with_database(folder, erase)


def resolve(folder: Path, proposal: str | None, went_through: bool, send_again: bool) -> None:
    async def settle(db: Database) -> str:
        unknown = {effect.proposal.id: effect for effect in await effects.unknown(db)}
        if proposal is None and not (went_through or send_again):
            return harmless("\n".join(map(_describe, unknown.values()))) or "No write has an unknown outcome."
        if proposal is None or went_through == send_again:
            raise Mistake("Give a write's id, and either --went-through or --send-again.")
        if proposal not in unknown:
            raise Mistake(f"No write {proposal} has an unknown outcome. Leave the id out to list those that do.")
        await db.write(effects.add(Resolve(proposal, went_through), unknown[proposal].confirmed_at))
        return "The server will tell the person." if went_through else "The server will recheck it and send it again."

    _with_database(folder, settle)


def _describe(effect: effects.Effect) -> str:
    proposal = effect.proposal
    when = f"{effect.confirmed_at:%F %R} UTC"
    return f"{proposal.id}  {when}  {proposal.task}  {proposal.requester.id}  {dumps(proposal.values)}"
