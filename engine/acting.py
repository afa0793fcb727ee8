"""Carrying out a decision, whichever decider made it."""

from typing import assert_never

from engine import clarifying
from engine.deciders import decisions
from engine.deciders.decisions import Decision, Heard, Request
from engine.forms.cards import close, withdraw
from engine.forms.documents import take_document
from engine.forms.filling import MAX_MISSES, advance, bring_forward, carry_on, fill, new_form
from engine.forms.receipts import report_status
from engine.knowledge.cues import key_words
from engine.messages import Source
from engine.session import MAX_LINE_CHARS, Form
from engine.staff.cases import hand_off
from engine.states import State
from engine.turn import Option, Turn
from tasks.task import Task
from tasks.values import Value


async def act(turn: Turn, decision: Decision, heard: Heard, troubled: bool = False) -> None:
    """`troubled` means that the model should have decided and could not."""
    session = turn.session
    if isinstance(decision, decisions.Reply | decisions.Request | decisions.Cancel | decisions.Several):
        session.confusions = 0
    match decision:
        case decisions.Reply():
            feedback = [] if session.form else [turn.option("helped"), turn.option("unhelpful", value=heard.text[:300])]
            _answer(turn, decision, feedback)
            await carry_on(turn)
        case decisions.Several():
            await _several(turn, decision, heard)
        case decisions.SmallTalk(text, with_menu=True):
            clarifying.back_to_menu(turn, text)
        case decisions.SmallTalk(text):
            turn.say(text)
            await carry_on(turn)
        case decisions.NoAnswer(text):
            await clarifying.no_answer(turn, text, heard, troubled)
        case decisions.FalseClaim(text):
            if text:
                turn.say(text)
            if not report_status(turn):
                turn.say(options=turn.ask_team(), heading=turn.words("nothing_done"))
            await carry_on(turn)
        case decisions.Question(text, options):
            await clarifying.put_question(turn, text, options)
        case decisions.Choose(choices):
            clarifying.offer(turn, choices, heard)
        case decisions.AnswerOr():
            clarifying.ask_what_was_meant(turn, decision, heard)
        case decisions.Pause():
            await _pause(turn)
        case decisions.Request():
            await request(turn, decision, heard)
        case decisions.Cancel():
            await cancel(turn)
        case decisions.HandOff(reason, team, urgent):
            hand_off(turn, reason, list(session.forms), team, urgent)
        case decisions.Unclear():
            await ask_again(turn)
        case _:
            assert_never(decision)
    if session.misses >= MAX_MISSES:
        hand_off(turn, turn.staff_words("reason_misses"))


async def request(turn: Turn, wanted: Request, heard: Heard, afresh: bool = False) -> None:
    """Start a task or update its form, and queue any further ones."""
    session, task = turn.session, turn.task_named(wanted.task)
    form = session.form_for(task.name)
    if form is None and not afresh and (waiting := session.awaiting_approval(task.name)):
        if not _amends(waiting, task, wanted):
            session.undecided = heard.text
            change = turn.option("replace", waiting.id)
            another = turn.option("start", value=task.name, label=turn.words("button_another"))
            turn.say(turn.words("already_waiting", title=turn.title(task.name)), [change, another])
            return
        form = reopen(turn, waiting)
    if form is None:
        form = new_form(turn, task)
        form.opening = heard.text if _may_be_first_answer(turn, task, heard.text) else ""
    bring_forward(turn, form)
    fill(form, task, wanted.answers)

    for place, later in enumerate(wanted.then, 1):
        _queue(turn, later, place)
    interrupts = form.state == State.INIT and task.fields and not wanted.answers
    if (wanted.then or interrupts) and len(session.forms) > 1:
        turn.notes.append(turn.words("one_at_a_time", title=turn.title(task.name)))

    if task.output_schema and (heard.text or session.files):
        await take_document(turn, form, task, heard.text, wanted.amend)
    else:
        await advance(turn)


def reopen(turn: Turn, form: Form) -> Form:
    """A change voids a request that waits for approval."""
    withdraw(turn, form, "card_replaced")
    bring_forward(turn, form)
    return form


async def cancel(turn: Turn, form: Form | None = None) -> None:
    """Drop a request. One that has been carried out cannot be taken back, so staff are fetched."""
    session = turn.session
    if form := form or session.form or session.awaiting_approval():
        was_open = form is session.form
        close(turn, form, "cancelled")
        turn.say(turn.words("cancelled", title=turn.title(form.task)))
        if was_open:
            await carry_on(turn)
    elif session.receipts or session.confirmed:
        report_status(turn)
        turn.notes.append(turn.words("cannot_undo"))
        hand_off(turn, turn.staff_words("reason_undo"))
    else:
        turn.say(turn.words("nothing_to_cancel"))


async def ask_again(turn: Turn, note: str = "not_sent_yet") -> None:
    """Put the open form's question or card again."""
    form = turn.session.form
    if form and form.card:
        turn.notes.append(turn.words(note))
    await advance(turn)


def _answer(turn: Turn, reply: decisions.Reply, options: list[Option]) -> None:
    turn.log("answer", sources=[each.id for each in reply.sources])
    sources = tuple(Source(turn.words("source", title=each.title), each.url) for each in reply.sources)
    turn.say(reply.text, options, sources=sources)


async def _several(turn: Turn, several: decisions.Several, heard: Heard) -> None:
    for question, reply in several.answers:
        if reply:
            _answer(turn, reply, [])
        else:
            turn.log("unanswered", text=question)
    if left := [question for question, reply in several.answers if reply is None]:
        turn.say("\n".join(turn.words("no_answer_to", question=each) for each in left), clarifying.team_or_not(turn))
    await (act(turn, several.then, heard) if several.then else carry_on(turn))


async def _pause(turn: Turn) -> None:
    if (form := turn.session.form) and form.card:
        form.card.button_only = True  # an "ok" would now answer "take your time", and not the card
        turn.notes.append(turn.words("take_your_time"))
        await ask_again(turn)
    else:
        turn.say(turn.words("take_your_time"))


def _queue(turn: Turn, wanted: Request, place: int) -> None:
    """Start a form that waits its turn, unless one with these values is there already."""
    same_task = (form for form in turn.session.forms if form.task == wanted.task)
    if not any(wanted.values.items() <= form.values.items() for form in same_task):
        task = turn.task_named(wanted.task)
        fill(new_form(turn, task, behind=place), task, wanted.answers)


def _amends(waiting: Form, task: Task, wanted: Request) -> bool:
    """Another amount or date changes the waiting request. Another code or text may well be a new one."""
    changed = [name for name, answer in wanted.answers.items() if answer != Value(waiting.held.get(name, ""))]
    return bool(changed) and all(task.fields[name].type not in ("code", "text") for name in changed)


def _may_be_first_answer(turn: Turn, task: Task, text: str) -> bool:
    """Whether the message describes something, as "my laptop won't charge" does, besides naming the task."""
    first = next(iter(task.fields.values()), None)
    if first is None or first.type != "text" or first.pattern or len(text) > MAX_LINE_CHARS:
        return False
    return len(key_words(text) - key_words(turn.title(task.name))) >= 2
