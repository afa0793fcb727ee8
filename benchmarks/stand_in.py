"""A model that always takes the shortest right path, by JSON steps or by tool calls, in a process of its own.

Its latency is part of its address. It counts four characters as a token, tool and reply schemas included, and counts
as cacheable whatever prefix of a prompt it has seen before.
"""

import asyncio
import re
import socket
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.request import ProxyHandler, build_opener
from uuid import uuid4

from aiohttp import web
from msgspec import json

from benchmarks.conversations import BY_THE_MODEL, DAMAGE, FACTS, ITEMS, ORDER, PAID

BLOCK_CHARS = 128  # servers cache a prompt in whole blocks
PASSAGE = re.compile(r"<<<article id: (\S+)\n.*\n([^>]*)\n>>>")
FACT_FOR = {question.format(item): fact for question, fact in FACTS.items() for item in ITEMS}


def answer(message, context):
    """The passage that answers the question, with its article, if the prompt shows it."""
    fact = next((fact for question, fact in FACT_FOR.items() if question in message), None)
    passages = (passage for passage in PASSAGE.findall(context) if fact and fact in passage[1])
    return next(((f"{BY_THE_MODEL} {text}", article) for article, text in passages), None)


def by_steps(messages):
    context, _, message = messages[-1]["content"].rpartition("## New message")
    if found := answer(message, context):
        action, parameters = "finish", {"answer": found[0], "sources": [found[1]]}
    elif any(word in message for word in DAMAGE):
        action, parameters = "run_task", {"task": "refund", "fields": {"reason": "damaged"}}
    else:
        action, parameters = "finish", {"answer": "I do not know."}
    step = {"thought": "The request is clear.", "action_type": action, "action_param": parameters}
    return {"content": json.encode(step | {"memory": {}, "next_state": "DONE"}).decode()}


def by_tools(messages):
    said = next(message["content"] for message in reversed(messages) if message["role"] == "user")
    result = messages[-1]["content"] if messages[-1]["role"] == "tool" else ""
    if found := answer(said, result or messages[0]["content"]):
        return {"content": f"{found[0]}\nSource: {found[1]}"}
    if refund := re.search(r"R-\d+", result):
        return {"content": f"Refund {refund[0]} is on its way: €{PAID} to your original payment method."}
    if said == ORDER and result:
        return _call("create_refund", order=ORDER, amount=float(PAID), reason="damaged")
    if said == ORDER:
        return _call("get_order", order=ORDER)
    if any(word in said for word in DAMAGE):
        return {"content": "What is the order number?"}
    return {"content": "I do not know."} if result else _call("search_articles", query=said)


def _call(name, **arguments):
    function = {"name": name, "arguments": json.encode(arguments).decode()}
    return {
        "content": None,
        "tool_calls": [{"id": f"call_{uuid4().hex[:24]}", "type": "function", "function": function}],
    }


class Server:
    def __init__(self):
        self.tally, self.prefixes = Counter(), set()

    async def complete(self, request):
        body = json.decode(await request.read())
        tokens = self.count(json.encode([body.get("tools"), body.get("response_format"), body["messages"]]))
        message = (by_tools if "tools" in body else by_steps)(body["messages"])
        await asyncio.sleep(float(request.match_info["latency"]))
        finish = "tool_calls" if "tool_calls" in message else "stop"
        reply = {
            "id": f"chatcmpl-{uuid4().hex[:24]}",
            "object": "chat.completion",
            "created": 1_800_000_000,
            "model": body["model"],
            "choices": [{"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish}],
            "usage": {"prompt_tokens": tokens, "completion_tokens": 40, "total_tokens": tokens + 40},
        }
        return web.Response(body=json.encode(reply), content_type="application/json")

    def count(self, prompt):
        prefix = 0
        for start in range(0, len(prompt), BLOCK_CHARS):
            block = prompt[start : start + BLOCK_CHARS]
            prefix = hash((prefix, block))
            self.tally["cacheable" if prefix in self.prefixes else "fresh"] += len(block) / 4
            self.prefixes.add(prefix)
        self.tally["calls"] += 1
        return len(prompt) // 4

    async def take_tally(self, request):
        tally, self.tally = self.tally, Counter()
        return web.json_response(tally)


@dataclass(frozen=True)
class StandIn:
    root: str

    def url(self, latency=0):
        return f"{self.root}/{latency}/v1"

    def environ(self, latency=0):
        return {"FRONTDESK_MODEL": "stand-in", "OPENAI_BASE_URL": self.url(latency)}

    def take_tally(self):
        """Calls and prompt tokens since the last time."""
        with build_opener(ProxyHandler({})).open(f"{self.root}/tally") as response:
            return Counter(json.decode(response.read()))


@contextmanager
def stand_in():
    with socket.create_server(("127.0.0.1", 0), backlog=4096) as listener:
        process = subprocess.Popen([sys.executable, "-m", "benchmarks.stand_in"], stdin=listener)
        try:
            yield StandIn(f"http://127.0.0.1:{listener.getsockname()[1]}")
        finally:
            process.kill()
            process.wait()


if __name__ == "__main__":
    server, app = Server(), web.Application(client_max_size=2**24)
    app.router.add_post("/{latency}/v1/chat/completions", server.complete)
    app.router.add_get("/tally", server.take_tally)
    web.run_app(app, sock=socket.socket(fileno=0), backlog=4096, access_log=None, print=None)
