"""The HTTP channel. A client cannot be written to unasked, so replies are held until a request collects them."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import datetime
from hmac import compare_digest
from typing import Annotated, Any, Protocol

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from adapters.channel import Arrival, Undeliverable
from adapters.textual import Textual
from engine.events import File, Person, Place, Pressed, Said, conversation_id
from engine.messages import Content

MAX_BODY_BYTES = 2**20
ANSWER_SECONDS = 120

Name = Annotated[str, msgspec.Meta(min_length=1, max_length=200, pattern=r"\A[^\x00-\x1f\x7f]*\Z")]


class TooFast(Exception):
    """The person is past their limit of messages a minute. Nothing was stored, so it can be sent again."""


class Counter(Protocol):
    """What the service does for this channel. The same key always gets the same replies."""

    async def exchange(self, arrival: Arrival) -> list[Content]:
        """Store it, wait for its turn and any write that it starts, and collect the replies. May raise TooFast."""

    async def collect(self, conversation: str, key: str | None) -> list[Content]: ...

    async def link(self, account: str) -> tuple[str, datetime]:
        """A single-use token, and when it expires."""


# No field nests, and unknown ones are refused, so JSON of any depth fails at its first bracket.
class Incoming(msgspec.Struct, forbid_unknown_fields=True):
    user: Name | int
    message_id: Name | int
    text: str | None = None
    press: Name | None = None
    name: Name | None = None
    language: Name | None = None

    def __post_init__(self) -> None:
        if (self.text is None) == (self.press is None):
            raise ValueError("Give either `text` or `press`")
        if self.text is not None and not self.text.strip():
            raise ValueError("`text` is empty")


class Fetch(msgspec.Struct, forbid_unknown_fields=True):
    user: Name
    request_id: Name | None = None


class LinkWanted(msgspec.Struct, forbid_unknown_fields=True):
    account: Name | int


def conversation_with(user: str | int, chat: str) -> str:
    return conversation_id("http", chat, f"http:{user}")


class Http(Textual):
    """The channel itself, which has nothing to send: the outbox holds what is posted here."""

    name = "http"

    async def post(self, place: Place, content: Content) -> str:
        return "held"

    async def open_thread(self, chat: str, content: Content) -> tuple[Place, str]:
        raise Undeliverable("a team cannot work over HTTP")

    async def rewrite(self, place: Place, ref: str, content: Content) -> None:
        """The outcome that a card is rewritten to show also comes as a reply."""

    async def whisper(self, place: Place, person: str, receipt: str | None, text: str) -> None: ...

    async def upload(self, place: Place, file: File, data: bytes) -> None:
        raise Undeliverable("the HTTP channel carries no files")


class Api:
    """The channel's receiving side. `exchange` and `fetch` need no web server."""

    def __init__(self, counter: Counter, clock: Callable[[], datetime]) -> None:
        self._counter, self._clock = counter, clock

    async def exchange(self, chat: str, message: Incoming) -> list[Content]:
        person = Person(f"http:{message.user}", message.name or "", language=message.language)
        place, ref, now = Place("http", chat), str(message.message_id), self._clock()
        conversation = conversation_with(message.user, chat)
        if message.press:
            event: Said | Pressed = Pressed(now, person, place, message.press)
        else:
            # Received now, not once earlier requests are answered: a yes sent before its card is no consent.
            event = Said(now, person, place, ref, message.text or "", received=now)
        return await self._counter.exchange(Arrival(f"{conversation} message {ref}", conversation, event))

    async def fetch(self, chat: str, wanted: Fetch) -> list[Content]:
        conversation = conversation_with(wanted.user, chat)
        key = wanted.request_id and f"{conversation} fetch {wanted.request_id}"
        return await self._counter.collect(conversation, key)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/v1/conversations/{id}/messages", self._post),
            web.get("/v1/conversations/{id}/messages", self._get, allow_head=False),
            web.post("/v1/links", self._link),
        ]

    async def _post(self, request: web.Request) -> web.Response:
        return await _answer(self.exchange(_checked(request.match_info["id"], Name), await body(request, Incoming)))

    async def _get(self, request: web.Request) -> web.Response:
        return await _answer(self.fetch(_checked(request.match_info["id"], Name), _checked(dict(request.query), Fetch)))

    async def _link(self, request: web.Request) -> web.Response:
        token, expires = await self._counter.link(str((await body(request, LinkWanted)).account))
        return web.json_response({"token": token, "expires_at": expires.isoformat(timespec="seconds")})


async def _answer(replies: Awaitable[list[Content]]) -> web.Response:
    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            return web.json_response({"replies": [reply(content) for content in await replies]})
    except TooFast:
        text = "This user is past the desk's limit of messages a minute. Send it again later."
        raise web.HTTPTooManyRequests(text=text, headers={"Retry-After": "60"}) from None
    except TimeoutError:
        raise web.HTTPGatewayTimeout(text="The answer is not ready. Send the same request again.") from None


def reply(content: Content) -> dict[str, Any]:
    return {
        "text": content.plain(),
        "buttons": [{"id": button.id, "label": button.label} for button in content.buttons],
    }


async def body[T](request: web.Request, shape: type[T]) -> T:
    """The request's JSON, or a 400 that names what is wrong with it."""
    try:
        return msgspec.json.decode(await request.read(), type=shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise web.HTTPBadRequest(text=str(error)[:300]) from None


def _checked(value: object, shape: Any) -> Any:
    try:
        return msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise web.HTTPBadRequest(text=f"In the address: {str(error)[:300]}") from None


def guard(key: str | None, is_open: Callable[[web.Request], bool]) -> Middleware:
    """Demands the bearer key for every route that is not open, and gives those routes' errors as JSON."""

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        if is_open(request):
            return await handler(request)
        try:
            if key is None:
                raise web.HTTPNotFound(text="The API is off, because FRONTDESK_API_KEY is not set.")
            scheme, _, given = request.headers.get("Authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not compare_digest(given.encode(errors="replace"), key.encode()):
                raise web.HTTPUnauthorized(
                    text="Send the API key as a bearer token.", headers={"WWW-Authenticate": "Bearer"}
                )
            return await handler(request)
        except web.HTTPError as error:
            headers = {name: value for name, value in error.headers.items() if name != "Content-Type"}
            return web.json_response({"error": error.text}, status=error.status, headers=headers)

    return check
