"""`frontdesk serve`: every channel whose setting is present, until a signal says to stop."""

import asyncio
import logging
import resource
import signal
from collections.abc import Collection
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from adapters.http import Http
from adapters.terminal import TERMINAL_MARK, Terminal
from bot.assembly import TOKEN_SETTINGS, build_agent, build_channels
from bot.documents import drop_old_runs
from bot.logs import start_logging
from bot.mistake import Mistake
from bot.reloading import Reloader
from bot.server import serving
from bot.service import EXPIRE_SECONDS, repeating, running
from bot.settings import Settings
from bot.store.pending import Job
from engine.agent import Agent
from tasks.loader import load_desk

log = logging.getLogger(__name__)


def run(folder: Path) -> None:
    settings = Settings.of(folder)
    start_logging(settings, structured=True)
    _allow_many_sockets()
    asyncio.run(_serve(settings))


async def _serve(settings: Settings) -> None:
    platforms = build_channels(settings)
    build = partial(_build, settings, [platform.name for platform in platforms])
    reloader = Reloader(settings.folder, build)
    agent = build()
    if not platforms and not settings.get("FRONTDESK_API_KEY"):
        log.warning("No channel is set up: set TELEGRAM_BOT_TOKEN, SLACK_BOT_TOKEN or FRONTDESK_API_KEY.")
    console = Terminal(partial(print, end="", flush=True))
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)

    async with AsyncExitStack() as stack:
        service = await stack.enter_async_context(
            running(agent, settings.database, [*platforms, Http(), console], takes=_is_ours, lease=settings.lease)
        )
        webhooks = [route for platform in platforms for route in platform.routes(service.intake)]
        address = await stack.enter_async_context(serving(service, settings, webhooks))
        await stack.enter_async_context(repeating(partial(reloader.watch, service), 1))
        await stack.enter_async_context(repeating(partial(asyncio.to_thread, drop_old_runs, settings), EXPIRE_SECONDS))
        log.info("Serving", extra={"listen": address, "channels": [platform.name for platform in platforms]})
        await stop.wait()
        log.info("Stopping")


def _build(settings: Settings, platforms: Collection[str]) -> Agent:
    desk = load_desk(settings.folder)
    for name, team in desk.profile.teams.items():
        channel = team.desk.partition(":")[0]
        if channel == "terminal":
            log.warning("The team %s is at the terminal: its cases are printed here, and nobody can answer them.", name)
        elif channel not in platforms:
            raise Mistake(f"The team {name} works at {team.desk}, but {TOKEN_SETTINGS[channel]} is not set.")
    agent = build_agent(desk, settings)
    if agent.knowledge.notice:
        log.warning(agent.knowledge.notice)
    return agent


def _is_ours(job: Job) -> bool:
    return not job.conversation.startswith(TERMINAL_MARK)


def _allow_many_sockets() -> None:
    """Each model call in flight holds one, and the usual soft limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 10_240 if hard < 0 else min(hard, 65_536)), hard))
