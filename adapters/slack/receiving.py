"""Taking events from Slack. It hears that we have one only after the inbox has stored it."""

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

import aiohttp
from aiohttp import web
from slack_bolt import BoltResponse
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.async_app import AsyncApp, AsyncBoltRequest
from slack_bolt.middleware.async_middleware import AsyncMiddleware

from adapters.channel import Inbox, TryLater, Undeliverable
from adapters.errands import if_possible
from adapters.reception import RECHECK_SECONDS, Reception, reason_of
from adapters.slack.api import Api, attempt
from adapters.slack.reading import Reader
from adapters.wire import Pool

log = logging.getLogger(__name__)

PATH = "/slack/events"
LOST = "the connection to Slack was lost"
NOT_SLACKS = "the body is not a Slack payload"
HEARTBEAT_SECONDS = 10
STEADY_SECONDS = 5  # a socket that lasted this long was sound, and is replaced without a pause
MALFORMED = (ValueError, TypeError, AttributeError, LookupError, RecursionError)  # how Bolt fails on a strange body


class Intake(AsyncMiddleware):
    """Runs after Bolt's signature check. It is no listener, since Bolt skips those yet acks if `auth.test` fails."""

    def __init__(self, reader: Reader, inbox: Inbox) -> None:
        self._reader = reader
        self._inbox = inbox

    async def async_process(
        self, *, req: AsyncBoltRequest, resp: BoltResponse, next: Callable[[], Awaitable[BoltResponse]]
    ) -> BoltResponse:
        if req.body.get("type") == "url_verification":
            return BoltResponse(status=200, body={"challenge": req.body.get("challenge")})
        try:
            if arrival := await self._reader.read(req.body):
                await self._inbox.receive([arrival])
        except Exception as error:
            log.warning("a Slack event was not acknowledged: %s", reason_of(error))
            return BoltResponse(status=503)
        return BoltResponse(status=200)


def _app(api: Api, intake: Intake, signing_secret: str = "") -> AsyncApp:
    client = api.client
    return AsyncApp(
        name="frontdesk", client=client, logger=client.logger, signing_secret=signing_secret, before_authorize=intake
    )


class Endpoint:
    def __init__(self, api: Api, reader: Reader, reception: Reception, signing_secret: str) -> None:
        self._api = api
        self._reader = reader
        self._reception = reception
        self._signing_secret = signing_secret

    def routes(self, inbox: Inbox) -> list[web.RouteDef]:
        app = _app(self._api, Intake(self._reader, inbox), self._signing_secret)

        @app.error
        async def unparsed() -> BoltResponse:
            """Bolt parses a body once its signature is good. Nothing after that raises."""
            return BoltResponse(status=400, body=NOT_SLACKS)

        async def receive(request: web.Request) -> web.Response:
            try:
                parsed = await to_bolt_request(request)
            except MALFORMED:
                raise web.HTTPBadRequest(text=NOT_SLACKS) from None
            return await to_aiohttp_response(await app.async_dispatch(parsed))

        return [web.post(PATH, receive)]

    async def listen(self, inbox: Inbox) -> None:
        await self._reception.keep(self._check)

    async def _check(self) -> None:
        await self._api.check_token()
        self._reception.trouble = None
        await asyncio.sleep(RECHECK_SECONDS)


class SocketMode:
    """Feeds Bolt from a socket of our own: the SDK's hides its failures and retries them at a fixed pace."""

    def __init__(self, api: Api, reader: Reader, reception: Reception, app_token: str) -> None:
        self._api = api
        self._reader = reader
        self._reception = reception
        self._app_token = app_token

    def routes(self, inbox: Inbox) -> list[web.RouteDef]:
        return []

    async def listen(self, inbox: Inbox) -> None:
        app = _app(self._api, Intake(self._reader, inbox))
        pool = Pool(self._api.client.base_url)  # its own, so that reconnecting never queues behind sends
        try:
            async with asyncio.TaskGroup() as tasks:
                await self._reception.keep(partial(self._use_one_socket, app, pool, tasks))
        finally:
            await pool.close()

    async def address(self) -> str:
        opened = await attempt(self._api.client.apps_connections_open(app_token=self._app_token), "SLACK_APP_TOKEN")
        return str(opened.get("url"))

    async def _use_one_socket(self, app: AsyncApp, pool: Pool, tasks: asyncio.TaskGroup) -> None:
        await self._api.check_token()
        socket = await attempt(pool.session.ws_connect(await self.address(), heartbeat=HEARTBEAT_SECONDS))
        self._reception.trouble = None
        # The reader outlives this step: a socket that Slack is about to close still delivers while the next one opens.
        spent = asyncio.Event()
        reader = tasks.create_task(_read(socket, app, tasks, spent))
        opened = time.monotonic()
        while not await if_possible(spent.wait(), RECHECK_SECONDS):
            await self._check_bot_token()
        if reader.done():
            self._reception.trouble = LOST
        if time.monotonic() - opened < STEADY_SECONDS and not (reader.done() and reader.result()):
            raise TryLater(LOST)

    async def _check_bot_token(self) -> None:
        """The socket has a token of its own, and stays open when this one is revoked."""
        try:
            await self._api.check_token()
        except (TryLater, Undeliverable) as error:
            self._reception.trouble = error.reason
        else:
            self._reception.trouble = None


async def _read(
    socket: aiohttp.ClientWebSocketResponse, app: AsyncApp, tasks: asyncio.TaskGroup, spent: asyncio.Event
) -> bool:
    """Returns whether the socket delivered anything."""
    delivered = False
    with suppress(aiohttp.ClientError, ConnectionError):
        async with socket:
            async for frame in socket:
                match _parse(frame):
                    case {"type": "disconnect"}:
                        spent.set()
                    case {"envelope_id": envelope_id} as envelope:
                        delivered = True
                        tasks.create_task(_answer(socket, app, envelope_id, envelope.get("payload")))
    spent.set()
    return delivered


def _parse(frame: aiohttp.WSMessage) -> Any:
    with suppress(*MALFORMED):
        return json.loads(frame.data)


async def _answer(socket: aiohttp.ClientWebSocketResponse, app: AsyncApp, envelope_id: str, payload: Any) -> None:
    try:
        request = AsyncBoltRequest(mode="socket_mode", body=payload)
    except MALFORMED:
        log.warning("skipped an unreadable Slack envelope")
    else:
        if (await app.async_dispatch(request)).status != 200:
            return
    with suppress(aiohttp.ClientError, ConnectionError):  # Slack then delivers it again, under the same key
        await socket.send_json({"envelope_id": envelope_id})
