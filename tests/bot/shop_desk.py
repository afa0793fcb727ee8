"""A small desk for the stand-in shop."""

import json

from bot.assembly import build_agent
from bot.settings import Settings
from tasks.loader import load_desk
from tests.fakes.serving import environment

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


def agent_for(folder, shop, clock):
    return build_agent(load_desk(folder), Settings(folder, environment(**shop.environ)), clock)
