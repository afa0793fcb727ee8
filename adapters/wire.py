"""HTTP and JSON, as both chat platforms need them."""

import json
import logging
from urllib.request import getproxies, proxy_bypass

import aiohttp
import msgspec
from yarl import URL

from adapters.channel import TryLater, Undeliverable
from engine.bodies import read_at_most

log = logging.getLogger(__name__)


FILE_LIMIT_MB = 20  # the most that Telegram lets a bot download
FILE_LIMIT_BYTES = FILE_LIMIT_MB * 2**20
TOO_LARGE = f"the file is larger than {FILE_LIMIT_MB} MB"
CONNECTIONS = 256
ANSWER_SECONDS = 10


class Pool:
    """Connections to one platform, opened on first use. A request may queue for one for minutes."""

    def __init__(self, url: str, answer_seconds: float = ANSWER_SECONDS) -> None:
        self._url = URL(url)
        self._timeout = aiohttp.ClientTimeout(total=300, sock_connect=10, sock_read=answer_seconds)
        self._session: aiohttp.ClientSession | None = None

    @property
    def session(self) -> aiohttp.ClientSession:
        if self._session is None:
            # aiohttp's `trust_env` would look the proxy up again, in a thread, for every request.
            proxy = None if proxy_bypass(self._url.host or "") else getproxies().get(self._url.scheme)
            connector = aiohttp.TCPConnector(limit=CONNECTIONS)
            self._session = aiohttp.ClientSession(connector=connector, timeout=self._timeout, proxy=proxy)
        return self._session

    async def close(self) -> None:
        if self._session is not None:
            await self._session.close()


def unanswered(error: Exception) -> TryLater:
    """Why a request failed. Most errors' own text quotes the address, which can hold a token."""
    if isinstance(error, aiohttp.ClientConnectorError):
        return TryLater(f"cannot connect to {error.host}:{error.port} ({type(error.os_error).__name__})")
    if isinstance(error, aiohttp.ConnectionTimeoutError):
        return TryLater("cannot connect in time")
    reason = "no answer in time" if isinstance(error, TimeoutError) else f"no usable answer ({type(error).__name__})"
    return TryLater(reason, may_have_arrived=True)


def check_size(size: int | None) -> None:
    if size is not None and size > FILE_LIMIT_BYTES:
        raise Undeliverable(TOO_LARGE)


async def read_file(response: aiohttp.ClientResponse) -> bytes:
    check_size(response.content_length)
    if (data := await read_at_most(FILE_LIMIT_BYTES, response)) is None:
        raise Undeliverable(TOO_LARGE)
    return data


def read_as[T](shape: type[T], payload: object) -> T | None:
    """The parts of a payload that the shape names, or None if they make no sense. Redelivery would not mend it."""
    try:
        # The round trip replaces halves of surrogate pairs, which no database would store.
        text = json.dumps(payload, ensure_ascii=False).encode(errors="replace")
        return msgspec.json.decode(text, type=shape, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        log.warning("skipped an unreadable %s: %s", shape.__name__, error)
        return None
