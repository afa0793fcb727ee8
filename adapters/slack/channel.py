"""Slack, as the service sees it."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from aiohttp import web

from adapters.channel import Inbox, Undeliverable
from adapters.errands import Errands, if_possible
from adapters.pacing import Pace
from adapters.reception import Reception
from adapters.slack.api import Api, attempt
from adapters.slack.diagnosis import diagnose
from adapters.slack.directory import Directory
from adapters.slack.drawing import TEXT_LENGTH, draw
from adapters.slack.markup import escaped_length
from adapters.slack.reading import OUTSIDE_THREAD, Reader
from adapters.slack.receiving import Endpoint, SocketMode
from adapters.splitting import split
from adapters.wire import check_size
from engine.events import File, Person, Place
from engine.messages import Content

WORKING, DELIVERED = "eyes", "white_check_mark"  # reactions: an ordinary bot has no typing signal
QUICK_SECONDS = 0.3  # a reply this quick needs no signal
WORKING_SECONDS = 30  # some turns end without a reply


class Slack:
    name = "slack"
    bursts = True

    def __init__(
        self,
        bot_token: str,
        app_token: str | None = None,
        signing_secret: str | None = None,
        api_url: str | None = None,
        *,
        paced: bool = True,
    ) -> None:
        self._api = Api(bot_token, api_url)
        self._errands = Errands()
        self._directory = Directory(self._api, self._errands)
        self._reception = Reception("Slack")
        parts = self._api, Reader(self._api, self._directory), self._reception
        self._receiver: SocketMode | Endpoint
        if app_token:
            self._receiver = SocketMode(*parts, app_token.strip())
        elif signing_secret:
            self._receiver = Endpoint(*parts, signing_secret.strip())
        else:
            raise ValueError("Slack needs SLACK_APP_TOKEN (for Socket Mode) or SLACK_SIGNING_SECRET (for HTTP)")
        self._paced = paced
        self._pace = Pace(4, 4)
        self._working_pace = Pace(20, 60)  # Slack's rate for removing reactions, so that none is left behind
        self._answered: dict[tuple[str, str | None], asyncio.Event] = {}

    @property
    def trouble(self) -> str | None:
        return self._reception.trouble

    async def listen(self, inbox: Inbox) -> None:
        await self._receiver.listen(inbox)

    def routes(self, inbox: Inbox) -> list[web.RouteDef]:
        return self._receiver.routes(inbox)

    async def diagnose(self, staff_chats: Sequence[str], other_chats: Sequence[str] = ()) -> list[str]:
        return await diagnose(self._api, self._directory, self._receiver, staff_chats, other_chats)

    async def verify(self, person: Person, place: Place) -> tuple[Person, Place]:
        return await self._directory.settle(person, place)

    def split(self, content: Content) -> list[Content]:
        return split(content, TEXT_LENGTH, escaped_length)

    async def post(self, place: Place, content: Content) -> str:
        await self._wait_to_send(place.chat)
        address = _address(place)
        if content.loud and place.thread:
            address["reply_broadcast"] = True
        posted = await _show(content, partial(self._api.client.chat_postMessage, **address))
        if answered := self._answered.get((place.chat, place.thread)):
            answered.set()
        return str(posted["ts"])

    async def open_thread(self, chat: str, content: Content) -> tuple[Place, str]:
        ref = await self.post(Place(self.name, chat, private=False), content)
        return Place(self.name, chat, ref, private=False), ref

    async def rewrite(self, place: Place, ref: str, content: Content) -> None:
        first, *overflow = self.split(content)
        await _show(first, partial(self._api.client.chat_update, channel=place.chat, ts=ref))
        for part in overflow:
            await self.post(place, part)

    async def whisper(self, place: Place, person: str, receipt: str | None, text: str) -> None:
        # It has to appear where the presser is looking. In a thread that has no replies yet it is never shown.
        thread = None if receipt == OUTSIDE_THREAD else place.thread
        address: dict[str, Any] = {"channel": place.chat, "thread_ts": thread, "user": person.removeprefix("slack:")}
        for part in self.split(Content(text)):
            await _show(part, partial(self._api.client.chat_postEphemeral, **address))

    async def erase(self, place: Place, ref: str) -> None:
        """Slack lets a bot delete only its own messages."""

    async def mark_delivered(self, place: Place, ref: str) -> None:
        await if_possible(attempt(self._api.client.reactions_add(channel=place.chat, timestamp=ref, name=DELIVERED)))

    async def typing(self, place: Place, ref: str) -> None:
        if (place.chat, place.thread) not in self._answered:
            self._answered[place.chat, place.thread] = asyncio.Event()
            self._errands.start(self._show_working(place, ref))

    async def download(self, file: File) -> bytes:
        check_size(file.size)
        address = file.ref
        if "://" not in address:
            found = (await attempt(self._api.client.files_info(file=file.ref))).get("file") or {}
            address = found.get("url_private_download") or found.get("url_private") or ""
        return await self._api.fetch(address, may_be_html=file.name.lower().endswith((".html", ".htm")))

    async def upload(self, place: Place, file: File, data: bytes) -> None:
        check_size(len(data))
        if not data:
            raise Undeliverable("the file is empty")
        await self._wait_to_send(place.chat)
        await attempt(self._api.client.files_upload_v2(file=data, filename=file.name, **_address(place)))

    async def close(self) -> None:
        await self._errands.close()
        await self._api.pool.close()

    async def _wait_to_send(self, chat: str) -> None:
        if self._paced:
            await self._pace.wait(chat)

    async def _show_working(self, place: Place, ref: str) -> None:
        client, answered, shown = self._api.client, self._answered[place.chat, place.thread], False
        try:
            if not await if_possible(answered.wait(), QUICK_SECONDS) and (shown := self._working_pace.take_spare()):
                await if_possible(attempt(client.reactions_add(channel=place.chat, timestamp=ref, name=WORKING)))
                await if_possible(answered.wait(), WORKING_SECONDS)
        finally:
            del self._answered[place.chat, place.thread]
            if shown:
                await if_possible(attempt(client.reactions_remove(channel=place.chat, timestamp=ref, name=WORKING)))


def _address(place: Place) -> dict[str, Any]:
    return {"channel": place.chat, "thread_ts": place.thread}


async def _show(content: Content, send: Callable[..., Awaitable[Any]]) -> Any:
    try:
        return await attempt(send(**draw(content)))
    except Undeliverable as error:
        if not (content.sources and "invalid_blocks" in error.reason):
            raise
    return await attempt(send(**draw(content, links=False)))  # one address that Slack dislikes fails the message
