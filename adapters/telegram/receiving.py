"""Taking updates from Telegram. It hears that we have one only after the inbox has stored it."""

import asyncio
import logging
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from hmac import compare_digest
from typing import Any

from aiohttp import web
from yarl import URL

from adapters.channel import Inbox, TryLater
from adapters.errands import if_possible
from adapters.reception import RECHECK_SECONDS, Reception, reason_of
from adapters.telegram.api import POLL_SECONDS, Api, attempt
from adapters.telegram.presses import Presses
from adapters.telegram.reading import Reader
from adapters.telegram.updates import Update
from adapters.wire import read_as

log = logging.getLogger(__name__)

# Sent with every request: Telegram would otherwise keep the choice of whichever program had the token before.
UPDATE_TYPES = ("message", "edited_message", "callback_query", "my_chat_member")
QUIET_SECONDS = 3600  # then the offset is dropped: after a quiet week, ids can start again below it


@dataclass(frozen=True, slots=True)
class Webhook:
    url: str  # the public address; we serve its path
    secret: str = field(repr=False)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", self.secret):
            raise ValueError("Telegram's webhook secret must be 1 to 256 of these characters: A-Z a-z 0-9 _ -")


class Intake:
    """What polling and the webhook both do with updates."""

    def __init__(self, api: Api, presses: Presses) -> None:
        self._api = api
        self._presses = presses
        self._reader: Reader | None = None

    async def store(self, payloads: Sequence[Any], inbox: Inbox) -> None:
        me = await self._api.me()
        reader = self._reader = self._reader or Reader(me.id, me.username or str(me.id))
        updates = [update for payload in payloads if (update := read_as(Update, payload))]
        for update in updates:
            await _follow_group(update, inbox)
        if arrivals := [arrival for update in updates if (arrival := reader.read(update))]:
            await inbox.receive(arrivals)
        for update in updates:
            if update.callback_query:
                self._presses.answer_soon(str(update.callback_query.id))


async def _follow_group(update: Update, inbox: Inbox) -> None:
    if message := update.message:
        old, new = message.migrate_from_chat_id or message.chat.id, message.migrate_to_chat_id or message.chat.id
        if old != new:
            await inbox.moved(f"telegram:{old}", f"telegram:{new}")
    elif update.my_chat_member and (chat := update.my_chat_member.chat).id < 0:
        log.info("the bot's membership of the group %r changed; its address is telegram:%s", chat.title, chat.id)


class Polling:
    def __init__(self, api: Api, intake: Intake, reception: Reception) -> None:
        self._api = api
        self._intake = intake
        self._reception = reception
        self._offset: int | None = None
        self._heard = 0.0

    def routes(self, inbox: Inbox) -> list[web.RouteDef]:
        return []

    async def step(self, inbox: Inbox) -> None:
        if self._reception.trouble:  # a poll that does not wait shows at once whether it is over
            await self._api.me()
            await self._poll(inbox, seconds=0)
        if not await self._poll(inbox, POLL_SECONDS):
            await asyncio.sleep(0.02)  # a server that does not hold polls open must not make us spin

    async def _poll(self, inbox: Inbox, seconds: int) -> bool:
        try:
            payloads = await self._api.updates(offset=self._offset, timeout=seconds, allowed_updates=UPDATE_TYPES)
        except TryLater as error:
            if "webhook is active" in error.reason:
                await if_possible(attempt(self._api.bot.delete_webhook()))
            raise
        if payloads:
            await self._intake.store(payloads, inbox)
            self._offset, self._heard = max(payload["update_id"] for payload in payloads) + 1, time.monotonic()
        elif time.monotonic() - self._heard > QUIET_SECONDS:
            self._offset = None
        self._reception.trouble = None
        return bool(payloads)


class Hook:
    def __init__(self, api: Api, intake: Intake, reception: Reception, webhook: Webhook) -> None:
        self._api = api
        self._intake = intake
        self._reception = reception
        self._webhook = webhook

    def routes(self, inbox: Inbox) -> list[web.RouteDef]:
        async def receive(request: web.Request) -> web.Response:
            secret = request.headers.get("X-Telegram-Bot-Api-Secret-Token", "")
            if not (secret.isascii() and compare_digest(secret, self._webhook.secret)):
                raise web.HTTPUnauthorized(text="wrong secret token")
            try:
                payload = await request.json()
            except ValueError, RecursionError:
                raise web.HTTPBadRequest(text="the body is not JSON") from None
            try:
                await self._intake.store([payload], inbox)
            except Exception as error:
                log.warning("Telegram will deliver an update again: %s", reason_of(error))
                raise web.HTTPServiceUnavailable from None
            return web.Response()

        return [web.post(URL(self._webhook.url).path, receive)]

    async def step(self, inbox: Inbox) -> None:
        bot, url = self._api.bot, self._webhook.url
        await attempt(bot.set_webhook(url, secret_token=self._webhook.secret, allowed_updates=UPDATE_TYPES))
        self._reception.trouble = None
        while True:
            await asyncio.sleep(RECHECK_SECONDS)
            info = await attempt(bot.get_webhook_info())
            if info.url != url:
                raise TryLater("another program changed or removed the webhook")
            recently = datetime.now(UTC) - timedelta(minutes=3)  # Telegram retries at least every two
            failing = info.pending_update_count and info.last_error_date and info.last_error_date > recently
            self._reception.trouble = f"Telegram cannot reach {url}: {info.last_error_message}" if failing else None
