"""Follows one conversation's log, and finds what the person asked for and how each thing ended.

A chat on Telegram never ends, so it is requests that are counted: tasks, questions, and asking for a person.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from engine.ports import Entry
from engine.states import State

type Outcome = Literal["settled", "handed off", "went quiet", "unanswered", "stopped", "still open"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome.__value__)
QUESTION, PERSON = "a question", "asking for staff"  # no task's name has a space
QUIET_SECONDS = 3600

_ENDINGS: dict[str, Outcome] = {
    "done": "settled",
    "answered": "settled",
    "abandoned": "went quiet",
    "dropped": "went quiet",
}
_NEEDS_STAFF = ("handed_off", "failed", "sent", "not_resent")


@dataclass(slots=True)
class Request:
    about: str  # a task's name, QUESTION or PERSON
    at: float
    outcome: Outcome = "went quiet"
    is_vague: bool = False  # the bot asked what was meant, so whatever follows takes its place


@dataclass
class Requests:
    tasks: list[Request] = field(default_factory=list)
    question: Request | None = None  # the latest, whose fate what follows may still decide
    last_at: float = 0
    has_case: bool = False

    def take(self, at: float, entries: Sequence[Entry]) -> Iterator[Request]:
        """The requests that this turn ends."""
        kinds, again = {entry["kind"] for entry in entries}, _started_again(entries)
        if at - self.last_at > QUIET_SECONDS and "feedback" not in kinds:
            yield from self._end_question()
        self.last_at = at
        for entry in entries:
            match entry["kind"]:
                case "task_started":
                    yield from self._next_question(None)
                    if entry["task"] not in again:
                        self.tasks.append(Request(entry["task"], at))
                case "task_ended" if entry["how"] != "stopped" or entry["task"] not in again:
                    yield from self._end_task(entry["task"], entry["how"], bool(kinds & {"handoff", "case"}))
                case "state" if request := self._open(entry["task"]):
                    is_out_of_their_hands = entry["to"] in (State.APPROVING, State.EXECUTING)
                    request.outcome = "still open" if is_out_of_their_hands else "went quiet"
                case "decision" if entry["decision"] in ("Choose", "Question") and not self.tasks:
                    yield from self._next_question(Request(QUESTION, at, is_vague=True))
                case "answer":
                    yield from self._next_question(Request(QUESTION, at))
                case "unanswered" if "feedback" not in kinds:
                    yield from self._next_question(Request(QUESTION, at, "unanswered"))
                case "feedback" if self.question:
                    self.question.outcome = "settled" if entry["helped"] else "unanswered"
                case "handoff":
                    if not any(each.get("how") in _NEEDS_STAFF for each in entries):
                        yield from self._ask_for_staff(at)
                    self.has_case = True
                case "case":
                    self.has_case = entry["event"] == "taken"

    def rest(self, now: float) -> Iterator[Request]:
        """Those that the log leaves unfinished."""
        for request in filter(None, (self.question, *self.tasks)):
            if request.outcome == "went quiet" and now - self.last_at <= QUIET_SECONDS:
                request.outcome = "still open"
            yield request

    def _end_task(self, task: str, how: str, has_staff: bool) -> Iterator[Request]:
        if request := self._open(task):
            self.tasks.remove(request)
            if how in _NEEDS_STAFF and has_staff:
                request.outcome = "handed off"
            else:
                request.outcome = _ENDINGS.get(how, "stopped")
            yield request

    def _ask_for_staff(self, at: float) -> Iterator[Request]:
        if self.question and self.question.outcome != "settled":
            self.question.outcome = "handed off"
            yield from self._end_question()
        elif not self.has_case:
            yield Request(PERSON, at, "handed off")

    def _open(self, task: str) -> Request | None:
        return next((request for request in self.tasks if request.about == task), None)

    def _next_question(self, question: Request | None) -> Iterator[Request]:
        if self.question and not self.question.is_vague:
            yield self.question
        self.question = question

    def _end_question(self) -> Iterator[Request]:
        if self.question:
            yield self.question
        self.question = None


def _started_again(entries: Sequence[Entry]) -> set[str]:
    """A task that the recheck stopped starts again at once, and is still the same request."""
    stopped = {entry["task"] for entry in entries if entry.get("how") == "stopped"}
    return stopped and stopped & {entry["task"] for entry in entries if entry["kind"] == "task_started"}
