"""What `log` and `report` share: a desk's records, opened beside whichever server is running."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime, time, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from bot.mistake import Mistake
from bot.settings import LEASE_SECONDS, Settings
from bot.store.database import Database, Unavailable, open_database


@asynccontextmanager
async def records(settings: Settings) -> AsyncIterator[Database]:
    """A desk that has had no conversation yet has no database, and reads as an empty one."""
    database = settings.database
    try:
        if isinstance(database, Path) and not database.exists():
            with TemporaryDirectory(prefix="frontdesk-") as scratch:
                async with open_database(Path(scratch, "empty.db"), LEASE_SECONDS) as db:
                    yield db
        else:
            async with open_database(database) as db:
                yield db
    except Unavailable as error:
        raise Mistake(f"The database cannot be read: {error}") from None


def start_of(days: int | None, now: datetime, zone: ZoneInfo) -> datetime | None:
    """The midnight that begins the last so many days, today included."""
    return datetime.combine(now.astimezone(zone).date() - timedelta(days=days - 1), time(), zone) if days else None
