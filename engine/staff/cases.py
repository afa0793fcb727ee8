"""Hand-off. A case is queued while the bot still helps; once somebody takes it, the bot is silent."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from engine.events import Person, Said, Undelivered
from engine.forms.cards import Rows, close, end_review, staff_rows, transcript
from engine.messages import Button, Content, Post, Rewrite, new_id
from engine.session import ByStaff, Case, Chase, Form, Line
from engine.staff.chasing import remind, start_chase, when_back
from engine.turn import Turn
from tasks.hours import next_opening

CASE_LIFE = timedelta(days=14)  # without a word from staff, so that a forgotten case cannot mute the bot for ever
SUMMARY_CHARS = 300
ALBUM_SPAN = timedelta(seconds=2)  # an album comes as one message a file, and only one has the caption

_NOTE = re.compile(r"\W*(note|nota|备注)\W{0,2}[:：]", re.IGNORECASE)


def hand_off(
    turn: Turn, reason: str, forms: Sequence[Form] = (), team: str | None = None, urgent: bool = False
) -> None:
    """Pass the conversation to staff. `forms` end here, and staff get what they hold."""
    session, teams = turn.session, turn.desk.profile.teams
    fields: Rows = ()
    for form in forms:
        title = turn.title(form.task, turn.desk.profile.languages[0])
        fields += ((turn.staff_words("row_request"), title), *staff_rows(turn, form))
        if form in session.forms:
            close(turn, form, "handed_off", why="card_handed_off")
    session.misses = session.confusions = 0
    if not teams:
        turn.say(turn.words("no_team"))
        return

    team = team if team is not None and team in teams else next(iter(teams))
    rows = ((turn.staff_words("row_reason"), reason), *fields)
    if session.case:
        _add_to_case(turn, session.case, team, rows, urgent)
    else:
        _open_case(turn, team, rows, urgent)
    turn.log("handoff", team=team, reason=reason, urgent=urgent)


def who_rows(turn: Turn) -> Rows:
    person, account = turn.person, turn.standing.account
    known = " · ".join(filter(None, (person.name, person.id, person.email, account)))
    rows = (turn.staff_words("row_person"), known), (turn.staff_words("row_language"), turn.language)
    return rows if turn.place.private else (*rows, (turn.staff_words("row_place"), turn.staff_words("not_private")))


def _open_case(turn: Turn, team: str, rows: Rows, urgent: bool) -> None:
    session, case_id = turn.session, new_id()
    said = " / ".join(line.text for line in session.history[-6:] if line.who == "person")
    content = Content(
        heading=turn.staff_words("case_urgent" if urgent else "case_opened", name=turn.person.name or turn.person.id),
        rows=(
            *rows,
            (turn.staff_words("row_urgency"), turn.staff_words("urgent" if urgent else "not_urgent")),
            *who_rows(turn),
            (turn.staff_words("row_summary"), said[-SUMMARY_CHARS:] or "—"),
        ),
    )
    buttons = turn.staff_buttons(case_id, "take", "close")
    post = turn.tell_staff(team, case_id, replace(content, text=turn.staff_words("case_how"), buttons=buttons))
    history = Content(transcript(turn), heading=turn.staff_words("transcript"))
    turn.tell_staff(team, case_id, history, session.files)
    session.files = []
    session.case = Case(case_id, post.id, content, start_chase(turn, team), _lapses(turn), urgent)
    notice = turn.words("handed_off_urgent" if urgent else "handed_off")
    turn.say(" ".join(filter(None, (when_back(turn), turn.words("meanwhile")))), heading=notice)
    turn.lines.clear()


def _add_to_case(turn: Turn, case: Case, team: str, rows: Rows, urgent: bool) -> None:
    """One conversation has one case. Another team's matter is raised in that team's channel as well."""
    heading = turn.staff_words("case_now_urgent" if urgent else "case_more")
    _announce(turn, case, Content(heading=heading, rows=rows, loud=urgent and not case.urgent))
    if team != case.chase.team:
        elsewhere = turn.staff_words("case_elsewhere", team=case.chase.team)
        turn.tell_staff(team, new_id(), Content(elsewhere, heading, (*rows, *who_rows(turn))))
    if urgent and not case.urgent:
        _mark_urgent(turn, case)
    if case.taker:
        return
    handed_back = turn.session.owner == "bot"
    if handed_back:
        case.chase, case.lapses = start_chase(turn, case.chase.team), _lapses(turn)
        _show_status(turn, case, turn.staff_words("case_queued_again"), "take", "close")
    turn.say(when_back(turn) if handed_back else "", heading=turn.words("already_queued"))


def _mark_urgent(turn: Turn, case: Case) -> None:
    label = turn.staff_words("row_urgency")
    rows = tuple((name, turn.staff_words("urgent") if name == label else value) for name, value in case.content.rows)
    heading = turn.staff_words("case_urgent", name=turn.person.name or turn.person.id)
    case.urgent, case.content = True, replace(case.content, heading=heading, rows=rows)
    if case.taker is None:
        _redraw(turn, case, turn.staff_words("case_how"), turn.staff_buttons(case.id, "take", "close"))


def keep_staff_posted(turn: Turn) -> None:
    """Copy to an open case's thread whatever this turn said and staff have not seen."""
    session = turn.session
    if (case := session.case) and (turn.lines or session.files):
        text = "\n".join(f"{turn.staff_words(f'who_{line.who}')}: {line.text}" for line in turn.lines)
        turn.tell_staff(case.chase.team, case.id, Content(text), session.files)
        session.files = []


def take(turn: Turn, case: Case, taker: Person) -> None:
    for form in list(turn.session.forms):
        close(turn, form, "handed_off", why="card_handed_off")
    case.taker, case.chase.due, case.lapses = taker, None, _lapses(turn)
    _show_status(turn, case, turn.staff_words("case_taken", name=taker.name or taker.id), "hand_back", "close")
    _notify(turn, turn.words("taken", name=taker.name) if taker.name else turn.words("taken_unnamed"))
    turn.log("case", event="taken", by=taker.id)


def hand_back(turn: Turn, case: Case, by: Person) -> None:
    """The bot answers again. The case stays open, but nobody is chased unless the person asks."""
    case.taker, case.chase = None, Chase(case.chase.team, None)
    turn.session.confusions = 0
    _show_status(turn, case, turn.staff_words("case_handed_back", name=by.name or by.id), "take", "close")
    _notify(turn, turn.words("handed_back"))
    turn.log("case", event="handed_back", by=by.id)


def close_case(turn: Turn, case: Case, by: Person | None) -> None:
    """The bot starts afresh: nothing that led to this case counts towards another."""
    session = turn.session
    keep_staff_posted(turn)
    turn.lines.clear()
    status = turn.staff_words("case_closed", name=by.name or by.id) if by else turn.staff_words("case_lapsed")
    _show_status(turn, case, status)
    session.retire_buttons(case.id)
    session.case, session.misses, session.confusions = None, 0, 0
    for line in session.history:
        line.ref = None  # so that editing those messages starts nothing again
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
        _announce(turn, case, Content(transcript(turn), heading=turn.staff_words("transcript")))


def let_go(turn: Turn) -> None:
    """The person is being erased, so staff must not go on waiting for them, or writing to them."""
    status = turn.staff_words("person_erased")
    if case := turn.session.case:
        _show_status(turn, case, status)
    for form in turn.session.confirmed:
        end_review(turn, form, status)


def relay(turn: Turn, case: Case, said: Said) -> None:
    """Send the taker's message to the person. Notes, and everybody else's messages, stay inside."""
    if case.taker is None or said.person.id != case.taker.id or _is_note(case, said):
        return
    if said.edited:
        _announce(turn, case, Content(turn.staff_words("edit_not_relayed")))
        return
    post = Post(new_id(), turn.place, Content(said.text), said.files, relays=(said.place, said.ref))
    turn.result.messages.append(post)
    turn.session.remember(Line("staff", said.text))
    case.lapses = _lapses(turn)
    if said.masked:
        _announce(turn, case, Content(turn.staff_words("relayed_masked", text=said.text)))


def _is_note(case: Case, said: Said) -> bool:
    if _NOTE.match(said.text):
        case.noted_at = said.at if said.files else None
        return True
    return not said.text and case.noted_at is not None and abs(said.at - case.noted_at) <= ALBUM_SPAN


def report_undelivered(turn: Turn, event: Undelivered) -> None:
    turn.log("undelivered", message=event.message, reason=event.reason)
    for waiting in (turn.session.case, *(form.review for form in turn.session.confirmed)):
        if waiting and waiting.post == event.message:
            waiting.post = ""  # so the next reminder brings it again
            return
    content = Content(heading=turn.staff_words("not_delivered", reason=event.reason))
    if case := turn.session.case:
        _announce(turn, case, content)
    elif event.relayed_from:  # a last word, followed at once by Close
        turn.result.messages.append(Post(new_id(), event.relayed_from, content))


def _lapses(turn: Turn) -> datetime:
    return (next_opening(turn.desk.profile, turn.now) or turn.now) + CASE_LIFE


def _show_status(turn: Turn, case: Case, status: str, *answers: ByStaff) -> None:
    """In the thread, and on the case's first message, which is all that the channel shows."""
    buttons = turn.staff_buttons(case.id, *answers)
    _announce(turn, case, Content(status, buttons=buttons))
    _redraw(turn, case, status, buttons)


def _redraw(turn: Turn, case: Case, status: str, buttons: tuple[Button, ...]) -> None:
    turn.result.messages.append(Rewrite(case.post, replace(case.content, text=status, buttons=buttons)))


def _announce(turn: Turn, case: Case, content: Content) -> None:
    turn.tell_staff(case.chase.team, case.id, content)


def _notify(turn: Turn, notice: str) -> None:
    """Tell the person of something that the thread already shows."""
    turn.say(heading=notice)
    turn.lines.pop()
