"""What the terminal and HTTP have in common: any length of text, and none of a chat platform's extras."""

import asyncio

from adapters.channel import Inbox, Undeliverable
from engine.events import File, Place
from engine.messages import Content


class Textual:
    bursts = False
    trouble: str | None = None

    async def listen(self, inbox: Inbox) -> None:
        """Whoever reads the keyboard or the socket brings the events."""
        await asyncio.Event().wait()

    def split(self, content: Content) -> list[Content]:
        return [content]

    async def erase(self, place: Place, ref: str) -> None: ...

    async def mark_delivered(self, place: Place, ref: str) -> None: ...

    async def typing(self, place: Place, ref: str) -> None: ...

    async def download(self, file: File) -> bytes:
        raise Undeliverable("this channel carries no files")

    async def close(self) -> None: ...
