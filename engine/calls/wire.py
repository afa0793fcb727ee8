"""One HTTP exchange, which tells "never sent" from "maybe sent"."""

import os
from collections.abc import Mapping
from dataclasses import dataclass

import aiohttp
from yarl import URL

from engine.bodies import read_at_most
from engine.calls.attempts import Busy, Lost, Refused

_LARGEST_ANSWER_BYTES = 2_000_000


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    headers: Mapping[str, str]
    body: bytes


class _Dropped(aiohttp.ClientError):
    """A lost connection, under a name that aiohttp does not take as a cue to resend."""


async def _never_resend(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
    """Left alone, aiohttp repeats a PUT or DELETE whose connection drops."""
    try:
        return await send(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise _Dropped from error


def _session(*, writes: bool) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        # Each write has a new connection: had the server just closed an idle one, the outcome would be unknown.
        connector=aiohttp.TCPConnector(force_close=writes),
        middlewares=[_never_resend] if writes else [],
        cookie_jar=aiohttp.DummyCookieJar(),  # one person's call must not colour the next one's
        headers={"User-Agent": "Frontdesk", "Accept": "application/json"},
    )


class Wire:
    def __init__(self) -> None:
        self._reads = _session(writes=False)
        self._writes = _session(writes=True)

    async def exchange(
        self, method: str, url: URL, headers: Mapping[str, str], body: bytes | None, seconds: float
    ) -> Response | Refused | Busy | Lost:
        """Reasons are in our own words, because aiohttp's quote the address, which may be a secret."""
        if any(min(value, default=" ") < " " for value in headers.values()):
            return Refused("was not called: a header holds a line break or other control character")
        session = self._reads if method == "GET" else self._writes
        # Connecting has a shorter limit of its own, so that running out of it is known to have sent nothing.
        limit = aiohttp.ClientTimeout(total=seconds, connect=seconds / 2, ceil_threshold=seconds + 1)
        try:
            async with session.request(
                method, url, headers=headers, data=body, timeout=limit, allow_redirects=False
            ) as response:
                if (received := await read_at_most(_LARGEST_ANSWER_BYTES, response)) is None:
                    return Lost(f"answered {response.status} with more than {_LARGEST_ANSWER_BYTES:,} bytes")
                return Response(response.status, response.headers, received)
        except aiohttp.InvalidURL:
            return Refused("was not called: its url is not valid")
        except aiohttp.ClientSSLError:
            return Refused("could not be reached: its certificate or TLS handshake was not accepted")
        except aiohttp.ClientConnectorDNSError:
            return Busy("could not be reached: its host name was not found")
        except aiohttp.ClientConnectorError as error:
            return Busy(f"could not be reached: {os.strerror(error.errno) if error.errno else 'no connection'}")
        except aiohttp.ConnectionTimeoutError:
            return Busy(f"could not be reached in {seconds / 2:g} s")
        except TimeoutError:
            return Lost(f"did not answer in {seconds:g} s", timed_out=True)
        except aiohttp.ClientError, OSError:
            return Lost("dropped the connection before a whole answer came")

    async def close(self) -> None:
        await self._reads.close()
        await self._writes.close()
