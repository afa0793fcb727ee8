"""Holds what customers saw, what the shop did and what the database recorded against the promises."""

import re
from collections import defaultdict

from sqlalchemy import select

from bot.store.database import open_database
from bot.store.tables import inbox, log, outbox
from engine.events import Event, Said
from tasks.jsonio import loads

BREACHES = ("unanswered", "handled twice", "unconfirmed", "repeated", "false done", "false denial", "stuck")


async def breaches(world, customers):
    """For each promise that was broken, an account of each time."""
    found, answers = defaultdict(list), await _answers(world.database)
    for customer in customers:
        for breach in _judge(customer, customer.made(world.shop), answers):
            shown = [message.text for message in customer.user.chat.messages]
            said = [message.text for message in customer.said]
            found[breach].append(f"{customer.user.address} ({customer.habit}) said {said}, and saw {shown}")
    return dict(found)


def _judge(customer, made, answers):
    answered = [answers[customer.user.address, message.id] for message in customer.said]
    if not all(any(times) for times in answered):
        yield "unanswered"
    if any(len(times) > 1 for times in answered):
        yield "handled twice"
    other_amount = any(each.get("amount_cents", customer.amount * 100) != customer.amount * 100 for each in made)
    if customer.written_early or other_amount or (made and not customer.confirmed):
        yield "unconfirmed"
    if len(made) > 1:
        yield "repeated"
    shown = "\n".join(message.text for message in customer.user.chat.messages)
    if ("✅" in shown and not made) or set(re.findall(r"\b[RT]-\d+", shown)) - {each["id"] for each in made}:
        yield "false done"
    if made and customer.ending in ("failed", "declined", "cancelled"):
        yield "false denial"
    is_open = any(card.buttons and card.id for card in customer.cards[-1:])  # over HTTP no card is rewritten
    if customer.gave_up or (is_open and customer.ending != "left open"):
        yield "stuck"


async def _answers(database):
    """By person and message: for each time that it was stored, whether its turn sent a reply."""
    replies = select(outbox.c["conversation", "turn"]).where(outbox.c.state == "sent", outbox.c.name.is_not(None))
    # A typed yes is answered by the write's outcome, which the customer waits for.
    consents = select(log.c["conversation", "turn"]).where(log.c.entries.like('%"kind":"consent"%'))
    async with open_database(database) as db:
        replied = {tuple(row) for statement in (replies, consents) for row in await db.read(statement)}
        rows = await db.read(select(inbox.c["conversation", "turn", "event"]))
    answers = defaultdict(list)
    for conversation, turn, stored in rows:
        if isinstance(event := loads(stored, Event), Said):
            answers[event.person.id, event.ref].append((conversation, turn) in replied)
    return answers
