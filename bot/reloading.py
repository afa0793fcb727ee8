"""Picks up edits to the desk. A bad edit leaves the last good desk running."""

import asyncio
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import thread_time

from bot.service import Service
from bot.settings import Mistake
from engine.agent import Agent
from tasks.problems import DeskError

log = logging.getLogger(__name__)

DESK_FILES = (".yaml", ".yml", ".md", ".py", ".json")
CPU_SHARE = 0.003  # spent on looking for edits, however many articles there are
QUIET_SECONDS = 0.3  # an editor or a `git pull` may still be writing


class Reloader:
    def __init__(self, folder: Path, build: Callable[[], Agent]) -> None:
        self._folder, self._build = folder, build
        self._seen, self._cost = self._look()
        self._is_bad = False

    async def watch(self, service: Service) -> None:
        await asyncio.sleep(self._cost / CPU_SHARE)
        files, self._cost = await asyncio.to_thread(self._look)
        if files != self._seen:
            while files != self._seen:
                self._seen = files
                await asyncio.sleep(QUIET_SECONDS)
                files, _ = await asyncio.to_thread(self._look)
            await self.reload(service)

    async def reload(self, service: Service) -> None:
        try:
            agent = await asyncio.to_thread(self._build)
        except (DeskError, Mistake) as error:
            self._is_bad = True
            await service.operator.tell("bad_reload", problems=error)
            return
        log.info("The desk was reloaded")
        was_bad, self._is_bad = self._is_bad, False
        await service.swap(agent)
        if was_bad:
            await service.operator.tell("reloaded")

    def _look(self) -> tuple[int, float]:
        """A digest of the desk's files, and the CPU seconds that it took."""
        began, found = thread_time(), set()
        for folder, folders, files in os.walk(self._folder):
            folders[:] = [name for name in folders if not name.startswith((".", "__")) and name != "tests"]
            for name in files:
                if name.endswith(DESK_FILES) and not name.startswith("."):
                    with suppress(OSError):  # deleted since it was listed
                        status = Path(folder, name).stat()
                        found.add((folder, name, status.st_mtime_ns, status.st_size))
        return hash(frozenset(found)), thread_time() - began
