"""Confirmed proposals, and how far each has got."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import bindparam, select, update
from sqlalchemy.dialects.postgresql import insert

from bot.store.database import Change, Database, asked
from bot.store.tables import OPEN, effects
from engine.calls import Progress
from engine.ports import Resolve
from engine.proposal import Proposal
from tasks.jsonio import dumps, loads

# due → sending → done, failed or unknown; stopped if the recheck objects. Staff turn unknown into one of the last two.
type State = Literal["due", "sending", "done", "failed", "stopped", "unknown", "went_through", "send_again"]
ENDED = ("done", "failed", "stopped")

_NEW = insert(effects)
# A proposal comes a second time when the recheck has stopped it for an approval that it now has.
_ADD = _NEW.on_conflict_do_update(
    index_elements=["id"],
    set_={name: _NEW.excluded[name] for name in ("state", "open", "proposal")},
    where=effects.c.state == "stopped",
)
_MOVE = update(effects).where(effects.c.id == bindparam("which"))
_RESOLVE = _MOVE.where(effects.c.state == "unknown")
_COLUMNS = effects.c["state", "at", "proposal", "progress"]
_ONE = select(effects.c.id, *_COLUMNS).where(asked(effects.c.id))
_UNKNOWN = select(*_COLUMNS).where(OPEN, effects.c.state == "unknown").order_by(effects.c.at)


@dataclass(frozen=True, slots=True)
class Effect:
    state: State
    confirmed_at: datetime
    proposal: Proposal
    progress: Progress

    @classmethod
    def of(cls, row: Sequence[Any]) -> Effect:
        state, at, proposal, progress = row
        return cls(state, datetime.fromtimestamp(at, UTC), loads(proposal, Proposal), loads(progress, Progress))


def add(effect: Proposal | Resolve, now: datetime) -> Change:
    if isinstance(effect, Resolve):
        return _RESOLVE, [{"which": effect.proposal, "state": "went_through" if effect.went_through else "send_again"}]
    owner = {"conversation": effect.conversation, "person": effect.requester.id, "account": effect.account}
    start = {"state": "due", "open": True, "at": now.timestamp(), "progress": dumps(Progress())}
    return _ADD, [{"id": effect.id, "task": effect.task, "proposal": dumps(effect), **owner, **start}]


def move(proposal: str, state: State, progress: Progress) -> Change:
    return _MOVE, [{"which": proposal, "state": state, "open": state not in ENDED, "progress": dumps(progress)}]


async def load(db: Database, proposal: str) -> Effect | None:
    return next(map(Effect.of, await db.read(_ONE, proposal)), None)


async def unknown(db: Database) -> list[Effect]:
    return [Effect.of(row) for row in await db.read(_UNKNOWN)]
