"""Reporting how a write ended. What is said comes from the outcome, never from a model."""

from typing import Any, assert_never

from msgspec.structs import replace

from engine.events import Settled
from engine.forms.cards import close, end_review, stamp, tell_reviewers
from engine.forms.filling import advance, carry_on, new_form
from engine.messages import Content
from engine.outcomes import Done, Failed, Objection, Unknown
from engine.rules import for_templates
from engine.session import MAX_RECEIPTS, Card, Form, Receipt
from engine.staff.cases import hand_off
from engine.staff.dossier import field_rows, labelled, requests_so_far, staff_title, who_rows
from engine.staff.reviews import ask_approval, ask_outcome
from engine.states import On, State
from engine.turn import Turn
from tasks.expressions import ExpressionError, render_text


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
            _leave_to_staff(turn, form, card, "failed", reason)
        case Unknown(reason):
            card.was_unknown = True
            ask_outcome(turn, form, card, reason)
        case Objection(reason, needs_approval=str(team)):
            ask_approval(turn, form, card, team, reason)
        case Objection(reason) if card.was_unknown:  # the first attempt may be what the rules now object to
            _leave_to_staff(turn, form, card, "not_resent", reason)
        case Objection(reason):
            await _stopped(turn, form, card, reason)
            return
        case _:
            assert_never(outcome)
    if was_open and was_open.touched <= form.touched and not card.proposal.approved_by:
        await carry_on(turn)


def report_status(turn: Turn) -> bool:
    """Say where the person's requests stand, if they have any."""
    lines = requests_so_far(turn, turn.language)
    if turn.session.owner == "queued":
        lines.append(turn.words("already_queued"))
    if lines:
        turn.say("\n".join(lines), turn.ask_team(), heading=turn.words("status"))
    return bool(lines)


def _done(turn: Turn, form: Form, card: Card, result: Any) -> None:
    try:
        text = _receipt(turn, form, card, result, turn.language)
        if card.let_through_in:
            for_staff = _receipt(turn, form, card, result, turn.desk.profile.language)
            tell_reviewers(turn, card, f"{turn.staff_words('card_done')} {for_staff}")
    except ExpressionError as error:
        _leave_to_staff(turn, form, card, "sent", str(error))
        return
    session = turn.session
    session.receipts = [*session.receipts, Receipt(form.task, text)][-MAX_RECEIPTS:]
    session.draw_a_line()
    _pass_on_files(turn, form, card, text)
    _finish(turn, form, card, "done")
    turn.say(text, heading=turn.words("approved_and_done" if card.proposal.approved_by else "done"))


def _leave_to_staff(turn: Turn, form: Form, card: Card, how: str, error: str) -> None:
    """The error is for staff alone."""
    notice = "no_receipt" if how == "sent" else how
    reason = turn.staff_words(f"reason_{notice}", error=error)
    tell_reviewers(turn, card, reason)
    _finish(turn, form, card, how)
    turn.say(heading=turn.words(notice, title=turn.title(form.task)))
    if turn.desk.profile.teams:
        hand_off(turn, reason, [replace(form, card=card)])
    turn.session.setback = Receipt(form.task, turn.words(f"card_{how}"))


def _receipt(turn: Turn, form: Form, card: Card, result: Any, language: str) -> str:
    task = turn.task_of(form)
    if result is None and card.was_unknown:
        return turn.wording.sentence(language, "went_through")
    if task is None or task.action is None or task.action.done is None:
        return turn.wording.sentence(language, "plain_receipt")
    scope = turn.variables() | for_templates(task, card.proposal.values) | card.looked_up
    return render_text(task.action.done, scope | {"result": result, "_language": language})


def _pass_on_files(turn: Turn, form: Form, card: Card, receipt: str) -> None:
    """Files that came with a request go to staff, in a thread that the request's id finds."""
    session, teams = turn.session, turn.desk.profile.teams
    if session.files and teams and not session.case:
        rows = (*field_rows(turn, form), *who_rows(turn), *labelled(turn, reference=card.proposal.id))
        content = Content(receipt, turn.staff_words("files_for", title=staff_title(turn, form)), rows)
        turn.tell_staff(next(iter(teams)), card.proposal.id, content, session.files)
        session.files = []


async def _stopped(turn: Turn, form: Form, card: Card, reason: str) -> None:
    """The recheck objected. Going through the form again shows the person what has changed."""
    _finish(turn, form, card, "stopped")
    tell_reviewers(turn, card, turn.staff_words("approved_but_stopped", reason=reason))
    turn.session.setback = Receipt(form.task, turn.words("card_stopped"))
    turn.say(turn.words("stopped"))
    if (task := turn.task_of(form)) and turn.session.owner != "taken":
        again = new_form(turn, task)
        again.values, again.fingerprint = form.values, form.fingerprint
        await advance(turn)


def _finish(turn: Turn, form: Form, card: Card, how: str) -> None:
    stamp(turn, card, turn.words(f"card_{how}"))
    form.card = None
    close(turn, form, how, On.OUTCOME)
