"""Presses in a team's channel."""

from collections.abc import Sequence

from engine import gate
from engine.events import Event, Pressed, StaffPressed, StaffSaid
from engine.session import Case, Form, Session
from engine.staff import cases
from engine.turn import Turn


def take_first(session: Session, events: Sequence[Event]) -> Sequence[Event]:
    """Take overtakes the person's messages, so that the bot never talks over staff.

    What staff said before it is left out, or it would now count as the taker's answer.
    """
    for index, event in enumerate(events if session.owner != "taken" else ()):
        if isinstance(event, StaffPressed) and not event.pressed.person.outsider:
            intent = session.buttons.get(event.pressed.button)
            if intent and intent.do == "take":
                earlier = (each for each in events[:index] if not isinstance(each, StaffSaid))
                return [event, *earlier, *events[index + 1 :]]
    return events


def staff_press(turn: Turn, pressed: Pressed) -> None:
    if why := _obey(turn, pressed):
        turn.refuse(pressed, why, turn.desk.profile.language)


def _obey(turn: Turn, pressed: Pressed) -> str | None:
    """Returns the wording key that says why not, if the press does nothing."""
    session = turn.session
    intent = session.buttons.get(pressed.button)
    if intent is None:
        return "button_stale"
    if not intent.is_for_staff:
        return "not_yours"
    if pressed.person.outsider and intent.do not in ("approve", "decline"):  # approvers are listed by name
        return "not_staff"
    if session.case and intent.about == session.case.id:
        return _on_case(turn, session.case, intent.do, pressed)
    form = session.form_about(intent.about)
    return _on_review(turn, form, intent.do, pressed) if form else "button_stale"


def _on_case(turn: Turn, case: Case, do: str, pressed: Pressed) -> str | None:
    if do == "close":
        cases.close_case(turn, case, pressed.person)
    elif do == "take" and case.taker is None:
        cases.take(turn, case, pressed.person)
    elif do == "hand_back" and case.taker:
        cases.hand_back(turn, case, pressed.person)
    else:
        return "already_taken" if case.taker else "button_stale"
    return None


def _on_review(turn: Turn, form: Form, do: str, pressed: Pressed) -> str | None:
    card, review, by = form.card, form.review, pressed.person
    if card is None or review is None:
        return "button_stale"
    if why := gate.may_not_decide(turn, form, card, review, by):
        return why
    if do == "approve":
        gate.approve(turn, form, card, review, by)
    elif do == "decline":
        gate.decline(turn, form, card, by)
    else:
        gate.resolve(turn, form, card, review, by, went_through=do == "went_through")
    return None
