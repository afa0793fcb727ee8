"""All that a conversation remembers between turns. Every part is capped, so a turn's cost stays flat."""

from datetime import date, datetime
from typing import Any, Literal, get_args

from msgspec import Struct

from engine.events import File, Person, Place
from engine.messages import Content
from engine.proposal import Approval, Proposal
from engine.states import State

MAX_LINES = 24
MAX_LINE_CHARS = 1_000
MAX_FORMS = 6
MAX_CONFIRMED = 20
MAX_FILES = 20
MAX_RECEIPTS = 3


def clipped(text: str) -> str:
    return text if len(text) <= MAX_LINE_CHARS else text[:MAX_LINE_CHARS] + "…"


class Line(Struct, array_like=True):
    who: Literal["person", "bot", "staff"]
    text: str
    day: date | None = None  # what "last Friday" is counted from
    ref: str | None = None  # finds the line again when its message is edited


type ByPerson = Literal[
    "confirm", "change", "cancel", "fill", "reask", "resume", "start", "instead", "replace", "article", "answer",
    "human", "helped", "unhelpful", "other", "dismiss", "forget", "spent",
]  # fmt: skip
type ByStaff = Literal["take", "hand_back", "close", "approve", "decline", "went_through", "send_again"]


class Intent(Struct, frozen=True, array_like=True):
    """What a button means. The button itself carries only an opaque id."""

    do: ByPerson | ByStaff
    about: str = ""  # a form, proposal or case; the button dies with it
    value: Any = None

    @property
    def is_for_staff(self) -> bool:
        return self.do in get_args(ByStaff.__value__)


class Doubt(Struct, frozen=True, omit_defaults=True):
    """Why a field has to be asked for, even if it is optional or has a default."""

    why: str  # `ambiguous`, `untraced`, `change`, or the reason that a value is invalid
    candidates: tuple[Any, ...] = ()


class Card(Struct, omit_defaults=True):
    """A proposal as the person sees it."""

    proposal: Proposal
    post: str
    content: Content
    approvals: tuple[Approval, ...] = ()
    button_only: bool = False
    files: int = 0  # that the request says have come with it
    was_unknown: bool = False
    let_through_in: list[tuple[str, str]] = []  # the team and thread of each review that wants to hear how it ends
    looked_up: dict[str, Any] = {}  # what the receipt's template will need


class Chase(Struct):
    """Reminders to a team that has not answered."""

    team: str
    due: datetime | None
    sent: int = 0


class Review(Struct):
    """A question to a team: whether to approve a write, or whether it went through."""

    thread: str
    post: str
    content: Content
    chase: Chase
    expires: datetime | None


class Form(Struct, omit_defaults=True):
    id: str
    task: str
    version: int
    fingerprint: str
    touched: datetime
    state: State = State.INIT
    values: dict[str, Any] = {}  # what the person gave; defaults are worked out afresh each time
    doubts: dict[str, Doubt] = {}
    opening: str = ""  # the message that began it, which may serve as a text field
    asked: str | None = None
    asks: int = 0  # times in a row that `asked` was asked
    strikes: int = 0  # replies in a row that brought nothing
    card: Card | None = None
    review: Review | None = None

    @property
    def held(self) -> dict[str, Any]:
        """The values as the person last saw them, with the defaults if there is a card."""
        return self.card.proposal.values if self.card else self.values


class Case(Struct, omit_defaults=True):
    """A hand-off. While there is one the conversation is queued; once it has a taker, it is theirs."""

    id: str
    post: str
    content: Content
    chase: Chase
    lapses: datetime
    urgent: bool = False
    taker: Person | None = None
    status_post: str = ""  # the latest word in the thread on who has it, which bears the buttons too
    noted_at: datetime | None = None  # the rest of an album whose caption is a note stays inside too


class Receipt(Struct, array_like=True):
    task: str
    text: str


class Record(Struct):
    """The latest result of a document task, which a follow-up may amend."""

    task: str
    version: int
    data: dict[str, Any]


class Session(Struct, omit_defaults=True):
    id: str
    person: Person | None = None
    place: Place | None = None
    language: str = ""
    history: list[Line] = []
    memory: dict[str, Any] = {}
    forms: list[Form] = []  # the first is open; the rest wait their turn
    confirmed: list[Form] = []  # waiting for an approver or an outcome
    receipts: list[Receipt] = []
    setback: Receipt | None = None  # the latest confirmed request, if it was not carried out
    record: Record | None = None
    case: Case | None = None
    files: list[File] = []  # not yet seen by staff
    buttons: dict[str, Intent] = {}
    last_post: str = ""  # empty once the person has spoken since
    last_buttons: dict[str, str] = {}  # that post's button ids, by label
    undecided: str = ""  # the message that those buttons ask about
    misses: int = 0  # look-ups in a row that found nothing of theirs
    confusions: int = 0  # messages in a row that were not understood
    told_languages: bool = False
    tokens: tuple[date, int] | None = None  # spent on that day

    @property
    def form(self) -> Form | None:
        return self.forms[0] if self.forms else None

    @property
    def owner(self) -> Literal["bot", "queued", "taken"]:
        if self.case and self.case.taker:
            return "taken"
        return "queued" if self.case and self.case.chase.due else "bot"

    @property
    def busy(self) -> bool:
        return bool(self.confirmed or self.case)

    def awaiting_approval(self, task: str | None = None) -> Form | None:
        """The latest request that waits for an approver."""
        waiting = (form for form in reversed(self.confirmed) if form.state == State.APPROVING)
        return next((form for form in waiting if task in (None, form.task)), None)

    def form_for(self, task: str) -> Form | None:
        """The task's form, among those that are not confirmed yet."""
        return next((form for form in self.forms if form.task == task), None)

    def form_about(self, subject: str) -> Form | None:
        """The form with this id, proposal or review thread."""
        for form in (*self.forms, *self.confirmed):
            if subject in (form.id, form.card and form.card.proposal.id, form.review and form.review.thread):
                return form
        return None

    def wake_at(self) -> datetime | None:
        times = [self.case.chase.due, self.case.lapses] if self.case else []
        for form in self.confirmed:
            if form.review:
                times += [form.review.chase.due, form.review.expires]
        return min(filter(None, times), default=None)

    def remove(self, form: Form) -> None:
        """Take the form out of whichever list it is in."""
        self.forms = [other for other in self.forms if other is not form]
        self.confirmed = [other for other in self.confirmed if other is not form]

    def spent_on(self, day: date) -> int:
        """A model's tokens."""
        return self.tokens[1] if self.tokens and self.tokens[0] == day else 0

    def spend(self, day: date, tokens: int) -> None:
        self.tokens = day, self.spent_on(day) + tokens

    def remember(self, line: Line) -> None:
        line.text = clipped(line.text)
        self.history = [*self.history[1 - MAX_LINES :], line]

    def draw_a_line(self) -> None:
        """What has been said so far is dealt with: editing it starts nothing again, and no summary quotes it."""
        for line in self.history:
            line.ref = None

    def spend_confirm(self, proposal: str) -> None:
        """So that a second tap is told apart from a card that never went ahead."""
        confirm = Intent("confirm", proposal)
        self.buttons |= {button: Intent("spent") for button, intent in self.buttons.items() if intent == confirm}

    def retire_buttons(self, about: str) -> None:
        self.buttons = {button: intent for button, intent in self.buttons.items() if intent.about != about}
