"""Staff threads: where a case's messages go, and which case a message of staff's belongs to."""

from dataclasses import dataclass

from sqlalchemy import bindparam, select
from sqlalchemy.dialects.postgresql import insert

from bot.store.database import Change, Database, asked
from bot.store.tables import threads
from engine.events import Place
from engine.messages import StaffThread
from tasks.jsonio import dumps, loads

_ADD_ANCHOR = insert(threads).on_conflict_do_nothing()
_ANCHORED = select(*threads.c["anchor", "conversation", "case", "desk", "place"]).where(asked(threads.c.anchor))
_THREAD = (
    select(threads.c.place)
    .where(*(column == bindparam(column.name) for column in threads.c["conversation", "case", "desk"]))
    .limit(1)
)


@dataclass(frozen=True, slots=True)
class Thread:
    conversation: str
    to: StaffThread
    place: Place

    def anchored(self, address: str, *refs: str | None) -> Change:
        """Whatever answers one of these messages, in that chat, belongs to this thread."""
        row = {"conversation": self.conversation, "case": self.to.case, "desk": self.to.desk}
        return _ADD_ANCHOR, [{"anchor": f"{address} {ref}", "place": dumps(self.place), **row} for ref in refs if ref]


async def of_case(db: Database, conversation: str, to: StaffThread) -> Thread | None:
    for (place,) in await db.read(_THREAD, conversation=conversation, case=to.case, desk=to.desk):
        return Thread(conversation, to, loads(place, Place))
    return None


async def anchored_at(db: Database, address: str, *refs: str | None) -> Thread | None:
    for ref in filter(None, refs):
        for conversation, case, desk, place in await db.read(_ANCHORED, f"{address} {ref}"):
            return Thread(conversation, StaffThread(desk, case), loads(place, Place))
    return None
