"""Questions that only staff can answer: may this write go ahead, and did that one happen?"""

from datetime import timedelta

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
    _ask(turn, form, card, team)
    stamp(turn, card, turn.words("card_waiting"))
    turn.say(when_back(turn), [turn.option("cancel", card.proposal.id)], heading=turn.words("needs_approval"))


def ask_outcome(turn: Turn, form: Form, card: Card, reason: str) -> None:
    """With no team, it falls to the operator, whom the service tells."""
    team = next(iter(turn.desk.profile.teams), None)
    if team:
        _ask(turn, form, card, team, doubt=reason)
    stamp(turn, card, turn.words("card_unknown"))
    advice = f"{turn.words('unknown_team')} {when_back(turn)}".strip() if team else turn.words("unknown_no_team")
    turn.say(advice, heading=turn.words("unknown"))


def tell_approvers(turn: Turn, card: Card, news: str) -> None:
    """How a write that they approved has ended."""
    for team in card.proposal.approved_by:
        turn.tell_staff(team, _approval_thread(card, team), Content(news))


def wake_review(turn: Turn, form: Form, review: Review) -> None:
    """Silence never approves."""
    if review.expires and review.expires <= turn.now:
        close(turn, form, "expired", why="card_expired")
        turn.say(options=turn.ask_team(), heading=turn.words("approval_expired", title=turn.title(form.task)))
    else:
        remind(turn, review, review.thread)


def _approval_thread(card: Card, team: str) -> str:
    return f"{card.proposal.id}:{team}"


def _ask(turn: Turn, form: Form, card: Card, team: str, doubt: str | None = None) -> None:
    """For approval; or, given why an outcome is in doubt, for what it was."""
    answers: tuple[ByStaff, ...]
    rows: Rows
    if doubt is None:
        question, answers, rows = "approval_asked", ("approve", "decline"), ()
        thread, expires = _approval_thread(card, team), turn.now + APPROVAL_LIFE
    else:
        question, answers = "outcome_asked", ("went_through", "send_again")
        rows, thread, expires = ((turn.staff_words("row_reason"), doubt),), new_id(), None
    title = turn.title(form.task, turn.desk.profile.languages[0])
    reference = turn.staff_words("row_reference"), card.proposal.id
    content = Content(
        heading=turn.staff_words(question, title=title),
        rows=(*staff_rows(turn, form), *rows, *who_rows(turn), reference),
    )
    post = turn.tell_staff(team, thread, replace(content, buttons=turn.staff_buttons(thread, *answers)))
    if turn.session.files:
        turn.tell_staff(team, thread, Content(), turn.session.files)
        turn.session.files = []
    form.review = Review(thread, post.id, content, start_chase(turn, team), expires)
    turn.log("review", proposal=card.proposal.id, team=team, question=question)
