"""Small facts that every message needs, kept in memory and read again at each sweep."""

from typing import Literal

from sqlalchemy import bindparam, delete, select
from sqlalchemy.dialects.postgresql import insert

from bot.store.database import Change, Database
from bot.store.tables import flags

type Kind = Literal["paused", "blocked", "moved", "forget", "scrub", "probe"]

_ALL = select(flags)
_NEW = insert(flags)
_RAISE = _NEW.on_conflict_do_update(index_elements=["kind", "name"], set_={"value": _NEW.excluded.value})
_LOWER = delete(flags).where(flags.c.kind == bindparam("kind"), flags.c.name == bindparam("name"))


def raised(kind: Kind, name: str = "", value: str = "") -> Change:
    return _RAISE, [{"kind": kind, "name": name, "value": value}]


def lowered(kind: Kind, name: str = "") -> Change:
    return _LOWER, [{"kind": kind, "name": name}]


async def is_raised(db: Database, kind: Kind, name: str) -> bool:
    return (kind, name) in [(row[0], row[1]) for row in await db.read(_ALL)]


class Flags:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._values: dict[tuple[str, str], str] = {}

    async def refresh(self) -> None:
        self._values = {(kind, name): value for kind, name, value in await self._db.read(_ALL)}

    @property
    def paused(self) -> bool:
        return ("paused", "") in self._values

    def blocks(self, person: str) -> bool:
        return ("blocked", person) in self._values

    def current(self, address: str) -> str:
        """Where a chat is now."""
        return self._values.get(("moved", address), address)

    async def move(self, old: str, new: str) -> None:
        await self._db.write(raised("moved", old, new))
        await self.refresh()
