"""What staff can order in their team's chat: pause, resume, block and unblock."""

import re
from dataclasses import dataclass
from datetime import datetime

from bot.notices import notice, words
from bot.store import flags
from bot.store.database import Change
from engine.events import Said

COMMAND = re.compile(r"(?P<slash>/)?(?P<verb>pause|resume|block|unblock)(?:\s+(?P<rest>.+))?", re.IGNORECASE | re.S)
PERSON = re.compile(r"(?:telegram|slack|http|terminal):[!-~]{1,200}")
SLACK_MENTION = re.compile(r"^@(?=[UW][A-Z0-9]+$)")


@dataclass(frozen=True, slots=True)
class Order:
    verb: str
    about: str | None  # what followed the verb


def order_in(said: Said, in_thread: bool) -> Order | None:
    """With a slash it is an order whatever follows, so that a mistyped one is never relayed to a customer."""
    command = COMMAND.fullmatch(said.text.strip())
    if not command or said.edited or said.person.outsider:
        return None
    on_slack, verb, about = said.place.channel == "slack", command["verb"].lower(), command["rest"]
    about = SLACK_MENTION.sub("slack:", about) if about and on_slack else about
    # In a Telegram thread every reply addresses the bot, and a bare word may be meant for the customer.
    is_for_bot = said.addressed and (on_slack or not in_thread)
    is_exact = about is None or ("block" in verb and PERSON.fullmatch(about))
    return Order(verb, about) if command["slash"] or (is_for_bot and is_exact) else None


def obey(order: Order, threads_customer: str | None, said: Said, now: datetime) -> list[Change]:
    """The change that the order makes, and its answer."""
    whom = order.about or threads_customer or ""
    match order.verb:
        case "pause":
            changes, answer = [flags.raised("paused")], "paused"
        case "resume":
            changes, answer = [flags.lowered("paused")], "resumed"
        case _ if not whom or (order.about and not PERSON.fullmatch(whom)):
            changes, answer = [], "whom"
        case "block":
            changes, answer = [flags.raised("blocked", whom)], "blocked"
        case _:
            changes, answer = [flags.lowered("blocked", whom)], "unblocked"
    text = words(answer, name=said.person.name or said.person.id, person=whom, command=order.verb)
    return [*changes, notice(said.place, text, now)]
