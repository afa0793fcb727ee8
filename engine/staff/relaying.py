"""What passes between a case's thread and its person."""

import re
from datetime import timedelta

from engine.events import Said, Undelivered
from engine.forms.cards import transcript
from engine.messages import Content, Post, new_id
from engine.session import Case, Line
from engine.staff.chasing import lapse_time
from engine.turn import Turn

ALBUM_SPAN = timedelta(seconds=2)  # an album comes as one message a file, and only one has the caption

_LABEL = re.compile(r"\W*(\w+(?: \w+)?)\W{0,2}[:：]")  # the `note` of `*Note:* …`


def announce(turn: Turn, case: Case, content: Content) -> None:
    turn.tell_staff(case.chase.team, case.id, content)


def keep_staff_posted(turn: Turn) -> None:
    """Copy to an open case's thread whatever this turn said and staff have not seen."""
    session = turn.session
    if (case := session.case) and (turn.lines or session.files):
        turn.tell_staff(case.chase.team, case.id, Content(transcript(turn, turn.lines)), session.files)
        turn.lines, session.files = [], []


def relay(turn: Turn, case: Case, said: Said) -> None:
    """Send the taker's message to the person. Notes, and everybody else's messages, stay inside."""
    if case.taker is None or said.person.id != case.taker.id or _is_note(turn, case, said):
        return
    if said.edited:
        announce(turn, case, Content(turn.staff_words("edit_not_relayed")))
        return
    post = Post(new_id(), turn.place, Content(said.text), said.files, relays=(said.place, said.ref))
    turn.result.messages.append(post)
    turn.session.remember(Line("staff", said.text))
    case.lapses = lapse_time(turn)
    if said.masked:
        announce(turn, case, Content(turn.staff_words("relayed_masked", text=said.text)))


def report_undelivered(turn: Turn, event: Undelivered) -> None:
    turn.log("undelivered", message=event.message, reason=event.reason)
    for waiting in (turn.session.case, *(form.review for form in turn.session.confirmed)):
        if waiting and waiting.post == event.message:
            waiting.post = ""  # so the next reminder brings it again
            return
    content = Content(heading=turn.staff_words("not_delivered", reason=event.reason))
    if case := turn.session.case:
        announce(turn, case, content)
    elif event.relayed_from:  # a last word, followed at once by Close
        turn.result.messages.append(Post(new_id(), event.relayed_from, content))


def _is_note(turn: Turn, case: Case, said: Said) -> bool:
    """The word counts in every language that the desk has wording for."""
    label = _LABEL.match(said.text)
    words = {word.casefold() for wording in turn.desk.wording.values() for word in wording["note_words"]}
    if label and label[1].strip("_").casefold() in words:
        case.noted_at = said.at if said.files else None
        return True
    return not said.text and case.noted_at is not None and abs(said.at - case.noted_at) <= ALBUM_SPAN
