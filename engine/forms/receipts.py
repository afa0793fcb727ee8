"""Reporting how a write ended. What is said comes from the outcome, never from a model."""

from typing import Any, assert_never

from engine.events import Settled
from engine.forms.cards import close, end_review, staff_rows, stamp
from engine.forms.filling import advance, carry_on, new_form
from engine.messages import Content
from engine.outcomes import Done, Failed, Objection, Unknown
from engine.rules import say
from engine.session import MAX_RECEIPTS, Card, Form, Receipt
from engine.staff.cases import hand_off, who_rows
from engine.staff.reviews import ask_approval, ask_outcome, tell_approvers
from engine.states import On, State
from engine.turn import Turn
from tasks.expressions import ExpressionError
from tasks.values import typed


async def settle(turn: Turn, event: Settled) -> None:
    form = turn.session.form_about(event.proposal)
    if form is None or form.card is None or form.state != State.EXECUTING:
        return
    card, outcome = form.card, event.outcome
    turn.log("outcome", task=form.task, proposal=event.proposal, outcome=outcome)
    end_review(turn, form, turn.staff_words("review_settled"))
    was_open = turn.session.form
    match outcome:
        case Done(result):
            _done(turn, form, card, result)
        case Failed(reason):
            turn.notes.append(turn.words("failed", title=turn.title(form.task)))
            hand_off(turn, turn.staff_words("reason_failed", error=reason), [form])
            tell_approvers(turn, card, turn.staff_words("reason_failed", error=reason))
            _finish(turn, form, card, "failed")
        case Unknown(reason):
            card.was_unknown = True
            ask_outcome(turn, form, card, reason)
        case Objection(needs_approval=str(team)):
            ask_approval(turn, form, card, team)
        case Objection(reason):
            await _stopped(turn, form, card, reason)
            return
        case _:
            assert_never(outcome)
    if was_open and was_open.touched <= form.touched and not card.proposal.approved_by:
        await carry_on(turn)


def report_status(turn: Turn) -> bool:
    """Say where the person's requests stand, if they have any."""
    session = turn.session
    lines = [f"{turn.title(receipt.task)}: {receipt.text}" for receipt in session.receipts]
    for form in session.confirmed:
        waiting = "card_waiting" if form.state == State.APPROVING else "card_unknown"
        lines.append(f"{turn.title(form.task)}: {turn.words(waiting)}")
    if session.owner == "queued":
        lines.append(turn.words("already_queued"))
    if lines:
        turn.say("\n".join(lines), turn.ask_team(), heading=turn.words("status"))
    return bool(lines)


def _done(turn: Turn, form: Form, card: Card, result: Any) -> None:
    try:
        text = _receipt(turn, form, card, result)
    except ExpressionError as error:
        turn.notes.append(turn.words("no_receipt"))
        hand_off(turn, turn.staff_words("reason_no_receipt", error=error), [form])
        _finish(turn, form, card, "sent")
        return
    session = turn.session
    session.receipts = [*session.receipts, Receipt(form.task, text)][-MAX_RECEIPTS:]
    _pass_on_files(turn, form, card, text)
    tell_approvers(turn, card, f"{turn.staff_words('card_done')} {text}")
    _finish(turn, form, card, "done")
    turn.say(text, heading=turn.words("approved_and_done" if card.proposal.approved_by else "done"))


def _receipt(turn: Turn, form: Form, card: Card, result: Any) -> str:
    task = turn.task_of(form)
    if result is None and card.was_unknown:
        return turn.words("went_through")
    if task is None or task.action is None or task.action.done is None:
        return turn.words("plain_receipt")
    values = {
        name: typed(task.fields[name], value) if name in task.fields else value
        for name, value in card.proposal.values.items()
    }
    return say(task.action.done, turn.variables() | values | card.looked_up | {"result": result})


def _pass_on_files(turn: Turn, form: Form, card: Card, receipt: str) -> None:
    """Files that came with a request go to staff, in a thread that the request's id finds."""
    session, teams = turn.session, turn.desk.profile.teams
    if session.files and teams and not session.case:
        reference = turn.staff_words("row_reference"), card.proposal.id
        heading = turn.staff_words("files_for", title=turn.title(form.task, turn.desk.profile.languages[0]))
        content = Content(receipt, heading, (*staff_rows(turn, form), *who_rows(turn), reference))
        turn.tell_staff(next(iter(teams)), card.proposal.id, content, session.files)
        session.files = []


async def _stopped(turn: Turn, form: Form, card: Card, reason: str) -> None:
    """The recheck objected. Going through the form again shows the person what has changed."""
    _finish(turn, form, card, "stopped")
    tell_approvers(turn, card, turn.staff_words("approved_but_stopped", reason=reason))
    task = turn.task_of(form)
    if task is None or turn.session.owner == "taken":
        turn.say(turn.words("stopped"))
        return
    turn.notes.append(turn.words("stopped"))
    again = new_form(turn, task)
    again.values, again.fingerprint = form.values, form.fingerprint
    await advance(turn)


def _finish(turn: Turn, form: Form, card: Card, how: str) -> None:
    stamp(turn, card, turn.words(f"card_{how}"))
    form.card = None
    close(turn, form, how, On.OUTCOME)
    if how == "done":
        for line in turn.session.history:
            line.ref = None  # so that editing those messages starts nothing again
