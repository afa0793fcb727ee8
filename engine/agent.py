"""The agent: a session and its waiting events go in; the new session, messages and writes come out.

A turn may read, but it writes nothing, so it can be dropped or run again at any time.
"""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import assert_never

from engine.actions import WebReader
from engine.answering import Deciders
from engine.audience import scope_for
from engine.calls import Caller
from engine.commands import command_in, obey
from engine.deciders.embedded import Embedded
from engine.deciders.model import ModelDecider
from engine.documents import Extractor
from engine.events import (
    Event,
    Linked,
    Person,
    Pressed,
    Refused,
    Said,
    Settled,
    StaffPressed,
    StaffSaid,
    Undelivered,
    Woke,
)
from engine.forms.cards import close, withdraw
from engine.forms.filling import advance, bring_forward
from engine.forms.receipts import settle
from engine.hearing import hear
from engine.knowledge import Knowledge
from engine.model import Model
from engine.outcomes import Objection
from engine.ports import Records, Standing, TurnResult
from engine.presses import press
from engine.proposal import Proposal
from engine.rules import Rulebook
from engine.session import Session
from engine.staff import cases, relaying
from engine.staff.presses import staff_press, take_first
from engine.staff.reviews import wake_review
from engine.states import State
from engine.turn import Turn
from engine.wording import Wording
from tasks.basics import base_language
from tasks.desk import Desk

FORM_LIFE = timedelta(days=14)  # a form left for longer is forgotten


class Agent:
    def __init__(
        self,
        desk: Desk,
        knowledge: Knowledge,
        caller: Caller,
        model: Model | None,
        clock: Callable[[], datetime],
        extraction_model: Model | None = None,
    ) -> None:
        self.desk = desk
        self.knowledge = knowledge
        self.caller = caller
        self.model = model
        self.clock = clock
        self.extraction_model = extraction_model or model
        self.wording = Wording(desk.wording)
        self.rulebook = Rulebook(desk, caller)
        self.web = WebReader(desk.profile.web)
        self.extractor = Extractor(desk.tasks, knowledge, self.extraction_model, desk.profile)
        self.deciders = Deciders(Embedded(knowledge), ModelDecider(model, knowledge, self.web) if model else None)

    async def turn(self, session: Session, events: Sequence[Event], standing: Standing, records: Records) -> TurnResult:
        result = TurnResult(session)
        for event in events:
            if isinstance(event, Said | Pressed | Refused | Linked):
                session.person, session.place = event.person, event.place
        if session.person is None or session.place is None:
            return result
        if session.language not in self.desk.profile.languages:
            session.language = _opening_language(session.person, self.desk.profile.languages)

        turn = Turn(
            desk=self.desk,
            wording=self.wording,
            rulebook=self.rulebook,
            extractor=self.extractor,
            scope=scope_for(self.desk, session.person, session.place),
            person=session.person,
            place=session.place,
            standing=standing,
            records=records,
            now=self.clock(),
            result=result,
        )
        for form in list(session.forms):
            if turn.now - form.touched > FORM_LIFE:
                close(turn, form, "abandoned", why="card_expired")
        await self._take_in_order(turn, events)
        if turn.notes:
            turn.say()
        if result.forget:
            cases.let_go(turn)
        else:
            relaying.keep_staff_posted(turn)
        return result

    async def recheck(self, proposal: Proposal, standing: Standing) -> Objection | None:
        return await self.rulebook.recheck(proposal, standing, self.clock())

    async def close(self) -> None:
        for each in (self.caller, self.web, self.model, self.extraction_model):
            if each:
                await each.close()
        self.knowledge.close()

    async def _take_in_order(self, turn: Turn, events: Sequence[Event]) -> None:
        """Messages that follow each other are one burst. Take goes first, so that the bot never talks over staff."""
        burst: list[Said] = []
        if sum(isinstance(event, Said | Pressed | Refused) for event in events) > 1:
            turn.session.last_post = ""  # a yes with "cancel" on its heels is not alone, so it is no consent
        for event in (*take_first(turn.session, events), None):
            if isinstance(event, Said) and not _command_for_bot(turn, event):
                burst.append(event)
                continue
            if burst:
                await hear(turn, burst, self.deciders)
                burst = []
            if event:
                await self._take(turn, event)

    async def _take(self, turn: Turn, event: Event) -> None:
        session = turn.session
        match event:
            case Said():
                await obey(turn, command_in(turn, event) or "help")
            case Pressed():
                await press(turn, event, self.deciders)
            case StaffPressed(pressed):
                staff_press(turn, pressed)
            case StaffSaid(case, said):
                if session.case and session.case.id == case:
                    relaying.relay(turn, session.case, said)
            case Settled():
                await settle(turn, event)
            case Linked(worked=worked):
                await _linked(turn, worked)
            case Refused(why=why):
                turn.say(turn.words(f"refused_{why}"), turn.ask_team() if why in ("crashed", "unreported") else ())
            case Undelivered():
                relaying.report_undelivered(turn, event)
            case Woke():
                _wake(turn)
            case _:
                assert_never(event)


def _opening_language(person: Person, offered: Sequence[str]) -> str:
    """That of the person's app if the desk offers it in some form, and otherwise the desk's first."""
    hint = (person.language or "").partition("-")[0].lower()
    return hint if hint in offered else next((each for each in offered if base_language(each) == hint), offered[0])


def _command_for_bot(turn: Turn, said: Said) -> bool:
    """While staff have the conversation, every message is theirs but the request to be forgotten."""
    command = command_in(turn, said)
    return command == "forget" if turn.session.owner == "taken" else command is not None


async def _linked(turn: Turn, worked: bool) -> None:
    """A new link voids every proposal that was made for another account."""
    turn.log("linked", worked=worked)
    turn.notes.append(turn.words("linked" if worked else "link_failed"))
    if not worked:
        return
    session = turn.session
    for form in (*session.confirmed, *session.forms):
        if form.card and form.state != State.EXECUTING and form.card.proposal.account != turn.standing.account:
            withdraw(turn, form, "card_outdated")
            bring_forward(turn, form)
    if session.owner != "taken":
        await advance(turn, patient=True)


def _wake(turn: Turn) -> None:
    session = turn.session
    if session.case:
        cases.wake_case(turn, session.case)
    for form in list(session.confirmed):
        if form.review:
            wake_review(turn, form, form.review)
