"""Questions that only staff can answer: may this write go ahead, and did that one happen?"""

from datetime import datetime, timedelta

from msgspec.structs import replace

from engine.forms.cards import close, stamp
from engine.messages import Content, new_id
from engine.session import ByStaff, Card, Form, Receipt, Review
from engine.staff.chasing import remind, start_chase, when_back
from engine.staff.dossier import field_rows, labelled, requests_so_far, staff_title, summary, who_rows
from engine.states import On
from engine.turn import Turn

APPROVAL_LIFE = timedelta(days=7)

_ANSWERS: dict[str, tuple[ByStaff, ...]] = {
    "approval": ("approve", "decline"),
    "outcome": ("went_through", "send_again"),
}


def ask_approval(turn: Turn, form: Form, card: Card, team: str, why: str) -> None:
    turn.move(form, On.NEEDS_APPROVAL)
    _ask(turn, form, card, "approval", team, why, expires=turn.now + APPROVAL_LIFE)
    stamp(turn, card, turn.words("card_waiting"))
    notice = turn.words("needs_another_approval" if card.proposal.approved_by else "needs_approval")
    text = f"{turn.words('will_tell')} {when_back(turn)}".strip()
    turn.say(text, [turn.option("cancel", card.proposal.id)], heading=notice)


def ask_outcome(turn: Turn, form: Form, card: Card, why: str) -> None:
    """With no team, it falls to the operator, whom the service tells."""
    team = next(iter(turn.desk.profile.teams), None)
    if team:
        _ask(turn, form, card, "outcome", team, why, expires=None)
    stamp(turn, card, turn.words("card_unknown"))
    advice = f"{turn.words('unknown_team')} {when_back(turn)}".strip() if team else turn.words("unknown_no_team")
    turn.say(advice, heading=turn.words("unknown"))


def wake_review(turn: Turn, form: Form, review: Review) -> None:
    """Silence never approves."""
    if review.expires and review.expires <= turn.now:
        turn_down(turn, form, "expired", "approval_expired")
    else:
        remind(turn, review, review.thread)


def turn_down(turn: Turn, form: Form, how: str, notice: str) -> None:
    """End a request that did not get its approval. `notice` is a wording key."""
    close(turn, form, how, why=f"card_{how}")
    turn.session.setback = Receipt(form.task, turn.words(f"card_{how}"))
    turn.say(options=turn.ask_team(), heading=turn.words(notice, title=turn.title(form.task)))


def _ask(turn: Turn, form: Form, card: Card, question: str, team: str, why: str, expires: datetime | None) -> None:
    session, thread = turn.session, new_id()
    earlier = "\n".join(requests_so_far(turn, turn.desk.profile.language, but=form))
    background = labelled(turn, summary=summary(turn), earlier=earlier, reference=card.proposal.id)
    content = Content(
        turn.staff_words(f"{question}_how"),
        turn.staff_words(f"{question}_asked", title=staff_title(turn, form)),
        (*field_rows(turn, form), *labelled(turn, reason=why), *who_rows(turn), *background),
    )
    post = turn.tell_staff(team, thread, replace(content, buttons=turn.staff_buttons(thread, *_ANSWERS[question])))
    if session.files:
        turn.tell_staff(team, thread, Content(), session.files)
        session.files = []
    form.review = Review(thread, post.id, content, start_chase(turn, team), expires)
    turn.log("review", proposal=card.proposal.id, team=team, question=f"{question}_asked")
