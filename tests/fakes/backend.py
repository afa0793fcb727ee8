"""What the stand-in backends share: a loopback server that records requests and fails on demand."""

import asyncio
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web
from multidict import CIMultiDict

from tasks import jsonio


@dataclass
class Received:
    method: str
    target: str  # the path and query, as they came
    headers: CIMultiDict
    body: bytes

    @property
    def json(self):
        return jsonio.loads(self.body)


@dataclass
class Fault:
    what: int | str
    after_work: bool
    headers: dict = field(default_factory=dict)
    body: Any = None


def answer(value, status=200, headers=None):
    return web.json_response(value, status=status, headers=headers, dumps=jsonio.dumps)


def require(condition, problem, refusal=web.HTTPUnprocessableEntity):
    if not condition:
        raise refusal(text=jsonio.dumps({"error": problem}), content_type="application/json")


class Backend:
    """`async with Backend() as backend:` serves `routes()` at `backend.url`."""

    def __init__(self):
        self.requests = []
        self.hanging = asyncio.Event()  # set once a request is being left unanswered
        self._released = asyncio.Event()
        self._faults = {"writes": deque(), "reads": deque()}

    def routes(self):
        return []

    @property
    def writes(self):
        """Every request but a GET that arrived, whatever became of it."""
        return [request for request in self.requests if request.method != "GET"]

    def fail(self, what, *, after_work=False, times=1, on="writes", headers=None, body=None):
        """Spoil the next writes, or reads. `what` is a status, "hang", "drop", or None to let one pass."""
        self._faults[on].extend([what and Fault(what, after_work, headers or {}, body)] * times)

    def recover(self):
        """Forget the faults still to come, and let hanging requests end."""
        for faults in self._faults.values():
            faults.clear()
        self._released.set()
        self._released = asyncio.Event()
        self.hanging.clear()

    async def __aenter__(self):
        app = web.Application(middlewares=[self._record_and_spoil])
        app.add_routes(self.routes())
        self._runner = web.AppRunner(app, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *error):
        self.recover()
        await self._runner.cleanup()

    @web.middleware
    async def _record_and_spoil(self, request, handler):
        self.requests.append(Received(request.method, request.raw_path, request.headers.copy(), await request.read()))
        faults = self._faults["reads" if request.method == "GET" else "writes"]
        fault = faults.popleft() if faults else None
        if fault is None:
            return await handler(request)
        if fault.after_work:
            await handler(request)
        if isinstance(fault.what, int):
            if isinstance(fault.body, str):
                return web.Response(text=fault.body, status=fault.what, content_type="text/html")
            return answer({"error": "a fault"} if fault.body is None else fault.body, fault.what, fault.headers)
        if fault.what == "hang":
            self.hanging.set()
            await self._released.wait()
        if request.transport:
            request.transport.abort()
        return web.Response()
