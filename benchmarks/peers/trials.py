"""One measurement of one contender. It runs in that contender's own process, on a new database."""

import asyncio
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from benchmarks import demo
from benchmarks.conversations import Customers
from benchmarks.measuring import stored_bytes
from bot.assembly import build_knowledge
from bot.settings import Settings
from engine.deciders.model import NEAREST_PASSAGES
from engine.knowledge import Scope
from engine.model import fence
from tasks import bundled
from tasks.loader import load_desk

TURNS = 3  # in a conversation of either kind
PEERS = {"LangGraph": "with_langgraph", "OpenAI Agents SDK": "with_openai_agents", "Pydantic AI": "with_pydantic_ai"}


@dataclass(frozen=True)
class Trial:
    workload: str  # a method of Customers
    conversations: int
    at_once: int
    latency: float = 0
    searches_first: bool = False  # a peer is handed the articles, and needs no tool call to find them
    bursts: bool = False  # Frontdesk keeps its default `burst_wait`


@dataclass(frozen=True)
class Measured:
    """Each is for one conversation."""

    seconds: float
    cpu_seconds: float
    stored_bytes: float
    calls: float
    cacheable_tokens: float
    fresh_tokens: float


class SearchingFirst:
    def __init__(self, peer):
        self.peer = peer

    async def say(self, user, text):
        return await self.peer.say(user, text, await search(text))


@cache
def _knowledge():
    desk = load_desk(bundled.folder("shop"))
    return build_knowledge(desk, Settings(desk.folder, {}))


async def search(query):
    passages = await _knowledge().search(query, Scope(frozenset(), None), NEAREST_PASSAGES)
    return "\n".join(fence(f"article id: {each.article}", f"{each.heading}\n{each.text}") for each in passages)


@asynccontextmanager
async def opened(contender, trial, database, model):
    if contender in PEERS:
        model_url = model.url(trial.latency)
        async with import_module(f"benchmarks.peers.{PEERS[contender]}").opened(database, model_url, search) as peer:
            yield SearchingFirst(peer) if trial.searches_first else peer
    else:
        async with demo.opened(database, model.environ(trial.latency), bursts=trial.bursts) as bot:
            yield bot


customers = cache(Customers)  # one for the process, so that no message ever comes twice


def measure(contender, trial, model):
    with TemporaryDirectory() as folder:
        return asyncio.run(_measure(contender, trial, model, Path(folder, "bot.db")))


async def _measure(contender, trial, model, database):
    talk, count = getattr(customers(), trial.workload), trial.conversations
    async with opened(contender, trial, database, model) as bot:

        async def lane():
            for _ in range(count // trial.at_once):
                await talk(bot, uuid4().hex[:10])

        if not trial.latency:  # the slow trials come last, when the process is warm
            await talk(bot, uuid4().hex[:10])
        model.take_tally()
        stored, cpu, began = stored_bytes(database), time.process_time(), time.perf_counter()
        await asyncio.gather(*(lane() for _ in range(trial.at_once)))
        seconds, cpu, tally = time.perf_counter() - began, time.process_time() - cpu, model.take_tally()
    totals = seconds, cpu, stored_bytes(database) - stored, tally["calls"], tally["cacheable"], tally["fresh"]
    return Measured(*(total / count for total in totals))
