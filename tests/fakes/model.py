"""An OpenAI-compatible server on loopback that replies from a script, and is as strict as the strictest real one.

    async with FakeModel({"answer": 42}, "not JSON", Fault(429)) as server:
        model = server.client()  # or give `server.environ` to the service

A reply is a dict (sent as JSON), a raw string, a Reply, a Fault, a Hold, or a function of the request body that returns
one of these. A function stays at the head of the script and answers every later request, as `default` does at its end.
"""

import asyncio
import inspect
from collections import deque
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from aiohttp import web

from engine.model import Model
from tasks import jsonio
from tasks.desk import Models


@dataclass
class Reply:
    content: Any
    finish_reason: str = "stop"
    reasoning: str | None = None
    delay: float = 0


@dataclass
class Fault:
    """Any HTTP answer at all, such as an error body or a page under status 200. Status 0 drops the connection."""

    status: int
    body: Any = field(default_factory=lambda: {"error": {"message": "The server had an error."}})
    headers: dict = field(default_factory=dict)


@dataclass
class Hold:
    """Keeps its reply back until `release()`. `arrived` is set once a request waits for it."""

    reply: Any = ""
    arrived: asyncio.Event = field(default_factory=asyncio.Event)
    released: asyncio.Event = field(default_factory=asyncio.Event)

    def release(self):
        self.released.set()


@dataclass
class FakeModel:
    formats: tuple = ("json_schema", "json_object")
    token_cap: str | None = None  # the only name that it takes
    temperature: bool = True
    usage: bool = True
    key: str | None = None
    default: Any = None
    down: bool = False  # answers 503 while set

    def __init__(self, *replies, **quirks):
        self.script = deque(replies)
        self.requests = []  # the bodies, refused ones included
        self.headers = []
        self.refusals = []
        self._clients = []
        for name, value in quirks.items():
            assert name in self.__dataclass_fields__, f"no such quirk: {name}"
            setattr(self, name, value)

    def will(self, *replies):
        self.script.extend(replies)

    @property
    def environ(self):
        return {"FRONTDESK_MODEL": "fake", "OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": self.key or ""}

    def client(self, name="fake", **settings):
        """A Model that talks to this server and is closed with it. `settings` are those of a desk's `models`."""
        self._clients.append(Model.for_desk(Models(**settings), name, self.environ))
        return self._clients[-1]

    def prompt(self, index=-1):
        """All the text of one request."""
        return "\n".join(message["content"] for message in self.requests[index]["messages"])

    async def __aenter__(self):
        app = web.Application(client_max_size=2**24)
        app.router.add_post("/v1/chat/completions", self._complete)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=4096).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"
        return self

    async def __aexit__(self, *_):
        for client in self._clients:
            await client.close()
        await self._runner.cleanup()

    async def _complete(self, request):
        body = jsonio.loads(await request.read())
        self.requests.append(body)
        self.headers.append(request.headers)
        given = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if self.key and given != self.key:
            reply = Fault(401, {"error": {"message": f"Incorrect API key provided: {given}"}})
        elif self.down:
            reply = Fault(503)
        elif refusal := self._refusal(body) if request.content_type == "application/json" else "Send JSON.":
            self.refusals.append(refusal)
            reply = Fault(400, {"error": {"message": refusal, "type": "invalid_request_error"}})
        else:
            reply = await self._next(body)
        if not isinstance(reply, Fault):
            return web.json_response(await self._completion(body, reply))
        if reply.status == 0:
            request.transport.abort()
        if isinstance(reply.body, str):
            return web.Response(status=reply.status, text=reply.body, content_type="text/html", headers=reply.headers)
        return web.json_response(reply.body, status=reply.status or 500, headers=reply.headers)

    async def _next(self, body):
        if self.script:
            reply = self.script[0] if callable(self.script[0]) else self.script.popleft()
        else:
            reply = Fault(400, "The script has no reply left.") if self.default is None else self.default
        if callable(reply):
            reply = reply(body)
        if inspect.isawaitable(reply):
            reply = await reply
        if isinstance(reply, Hold):
            reply.arrived.set()
            await reply.released.wait()
            return reply.reply
        return reply

    async def _completion(self, body, reply):
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        if reply.delay:
            await asyncio.sleep(reply.delay)
        content = reply.content if isinstance(reply.content, str | None) else jsonio.dumps(reply.content)
        message = {"role": "assistant", "content": content, "reasoning_content": reply.reasoning}
        prompt_chars = sum(len(sent["content"]) for sent in body["messages"])
        usage = {"prompt_tokens": prompt_chars // 4 + 1, "completion_tokens": len(content or "") // 4 + 1}
        return {
            "id": f"chatcmpl-{len(self.requests)}",
            "object": "chat.completion",
            "created": 0,
            "model": body["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": reply.finish_reason}],
            "usage": usage | {"total_tokens": sum(usage.values())} if self.usage else None,
        }

    def _refusal(self, body):
        roles = [message["role"] for message in body["messages"]]
        turns = roles[1:] if roles[0] == "system" else roles
        response_format = body.get("response_format", {}).get("type")
        wrong_caps = body.keys() & {"max_tokens", "max_completion_tokens"} - {self.token_cap}
        if body.keys() & {"tools", "tool_choice", "functions"} or "tool" in roles:
            return "This model does not support tools."
        if "system" in turns:
            return "System message must be at the beginning."
        if turns[:1] != ["user"] or turns[-1] != "user" or any(one == other for one, other in pairwise(turns)):
            return "Conversation roles must alternate user/assistant/user/assistant/..."
        if not all(message["content"] for message in body["messages"]):
            return "Message content must not be empty."
        if response_format and response_format not in self.formats:
            return "This response_format type is unavailable now"
        if response_format == "json_object" and "json" not in jsonio.dumps(body["messages"]).lower():
            return (
                "'messages' must contain the word 'json' in some form, to use 'response_format' of type 'json_object'."
            )
        if self.token_cap and wrong_caps:
            return f"Unsupported parameter: '{wrong_caps.pop()}' is not supported with this model."
        if not self.temperature and "temperature" in body:
            return "Unsupported value: 'temperature' does not support 0 with this model."
        return None
