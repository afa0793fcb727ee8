"""A small desk for the stand-in shop, and a real `serve` process to run it."""

import asyncio
import json
import os
import sys
from contextlib import asynccontextmanager

import aiohttp

from bot.assembly import build_agent
from bot.settings import Settings
from tasks.loader import load_desk

KEY = "the-api-key"
CALLS = """
connections:
  shop: {url: "${SHOP_URL}", auth: {bearer: "${SHOP_TOKEN}"}}
calls:
  get_order: {connection: shop, get: "/orders/{{ id }}"}
  refund:
    connection: shop
    post: "/orders/{{ order }}/refunds"
    json: {amount_cents: "{{ amount | cents }}"}
"""
REFUND = """
description: The customer wants money back for an order.
examples: [I want a refund, please refund my order, give me my money back, refund this]
fields:
  order_id: {type: code, pattern: "[A-Z]-[0-9]{4}", ask: "What is the order number?"}
  amount: {type: money, default: "{{ order.refundable }}"}
look_up:
  order: {call: get_order, with: {id: "{{ order_id }}"}, owned_if: order.customer == user.id}
rules:
  - {if: order.refundable == 0, refuse: That is refunded already.}
action:
  call: refund
  with: {order: "{{ order_id }}", amount: "{{ amount }}"}
  done: "Refund {{ result.id }} is on its way."
"""


def write_desk(folder, **profile):
    (folder / "tasks").mkdir(parents=True, exist_ok=True)
    profile |= {"name": "Shop", "burst_wait": "0 seconds", "models": {"embeddings": "none"}}
    (folder / "desk.yaml").write_text(json.dumps(profile))
    (folder / "calls.yaml").write_text(CALLS)
    (folder / "tasks" / "refund.yaml").write_text(REFUND)
    return folder


def environment(**settings):
    """None of the developer's own settings, so that no real service is ever called."""
    theirs = ("FRONTDESK_", "OPENAI_", "TELEGRAM_", "SLACK_")
    return {name: value for name, value in os.environ.items() if not name.startswith(theirs)} | settings


def agent_for(folder, shop, clock):
    return build_agent(load_desk(folder), Settings(folder, environment(**shop.environ)), clock)


async def start(*arguments, **settings):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    command = (sys.executable, "-c", "from bot.cli import app; app()", *map(str, arguments))
    return await asyncio.create_subprocess_exec(*command, env=environment(**settings), **pipes)


async def frontdesk(*arguments, stdin="", **settings):
    """The command's exit status, and all that it printed."""
    process = await start(*arguments, **settings)
    out, err = await process.communicate(stdin.encode())
    return process.returncode, (out + err).decode()


class Server:
    def __init__(self, process):
        self.process, self.log = process, []

    async def logged(self, words):
        async with asyncio.timeout(60):
            while line := await self.process.stderr.readline():
                self.log.append(line.decode())
                if words in self.log[-1]:
                    return json.loads(line)
        raise AssertionError(f"the server ended without {words!r}: {self.log}")


@asynccontextmanager
async def serving(folder, **settings):
    """Leaving it is a `kill -9`."""
    server = Server(await start("serve", folder, FRONTDESK_LISTEN="127.0.0.1:0", FRONTDESK_API_KEY=KEY, **settings))
    try:
        url = f"http://{(await server.logged('Serving'))['listen']}"
        async with aiohttp.ClientSession(url, headers={"Authorization": f"Bearer {KEY}"}) as server.client:
            yield server
    finally:
        if server.process.returncode is None:
            server.process.kill()
        await server.process.communicate()
