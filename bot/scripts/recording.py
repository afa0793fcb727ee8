"""Writes a stored conversation as a script that expects what happened in it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from bot.mistake import Mistake
from bot.printable import one_line, printable_json
from bot.store.history import Conversation, Turn
from engine.events import Event, Linked, Pressed, Refused, Said, StaffPressed, StaffSaid
from engine.messages import Content, Post, StaffPost
from engine.ports import Entry
from tasks.desk import Desk
from tasks.jsonio import dumps

HEADER = """\
# Saved from a real conversation. It expects what happened there: change each `expect` that should have gone otherwise.
# The person's id and email are replaced. Their words, account and look-up results are not.
"""
NOTABLE_PAUSE = timedelta(minutes=1)
SAYS_CHARS = 120
TOLD_ENDINGS = ("done", "refused", "declined", "answered", "cancelled", "not_found")

type Line = dict[str, Any] | str
"""A step, or a comment."""


def as_script(conversation: Conversation, desk: Desk, name: str, account: str | None) -> str:
    person, place, turns = conversation.session.person, conversation.session.place, conversation.turns
    recorder = _Recorder(conversation)
    for turn in turns:
        recorder.take(turn)
    recorder.end_step()
    if not (person and place and any("expect" in line for line in recorder.lines if isinstance(line, dict))):
        raise Mistake("Nothing in this conversation can be replayed and checked.")

    stand_ins = {person.id: f"{place.channel}:customer"} | ({person.email: "me@example.com"} if person.email else {})
    known = {"user": person.id, "email": person.email, "account": account}
    start = turns[0].at.astimezone(desk.profile.zone)
    head = known | {"language": person.language, "today": str(start.date()), "at": f"{start:%H:%M}"}

    def written(pairs: Mapping[str, Any]) -> Iterator[str]:
        return (f"{key}: {_flow(value, stand_ins)}" for key, value in pairs.items())

    lines = [*written({"name": name.replace("_", " ").capitalize()} | {k: v for k, v in head.items() if v})]
    if recorder.first_answers:
        lines += ["calls:", *(f"  {line}" for line in written(recorder.first_answers))]
    lines.append("steps:")
    lines += [f"  # {line}" if isinstance(line, str) else f"  - {next(written(line))}" for line in recorder.lines]
    return HEADER + "\n".join(lines) + "\n"


@dataclass
class _Recorder:
    """A step lasts until the next thing that somebody does, so it takes in the outcome of a write that it starts."""

    conversation: Conversation
    lines: list[Line] = field(default_factory=list)
    first_answers: dict[str, Any] = field(default_factory=dict)
    answers: dict[str, Any] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    writes: int = 0
    found_done: set[str] = field(default_factory=set)  # proposals that staff settled, with no further write
    step: list[Line] = field(default_factory=list)
    changed: dict[str, Any] = field(default_factory=dict)  # calls that answered otherwise in this step
    expect: dict[str, Any] = field(default_factory=dict)
    has_case: bool = False
    last: Turn | None = None

    def take(self, turn: Turn) -> None:
        acts = list(self._acts(turn))
        if self.last and (pause := turn.at - self.last.at) >= NOTABLE_PAUSE:
            self.end_step()
            self.step.append({"wait": f"{round(pause / timedelta(minutes=1))} min"})
        if acts:
            self.end_step()
            self.step += acts
        self.last = turn
        for entry in turn.entries:
            self._note(entry, turn)
        for letter in turn.letters:
            if isinstance(letter.message, Post | StaffPost):
                self.labels |= {button.id: button.label for button in letter.message.content.buttons}

    def end_step(self) -> None:
        self.lines += [*([{"calls": self.changed}] if self.changed else []), *self.step]
        if self.expect and any(isinstance(line, dict) for line in self.step):
            self.lines.append({"expect": self.expect | {"writes": self.writes}})
        self.step, self.changed, self.expect = [], {}, {}

    def _acts(self, turn: Turn) -> Iterator[Line]:
        """Messages that were answered together are said together. What staff kept among themselves is left out."""
        relayed = {post.relays[1] for each in turn.letters if isinstance(post := each.message, Post) and post.relays}
        refused = {entry["by"] for entry in turn.entries if entry["kind"] == "press_refused"}
        texts: list[str] = []
        for event in turn.events:
            if isinstance(event, Said) and event.text and not event.text.startswith("/"):
                texts.append(event.text)
            else:
                yield from _said_together(texts)
                texts = []
                yield from self._act(event, relayed, refused)
            if isinstance(event, Said) and (event.files or event.edited):
                yield "A test cannot send a file or edit a message, as the person did here."
        yield from _said_together(texts)

    def _act(self, event: Event, relayed: set[str], refused: set[str]) -> Iterator[Line]:
        match event:
            case Said(text=text) if text:
                yield {"say": text}
            case Pressed(person=by, button=button) if button in self.labels and by.id not in refused:
                yield {"press": self.labels[button]}
            case StaffPressed(Pressed(person=by, button=button)) if button in self.labels and by.id not in refused:
                yield {"staff": {"press": self.labels[button]}}
            case StaffSaid(said=said) if said.ref in relayed and said.text:
                yield {"staff": {"say": said.text}}
            case Linked():
                yield "The person opened an account link here. In the test, `account` holds from the start."
            case Refused(why=why):
                yield f"A message was turned away here ({why})."

    def _note(self, entry: Entry, turn: Turn) -> None:
        match entry:
            case {"kind": "look_up", "call": call}:
                self._answer(call, entry.get("result"))
            case {"kind": "outcome", "outcome": {"type": "Objection", "reason": reason}}:
                self.step.append(
                    f"The recheck objected ({one_line(reason)}): put a `calls` step before this, to say why."
                )
            case {"kind": "outcome", "proposal": proposal, "outcome": outcome}:
                call = self.conversation.proposals[proposal].request.call
                trouble = {"Failed": "fails", "Unknown": "unknown"}.get(outcome["type"])
                if proposal not in self.found_done:
                    self.writes += 1
                    self._answer(call, {trouble: outcome["reason"]} if trouble else outcome.get("result"))
                self.expect["called"] = call
            case {"kind": "resolved", "proposal": proposal, "went_through": True}:
                self.found_done.add(proposal)
            case {"kind": "fault", "task": task, "reason": reason}:
                self.step.append(
                    f"{task} met a fault here ({one_line(reason)}). For a look-up's, answer `{{fails: why}}`."
                )
            case {"kind": "card", "values": values}:
                self.expect["card"] = values
            case {"kind": "decision", "decision": "Choose"}:
                if buttons := next((each.buttons for each in _to_person(turn) if each.buttons), None):
                    self.expect["buttons"] = [button.label for button in buttons]
            case {"kind": "asked", "field": name}:
                self.expect["asks"] = name
            case {"kind": "answer", "sources": [source, *_]}:
                self.expect["source"] = source
            case {"kind": "handoff", "team": team} if not self.has_case:
                self.expect["handed_to"], self.has_case = team, True
            case {"kind": "case", "event": "closed" | "lapsed"}:
                self.expect["handed_to"] = self.has_case = False
            case {"kind": "consent" | "approval" | "unanswered"}:
                self.expect["writes"] = self.writes
            case {"kind": "task_ended", "how": how} if how in TOLD_ENDINGS:
                if text := next(filter(None, (each.text or each.heading for each in _to_person(turn))), None):
                    self.expect["says"] = text.splitlines()[0][:SAYS_CHARS]

    def _answer(self, call: str, answer: Any) -> None:
        if self.answers.get(call, answer) != answer:
            self.changed[call] = answer
        self.first_answers.setdefault(call, answer)
        self.answers[call] = answer


def _said_together(texts: list[str]) -> list[Line]:
    return [{"say": "\n".join(texts)}] if texts else []


def _to_person(turn: Turn) -> Iterator[Content]:
    return (letter.message.content for letter in turn.letters if isinstance(letter.message, Post))


def _flow(value: Any, stand_ins: Mapping[str, str]) -> str:
    """YAML on one line, with quotes wherever text could be read as something else."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key, {})}: {_flow(each, stand_ins)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(_flow(each, stand_ins) for each in value) + "]"
    if not isinstance(value, str):
        return dumps(value)
    text = value
    for real, other in stand_ins.items():
        text = re.sub(rf"(?<![\w-]){re.escape(real)}(?![\w-])", other, text)
    is_plain = re.fullmatch(r"[^\W\d][\w .'-]*\w", text) and text.lower() not in ("true", "false", "null")
    return text if is_plain else printable_json(text)
