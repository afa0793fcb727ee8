"""Frontdesk as real processes, with none of the developer's own settings, so that no real service is ever called.

async with Serve(desk, **telegram.environ, **shop.environ) as server:  # leaving it is a `kill -9`
    await server.restart()  # `kill -9`, and start again
    await server.client.get("/healthz")  # with the API key
    await server.logged("A write ended")
    assert await server.stop() == 0  # SIGTERM
"""

import asyncio
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, STDOUT

import aiohttp

from tests.fakes.platform import Signal

KEY = "the-api-key"
FRONTDESK = ("-c", "from bot.cli import app; app()")
PATIENCE = 90  # seconds, for a start on a busy machine


def environment(**settings):
    theirs = ("FRONTDESK_", "OPENAI_", "TELEGRAM_", "SLACK_")
    return {name: value for name, value in os.environ.items() if not name.startswith(theirs)} | settings


async def launch(program, arguments, settings):
    command = (sys.executable, *program, *map(str, arguments))
    pipes = {"stdin": PIPE, "stdout": PIPE, "stderr": STDOUT, "limit": 2**24}
    return await asyncio.create_subprocess_exec(
        *command, env=environment(**settings), cwd=Path(__file__).parents[2], **pipes
    )


async def frontdesk(*arguments, stdin="", **settings):
    """The command's exit status, and all that it printed."""
    process = await launch(FRONTDESK, arguments, settings)
    printed, _ = await process.communicate(stdin.encode())
    return process.returncode, printed.decode()


class Serve:
    def __init__(self, desk, program=FRONTDESK, **settings):
        """`program` is what Python is given to run in place of the plain command."""
        self.desk, self.program = desk, program
        self.settings = {"FRONTDESK_LISTEN": "127.0.0.1:0", "FRONTDESK_API_KEY": KEY} | settings
        self.log = []  # every line printed, over all restarts
        self.process = self.client = None
        self._unread, self._printed = 0, Signal()

    async def __aenter__(self):
        try:
            return await self.start()
        except BaseException:
            await self.kill()
            raise

    async def __aexit__(self, *_):
        await self.kill()

    async def spawn(self):
        return await launch(self.program, ("serve", self.desk), self.settings)

    async def launch(self):
        """Start, without waiting until it serves."""
        self.process = await self.spawn()
        self._unread, self._reading = len(self.log), asyncio.create_task(self._read())

    async def start(self):
        await self.launch()
        first = self._unread
        self.url = f"http://{(await self.logged('Serving'))['listen']}"
        self._unread = first  # work begins before that line
        self.client = aiohttp.ClientSession(self.url, headers={"Authorization": f"Bearer {KEY}"})
        return self

    async def logged(self, words):
        """The next log entry with those words."""

        def find():
            for number in range(self._unread, len(self.log)):
                if words in self.log[number]:
                    self._unread = number + 1
                    return json.loads(self.log[number])
            assert not self.process.stdout.at_eof(), f"it ended without {words!r}: {''.join(self.log[-20:])}"
            return None

        return await self._printed.until(find, PATIENCE)

    async def ended(self):
        """Wait for the exit status."""
        await asyncio.shield(self._reading)
        if self.client:
            await self.client.close()
        return await self.process.wait()

    async def stop(self):
        self.process.terminate()
        return await self.ended()

    async def kill(self):
        if self.process:
            with suppress(ProcessLookupError):
                self.process.kill()
            await self.ended()

    async def restart(self):
        await self.kill()
        await self.start()

    async def _read(self):
        async for line in self.process.stdout:
            self.log.append(line.decode())
            self._printed.fire()
        self._printed.fire()
