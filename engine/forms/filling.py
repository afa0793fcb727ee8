"""A form's way to its card. Every task goes in one order: collect, look up, rules, confirm."""

from collections.abc import Mapping
from datetime import timedelta
from typing import assert_never

from engine.calls import CallFailed
from engine.forms.cards import close, is_void, propose, withdraw
from engine.forms.questions import MAX_ASKS, ask
from engine.messages import new_id
from engine.rules import Ask, HandTo, NotFound, Ready, Refuse
from engine.session import MAX_FORMS, Doubt, Form
from engine.staff.cases import hand_off
from engine.states import On, State
from engine.turn import Turn
from tasks.expressions import ExpressionError, render_text
from tasks.task import Task
from tasks.values import UNREADABLE, Ambiguous, Invalid, Reading, Value, accept, show

MAX_MISSES = 3
MAX_STRIKES = 4  # a reply that brings nothing counts two, and a value that is turned down counts one
STALE = timedelta(hours=1)  # a form left for longer is offered, rather than resumed
DOCUMENT, AMENDMENT = "(document)", "(amendment)"  # what a document task's form can ask for

type Answers = Mapping[str, Reading | Doubt]


def new_form(turn: Turn, task: Task, behind: int = 0) -> Form:
    """Start a form, in front of the others unless it has to wait behind some."""
    form = Form(new_id(), task.name, task.schema_version, turn.rulebook.fingerprint(task), turn.now)
    turn.session.forms.insert(behind, form)
    turn.log("task_started", task=task.name)
    for oldest in turn.session.forms[MAX_FORMS:]:
        turn.notes.append(turn.words("form_dropped", title=turn.title(oldest.task)))
        close(turn, oldest, "dropped")
    return form


def bring_forward(turn: Turn, form: Form) -> None:
    turn.session.remove(form)
    turn.session.forms.insert(0, form)


def fill(form: Form, task: Task, answers: Answers) -> None:
    for name, answer in answers.items():
        if name == form.asked and not isinstance(answer, Doubt) and answer != UNREADABLE:
            form.strikes -= 1  # it was a fair try, even if it is turned down
        match answer:
            case Value(stored):
                if name != form.asked and form.values.get(name) != stored:
                    form.strikes = 0
                form.values[name] = stored
                form.doubts.pop(name, None)
            case Ambiguous(candidates):
                form.doubts[name] = Doubt("ambiguous", tuple(candidates))
            case Invalid(why):
                if why != "unreadable" or not task.fields[name].optional or name == form.asked:
                    form.doubts[name] = Doubt(why)
            case Doubt():
                if answer.why == "change" or not task.fields[name].optional:
                    form.doubts[name] = answer


async def advance(turn: Turn, patient: bool = False) -> None:
    """Take the open form as far as it can go. With `patient`, asking again counts as no strike."""
    form = turn.session.form
    if form is None:
        return
    form.touched = turn.now
    if task := turn.task_of(form):
        _catch_up(turn, form, task)
    if task is None:
        close(turn, form, "withdrawn", why="card_outdated")
        turn.say(turn.words("task_gone", title=turn.title(form.task)))
    elif not _held_up(turn, form, task):
        try:
            await _assess(turn, form, task, patient)
        except CallFailed as error:
            turn.log("fault", task=task.name, reason=str(error))
            withdraw(turn, form, "card_replaced")
            form.asked = None
            retry = turn.option("resume", form.id, label=turn.words("button_retry"))
            turn.say(turn.words("look_up_failed"), [retry, *turn.ask_team()])
        except ExpressionError as error:
            turn.log("fault", task=task.name, reason=str(error))
            turn.notes.append(turn.words("task_broken"))
            hand_off(turn, turn.staff_words("reason_broken", error=error), [form])
    if form is not turn.session.form:
        await carry_on(turn)


async def carry_on(turn: Turn) -> None:
    """Return to the open form after something else: a side answer, or another request."""
    form = turn.session.form
    if form is None or (form.card is None and form.asks >= MAX_ASKS):
        return
    if turn.now - form.touched > STALE:
        offer_to_resume(turn, form)
        return
    if form.card:
        form.card.button_only = True
    note = "next_form" if form.state == State.INIT else "back_to_form"
    turn.notes.append(turn.words(note, title=turn.title(form.task)))
    await advance(turn, patient=True)


def offer_to_resume(turn: Turn, form: Form) -> None:
    if form.card and (why := is_void(turn, form, form.card)):
        withdraw(turn, form, why)
    form.asked, form.asks = None, MAX_ASKS
    options = [turn.option("resume", form.id), turn.option("cancel", form.id)]
    turn.say(turn.words("resume_form", title=turn.title(form.task)), options)


def _held_up(turn: Turn, form: Form, task: Task) -> bool:
    """Whether something about the person or the place stops the task, in which case they are told."""
    if not turn.place.private and task.reads_owned_data:
        close(turn, form, "not_private")
        turn.say(turn.words("private_only"))
    elif task.name in turn.standing.unsettled:
        close(turn, form, "unsettled")
        turn.say(turn.words("still_unknown", title=turn.title(task.name)))
    elif turn.standing.account is None and turn.rulebook.needs_account(task):
        withdraw(turn, form, "card_outdated")
        form.asked, form.asks = None, MAX_ASKS
        turn.say(f"{turn.words('link_first')} {turn.desk_words('how_to_link')}".strip(), turn.ask_team())
    elif task.output_schema and not form.values:
        form.asked, form.asks = DOCUMENT, form.asks + 1
        turn.move(form, On.QUESTION)
        turn.say(turn.words("send_document", title=turn.title(task.name)), [turn.option("cancel", form.id)])
    else:
        return False
    return True


async def _assess(turn: Turn, form: Form, task: Task, patient: bool) -> None:
    for name, field in task.fields.items():
        if field.type == "file" and turn.session.files:
            fill(form, task, {name: Value(", ".join(file.name for file in turn.session.files))})
    verdict = await turn.rulebook.assess(task, form.values, form.doubts, turn.variables(), turn.log)
    if not isinstance(verdict, Ready):
        withdraw(turn, form, "card_replaced")
    match verdict:
        case NotFound():
            _not_found(turn, form, task, verdict)
        case Refuse(text):
            close(turn, form, "refused")
            turn.say(text, turn.ask_team())
        case Ask():
            _ask_or_give_up(turn, form, task, verdict, patient)
        case HandTo(team, rule, text):
            turn.notes.append(text or turn.words("needs_a_person"))
            hand_off(turn, turn.staff_words("reason_rule", rule=rule), [form], team, task.urgent)
        case Ready():
            _complete(turn, form, task, verdict)
        case _:
            assert_never(verdict)


def _catch_up(turn: Turn, form: Form, task: Task) -> None:
    """If the task was edited while the form was open, keep only the values that still fit it."""
    fingerprint = turn.rulebook.fingerprint(task)
    if form.fingerprint != fingerprint and task.output_schema:
        withdraw(turn, form, "card_outdated")
        form.values, turn.session.record = {}, None
    elif form.fingerprint != fingerprint:
        kept = {name: value for name, value in form.values.items() if name in task.fields and value is not None}
        form.values, form.doubts = {}, {}
        fill(form, task, {name: accept(task.fields[name], value, turn.context()) for name, value in kept.items()})
    form.fingerprint = fingerprint


def _ask_or_give_up(turn: Turn, form: Form, task: Task, need: Ask, patient: bool) -> None:
    if form.asked != need.field:
        form.strikes = 0
    elif not patient:
        form.strikes += 2
    if form.strikes >= MAX_STRIKES:
        turn.notes.append(turn.words("cannot_go_on"))
        hand_off(turn, turn.staff_words("reason_stuck", field=need.field), [form])
        return
    turn.move(form, On.QUESTION)
    ask(turn, form, task, need)


def _not_found(turn: Turn, form: Form, task: Task, miss: NotFound) -> None:
    names = [name for name in miss.fields if name in task.fields and form.values[name] is not None]
    shown = ", ".join(show(task.fields[name], form.values[name], turn.context()) for name in names)
    if miss.look_up.not_found:
        text = render_text(miss.look_up.not_found, miss.variables)
    else:
        key = "not_found" if miss.look_up.public else "not_found_on_account"
        text = turn.words(key, what=shown) if names else turn.words("nothing_found")

    turn.session.misses += 1
    if turn.session.misses >= MAX_MISSES:
        turn.notes.append(text)
        hand_off(turn, turn.staff_words("reason_misses"), [form])
    elif names:
        for name in names:
            del form.values[name]
        form.asked, form.asks, form.strikes = names[0], 1, 0
        turn.log("asked", field=names[0])
        turn.move(form, On.QUESTION)
        turn.say(f"{text} {turn.words('check_it' if turn.session.misses == 1 else 'check_it_again')}", turn.ask_team())
    else:
        close(turn, form, "not_found")
        turn.say(text, turn.ask_team())


def _complete(turn: Turn, form: Form, task: Task, ready: Ready) -> None:
    if task.reads_owned_data:
        turn.session.misses = 0
    if task.action:
        propose(turn, form, task, task.action, ready)
        return
    reply = render_text(task.reply, ready.variables) if task.reply else ""
    if task.hand_to:
        turn.notes.append(reply)
        hand_off(turn, task.description, [form], task.hand_to, task.urgent)
    else:
        close(turn, form, "answered", On.ANSWER)
        turn.say(reply)
