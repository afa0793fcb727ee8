"""The HTTP API's routes beyond conversations: extraction, pipelines, A2A, and the description of them all."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import date as Date
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from aiohttp import web
from msgspec.structs import replace

from adapters.http import Api, Incoming, LinkWanted, Name, body
from bot.documents import Documents
from bot.mistake import Mistake
from bot.service import Service
from bot.settings import Settings
from bot.store import turns
from engine.audience import scope_for
from engine.events import Person, Place
from engine.messages import Button, Content
from engine.session import Session
from tasks import jsonio
from tasks.loader.yaml_file import read_yaml

if TYPE_CHECKING:
    from adapters.a2a import A2A, Awaiting

MAX_UNDER_WAY = 64  # extractions and runs, each of which holds a model call open


class ExtractWanted(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    task: Name | None = None
    date: Date | None = None


class RunWanted(msgspec.Struct, forbid_unknown_fields=True):
    input: str
    date: Date | None = None
    fresh: bool = False


class Endpoints:
    def __init__(self, service: Service, settings: Settings, api: Api) -> None:
        self._service, self._settings, self._api = service, settings, api
        self._slots = asyncio.Semaphore(MAX_UNDER_WAY)
        self._current: Documents | None = None

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/v1/extract", self._extract),
            web.post("/v1/pipelines/{name}/runs", self._run),
            web.get("/v1/openapi.json", _openapi),
            web.get("/.well-known/agent-card.json", self._a2a_card),
            web.post("/a2a", self._a2a_call),
        ]

    @cached_property
    def _a2a(self) -> A2A:
        try:
            from adapters.a2a import A2A  # an extra, and slow to import
        except ModuleNotFoundError:
            raise web.HTTPNotFound(text="A2A needs an extra. In Frontdesk's folder: pip install '.[a2a]'") from None
        return A2A(self._api, self._standing)

    @property
    def _documents(self) -> Documents:
        """Follows a reloaded desk. A caller sees what the HTTP channel's audience may see."""
        agent = self._service.agent
        if self._current is None or self._current.desk is not agent.desk:
            scope = scope_for(agent.desk, Person("http:"), Place("http", ""))
            self._current = Documents(
                agent.desk, self._settings, scope, agent.knowledge, agent.model, agent.extraction_model, agent.web
            )
        return self._current

    @asynccontextmanager
    async def _admitted(self) -> AsyncIterator[Documents]:
        if self._slots.locked():
            text = f"{MAX_UNDER_WAY} extractions and runs are under way. Send it again later."
            raise web.HTTPTooManyRequests(text=text, headers={"Retry-After": "5"})
        async with self._slots:
            try:
                yield self._documents
            except Mistake as mistake:
                raise web.HTTPBadRequest(text=str(mistake)) from None

    async def _extract(self, request: web.Request) -> web.Response:
        wanted = await body(request, ExtractWanted)
        async with self._admitted() as documents:
            return _outcome((await documents.extract(wanted.text, wanted.task, wanted.date)).line())

    async def _run(self, request: web.Request) -> web.Response:
        wanted = await body(request, RunWanted)
        async with self._admitted() as documents:
            result = await documents.run(request.match_info["name"], wanted.input, wanted.date, wanted.fresh)
            return _outcome(result.line())

    async def _a2a_card(self, request: web.Request) -> web.Response:
        desk, scope = self._documents.desk, self._documents.scope
        skills = {name: desk.tasks[name].description for name in sorted(scope.tasks)}
        return self._a2a.card(request, desk.profile.name, skills)

    async def _a2a_call(self, request: web.Request) -> web.Response:
        return await self._a2a.call(request)

    async def _standing(self, conversation: str) -> tuple[Awaiting, Content] | None:
        session = (await turns.load(self._service.db, conversation, self._service.clock())).session()
        return _awaiting(session) if session.person else None


def _awaiting(session: Session) -> tuple[Awaiting, Content]:
    """Whose move it is, in A2A's terms, and the last message with those of its buttons that still work."""
    said = next((line.text for line in reversed(session.history) if line.who != "person"), "")
    live = tuple(Button(button, label) for label, button in session.last_buttons.items() if button in session.buttons)
    card = session.form.card if session.form else None
    last = replace(card.content if card and card.post == session.last_post else Content(said), buttons=live)
    choosing = any(session.buttons[button.id].do in ("start", "article", "answer", "forget") for button in live)
    if session.form or session.case or choosing:
        return "caller", last
    if session.confirmed:
        return "staff", last
    asks = session.confusions or (said.endswith(("?", "？")) and not live)  # it has got nowhere yet
    return "caller" if asks else "nobody", last


def _outcome(line: dict[str, Any]) -> web.Response:
    return web.json_response(line, status=422 if "error" in line else 200, dumps=jsonio.dumps)


async def _openapi(request: web.Request) -> web.Response:
    return web.json_response(description(), dumps=jsonio.dumps)


@cache
def description() -> dict[str, Any]:
    """The OpenAPI document. Its request bodies come from the types that check them."""
    document: dict[str, Any] = read_yaml(Path(__file__).with_name("openapi.yaml")).data
    requests = (Incoming, LinkWanted, ExtractWanted, RunWanted)
    _, schemas = msgspec.json.schema_components(requests, ref_template="#/components/schemas/{name}")
    # Python's anchors are not those of JSON Schema's regular expressions.
    portable = jsonio.dumps(schemas).replace(r"\\A", "^").replace(r"\\Z", "$")
    document["components"]["schemas"] |= jsonio.loads(portable)
    return document
