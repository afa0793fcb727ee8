"""What is known of a person across conversations: their account, and how they came by it."""

from datetime import datetime, timedelta
from secrets import token_hex

from sqlalchemy import bindparam, null, or_, select, union_all, update
from sqlalchemy.dialects.postgresql import insert

from bot.store.database import Change, Database, asked
from bot.store.inbox import digest
from bot.store.tables import OPEN, effects, links, people
from engine.ports import Standing

LINK_LIFE = timedelta(minutes=15)
LINK_PATTERN = "link_[0-9a-f]{32}"  # fits Telegram's start parameter, and cannot be taken for a campaign's

_UNSETTLED = effects.c["id", "task", "state"]
_STANDING = union_all(
    select(people.c.person, people.c.account, null(), null(), null()).where(asked(people.c.person)),
    select(effects.c.person, null(), *_UNSETTLED).where(asked(effects.c.person), OPEN),
    select(people.c.person, null(), *_UNSETTLED)
    .join_from(people, effects, people.c.account == effects.c.account)
    .where(asked(people.c.person), OPEN),
)
_NEW = insert(people)
_LINK = _NEW.on_conflict_do_update(index_elements=["person"], set_={"account": _NEW.excluded.account})
_ISSUE = insert(links)
_REDEEM = (
    update(links)
    .where(links.c.digest == bindparam("token"), links.c.expires_at > bindparam("now"))
    .where(or_(links.c.used_by.is_(None), links.c.used_by == bindparam("by")))
    .values(used_by=bindparam("by"))
    .returning(links.c.account)
)


async def standing(db: Database, person: str | None, running: str | None = None) -> Standing:
    """`running` is the write that holds the person's lock. Any other that is being sent was cut off by a crash."""
    rows = await db.read(_STANDING, person) if person else []
    in_doubt = ("unknown", "send_again", "sending") if running else ("unknown", "send_again")
    return Standing(
        account=next((account for account, *_ in rows if account), None),
        unsettled=frozenset(task for _, effect, task, state in rows if state in in_doubt and effect != running),
    )


def link(person: str, account: str) -> Change:
    return _LINK, [{"person": person, "account": account}]


async def issue_link(db: Database, account: str, now: datetime) -> tuple[str, datetime]:
    token, expires = f"link_{token_hex(16)}", now + LINK_LIFE
    await db.write((_ISSUE, [{"digest": digest(token), "account": account, "expires_at": expires.timestamp()}]))
    return token, expires


async def redeem_link(db: Database, token: str, key: str, now: datetime) -> str | None:
    """The link's account. Only the message that first opened it, known by its key, can open it again."""
    rows = await db.read(_REDEEM, token=digest(token), by=digest(key), now=now.timestamp())
    return rows[0][0] if rows else None
