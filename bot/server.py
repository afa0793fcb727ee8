"""The listening socket: webhooks, health and metrics, and behind the key, the API."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.typedefs import Handler

from adapters.http import MAX_BODY_BYTES, Api, guard
from bot.endpoints import Endpoints
from bot.health import Health
from bot.mistake import Mistake
from bot.service import DRAIN_SECONDS, Service
from bot.settings import Settings
from bot.store.database import Unavailable

log = logging.getLogger(__name__)


def api_routes(service: Service, settings: Settings) -> list[web.RouteDef]:
    """Everything here needs the key."""
    api = Api(service.counter, service.clock)
    return [*api.routes(), *Endpoints(service, settings, api).routes()]


@web.middleware
async def _outages(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Unavailable:
        raise web.HTTPServiceUnavailable(text="The database is unavailable. Send the same request again.") from None


@asynccontextmanager
async def serving(service: Service, settings: Settings, webhooks: list[web.RouteDef]) -> AsyncIterator[str]:
    """Gives the address that it listens on. At the end, requests under way are answered first."""
    open_routes = [*webhooks, *Health(service).routes()]
    open_paths = {route.path for route in open_routes}
    keyed = guard(settings.get("FRONTDESK_API_KEY"), lambda request: request.path in open_paths)
    app = web.Application(client_max_size=MAX_BODY_BYTES, middlewares=[keyed, _outages])
    app.add_routes([*open_routes, *api_routes(service, settings)])
    host, port = settings.listen
    # aiohttp would go on unpacking a compressed body after refusing it: a gigabyte for each megabyte sent.
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=DRAIN_SECONDS, auto_decompress=False)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port, backlog=4096).start()
        except OSError as error:
            trouble = f"Cannot listen on {host}:{port} ({error.strerror}). Set FRONTDESK_LISTEN."
            if webhooks or settings.get("FRONTDESK_LISTEN") or settings.get("FRONTDESK_API_KEY"):
                raise Mistake(trouble) from None
            log.warning("%s Until then, /healthz and /metrics are on a spare port.", trouble)
            await web.TCPSite(runner, host, 0).start()
        yield f"{host}:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
