"""Telling the operator of trouble: a log line, and a post in the first team's chat."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path

from bot.store import outbox
from bot.store.database import Change, Database, Unavailable
from bot.store.outbox import NOTICES
from bot.store.pending import Job
from bot.workers.jobs import Jobs
from engine.agent import Agent
from engine.events import Place
from engine.messages import Content, Post, new_id
from tasks.loader.yaml_file import read_yaml

log = logging.getLogger(__name__)

REPEAT_AFTER_SECONDS = 3600


@cache
def _sentences() -> dict[str, str]:
    return dict(read_yaml(Path(__file__).with_suffix(".yaml")).data)


def words(key: str, /, **values: object) -> str:
    return _sentences()[key].format_map(values)


def chat_at(address: str) -> Place:
    """A team's chat, outside any thread."""
    channel, _, chat = address.partition(":")
    return Place(channel, chat, private=False)


def notice(place: Place, text: str, now: datetime) -> Change:
    return outbox.add(NOTICES, 0, [(place.address, Post(new_id(), place, Content(text)))], now)


@dataclass
class Operator:
    db: Database
    jobs: Jobs
    agent: Callable[[], Agent]
    clock: Callable[[], datetime]
    _told: dict[str, datetime] = field(default_factory=dict)

    async def tell(self, key: str, /, about: str | None = None, **values: object) -> None:
        """Trouble `about` the same thing is logged each time, and posted once an hour."""
        text, now = words(key, **values), self.clock()
        log.warning(text, extra={"notice": key})
        self._told = {
            topic: at for topic, at in self._told.items() if (now - at).total_seconds() < REPEAT_AFTER_SECONDS
        }
        team = next(iter(self.agent().desk.profile.teams.values()), None)
        if team is None or about in self._told:
            return
        if about:
            self._told[about] = now
        if not team.desk.startswith("terminal:"):  # where the log line has just been seen
            with suppress(Unavailable):
                await self.db.write(notice(chat_at(team.desk), text, now))
                self.jobs.wake(Job(NOTICES, "send", team.desk))
