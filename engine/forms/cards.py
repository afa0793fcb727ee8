"""Cards: a proposal is made, shown, and taken back. Nothing here can start a write."""

from collections.abc import Mapping, Sequence
from secrets import token_hex
from typing import Any

from msgspec.structs import replace

from engine.documents import lay_out
from engine.messages import Content, Rewrite, Rows
from engine.proposal import Proposal
from engine.rules import Ready
from engine.session import Card, Form, Line
from engine.states import On, State
from engine.turn import Turn
from tasks import expressions
from tasks.task import Action, Task
from tasks.values import Context, show

TITLE_CHARS = 120


def rows_of(task: Task, values: Mapping[str, Any], context: Context) -> Rows:
    if task.output_schema:
        return lay_out(task, dict(values), context.language) if values else ()
    return tuple(
        (task.label_in(name, context.language), "—" if values[name] is None else show(field, values[name], context))
        for name, field in task.fields.items()
        if name in values
    )


def transcript(turn: Turn, lines: Sequence[Line]) -> str:
    return "\n".join(f"{turn.staff_words(f'who_{line.who}')}: {hanging(line.text)}" for line in lines)


def hanging(text: str) -> str:
    """With its further lines indented, so that none can pass for another row or speaker."""
    return "\n    ".join(text.splitlines())


def is_void(turn: Turn, form: Form, card: Card) -> str | None:
    """The wording key that says why a card can no longer be confirmed, if it cannot."""
    task = turn.task_of(form)
    if turn.now >= card.proposal.expires:
        return "card_expired"
    if task is None or turn.rulebook.fingerprint(task) != card.proposal.fingerprint:
        return "card_outdated"
    return "card_outdated" if card.proposal.account != turn.standing.account else None


def propose(turn: Turn, form: Form, task: Task, action: Action, ready: Ready) -> None:
    """Show the card for a complete form. One that is showing stays valid only if nothing at all has changed."""
    if card := form.card:
        same = card.proposal.values == ready.values and card.approvals == ready.approvals
        if same and len(turn.session.files) <= card.files and not is_void(turn, form, card):
            _draw(turn, task, card)
            return
        withdraw(turn, form, "card_replaced")

    request_id = token_hex(10)
    variables = ready.variables | {"request": _request(turn, task, request_id, ready.values)}
    proposal = Proposal(
        id=request_id,
        conversation=turn.session.id,
        requester=turn.person,
        account=turn.standing.account,
        task=task.name,
        version=task.schema_version,
        fingerprint=turn.rulebook.fingerprint(task),
        values=ready.values,
        request=turn.rulebook.caller.prepare(action.call, expressions.fill(action.with_, variables), variables),
        expires=turn.now + task.confirm.expires_after,
    )
    for_receipt = {name: variables[name] for name in expressions.names(action.done) if name in variables}
    form.card = Card(
        proposal,
        post="",
        content=Content(),
        approvals=ready.approvals,
        files=len(turn.session.files),
        button_only=any(field.type == "money" for field in task.fields.values()),
        looked_up={name: value for name, value in for_receipt.items() if name in (*task.look_up, "request")},
    )
    form.asked = None
    turn.move(form, On.PROPOSAL)
    turn.log("card", task=task.name, proposal=request_id, values=ready.values)
    _draw(turn, task, form.card)


def _draw(turn: Turn, task: Task, card: Card) -> None:
    """Post the card. If it was showing further up, that copy loses its buttons."""
    if card.post:
        stamp(turn, card, turn.words("card_moved"))
    heading, rows = turn.title(task.name), rows_of(task, card.proposal.values, turn.context())
    options = [turn.option(do, card.proposal.id) for do in ("confirm", "change", "cancel")]
    question = turn.words("card_needs_approval" if card.approvals else "card_question")
    text = "\n".join([*(each.says for each in card.approvals if each.says), question])
    card.post = turn.say(text, options, heading=heading, rows=rows).id
    card.content = Content(heading=heading, rows=rows)


def stamp(turn: Turn, card: Card, status: str) -> None:
    """Put a status in place of the card's buttons."""
    turn.result.messages.append(Rewrite(card.post, replace(card.content, text=status)))


def withdraw(turn: Turn, form: Form, why: str) -> None:
    """Void the form's proposal, with any request for approval. `why` is a wording key."""
    if card := form.card:
        stamp(turn, card, turn.words(why))
        if form.state == State.APPROVING:
            status = turn.staff_words("review_withdrawn", why=turn.staff_words(why))
            end_review(turn, form, status)
            tell_reviewers(turn, card, status)
        turn.session.retire_buttons(card.proposal.id)
        turn.log("void", proposal=card.proposal.id, why=why)
        turn.move(form, On.CHANGE)
        form.card = None


def end_review(turn: Turn, form: Form, status: str) -> None:
    """Put a status in place of the buttons that staff were shown, and say it in their thread."""
    if review := form.review:
        turn.result.messages.append(Rewrite(review.post, replace(review.content, text=status)))
        turn.tell_staff(review.chase.team, review.thread, Content(status))
        turn.session.retire_buttons(review.thread)
        form.review = None


def tell_reviewers(turn: Turn, card: Card, ending: str) -> None:
    """Staff who let a write go ahead hear how it has ended."""
    for team, thread in card.let_through_in:
        turn.tell_staff(team, thread, Content(ending))
    card.let_through_in = []


def close(turn: Turn, form: Form, how: str, on: On = On.STOP, why: str = "card_cancelled") -> None:
    """End a form. `how` is for the log; `why` goes on its card if that is still open."""
    withdraw(turn, form, why)
    turn.move(form, on)
    turn.session.retire_buttons(form.id)
    turn.session.remove(form)
    turn.log("task_ended", task=form.task, how=how)


def describe_request(task: Task, values: Mapping[str, Any], context: Context) -> dict[str, str]:
    """`request.title` and `request.summary` in templates."""
    rows = rows_of(task, values, context)
    title = ": ".join([task.title_in(context.language), *(" ".join(value.split()) for _, value in rows[:1])])
    return {"title": title[:TITLE_CHARS], "summary": "\n".join(f"{name}: {value}" for name, value in rows)}


def _request(turn: Turn, task: Task, request_id: str, values: Mapping[str, Any]) -> dict[str, str]:
    request = describe_request(task, values, turn.staff_context())
    if turn.session.files and turn.desk.profile.teams:
        files = turn.staff_words("files_in_thread", count=len(turn.session.files), request=request_id)
        request["summary"] += f"\n{files}"
    return {"id": request_id, **request, "transcript": transcript(turn, turn.session.history)}
