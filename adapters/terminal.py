"""The terminal: one person, and every team's desk beside them. Buttons are numbered choices."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import count

from adapters.channel import Arrival
from adapters.textual import Textual
from engine.events import File, Person, Place, Pressed, Said, conversation_id
from engine.messages import Button, Content, new_id

TERMINAL_MARK = "terminal-"  # begins the id of a conversation here, so that a server leaves its turns alone
FIRST_STAFF_NUMBER = 101  # far from the small numbers that a person gives as answers
STAFF_COMMAND = re.compile(r"/staff\s+(.*)", re.DOTALL)
# Control and direction characters could move the cursor, or make a card read as something else.
UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def conversation_with(user: str) -> str:
    return TERMINAL_MARK + conversation_id("terminal", user)


@dataclass(frozen=True)
class Choice:
    place: Place
    ref: str
    content: Content
    button: Button


class Terminal(Textual):
    name = "terminal"

    def __init__(
        self,
        write: Callable[[str], None],
        user: str = "me",
        staff: Mapping[str, str] | None = None,
        styled: bool = False,
    ) -> None:
        """`staff` gives the id that the person plays in each team's chat. Without it, staff's buttons are not drawn."""
        self.conversation = conversation_with(user)
        self._write, self._staff, self._styled = write, staff, styled
        self._person, self._place = Person(f"terminal:{user}"), Place("terminal", f"@{user}")
        self._choices: dict[int, Choice] = {}
        self._thread: Place | None = None  # where `/staff` speaks
        self._answered = False  # whether the person has typed since they were last written to

    def read(self, line: str, now: datetime) -> Arrival | None:
        """What a typed line means. None if it is `/staff` and there is no thread to speak in."""
        event: Said | Pressed
        if line.isdecimal() and len(line) < 6 and (choice := self._choices.get(int(line))):
            event = Pressed(now, self._speaker(choice.place), choice.place, choice.button.id)
            self._thread = self._thread if choice.place.private else choice.place
        elif staff := STAFF_COMMAND.fullmatch(line):
            if self._thread is None:
                return None
            event = Said(now, self._speaker(self._thread), self._thread, new_id(), staff[1], addressed=False)
        else:
            event = Said(now, self._person, self._place, new_id(), line)
        if not event.place.private:
            return Arrival(new_id(), conversation_with(f"staff {event.place.chat}"), event)
        self._answered = True
        return Arrival(new_id(), self.conversation, event)

    async def post(self, place: Place, content: Content) -> str:
        return self.show(place, new_id(), content)

    async def open_thread(self, chat: str, content: Content) -> tuple[Place, str]:
        place = Place(self.name, chat, new_id(), private=False)
        return place, await self.post(place, content)

    async def rewrite(self, place: Place, ref: str, content: Content) -> None:
        """What was printed cannot change, so only new buttons are printed."""
        old = next((choice for choice in self._choices.values() if choice.ref == ref), None)
        self._drop(lambda choice: choice.ref == ref)
        if old and content.buttons:
            self.show(old.place, ref, Content(content.text, buttons=content.buttons))

    async def whisper(self, place: Place, person: str, receipt: str | None, text: str) -> None:
        self._print(place, [text])

    async def mark_delivered(self, place: Place, ref: str) -> None:
        self._print(place, ["✓"])

    async def upload(self, place: Place, file: File, data: bytes) -> None:
        self._print(place, [f"📎 {file.name}"])

    def show(self, place: Place, ref: str, content: Content) -> str:
        if place.private and self._answered:
            # Earlier choices lapse, so that a number can be an answer. A card's last until other buttons come.
            self._drop(lambda choice: choice.place.private and not choice.content.buttons[0].primary)
            if content.buttons:
                self._drop(lambda choice: choice.place.private)
                self._answered = False
        elif not place.private and content.buttons:
            self._drop(lambda choice: choice.place == place)
            self._thread = place
        lines = content.plain().split("\n")
        buttons = content.buttons if place.private or self._staff is not None else ()
        free = (number for number in count(1 if place.private else FIRST_STAFF_NUMBER) if number not in self._choices)
        numbered = {next(free): Choice(place, ref, content, button) for button in buttons}
        self._choices |= numbered
        choices = "  ".join(f"[{number}] {choice.button.label}" for number, choice in numbered.items())
        self._print(place, [*lines, choices] if choices else lines, bold=len((content.heading or "").splitlines()))
        return ref

    def _drop(self, lapses: Callable[[Choice], bool]) -> None:
        self._choices = {number: choice for number, choice in self._choices.items() if not lapses(choice)}

    def _speaker(self, place: Place) -> Person:
        if place.private:
            return self._person
        return Person((self._staff or {}).get(place.chat, "terminal:staff"), "Sam")

    def _print(self, place: Place, lines: list[str], bold: int = 0) -> None:
        lines = harmless("\n".join(lines)).split("\n")
        margin = "" if place.private else f"    {harmless(place.chat)} │ "
        if self._styled:
            lines = [f"\x1b[1m{line}\x1b[0m" if index < bold else line for index, line in enumerate(lines)]
            margin = margin and f"\x1b[36m{margin}\x1b[0m"
        self._write("".join(f"{margin}{line}\n" for line in lines) + "\n")
