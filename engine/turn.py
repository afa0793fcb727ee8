"""A turn in the making: the session that it changes, and the messages, writes and log that it gathers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from typing import Any, Literal

from engine.documents import Extractor
from engine.events import File, Person, Place, Pressed
from engine.knowledge import Scope
from engine.messages import Button, Content, Post, Rows, Source, StaffPost, StaffThread, Whisper, new_button_id, new_id
from engine.ports import Records, Standing, TurnResult
from engine.rules import Rulebook
from engine.session import ByPerson, ByStaff, Form, Intent, Line, Session
from engine.states import On, move
from engine.wording import Wording
from tasks.desk import Desk
from tasks.expressions import ExpressionError, render_text
from tasks.task import Task
from tasks.values import Context

MAX_LOOSE_BUTTONS = 24  # those that belong to no form or case; the oldest stop working

type Option = tuple[str, Intent]
"""A button's label and meaning."""


@dataclass
class Turn:
    desk: Desk
    wording: Wording
    rulebook: Rulebook
    extractor: Extractor
    scope: Scope
    person: Person
    place: Place
    standing: Standing
    records: Records
    now: datetime
    result: TurnResult
    notes: list[str] = field(default_factory=list)  # said at the start of the next message
    lines: list[Line] = field(default_factory=list)  # what was said in this turn and staff have not seen

    @property
    def session(self) -> Session:
        return self.result.session

    @property
    def language(self) -> str:
        return self.session.language

    @cached_property
    def today(self) -> date:
        return self.day_of(self.now)

    def day_of(self, moment: datetime) -> date:
        return self.desk.profile.day_of(moment)

    def context(self, day: date | None = None) -> Context:
        return self.desk.profile.context(day or self.today, self.language)

    def staff_context(self) -> Context:
        return self.desk.profile.context(self.today)

    def variables(self) -> dict[str, Any]:
        return self.rulebook.variables(self.person, self.standing.account, self.now, self.language)

    def words(self, key: str, /, **values: object) -> str:
        return self.wording.sentence(self.language, key, **values)

    def staff_words(self, key: str, /, **values: object) -> str:
        return self.wording.sentence(self.desk.profile.language, key, **values)

    def title(self, task: str, language: str | None = None) -> str:
        return self.desk.tasks[task].title_in(language or self.language) if task in self.desk.tasks else task

    def task_of(self, form: Form) -> Task | None:
        """The version that the form was opened under, if the desk still offers it here."""
        is_offered = form.task in self.scope.tasks or self.person.unverified
        return self.desk.versions.get(form.task, {}).get(form.version) if is_offered else None

    def task_named(self, name: str) -> Task:
        """The version that the person's form for it is under, or else the newest."""
        form = self.session.form_for(name)
        return (form and self.task_of(form)) or self.desk.tasks[name]

    def desk_words(self, key: Literal["greeting", "how_to_link"]) -> str:
        """A text of desk.yaml, filled in. Empty if there is none, or if it needs what is not known of this person."""
        text = getattr(self.desk.profile, key)
        try:
            return render_text(text, self.variables()) if text else ""
        except ExpressionError as error:
            self.log("fault", task=key, reason=str(error))
            return ""

    def greeting(self) -> str:
        return self.desk_words("greeting") or self.words("welcome", desk=self.desk.profile.name)

    def log(self, kind: str, **details: object) -> None:
        self.result.log.append({"kind": kind} | {key: value for key, value in details.items() if value is not None})

    def move(self, form: Form, on: On) -> None:
        before, form.state = form.state, move(form.state, on)
        if form.state != before:
            self.log("state", task=form.task, on=on, to=form.state)

    def remember(self, line: Line) -> None:
        self.lines.append(Line(line.who, line.text))
        self.session.remember(line)

    def has_said_twice(self, text: str) -> bool:
        return sum(line.who == "bot" and line.text == text for line in self.session.history[-6:]) >= 2

    def option(self, do: ByPerson, about: str = "", value: object = None, label: str | None = None) -> Option:
        return label or self.words(f"button_{do}"), Intent(do, about, value)

    def ask_team(self) -> list[Option]:
        """The offer of staff, where there is a team and it does not have the conversation already."""
        return [self.option("human")] if self.desk.profile.teams and self.session.owner == "bot" else []

    def buttons(self, options: Sequence[Option]) -> tuple[Button, ...]:
        known = self.session.buttons
        drawn = []
        for label, intent in options:
            same = next((button for button, meaning in known.items() if meaning == intent), None)
            button = same or new_button_id(self.session.id)
            known.pop(button, None)
            known[button] = intent
            drawn.append(Button(button, label, primary=intent.do in ("confirm", "approve", "take")))
        for button in [button for button, intent in known.items() if not intent.about][:-MAX_LOOSE_BUTTONS]:
            del known[button]
        return tuple(drawn)

    def staff_buttons(self, about: str, *answers: ByStaff) -> tuple[Button, ...]:
        return self.buttons([(self.staff_words(f"button_{do}"), Intent(do, about)) for do in answers])

    def say(
        self,
        text: str = "",
        options: Sequence[Option] = (),
        *,
        heading: str | None = None,
        rows: Rows = (),
        sources: tuple[Source, ...] = (),
    ) -> Post:
        text = "\n".join(filter(None, [*self.notes, text]))
        self.notes.clear()
        post = Post(new_id(), self.place, Content(text, heading, rows, sources, self.buttons(options)))
        self.result.messages.append(post)
        self.remember(Line("bot", post.content.plain()))
        self.session.last_post = post.id
        self.session.last_buttons = {button.label: button.id for button in post.content.buttons}
        return post

    def refuse(self, pressed: Pressed, why: str, language: str) -> None:
        """Tell only the presser why nothing happens. `why` is a wording key."""
        self.log("press_refused", by=pressed.person.id, why=why)
        text = self.wording.sentence(language, why)
        self.result.messages.append(Whisper(pressed.place, pressed.person.id, text, pressed.receipt))

    def tell_staff(self, team: str, thread: str, content: Content, files: Sequence[File] = ()) -> StaffPost:
        """Post in a thread at the team's desk, or at the first team's if that one has since been removed."""
        teams = self.desk.profile.teams
        found = teams.get(team) or next(iter(teams.values()), None)
        post = StaffPost(new_id(), StaffThread(found.desk if found else "", thread), content, tuple(files))
        if found:
            self.result.messages.append(post)
        return post
