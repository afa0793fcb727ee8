"""Frontdesk from Python. Settings come from the environment and the desk's `.env`, as for the commands."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from adapters.http import Api, Fetch, Http, Incoming, TooFast, conversation_with
from bot import documents
from bot.assembly import build_agent
from bot.documents import Documents
from bot.mistake import Mistake
from bot.service import running
from bot.settings import Settings
from bot.store.pending import Job
from engine.messages import Button, Content, new_id
from tasks.loader import load_desk
from tasks.problems import DeskError

__all__ = ["Chat", "DeskError", "Documents", "Mistake", "TooFast", "open_chat", "open_documents"]

CHAT = "python"  # in place of the `{id}` of an HTTP conversation


@asynccontextmanager
async def open_documents(desk: str | Path | None = None) -> AsyncIterator[Documents]:
    """Extraction and pipelines, of the bundled document tasks by default."""
    loaded = documents.desk_at(Path(desk) if desk else None)
    async with documents.open_documents(loaded, Settings.of(loaded.folder)) as opened:
        yield opened


@dataclass
class Chat:
    """The HTTP channel without a socket. Each `user` has one conversation."""

    _api: Api
    _conversations: set[str]

    async def say(self, user: str, text: str) -> list[Content]:
        return await self._exchange(Incoming(user, new_id(), text=text))

    async def press(self, user: str, button: Button) -> list[Content]:
        return await self._exchange(Incoming(user, new_id(), press=button.id))

    async def collect(self, user: str) -> list[Content]:
        """Replies that came later, such as staff's."""
        return await self._api.fetch(CHAT, Fetch(user))

    async def _exchange(self, message: Incoming) -> list[Content]:
        self._conversations.add(conversation_with(message.user, CHAT))
        return await self._api.exchange(CHAT, message)


@asynccontextmanager
async def open_chat(desk: str | Path) -> AsyncIterator[Chat]:
    """Conversations are kept in the desk's database, and pass the same gate as on any channel."""
    settings = Settings.of(Path(desk))
    agent = await asyncio.to_thread(build_agent, load_desk(settings.folder), settings)
    conversations: set[str] = set()

    def is_ours(job: Job) -> bool:
        """Other people's conversations, and messages to staff, are left to `frontdesk serve`."""
        return job.conversation in conversations and (job.kind != "send" or job.detail.startswith("http:"))

    async with running(agent, settings.database, [Http()], takes=is_ours, lease=settings.lease) as service:
        yield Chat(Api(service.counter, service.clock), conversations)
