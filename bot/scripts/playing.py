"""Plays one script on the real service, with a database of its own and a clock that the script moves."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Literal

from adapters.channel import Arrival
from bot.model_use import ModelUse
from bot.notices import chat_at
from bot.printable import one_line
from bot.scripts.expectations import Answer, folded, unmet
from bot.scripts.stand_ins import Borrower, CannedCaller, Silent
from bot.service import Service, running
from bot.store import people, threads
from bot.story import Story, as_stored
from engine.agent import Agent
from engine.events import Person, Place, Pressed, Said, StaffPressed, StaffSaid, conversation_id
from engine.messages import Content, Post, Rewrite, StaffPost, Whisper, new_id
from engine.ports import TurnResult
from engine.session import Session
from tasks.problems import suggestion
from tasks.script import CHANNELS, Script, StaffStep, Step

PACE = timedelta(seconds=1)  # between steps


class CannotGoOn(Exception):
    """The script cannot be played any further, so it proves nothing either way."""


@dataclass
class Run:
    verdict: Literal["passed", "failed", "error"] = "passed"
    step: int = 0  # where it ended
    problems: list[str] = field(default_factory=list)
    transcript: list[str] = field(default_factory=list)
    use: ModelUse = field(default_factory=ModelUse)
    seconds: float = 0


async def play(script: Script, lender: Agent) -> Run:
    """`lender` gives the desk, its knowledge and its models. Its calls are never made."""
    began, stage = perf_counter(), _Stage(script, lender)
    with TemporaryDirectory(prefix="frontdesk-") as scratch:
        channels = [Silent(name) for name in CHANNELS]
        async with running(stage.agent, Path(scratch, "test.db"), channels, stage.clock) as service:
            await stage.perform(service)
    stage.run.seconds = perf_counter() - began
    return stage.run


class _Stage:
    def __init__(self, script: Script, lender: Agent) -> None:
        desk, zone = lender.desk, lender.desk.profile.zone
        self.script, self.teams, self.run = script, desk.profile.teams, Run()
        self.now = datetime.combine(script.today or lender.clock().astimezone(zone), script.at, zone).astimezone(UTC)
        self.caller = CannedCaller(desk, script.calls, self.clock)
        self.agent = Borrower(desk, lender.knowledge, self.caller, lender.model, self.clock, lender.extraction_model)
        channel, _, name = script.user.partition(":")
        self.person = Person(script.user, email=script.email, language=script.language)
        self.place = Place(channel, f"@{name}")
        self.conversation = conversation_id(script.user)
        self.session, self.answer, self.story = Session(self.conversation), Answer(), Story()
        self.showing: dict[str, tuple[Post | StaffPost, Content]] = {}  # each post, as it now reads
        self.trouble: str | None = None

    def clock(self) -> datetime:
        return self.now

    async def perform(self, service: Service) -> None:
        run = self.run
        service.turns.observers.append(self._watch)
        if self.script.account:
            await service.db.write(people.link(self.person.id, self.script.account))
        for index, step in enumerate(self.script.steps):
            run.step = index
            try:
                if step.expect:
                    run.problems = unmet(step.expect, self.answer, self.session, self.caller)
                    run.problems += self.answer.faults if run.problems else []
                elif step.calls is not None:
                    self.caller.answers |= step.calls
                else:
                    await self._act(step, service)
            except CannotGoOn as error:
                run.verdict, run.problems = "error", [str(error)]
                return
            if run.problems:
                run.verdict = "failed"
                return

    async def _act(self, step: Step, service: Service) -> None:
        self.answer = Answer()
        if step.wait is not None:
            await self._wait(step.wait, service)
        elif step.staff:
            await self._as_staff(step.staff, service)
        elif step.press is not None:
            _, button = self._button(step.press, Post)
            await self._deliver(Pressed(self.now, self.person, self.place, button), service)
        else:
            await self._deliver(Said(self.now, self.person, self.place, new_id(), step.say or ""), service)
        if call := self.caller.unanswered:
            raise CannotGoOn(f"The desk calls `{call}`, and this test gives it no answer. Add one under `calls`.")
        if self.agent.crash:
            raise CannotGoOn(f"Frontdesk itself crashed on this step: {self.agent.crash!r}")
        if self.trouble:
            raise CannotGoOn(self.trouble)
        self.now += PACE

    async def _wait(self, length: timedelta, service: Service) -> None:
        """Stops at each timer on the way, so that reminders come as they would."""
        self.run.transcript.append(self.story.of_pause(length))
        until = self.now + length
        while (due := self.session.wake_at()) and due <= until:
            self.now = max(due, self.now + PACE)
            await self._settle(service)
        self.now = max(self.now, until)

    async def _as_staff(self, step: StaffStep, service: Service) -> None:
        case = self.session.case
        if step.press is not None:
            post, button = self._button(step.press, StaffPost)
            assert isinstance(post, StaffPost)
            pressed = Pressed(self.now, self._member(step, post), chat_at(post.to.desk), button)
            await self._deliver(StaffPressed(pressed), service)
            return
        opening = self.showing[case.post][0] if case else None
        if not (case and isinstance(opening, StaffPost)):
            raise CannotGoOn("Staff have no case to write in: the conversation has not been handed to them.")
        thread = await threads.of_case(service.db, self.conversation, opening.to)
        assert thread, "its opening post has been sent"
        said = Said(self.now, self._member(step, opening), thread.place, new_id(), step.say or "", addressed=False)
        await self._deliver(StaffSaid(case.id, said), service)

    def _member(self, step: StaffStep, post: StaffPost) -> Person:
        """Whoever is named, or has the case, or may approve for the team that was asked."""
        case, form = self.session.case, self.session.form_about(post.to.case)
        team = self.teams.get(form.review.chase.team) if form and form.review else None
        taker = [case.taker.id] if case and case.taker and not team else []
        anyone = f"{chat_at(post.to.desk).channel}:staff"
        return Person(step.as_ or next(iter(team.approvers if team else taker), anyone))

    def _button(self, label: str, kind: type[Post | StaffPost]) -> tuple[Post | StaffPost, str]:
        """The newest of those that are showing."""
        shown = [(post, each) for post, now in self.showing.values() if isinstance(post, kind) for each in now.buttons]
        for post, button in reversed(shown):
            if folded(button.label) == folded(label):
                return post, button.id
        advice = suggestion(label, {button.label for _, button in shown}, "No button is showing.")
        raise CannotGoOn(f"There is no button `{label}` to press. {advice}")

    async def _deliver(self, event: Said | Pressed | StaffSaid | StaffPressed, service: Service) -> None:
        self.run.transcript += self.story.of_event(event)
        match event:
            case StaffSaid(said=sent) | StaffPressed(pressed=sent):  # the intake has to find that it is staff's
                arrival = Arrival(new_id(), conversation_id("staff", sent.person.id), sent)
            case _:
                arrival = Arrival(new_id(), self.conversation, event)
        await service.intake.receive([arrival])
        await self._settle(service)

    async def _settle(self, service: Service) -> None:
        await service.jobs.settled()
        if self.place.channel == "http":  # where a reply counts as delivered once it is collected
            await service.counter.collect(self.conversation, None)

    def _watch(self, result: TurnResult, seconds: float) -> None:
        self.session = Session(self.conversation) if result.forget else result.session
        self.run.transcript += self.story.of_result(result)
        for entry in as_stored(result.log):
            self.run.use.count(entry)
            self.answer.sources += entry["sources"] if entry["kind"] == "answer" else []
            if entry["kind"] == "fault":
                self.answer.faults.append(f"The task had stopped on a fault. {one_line(entry['reason'])}")
            if entry.get("down"):
                self.trouble = f"The model did not answer, so this says nothing about it: {entry['down']}"
        for message in result.messages:
            self.run.transcript += self.story.of_message(message)
            match message:
                case Post() | StaffPost():
                    self.showing[message.id] = message, message.content
                    seen = self.answer.to_person if isinstance(message, Post) else self.answer.to_staff
                    seen.append(message.content)
                case Whisper(to=place, text=text):
                    (self.answer.to_person if place.private else self.answer.to_staff).append(Content(text))
                case Rewrite(target, content) if target in self.showing:
                    self.showing[target] = self.showing[target][0], content
