"""Questions that only staff can answer: may this write go ahead, and did that one happen?"""

from datetime import datetime, timedelta

from msgspec.structs import replace

from engine.forms.cards import Rows, close, staff_rows, stamp
from engine.messages import Content, new_id
from engine.session import ByStaff, Card, Form, Review
from engine.staff.cases import who_rows
from engine.staff.chasing import remind, start_chase, when_back
from engine.states import On
from engine.turn import Turn

APPROVAL_LIFE = timedelta(days=7)


def ask_approval(turn: Turn, form: Form, card: Card, team: str) -> None:
    turn.move(form, On.NEEDS_APPROVAL)
    _ask(turn, form, card, team, "approval_asked", (), ("approve", "decline"), turn.now + APPROVAL_LIFE)
    stamp(turn, card, turn.words("card_waiting"))
    turn.say(when_back(turn), [turn.option("cancel", card.proposal.id)], heading=turn.words("needs_approval"))


def ask_outcome(turn: Turn, form: Form, card: Card, reason: str) -> None:
    """With no team, it falls to the operator, whom the service tells."""
    team = next(iter(turn.desk.profile.teams), None)
    if team:
        rows = ((turn.staff_words("row_reason"), reason),)
        _ask(turn, form, card, team, "outcome_asked", rows, ("went_through", "send_again"), None)
    stamp(turn, card, turn.words("card_unknown"))
    turn.say(turn.words("unknown_team" if team else "unknown_no_team"), heading=turn.words("unknown"))


def wake_review(turn: Turn, form: Form, review: Review) -> None:
    """Silence never approves."""
    if review.expires and review.expires <= turn.now:
        close(turn, form, "expired", why="card_expired")
        turn.say(options=turn.ask_team(), heading=turn.words("approval_expired", title=turn.title(form.task)))
    else:
        remind(turn, review.chase, review.thread)


def _ask(
    turn: Turn,
    form: Form,
    card: Card,
    team: str,
    question: str,
    rows: Rows,
    answers: tuple[ByStaff, ...],
    expires: datetime | None,
) -> None:
    title = turn.title(form.task, turn.desk.profile.languages[0])
    reference = turn.staff_words("row_reference"), card.proposal.id
    content = Content(
        heading=turn.staff_words(question, title=title),
        rows=(*staff_rows(turn, form), *rows, *who_rows(turn), reference),
    )
    thread = new_id()
    post = turn.tell_staff(team, thread, replace(content, buttons=turn.staff_buttons(thread, *answers)))
    if turn.session.files:
        turn.tell_staff(team, thread, Content(), turn.session.files)
        turn.session.files = []
    form.review = Review(thread, post.id, content, start_chase(turn, team), expires)
    turn.log("review", proposal=card.proposal.id, team=team, question=question)
