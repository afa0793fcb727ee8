"""What is said to a message that was not understood, and when to stop trying and fetch staff."""

from engine.deciders import decisions
from engine.deciders.decisions import Heard, Request
from engine.forms.filling import carry_on
from engine.knowledge import Passage
from engine.session import MAX_LINE_CHARS
from engine.staff.cases import hand_off
from engine.turn import Option, Turn

MAX_CONFUSIONS = 3  # messages in a row that get nowhere, before staff are fetched
MAX_QUESTIONS = 5  # the same, for questions back to the person
MENU_TASKS = 6
LABEL_CHARS = 60


def menu(turn: Turn) -> list[Option]:
    """The first few tasks that collect something, and the way to a person."""
    names = [name for name, task in turn.desk.tasks.items() if name in turn.scope.tasks and (task.fields or task.reply)]
    return [*(_choice(turn, name) for name in names[:MENU_TASKS]), *turn.ask_team()]


def offer(turn: Turn, choices: tuple[str | Passage, ...], heard: Heard) -> None:
    if not _gets_nowhere(turn, MAX_QUESTIONS):
        turn.session.undecided = heard.text
        question = turn.words("did_you_mean" if len(choices) > 1 else "did_you_mean_this")
        turn.say(question, [*(_choice(turn, each) for each in choices), turn.option("other")])


def ask_what_was_meant(turn: Turn, doubt: decisions.AnswerOr, heard: Heard) -> None:
    form = turn.session.form
    if form is None or _gets_nowhere(turn, MAX_QUESTIONS):
        return
    match doubt.otherwise:
        case Request(task):
            no = _choice(turn, task)
        case decisions.Cancel():
            no = turn.option("cancel", form.id, label=turn.words("button_stop", title=turn.title(form.task)))
        case decisions.Unclear():
            no = turn.option("resume", form.id, label=turn.words("button_not_my_answer"))
    turn.session.undecided = heard.text
    yes = turn.option("fill", form.id, (doubt.field, doubt.value), turn.words("button_my_answer"))
    named = turn.task_named(form.task).label_in(doubt.field, turn.language)
    turn.say(turn.words("is_that_your_answer", label=named), [yes, no])


async def put_question(turn: Turn, text: str, options: tuple[str, ...]) -> None:
    session = turn.session
    if turn.has_said_twice(text):
        session.confusions = MAX_QUESTIONS
    if _gets_nowhere(turn, MAX_QUESTIONS):
        return
    if form := session.form:
        form.asked = None
    turn.say(text or turn.words("no_answer_again"), [turn.option("answer", value=each, label=each) for each in options])


async def no_answer(turn: Turn, text: str, heard: Heard, troubled: bool) -> None:
    turn.log("unanswered", text=heard.text[:MAX_LINE_CHARS])
    if not text and _gets_nowhere(turn, MAX_CONFUSIONS):
        return
    if troubled and not turn.session.form:
        turn.session.undecided = heard.text
        turn.say(turn.words("trouble"), menu(turn))
        return
    turn.say(text or turn.words("no_answer" if turn.session.confusions == 1 else "no_answer_again"), team_or_not(turn))
    await carry_on(turn)


def back_to_menu(turn: Turn, text: str) -> None:
    if not _gets_nowhere(turn, MAX_CONFUSIONS):
        turn.say(text, menu(turn))


def team_or_not(turn: Turn) -> list[Option]:
    return [*turn.ask_team(), turn.option("dismiss")] if turn.ask_team() else []


def _gets_nowhere(turn: Turn, limit: int) -> bool:
    """Count a message that brought no progress, and hand off if there have been too many in a row."""
    session = turn.session
    session.confusions += 1
    if session.confusions < limit or session.owner != "bot":
        return False
    turn.notes.append(turn.words("not_understanding"))
    hand_off(turn, turn.staff_words("reason_confused"), list(session.forms))
    return True


def _choice(turn: Turn, choice: str | Passage) -> Option:
    if isinstance(choice, str):
        return turn.option("start", value=choice, label=turn.title(choice)[:LABEL_CHARS])
    label = choice.heading or choice.title
    return turn.option("article", value=(choice.article, choice.heading), label=label[:LABEL_CHARS])
