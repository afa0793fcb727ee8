"""Button presses. A button is only an id: what it means is in the session, so a forged or stale one means nothing."""

from datetime import datetime, timedelta

from engine import gate
from engine.acting import act, cancel, reopen, request
from engine.answering import Deciders
from engine.clarifying import menu
from engine.commands import ask_for_person
from engine.deciders.decisions import Heard, NoAnswer
from engine.deciders.embedded import quote
from engine.events import Pressed
from engine.forms.cards import close, withdraw
from engine.forms.filling import AMENDMENT, advance, bring_forward, fill
from engine.messages import conversation_of
from engine.session import Doubt, Form, Intent, Line
from engine.states import State
from engine.turn import Turn
from tasks.values import Value

FORGET_WITHIN = timedelta(minutes=30)


async def press(turn: Turn, pressed: Pressed, deciders: Deciders) -> None:
    """A press by the conversation's own person, or by somebody who has been routed to a conversation of their own."""
    session = turn.session
    intent = session.buttons.get(pressed.button)
    if intent is None:
        turn.refuse(pressed, _why_unknown(turn, pressed), turn.language)
    elif why := _why_not(turn, intent):
        turn.refuse(pressed, why, turn.language)
    else:
        turn.log("press", do=intent.do)
        turn.remember(Line("person", _as_said(turn, pressed.button, intent), turn.today))
        session.last_post, session.last_buttons = "", {}
        form = session.form_about(intent.about) if intent.about else None
        if intent.do == "confirm" and form and form.card:
            await gate.consent(turn, form, form.card, pressed.person, "button")
        else:
            await follow(turn, intent, deciders)


def _why_unknown(turn: Turn, pressed: Pressed) -> str:
    session = turn.session
    if conversation_of(pressed.button) != session.id and not pressed.place.private:
        return "not_yours"
    return "button_replaced" if session.form and session.form.card else "button_stale"


def _why_not(turn: Turn, intent: Intent) -> str | None:
    if intent.do == "spent":
        return "button_spent"
    if intent.is_for_staff:
        return "not_your_own"
    return "with_staff" if turn.session.owner == "taken" and intent.do not in ("forget", "cancel") else None


async def follow(turn: Turn, intent: Intent, deciders: Deciders) -> None:
    """Do what a button says, pressed or typed. Confirm is not among them: that is the gate's."""
    session = turn.session
    if form := session.form_about(intent.about) if intent.about else None:
        await _on_form(turn, form, intent, deciders)
        return
    heard, session.undecided = Heard(session.undecided, turn.today), ""
    match intent.do:
        case "start" if intent.value in turn.scope.tasks:
            session.confusions = 0
            await request(turn, await deciders.embedded.request(turn, intent.value, heard), heard, afresh=True)
        case "article":
            article, heading = intent.value
            passage = deciders.embedded.knowledge.passage(article, heading, turn.scope)
            await act(turn, quote(passage) if passage else NoAnswer(), heard)
        case "answer":
            await deciders.answer(turn, Heard(intent.value, turn.today, lines=1))
        case "human":
            ask_for_person(turn)
        case "helped":
            turn.log("feedback", helped=True)
            turn.say(turn.words("glad"))
        case "unhelpful" | "other":
            if intent.do == "unhelpful":
                turn.log("feedback", helped=False)
            turn.log("unanswered", text=intent.value or heard.text)
            turn.say(turn.words("try_again"), menu(turn))
        case "forget":
            _forget(turn, datetime.fromisoformat(intent.value))
        case _:
            session.confusions = 0
            session.buttons = {button: each for button, each in session.buttons.items() if each.do != "forget"}
            turn.say(turn.words("anything_else"))


async def _on_form(turn: Turn, form: Form, intent: Intent, deciders: Deciders) -> None:
    task = turn.task_of(form)
    if intent.do == "cancel":
        await cancel(turn, form)
        return
    if intent.do == "instead":
        close(turn, form, "cancelled")
        await follow(turn, Intent("start", value=intent.value), deciders)
        return
    if intent.do == "replace":
        heard = Heard(turn.session.undecided, turn.today)
        wanted = await deciders.embedded.request(turn, reopen(turn, form).task, heard)
        if wanted.answers:
            await request(turn, wanted, heard)
            return
    bring_forward(turn, form)
    if intent.do in ("change", "replace") and task:
        offer_changes(turn, form)
        return
    if task and intent.do == "reask" and intent.value in task.fields:
        form.doubts[intent.value], form.asked = Doubt("change"), None
    elif task and intent.do == "fill" and intent.value[0] in task.fields:
        fill(form, task, {intent.value[0]: Value(intent.value[1])})
    form.asked, form.asks = None, 0
    await advance(turn)


def offer_changes(turn: Turn, form: Form) -> None:
    """Void the card, and ask what should be different."""
    withdraw(turn, form, "card_changing")
    task = turn.task_of(form)
    labels = {name: task.label_in(name, turn.language) for name in task.fields} if task else {}
    fields = [turn.option("reask", form.id, name, label) for name, label in labels.items()]
    form.asked = AMENDMENT if task and task.output_schema else None
    turn.say(turn.words("what_to_change"), [*fields, turn.option("cancel", form.id)])


def _as_said(turn: Turn, button: str, intent: Intent) -> str:
    """A press, as the history shows it. Only the last message's labels are kept."""
    if intent.do == "answer":
        return str(intent.value)
    usual = turn.desk.wording[turn.language].get(f"button_{intent.do}", intent.do)
    return f"[{next((label for label, each in turn.session.last_buttons.items() if each == button), usual)}]"


def _forget(turn: Turn, asked_at: datetime) -> None:
    if turn.now - asked_at > FORGET_WITHIN:
        turn.say(turn.words("button_stale"))
    elif any(form.state == State.EXECUTING for form in turn.session.confirmed):
        turn.say(turn.words("forget_later"))
    else:
        turn.say(turn.words("forgotten"))
        turn.result.forget = True
