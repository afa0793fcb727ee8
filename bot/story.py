"""The audit trail in words, for `log`, `chat --trace` and the transcripts of `test`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import Any

from babel.dates import format_timedelta

from adapters.terminal import harmless
from bot.printable import one_line, spelled
from engine.events import Event, Pressed, Refused, Said, StaffPressed, StaffSaid
from engine.messages import Message, Post, StaffPost, Whisper
from engine.ports import Entry, TurnResult
from engine.proposal import Proposal
from tasks.jsonio import dumps, loads
from tasks.loader.yaml_file import read_yaml

MARGIN = 8


@cache
def _wording() -> dict[str, Any]:
    return dict(read_yaml(Path(__file__).with_suffix(".yaml")).data)


def as_stored(entries: Sequence[Entry]) -> list[Entry]:
    """A running turn's entries hold objects. Stored ones are plain data, which is what every reader expects."""
    stored: list[Entry] = loads(dumps(entries))
    return stored


def tell(entry: Entry) -> str:
    """A stored entry as one harmless line, or nothing if it only repeats another."""
    sentence = _wording()["entries"].get(entry["kind"])
    if isinstance(sentence, dict):
        sentence = sentence.get(spelled(entry.get(sentence["by"])))
    details = {name: value for name, value in entry.items() if name != "kind"}
    if "attempts" in details:
        details["attempts"] = _attempts(details["attempts"])
    if "sources" in details:
        details["sources"] = ", ".join(details["sources"])
    for name in details.keys() & {"how", "why"}:  # codes, such as `card_replaced`
        details[name] = str(details[name]).removeprefix("card_").replace("_", " ")
    with suppress(KeyError):
        if sentence is not None:
            return _fill(sentence, details)
    return f"{entry['kind']}: {one_line(spelled(details))}"  # written by another version


def _attempts(attempts: Sequence[Entry]) -> str:
    tokens = sum(attempt["prompt_tokens"] + attempt["completion_tokens"] for attempt in attempts)
    problems = " / ".join(attempt["problem"] for attempt in attempts if attempt["problem"])
    return _words(
        "attempt" if len(attempts) == 1 else "attempts", calls=len(attempts), tokens=tokens, problems=problems
    )


def _words(key: str, /, **details: Any) -> str:
    return _fill(_wording()["events"][key], details)


def _fill(sentence: str, details: Entry) -> str:
    shown = {name: one_line(spelled(value)) for name, value in details.items() if value not in (None, "", {})}
    kept = re.sub(r"\[(.*?{(\w+)}.*?)\]", lambda part: part[1] if part[2] in shown else "", sentence)
    return kept.format_map(dict.fromkeys(details, "") | shown)


@dataclass
class Story:
    """Tells a conversation in order. Every line has a margin, so no message can pose as a part of the record."""

    proposals: dict[str, Proposal] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)  # of the buttons shown so far

    def of_event(self, event: Event) -> Iterator[str]:
        match event:
            case Said():
                yield from _speech("person", _text(event))
            case Pressed():
                yield from _speech("person", self._press(event))
            case StaffSaid(said=said):
                yield from _speech("staff", f"{said.person.id}: {_text(said)}")
            case StaffPressed(pressed):
                yield from _speech("staff", f"{pressed.person.id} {self._press(pressed)}")
            case Refused(why=why):
                yield _note(_words("refused", why=why))

    def of_result(self, result: TurnResult) -> Iterator[str]:
        """What a turn that has just ended understood and did."""
        self.proposals |= {effect.id: effect for effect in result.effects if isinstance(effect, Proposal)}
        return self.of_entries(as_stored(result.log))

    def of_entries(self, entries: Sequence[Entry]) -> Iterator[str]:
        for entry in entries:
            if entry["kind"] == "outcome":
                yield from map(_note, self._write(entry["proposal"], entry["outcome"]))
            elif line := tell(entry):
                yield _note(line)

    def of_message(self, message: Message, state: str = "sent") -> Iterator[str]:
        fate = [] if state == "sent" else [_words(state)]
        if isinstance(message, Whisper):
            yield from _speech("bot", _words("whisper", person=message.person, text=message.text), *fate)
        elif isinstance(message, Post | StaffPost):
            content = message.content
            self.labels |= {button.id: button.label for button in content.buttons}
            files = [f"📎 {file.name}" for file in message.files]
            buttons = " ".join(f"[{button.label}]" for button in content.buttons)
            who = "bot" if isinstance(message, Post) else "to staff"
            yield from _speech(who, content.plain(), *files, buttons, *fate)

    def of_pause(self, length: timedelta) -> str:
        return _note(_words("pause", length=format_timedelta(length, threshold=2, locale="en")))

    def _press(self, pressed: Pressed) -> str:
        label = self.labels.get(pressed.button)
        return _words("pressed", label=f"[{label}]" if label else _words("old_button"))

    def _write(self, proposal_id: str, outcome: Entry) -> Iterator[str]:
        if (proposal := self.proposals.get(proposal_id)) and outcome["type"] != "Objection":
            yield _words("sent", call=proposal.request.call, arguments=loads(dumps(proposal.request.arguments)))
        yield _words(outcome["type"], **outcome)


def _text(said: Said) -> str:
    text = "\n".join(filter(None, [said.text, *(f"📎 {file.name}" for file in said.files)]))
    return _wording()["events"]["edited"].format(text=text) if said.edited else text


def _speech(who: str, *parts: str) -> Iterator[str]:
    for line in harmless("\n".join(filter(None, parts))).splitlines():
        yield f"{who:>{MARGIN}} │ {line}"
        who = ""


def _note(text: str) -> str:
    return f"{'':>{MARGIN}} · {text}"
