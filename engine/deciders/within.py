"""What a message does to a request that is under way or just done, when no model reads it."""

import re
from dataclasses import dataclass

from engine.deciders.decisions import AnswerOr, Cancel, Choose, Decision, NoAnswer, Pause, Request, Unclear
from engine.forms.questions import MAX_ASKS
from engine.knowledge import Triage
from engine.knowledge.cues import CLAUSE_END, key_words, leaning, negates, without_codes
from engine.session import Doubt, Form
from engine.turn import Turn
from engine.wording import QUESTION_MARK, Phrase
from tasks.basics import translations
from tasks.task import Task
from tasks.values import UNREADABLE, Reading, Value, amended, find, read

FEW_WORDS = 3  # a message with no more key words than this says one thing
A_TRY = {"code": re.compile(r"\d{3}"), "email": re.compile("@")}  # what shows that a reply was meant as such a value


@dataclass(frozen=True, slots=True)
class _Message:
    """A message, as it bears on one form."""

    text: str
    triage: Triage
    answers: dict[str, Reading]  # the values that it holds
    news: set[str]  # the fields for which those differ from the form's
    named: list[str]  # the fields that it names
    other: str | None  # another task that it asks for
    is_question: bool
    corrects: bool


def within(
    turn: Turn, form: Form, task: Task, text: str, triage: Triage, answers: dict[str, Reading]
) -> Decision | None:
    """`answers` are the values that the message holds. None means that it is about something else."""
    wording, is_open, words = turn.wording, form is turn.session.form, key_words(text)
    said = _Message(
        text,
        triage,
        answers,
        news={
            name for name, found in answers.items() if name in form.doubts or found != Value(form.held.get(name, ""))
        },
        named=[name for name in task.fields if words & key_words(task.label_in(name, turn.language))],
        other=triage.tasks[0] if triage.decision == "task" and triage.tasks[0] != form.task else None,
        is_question=wording.is_question(text),
        corrects=wording.finds("correction", text),
    )
    if calls_off(turn, form.task, text, triage) and not said.news:
        return Cancel()
    if is_open and wording.is_pause(text):
        return Pause()
    if is_open and _brings_nothing(turn, text):
        return Unclear()
    if is_open and said.is_question and _asks_what_is_wanted(form, task, said):
        return Unclear()
    if said.is_question and (said.other or triage.decision == "article"):
        return None
    if form.asked in task.fields and task.fields[form.asked].type == "text" and _may_be_text(turn, form, said):
        return _as_free_text(turn, form, task, form.asked, said)
    return _by_its_values(turn, form, task, said)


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


def _asks_what_is_wanted(form: Form, task: Task, said: _Message) -> bool:
    """As in "what's an order number?", which the field's hint answers better than any article about orders."""
    field = task.fields.get(form.asked or "")
    if field is None or not field.hint or said.news or form.asked not in said.named:
        return False
    return key_words(said.text) <= key_words(" ".join(translations(field.ask)))


def _may_be_text(turn: Turn, form: Form, said: _Message) -> bool:
    """A question may be the answer too, if it is unmarked or tells something first: "It won't start. Any idea?"."""
    if not said.is_question or not (form.asked in said.named or QUESTION_MARK.search(said.text)):
        return True
    told = [clause for clause in CLAUSE_END.split(said.text) if clause.strip()][:-1]
    return any(len(key_words(clause)) >= 2 and not turn.wording.is_question(clause) for clause in told)


def _as_free_text(turn: Turn, form: Form, task: Task, name: str, said: _Message) -> Decision | None:
    """Any words fit a text field, so those that may mean something else are asked about."""
    if said.other and (said.news or (said.corrects and leaning(said.text) > 0)):
        return None
    if said.corrects and said.news and said.news <= form.values.keys() and len(key_words(said.text)) <= FEW_WORDS:
        return Request(form.task, said.answers)
    reading = read(task.fields[name], said.text, turn.context())
    if isinstance(reading, Value):
        if said.other:
            return AnswerOr(name, reading.stored, Request(said.other))
        if turn.wording.finds("reluctance", said.text) or turn.wording.finds("giving_up", said.text):
            return AnswerOr(name, reading.stored, Cancel())
        if said.is_question:
            return AnswerOr(name, reading.stored, Unclear())
    return Request(form.task, {name: reading})


def _by_its_values(turn: Turn, form: Form, task: Task, said: _Message) -> Decision | None:
    is_open, kinds = form is turn.session.form, {task.fields[name].type for name in said.news}
    if kinds <= {"code"}:
        # "Where is A-1002?" brings an order number too, but not for this form.
        meant_here = bool(said.news) and (said.corrects or form.asked in said.news)
        if said.other and not _only_gives_a_code(turn, form, task, said, said.other):
            return Choose((form.task, said.other)) if meant_here else None
        if said.news and said.is_question and not meant_here:
            return None
    has_second_code = any(task.fields[name].type == "code" and name in form.values for name in said.news)
    if is_open and has_second_code and turn.wording.finds("addition", said.text):
        return Request(form.task, then=(Request(form.task, said.answers),))
    if is_open and kinds <= {"choice"} and _gives_up(turn, form, task, said):
        return Cancel()
    if said.news and (is_open or said.corrects):
        return Request(form.task, said.answers)
    return _without_values(turn, form, task, said) if is_open else None


def _only_gives_a_code(turn: Turn, form: Form, task: Task, said: _Message, other: str) -> bool:
    """To the router, "my order number is A-1002" resembles "where is my order". Yet it asks for nothing new."""
    if said.is_question or not said.news:
        return False
    asked_in = (
        words
        for name in said.news
        for words in (*translations(task.fields[name].ask), task.label_in(name, turn.language))
    )
    rest = key_words(said.text) - key_words(" ".join(asked_in))
    titles = " ".join(turn.title(other, language) for language in turn.desk.profile.languages)
    asks_for_other = rest & key_words(titles) or leaning(without_codes(said.text)) > 0
    is_a_reply = form.asked in said.news or (said.corrects and not negates(said.text))
    return not rest or (is_a_reply and not asks_for_other)


def _gives_up(turn: Turn, form: Form, task: Task, said: _Message) -> bool:
    """Asked what went wrong, "I don't want the lamp" is an answer, and "I don't want a refund" is none."""
    if said.is_question:
        return False
    if turn.wording.finds("giving_up", said.text):  # an option in so many words outweighs it, and a likeness does not
        return form.asked not in find(task.fields, said.text, turn.context())
    if not turn.wording.finds("reluctance", said.text):
        return False
    field, title = task.fields.get(form.asked or ""), key_words(turn.title(form.task))
    if not (field and field.options and negates(said.text)):
        return form.asked not in said.news
    unwanted = (turn.wording.words_after("reluctance", clause)[:2] for clause in CLAUSE_END.split(said.text))
    return any(title & key_words(" ".join(words)) for words in unwanted)


def _without_values(turn: Turn, form: Form, task: Task, said: _Message) -> Decision | None:
    decision = said.triage.decision
    is_edit = form.asked is None and not said.is_question and (said.corrects or decision != "article")
    if is_edit and (change := _change(turn, form, task, said)):
        return change
    if form.asked and (wrong := _earlier_field_called_wrong(form, said)):
        return Request(form.task, {wrong: Doubt("change")})
    if decision == "article":
        return None
    if said.is_question and decision != "task" and form.asked not in said.named:
        return Choose(tuple(said.triage.choices)) if decision == "choose" and not form.card else NoAnswer()
    field = task.fields.get(form.asked or "")
    if form.asked and field and field.type in A_TRY and A_TRY[field.type].search(said.text):
        return Request(form.task, {form.asked: UNREADABLE})
    return Unclear()


def _earlier_field_called_wrong(form: Form, said: _Message) -> str | None:
    """As in "the name is wrong", but not "the order is not what I expected"."""
    is_brief = len(key_words(said.text)) <= FEW_WORDS + 1  # and one for the name
    if len(said.named) != 1 or not (said.corrects and is_brief) or said.is_question or negates(said.text):
        return None
    (name,) = said.named
    return name if name != form.asked and name in form.values else None


def _change(turn: Turn, form: Form, task: Task, said: _Message) -> Decision | None:
    """A change to a complete form that gives no whole value: "yes, but 3B", or "the address is wrong"."""
    texts = {name: form.held.get(name) for name, field in task.fields.items() if field.type == "text"}
    edits = {name: new for name, old in texts.items() if old and (new := amended(old, said.text))}
    if said.corrects and len(edits) == 1 and not any(task.fields[name].pattern for name in edits):
        return Request(form.task, {name: Value(new) for name, new in edits.items()})
    if len(said.named) == 1 and (said.corrects or not form.card):
        return Request(form.task, {said.named[0]: Doubt("change")})
    is_changing = not form.card and form.asks < MAX_ASKS  # the question was "What should I change?"
    if is_changing and len(texts) == 1 and len(key_words(said.text)) >= 2:
        (name,) = texts
        reading = read(task.fields[name], said.text, turn.context())
        return AnswerOr(name, reading.stored, Unclear()) if isinstance(reading, Value) else None
    return None
