"""Hand-off. A case is queued while the bot still helps; once somebody takes it, the bot is silent."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.events import Person
from engine.forms.cards import close, end_review, transcript
from engine.messages import Button, Content, Rewrite, Rows, new_id
from engine.session import ByStaff, Case, Chase, Form, Line, clipped
from engine.staff.chasing import lapse_time, remind, start_chase, when_back
from engine.staff.dossier import field_rows, labelled, last_answer, requests_so_far, staff_title, summary, who_rows
from engine.staff.relaying import announce, keep_staff_posted
from engine.turn import Turn


def hand_off(
    turn: Turn, reason: str, forms: Sequence[Form] = (), team: str | None = None, urgent: bool = False
) -> None:
    """Pass the conversation to staff. `forms` end here, and staff get what they hold."""
    session, teams = turn.session, turn.desk.profile.teams
    rows = labelled(turn, reason=reason)
    for form in forms:
        rows += (*labelled(turn, request=staff_title(turn, form)), *field_rows(turn, form))
        if form in session.forms:
            close(turn, form, "handed_off", why="card_handed_off")
    session.misses = session.confusions = 0
    if not teams:
        turn.say(turn.words("no_team"))
        return

    if any(turn.notes):
        turn.say()  # the cause comes before the notice, and into the transcript
    team = team if team is not None and team in teams else next(iter(teams))
    if session.case:
        _add_to_case(turn, session.case, team, rows, urgent)
    else:
        _open_case(turn, team, rows, urgent, asked=reason == turn.staff_words("reason_asked"))
    turn.log("handoff", team=team, reason=reason, urgent=urgent)


def take(turn: Turn, case: Case, taker: Person) -> None:
    for form in list(turn.session.forms):
        close(turn, form, "handed_off", why="card_handed_off")
    case.taker, case.chase.due, case.lapses = taker, None, lapse_time(turn)
    _show_status(turn, case, turn.staff_words("case_taken", name=taker.name or taker.id))
    _notify(turn, turn.words("taken", name=taker.name) if taker.name else turn.words("taken_unnamed"))
    turn.log("case", event="taken", by=taker.id)


def hand_back(turn: Turn, case: Case, by: Person) -> None:
    """The bot answers again. The case stays open, but nobody is chased unless the person asks."""
    case.taker, case.chase = None, Chase(case.chase.team, None)
    turn.session.confusions = 0
    _show_status(turn, case, turn.staff_words("case_handed_back", name=by.name or by.id))
    _notify(turn, turn.words("handed_back"))
    turn.log("case", event="handed_back", by=by.id)


def close_case(turn: Turn, case: Case, by: Person | None) -> None:
    """The bot starts afresh: nothing that led to this case counts towards another."""
    session = turn.session
    _end(turn, case, turn.staff_words("case_closed", name=by.name or by.id) if by else turn.staff_words("case_lapsed"))
    session.misses = session.confusions = 0
    session.draw_a_line()
    if by or case.taker or case.chase.due:
        _notify(turn, turn.words("case_over" if by else "handed_back" if case.taker else "case_unanswered"))
    turn.log("case", event="closed" if by else "lapsed", by=by and by.id)


def wake_case(turn: Turn, case: Case) -> None:
    if case.lapses <= turn.now:
        close_case(turn, case, None)
        return
    unseen = not case.post
    remind(turn, case, case.id)
    if unseen and case.post:
        _post_transcript(turn, case)


def let_go(turn: Turn) -> None:
    """The person is being erased, so staff must not go on waiting for them, or writing to them."""
    status = turn.staff_words("person_erased")
    turn.lines.clear()
    if case := turn.session.case:
        _end(turn, case, status)
    for form in turn.session.confirmed:
        end_review(turn, form, status)


def _open_case(turn: Turn, team: str, rows: Rows, urgent: bool, asked: bool) -> None:
    """Someone who has `asked` gives no reason, but what the bot had just told them often is one."""
    session, case_id = turn.session, new_id()
    background = labelled(
        turn,
        summary=summary(turn) or "—",
        last_answer=last_answer(turn) if asked else None,
        earlier="\n".join(requests_so_far(turn, turn.desk.profile.language)),
    )
    rows = (*rows, *_urgency(turn, urgent), *who_rows(turn), *background)
    content = Content(turn.staff_words("case_how"), _heading(turn, urgent), rows)
    case = session.case = Case(case_id, "", content, start_chase(turn, team), lapse_time(turn), urgent)
    case.post = turn.tell_staff(team, case_id, replace(content, buttons=_buttons(turn, case))).id
    _post_transcript(turn, case)
    notice = turn.words("handed_off_urgent" if urgent else "handed_off")
    _notify(turn, notice, f"{when_back(turn)} {turn.words('meanwhile')}".strip())


def _add_to_case(turn: Turn, case: Case, team: str, rows: Rows, urgent: bool) -> None:
    """One conversation has one case. Another team's matter is raised in that team's channel as well."""
    keep_staff_posted(turn)
    turns_urgent = urgent and not case.urgent
    heading = turn.staff_words("case_now_urgent" if turns_urgent else "case_more")
    announce(turn, case, Content(heading=heading, rows=rows, loud=turns_urgent))
    if team != case.chase.team:
        elsewhere = turn.staff_words("case_elsewhere", team=case.chase.team)
        turn.tell_staff(team, new_id(), Content(elsewhere, _heading(turn, urgent), (*rows, *who_rows(turn))))
    if turns_urgent:
        _mark_urgent(turn, case)
    if turn.session.owner == "bot":  # it was handed back
        case.chase, case.lapses = start_chase(turn, case.chase.team), lapse_time(turn)
        _show_status(turn, case, turn.staff_words("case_queued_again"), loud=True)
        _notify(turn, turn.words("handed_off_urgent" if turns_urgent else "handed_off"), when_back(turn))
    elif turn.session.owner == "queued":
        _notify(turn, turn.words("handed_off_urgent" if turns_urgent else "already_queued"))


def _mark_urgent(turn: Turn, case: Case) -> None:
    [was], [now] = _urgency(turn, False), _urgency(turn, True)
    rows = tuple(now if row == was else row for row in case.content.rows)
    case.urgent, case.content = True, replace(case.content, heading=_heading(turn, True), rows=rows)
    _redraw(turn, case)


def _heading(turn: Turn, urgent: bool) -> str:
    return turn.staff_words("case_urgent" if urgent else "case_opened", name=turn.person.name or turn.person.id)


def _urgency(turn: Turn, urgent: bool) -> Rows:
    return labelled(turn, urgency=turn.staff_words("urgent" if urgent else "not_urgent"))


def _post_transcript(turn: Turn, case: Case) -> None:
    session = turn.session
    in_full = {clipped(line.text): line.text for line in turn.lines}  # the history keeps only the start of a long one
    lines = [Line(line.who, in_full.get(line.text, line.text)) for line in session.history]
    content = Content(transcript(turn, lines), turn.staff_words("transcript"))
    if session.history or session.files:
        turn.tell_staff(case.chase.team, case.id, content, session.files)
    turn.lines, session.files = [], []


def _end(turn: Turn, case: Case, status: str) -> None:
    keep_staff_posted(turn)
    turn.session.case = None
    turn.session.retire_buttons(case.id)
    _show_status(turn, case, status)


def _show_status(turn: Turn, case: Case, status: str, loud: bool = False) -> None:
    """At the foot of the thread, and on the case's first message, which is all that the channel shows."""
    if case.status_post:
        turn.result.messages.append(Rewrite(case.status_post, Content(case.content.text)))
    case.content = replace(case.content, text=status)
    content = Content(status, buttons=_buttons(turn, case), loud=loud)
    case.status_post = turn.tell_staff(case.chase.team, case.id, content).id
    _redraw(turn, case)


def _redraw(turn: Turn, case: Case) -> None:
    turn.result.messages.append(Rewrite(case.post, replace(case.content, buttons=_buttons(turn, case))))


def _buttons(turn: Turn, case: Case) -> tuple[Button, ...]:
    first: ByStaff = "hand_back" if case.taker else "take"
    return turn.staff_buttons(case.id, first, "close") if turn.session.case else ()


def _notify(turn: Turn, notice: str, text: str = "") -> None:
    """Tell the person of something that the thread already shows."""
    turn.say(text, heading=notice)
    turn.lines.pop()
