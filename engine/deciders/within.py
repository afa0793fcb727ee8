"""What a message does to a request that is under way or just done, when no model reads it."""

from engine.deciders.decisions import (
    AnswerOr,
    Cancel,
    Choose,
    Decision,
    NoAnswer,
    Pause,
    Request,
    Unclear,
)
from engine.forms.cards import label
from engine.forms.questions import MAX_ASKS
from engine.knowledge import Triage
from engine.knowledge.cues import key_words, leaning, negates
from engine.session import Doubt, Form
from engine.turn import Turn
from engine.wording import Phrase
from tasks.task import Task
from tasks.values import Reading, Value, amended, read

FEW_WORDS = 3  # a message with no more key words than this says one thing


def within(
    turn: Turn, form: Form, task: Task, text: str, triage: Triage, answers: dict[str, Reading]
) -> Decision | None:
    """`answers` are the values that the message holds. None means that it is about something else."""
    wording, is_open = turn.wording, form is turn.session.form
    question, corrects = wording.is_question(text), wording.finds("correction", text)
    other = triage.tasks[0] if triage.decision == "task" and triage.tasks[0] != form.task else None
    named = _fields_named(turn, task, text)
    news = {name for name, found in answers.items() if name in form.doubts or found != Value(form.held.get(name, ""))}
    if calls_off(turn, form.task, text, triage) and not news:
        return Cancel()
    if is_open and wording.is_pause(text):
        return Pause()
    if is_open and _brings_nothing(turn, text):
        return Unclear()
    if question and (other or triage.decision == "article"):
        return None

    may_be_text = not question or (form.asked not in named and set("?？").isdisjoint(text))
    if form.asked in task.fields and task.fields[form.asked].type == "text" and may_be_text:
        if other and news:
            return None
        if corrects and news and news <= form.values.keys() and len(key_words(text)) <= FEW_WORDS:
            return Request(form.task, answers)
        return _as_free_text(turn, task, form.asked, text, other)
    kinds = {task.fields[name].type for name in news}
    if kinds <= {"code"}:
        # "Where is A-1002?" brings an order number too, but not for this form.
        meant_here = bool(news) and (corrects or form.asked in news)
        if other:
            return Choose((form.task, other)) if meant_here else None
        if news and question and not meant_here:
            return None
    is_reluctant = is_open and not question and wording.finds("reluctance", text)
    if is_reluctant and form.asked not in news and kinds <= {"choice"}:
        return Cancel()
    if news and (is_open or corrects):
        return Request(form.task, answers)
    if not is_open:
        return None
    is_edit = form.asked is None and not question and (corrects or triage.decision != "article")
    if is_edit and (change := _change(turn, form, task, text, named, corrects)):
        return change
    if triage.decision == "article":
        return None
    if question and triage.decision != "task" and form.asked not in named:
        return Choose(tuple(triage.choices)) if triage.decision == "choose" and not form.card else NoAnswer()
    return Unclear()


def calls_off(turn: Turn, task: str, text: str, triage: Triage) -> bool:
    """Whether "cancel that refund" takes the refund back, as it does unless some task is for cancelling refunds."""
    finds = turn.wording.finds
    if not finds("cancel_word", text) or finds("condition", text) or negates(text) or turn.wording.is_question(text):
        return False
    said = key_words(text)
    named = said & key_words(turn.title(task))
    titles = (title for title in map(turn.title, (task, *triage.tasks)) if finds("cancel_word", title))
    return bool(named) and len(said - named) <= FEW_WORDS and not any(named & key_words(title) for title in titles)


def _brings_nothing(turn: Turn, text: str) -> bool:
    kinds: tuple[Phrase, ...] = ("no_idea", "acknowledgement", "upset", "news")
    return any(turn.wording.says_only(kind, text) for kind in kinds) or not any(map(str.isalnum, text))


def _as_free_text(turn: Turn, task: Task, name: str, text: str, other: str | None) -> Decision | None:
    """Any words fit a text field, so those that may mean something else are asked about."""
    wording = turn.wording
    if other and leaning(text) > 0 and wording.finds("correction", text):
        return None
    reading = read(task.fields[name], text, turn.context())
    if isinstance(reading, Value):
        if other:
            return AnswerOr(name, reading.stored, Request(other))
        if wording.finds("reluctance", text):
            return AnswerOr(name, reading.stored, Cancel())
        if wording.is_question(text):
            return AnswerOr(name, reading.stored, Unclear())
    return Request(task.name, {name: reading})


def _change(turn: Turn, form: Form, task: Task, text: str, named: list[str], corrects: bool) -> Decision | None:
    """A change to a complete form that gives no whole value: "yes, but 3B", or "the address is wrong"."""
    texts = {name: form.held.get(name) for name, field in task.fields.items() if field.type == "text"}
    edits = {name: new for name, old in texts.items() if old and (new := amended(old, text))}
    if corrects and len(edits) == 1 and not any(task.fields[name].pattern for name in edits):
        return Request(form.task, {name: Value(new) for name, new in edits.items()})
    if len(named) == 1 and (corrects or not form.card):
        return Request(form.task, {named[0]: Doubt("change")})
    is_changing = not form.card and form.asks < MAX_ASKS  # the question was "What should I change?"
    if is_changing and len(texts) == 1 and len(key_words(text)) >= 2:
        (name,) = texts
        reading = read(task.fields[name], text, turn.context())
        return AnswerOr(name, reading.stored, Unclear()) if isinstance(reading, Value) else None
    return None


def _fields_named(turn: Turn, task: Task, text: str) -> list[str]:
    said = key_words(text)
    return [name for name in task.fields if said & key_words(label(task, name, turn.language))]
