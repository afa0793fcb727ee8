"""The desk's way to the web: its search service, and pages on the hosts that it allows."""

import asyncio
import errno
import socket
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

import msgspec
from yarl import URL

from engine.actions.action import NoResult
from engine.actions.hosts import Hosts
from engine.bodies import read_at_most
from tasks import jsonio
from tasks.desk import Web

if TYPE_CHECKING:
    from aiohttp import AddrInfoType, ClientResponse, ClientSession
    from aiohttp.abc import AbstractResolver

MAX_PAGE_MEGABYTES = 2
MAX_REDIRECTS = 5
SEARCH_SECONDS = 5  # so that a slow search service leaves time to return the articles

_HEADERS = {"User-Agent": "Frontdesk"}
_HTML = ("text/html", "application/xhtml+xml")
_PLAIN = ("text/plain", "text/markdown")


class Link(msgspec.Struct, frozen=True):
    url: str = ""
    title: str | None = None
    content: str | None = None


class _Links(msgspec.Struct):
    results: list[Link]


@dataclass(frozen=True, slots=True)
class Page:
    title: str
    text: str


class WebReader:
    """Long-lived. Most desks never use the web, so aiohttp and trafilatura are imported on first use."""

    def __init__(self, web: Web, resolver: AbstractResolver | None = None) -> None:
        self._search_url = web.search
        self._hosts = Hosts(web.hosts)
        self._resolver = resolver
        self._sessions: dict[bool, ClientSession] = {}

    async def search(self, query: str) -> list[Link] | None:
        """What SearXNG finds; None if it fails."""
        if not self._search_url:
            return []
        import aiohttp

        url = self._search_url.rstrip("/").removesuffix("/search") + "/search"
        # To SearXNG a leading ! or : picks an engine or a language, and !! redirects to another site.
        words = " ".join(word.lstrip("!:") for word in query.split())
        session, params = self._session(guarded=False), {"q": words, "format": "json"}
        try:
            async with asyncio.timeout(SEARCH_SECONDS), session.get(url, params=params, allow_redirects=False) as reply:
                links: _Links = jsonio.loads(await _body(reply), _Links)
        except aiohttp.ClientError, TimeoutError, ValueError, NoResult:
            return None
        return [link for link in links.results if link.url.startswith(("http://", "https://"))]

    async def read(self, address: str, links: Collection[str]) -> Page:
        """The main text of a page on an allowed host, or of one of the `links` that a search returned."""
        import aiohttp

        try:
            return await self._follow(URL(address), found=address in links)
        except aiohttp.ClientConnectorError as error:
            if error.errno == errno.EACCES:
                raise NoResult("refused", "address_refused") from None
            raise NoResult("error", "unreachable") from None
        except aiohttp.ClientError, ValueError:
            raise NoResult("error", "unreachable") from None
        except LookupError:  # a charset that does not exist
            raise NoResult("refused", "not_text") from None

    async def close(self) -> None:
        while self._sessions:
            await self._sessions.popitem()[1].close()

    async def _follow(self, url: URL, found: bool) -> Page:
        own_site = _site(url) if found else None  # a found link may redirect within its site
        for _ in range(MAX_REDIRECTS + 1):
            plain = url.scheme in ("http", "https") and url.user is None and url.password is None
            if not (plain and url.host and (_site(url) == own_site or self._hosts.allow(url.host, url.port or 0))):
                raise NoResult("refused", "host_refused")
            async with self._session(guarded=True).get(url, allow_redirects=False) as reply:
                if reply.status in (301, 302, 303, 307, 308) and "Location" in reply.headers:
                    url = url.join(URL(reply.headers["Location"]))
                    continue
                return await _page(reply)
        raise NoResult("error", "redirects")

    def _session(self, guarded: bool) -> ClientSession:
        """The search service needs no guard, since the desk gave its address."""
        import aiohttp

        if guarded not in self._sessions:
            connector = aiohttp.TCPConnector(resolver=self._resolver, socket_factory=self._socket if guarded else None)
            self._sessions[guarded] = aiohttp.ClientSession(
                connector=connector, cookie_jar=aiohttp.DummyCookieJar(), headers=_HEADERS
            )
        return self._sessions[guarded]

    def _socket(self, target: AddrInfoType) -> socket.socket:
        """Every connection starts here, with the very address that it will go to, so DNS cannot change its mind."""
        family, kind, protocol, _, address = target
        if not self._hosts.allow_address(str(address[0]), int(address[1])):
            raise PermissionError(errno.EACCES, "not a public address")
        return socket.socket(family, kind, protocol)


def _site(url: URL) -> str:
    return (url.host or "").removeprefix("www.")


async def _body(reply: ClientResponse) -> bytes:
    if reply.status != 200:
        raise NoResult("error", "status", code=reply.status)
    if (body := await read_at_most(MAX_PAGE_MEGABYTES * 1_000_000, reply)) is None:
        raise NoResult("refused", "too_big", megabytes=MAX_PAGE_MEGABYTES)
    return body


async def _page(reply: ClientResponse) -> Page:
    if reply.status == 200 and reply.content_type not in _HTML + _PLAIN:
        raise NoResult("refused", "not_text")
    body = await _body(reply)
    if reply.content_type in _HTML:
        page = await asyncio.to_thread(_main_text, body.decode(reply.charset, "replace") if reply.charset else body)
    else:
        page = Page("", body.decode(reply.charset or "utf-8-sig", "replace").strip())
    if not page.text:
        raise NoResult("error", "no_text")
    return page


def _main_text(html: str | bytes) -> Page:
    import trafilatura

    if (tree := trafilatura.load_html(html)) is None:
        return Page("", "")
    title = " ".join((tree.findtext(".//title") or "").split())
    return Page(title, trafilatura.extract(tree, include_comments=False) or "")
