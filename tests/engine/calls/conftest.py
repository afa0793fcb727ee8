import socket
from datetime import UTC, date, datetime, timedelta
from textwrap import dedent

import pytest
from aiohttp import web

from engine.calls import Caller, Progress, Request
from tasks import jsonio
from tasks.loader import load_desk
from tests.fakes.backend import Backend, answer
from tests.fakes.shop import Shop

KEY = "k7Qx2mPa"


class Bench:
    """A desk's calls, made as the service makes them: everything goes through storage, and time is made up."""

    def __init__(self, folder, environ):
        self.folder, self.environ = folder, environ
        self.now = datetime(2027, 3, 10, 12, tzinfo=UTC)
        self.pauses, self.saved = [], []
        self.scope = {
            "user": {"id": "telegram:42", "name": "Ana"},
            "request": {"id": KEY, "title": "Broken mug", "summary": "Order: A-1001", "transcript": "Ana: it broke"},
            "today": date(2027, 3, 10),
            "_language": "en",
            "_currency": "EUR",
        }
        self.caller = Caller(load_desk(folder), environ, lambda: self.now, self._sleep)

    async def _sleep(self, seconds):
        self.pauses.append(seconds)
        self.now += timedelta(seconds=seconds)

    async def _save(self, progress):
        self.saved.append(jsonio.loads(jsonio.dumps(progress), Progress))

    def prepare(self, call, /, **arguments):
        return jsonio.loads(jsonio.dumps(self.caller.prepare(call, arguments, self.scope)), Request)

    async def read(self, call, /, **arguments):
        return await self.caller.read(self.prepare(call, **arguments))

    async def write(self, call, /, **arguments):
        self.request = self.prepare(call, **arguments)
        return await self.carry_on(Progress())

    async def carry_on(self, progress):
        return await self.caller.write(self.request, KEY, progress, self._save)


@pytest.fixture
async def desk(tmp_path):
    benches = []

    def open_desk(calls, environ=None, files=None):
        folder = tmp_path / f"desk{len(benches)}"
        for name, text in {"desk.yaml": "name: Test", "calls.yaml": calls, **(files or {})}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(dedent(text), encoding="utf-8")
        benches.append(Bench(folder, environ or {}))
        return benches[-1]

    yield open_desk
    for bench in benches:
        await bench.caller.close()


@pytest.fixture
async def shop():
    async with Shop() as shop:
        shop.add_order("A-1001", "telegram:42")
        yield shop


class Anything(Backend):
    def routes(self):
        return [web.route("*", "/{path:.*}", self._accept)]

    async def _accept(self, request):
        return answer({"id": len(self.requests), "access_token": f"token-{len(self.requests)}"})


@pytest.fixture
async def service():
    """Accepts every request."""
    async with Anything() as service:
        yield service


@pytest.fixture
def calls(desk, service):
    """A desk with these calls, and the connection `api` to `service`."""

    def open_desk(calls, connection="", **environ):
        head = f'connections:\n  api: {{url: "${{API_URL}}", {connection}}}\ncalls:\n'
        body = "".join(f"  {line}\n" for line in dedent(calls).splitlines())
        return desk(head + body, {"API_URL": service.url} | environ)

    return open_desk


@pytest.fixture
def closed_url():
    """A port that is ours, but where nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
