"""What a decider can propose. None of it writes anything."""

from dataclasses import dataclass, field
from datetime import date

from engine.actions.action import Found
from engine.events import File
from engine.forms.filling import Answers
from engine.knowledge import Passage
from tasks.values import Stored, Value


@dataclass(frozen=True, slots=True)
class Heard:
    """A burst of messages, as one."""

    text: str
    day: date
    files: tuple[File, ...] = ()
    replaces: str | None = None  # what the message said before it was edited
    lines: int = 0  # how many at the end of the history it is


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    sources: tuple[Found, ...] = ()


@dataclass(frozen=True, slots=True)
class SmallTalk:
    text: str
    with_menu: bool = False


@dataclass(frozen=True, slots=True)
class NoAnswer:
    text: str = ""


@dataclass(frozen=True, slots=True)
class FalseClaim:
    """The model announced something that only a receipt may. `text` is what is left of its words."""

    text: str


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    options: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Choose:
    """It may be any of these tasks or passages."""

    choices: tuple[str | Passage, ...]


@dataclass(frozen=True, slots=True)
class Request:
    task: str
    answers: Answers = field(default_factory=dict)
    then: tuple[Request, ...] = ()
    amend: bool | None = None  # for a document task: whether this corrects the last result

    @property
    def values(self) -> dict[str, Stored]:
        """The answers that are beyond doubt."""
        return {name: answer.stored for name, answer in self.answers.items() if isinstance(answer, Value)}


@dataclass(frozen=True, slots=True)
class Cancel:
    pass


@dataclass(frozen=True, slots=True)
class HandOff:
    reason: str
    team: str | None = None
    urgent: bool = False


@dataclass(frozen=True, slots=True)
class Unclear:
    """Nothing in it was understood."""


@dataclass(frozen=True, slots=True)
class Pause:
    """The person needs a moment."""


@dataclass(frozen=True, slots=True)
class AnswerOr:
    """It may be the free text that the open form asked for, or else another request, a change of mind, or neither."""

    field: str
    value: Stored
    otherwise: Request | Cancel | Unclear


@dataclass(frozen=True, slots=True)
class Several:
    """Answers to questions, each with the words that asked, and then what the rest of the message calls for."""

    answers: tuple[tuple[str, Reply | None], ...]
    then: Decision | None


Decision = (
    Reply | SmallTalk | NoAnswer | FalseClaim | Question | Choose | Request | Cancel | HandOff | Unclear | Pause
    | AnswerOr | Several
)  # fmt: skip
