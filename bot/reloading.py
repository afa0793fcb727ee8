"""Picks up edits to the desk. A bad edit leaves the last good desk running."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from time import thread_time

from bot.mistake import Mistake
from bot.service import Service
from engine.agent import Agent
from engine.knowledge.articles import READERS
from tasks.problems import DeskError

log = logging.getLogger(__name__)

DESK_FILES = (".yaml", ".yml", ".py", ".json", *READERS)
NOT_THE_DESKS = ("tests", "venv", "node_modules")  # folders beside desk.yaml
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
        except Exception as error:
            if not isinstance(error, DeskError | Mistake):
                log.exception("Loading the edited desk crashed")
            self._is_bad = True
            await service.operator.tell("bad_reload", problems=str(error) or type(error).__name__)
            return
        log.info("The desk was reloaded")
        was_bad, self._is_bad = self._is_bad, False
        await service.swap(agent)
        if was_bad:
            await service.operator.tell("reloaded")

    def _look(self) -> tuple[int, float]:
        """A digest of the desk's files, and the CPU seconds that it took."""
        began, found = thread_time(), set()
        for path in _files_of(self._folder):
            with suppress(OSError):  # deleted since it was listed
                status = path.stat()
                found.add((path, status.st_ctime_ns, status.st_size))  # a copy can keep the old file's mtime
        return hash(frozenset(found)), thread_time() - began


def _files_of(desk: Path) -> Iterator[Path]:
    """As the loader does, this follows a link such as `articles` beside desk.yaml, and none further down."""
    for top in desk.glob("[!.]*"):
        if top.name not in NOT_THE_DESKS:
            if _is_read(top):
                yield top
            for folder, folders, files in top.walk():
                folders[:] = [name for name in folders if not name.startswith(".")]
                yield from filter(_is_read, (folder / name for name in files))


def _is_read(path: Path) -> bool:
    return path.name.lower().endswith(DESK_FILES) and not path.name.startswith(".")
