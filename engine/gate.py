"""The gate: the only code that starts a write. No decider can reach it."""

from datetime import timedelta
from typing import Literal

from msgspec.structs import replace

from engine.consent import is_plain_yes
from engine.events import Person, Said
from engine.forms.cards import end_review, is_void, tell_reviewers, withdraw
from engine.forms.filling import advance, bring_forward, carry_on
from engine.ports import Resolve
from engine.session import MAX_CONFIRMED, Card, Form, Review
from engine.staff.reviews import ask_approval, turn_down, wake_review
from engine.states import On, State
from engine.turn import Turn

CLOCK_SKEW = timedelta(seconds=2)  # Telegram's times are whole seconds, and its clock is not ours


async def is_typed_consent(turn: Turn, card: Card, burst: list[Said], follows: str) -> bool:
    """A new, unedited plain yes, alone in its burst, that directly follows the delivered card."""
    said = burst[0]
    if card.button_only or follows != card.post or len(burst) > 1:
        return False
    if said.edited or said.forwarded or said.files or not is_plain_yes(said.text):
        return False
    if not (said.place.private or said.addressed or said.after_own):  # it may be the answer to a colleague
        return False
    delivered = await turn.records.delivered_at(card.post)
    return delivered is not None and (said.received or said.at) >= delivered and said.at >= delivered - CLOCK_SKEW


async def consent(turn: Turn, form: Form, card: Card, by: Person, how: Literal["button", "typed"]) -> None:
    proposal = card.proposal
    if form.state != State.CONFIRMING or (by.id, turn.session.id) != (proposal.requester.id, proposal.conversation):
        return
    if why := is_void(turn, form, card):
        withdraw(turn, form, why)
        turn.say(turn.words(why))
        bring_forward(turn, form)
        await advance(turn)
        return
    if len(turn.session.confirmed) >= MAX_CONFIRMED:
        turn.say(turn.words("too_many_waiting"), turn.ask_team())
        return

    turn.log("consent", proposal=proposal.id, by=by.id, how=how)
    turn.session.spend_confirm(proposal.id)
    turn.session.retire_buttons(proposal.id)
    turn.session.retire_buttons(form.id)
    turn.session.forms.remove(form)
    turn.session.confirmed.append(form)
    turn.session.setback = None
    if card.approvals:
        ask_approval(turn, form, card, card.approvals[0].team, card.approvals[0].why)
        await carry_on(turn)
    else:
        turn.move(form, On.CONSENT)
        turn.result.effects.append(proposal)


def may_not_decide(turn: Turn, form: Form, card: Card, review: Review, by: Person) -> str | None:
    """The wording key that says why this member of staff cannot answer the review, if they cannot."""
    if by.id == card.proposal.requester.id:
        return "not_your_own"
    team = turn.desk.profile.teams.get(review.chase.team)
    if form.state == State.APPROVING and (team is None or by.id not in team.approvers):
        return "not_an_approver"
    return None


def approve(turn: Turn, form: Form, card: Card, review: Review, by: Person) -> None:
    """Whether another team has to agree too is for the recheck to find."""
    if review.expires and review.expires <= turn.now:
        wake_review(turn, form, review)
        return
    card.proposal = replace(card.proposal, approved_by=(*card.proposal.approved_by, review.chase.team))
    card.let_through_in.append((review.chase.team, review.thread))
    turn.log("approval", proposal=card.proposal.id, by=by.id, approved=True)
    end_review(turn, form, turn.staff_words("approved_by", name=by.name or by.id))
    turn.session.retire_buttons(card.proposal.id)
    turn.session.retire_buttons(form.id)
    turn.move(form, On.APPROVAL)
    turn.result.effects.append(card.proposal)


def decline(turn: Turn, form: Form, card: Card, by: Person) -> None:
    turn.log("approval", proposal=card.proposal.id, by=by.id, approved=False)
    status = turn.staff_words("declined_by", name=by.name or by.id)
    end_review(turn, form, status)
    tell_reviewers(turn, card, status)
    turn_down(turn, form, "declined", "declined")


def resolve(turn: Turn, form: Form, card: Card, review: Review, by: Person, went_through: bool) -> None:
    """Staff have looked into a write whose outcome was unknown."""
    turn.log("resolved", proposal=card.proposal.id, by=by.id, went_through=went_through)
    if not went_through:
        card.let_through_in.append((review.chase.team, review.thread))
    status = "went_through_by" if went_through else "sent_again_by"
    end_review(turn, form, turn.staff_words(status, name=by.name or by.id))
    turn.result.effects.append(Resolve(card.proposal.id, went_through))
