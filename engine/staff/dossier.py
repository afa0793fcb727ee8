"""What staff are shown of a request, its person and their conversation."""

from babel import Locale

from engine.consent import is_plain_yes
from engine.forms.cards import hanging, rows_of
from engine.messages import Rows
from engine.session import Form
from engine.states import State
from engine.turn import Turn
from tasks.expressions.helpers import one_line, truncate

QUOTE_CHARS = 160
SUMMARY_QUOTES = 3


def field_rows(turn: Turn, form: Form) -> Rows:
    """What a form holds so far, in the staff's language."""
    task = turn.task_of(form)
    if task is None or turn.rulebook.fingerprint(task) != form.fingerprint:
        rows = tuple((name, str(value)) for name, value in form.held.items())
    else:
        rows = rows_of(task, form.held, turn.staff_context())
    return tuple((name, hanging(value)) for name, value in rows)


def who_rows(turn: Turn) -> Rows:
    person, language = turn.person, Locale.parse(turn.language)
    return labelled(
        turn,
        person=f"{_quoted(person.name)} ({person.id})" if person.name else person.id,
        email=person.email,
        account=turn.standing.account,
        language=f"{turn.language} ({language.get_display_name(turn.desk.profile.language)})",
        place=None if turn.place.private else turn.staff_words("not_private"),
    )


def summary(turn: Turn) -> str:
    """In the person's own words: how they began since their last request or case ended, and the latest."""
    typed = (line.text for line in turn.session.history if line.ref)
    quotes = [_quoted(text) for text in typed if not (is_plain_yes(text) or turn.wording.says_only("human", text))]
    return " / ".join([*quotes[:1], *quotes[1:][1 - SUMMARY_QUOTES :]])


def last_answer(turn: Turn) -> str:
    return next((_quoted(line.text) for line in reversed(turn.session.history) if line.who == "bot"), "")


def requests_so_far(turn: Turn, language: str, but: Form | None = None) -> list[str]:
    """Where each of the person's confirmed requests stands."""
    session = turn.session
    stands = [(each.task, each.text) for each in (*session.receipts, session.setback) if each]
    for form in session.confirmed:
        if form is not but:
            waiting = "card_waiting" if form.state == State.APPROVING else "card_unknown"
            stands.append((form.task, turn.wording.sentence(language, waiting)))
    return [f"{turn.title(task, language)}: {text}" for task, text in stands]


def labelled(turn: Turn, **values: str | None) -> Rows:
    """A row for each value that there is, under the label `row_<name>`."""
    return tuple((turn.staff_words(f"row_{name}"), hanging(value)) for name, value in values.items() if value)


def staff_title(turn: Turn, form: Form) -> str:
    return turn.title(form.task, turn.desk.profile.language)


def _quoted(text: str) -> str:
    return truncate(one_line(text), QUOTE_CHARS)
