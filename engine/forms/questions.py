"""Asking for a field, and never in the same words three times."""

from engine.forms.cards import label
from engine.rules import Ask
from engine.session import Form
from engine.turn import Option, Turn
from tasks.basics import in_language
from tasks.task import Field, Task
from tasks.values import show

MAX_ASKS = 4  # after that many, a side answer no longer brings the question back
MAX_CHOICE_BUTTONS = 12  # more options than this are listed by number instead
MIN_OPENING_CHARS = 12


def ask(turn: Turn, form: Form, task: Task, need: Ask) -> None:
    name, field = need.field, task.fields[need.field]
    form.asks = form.asks + 1 if form.asked == name else 1
    form.asked = name
    turn.log("asked", field=name)
    named = label(task, name, turn.language)
    question = in_language(field.ask, turn.language) if field.ask else turn.words("ask_field", label=named)
    hint = in_language(field.hint, turn.language) if field.hint else None
    doubt = form.doubts.get(name)

    if doubt and doubt.why == "ambiguous" and form.asks <= 2:
        text = turn.words("which_value", label=named)
    elif form.asks == 1:
        text = question
    elif form.asks == 2:
        text = f"{question} {hint or turn.words('ask_twice')}"
    else:
        text = turn.words("still_need" if form.asks % 2 else "still_need_again", label=named)
    if len(field.options) > MAX_CHOICE_BUTTONS:
        labels = (show(field, key, turn.context()) for key in field.options)
        text += "".join(f"\n{number}. {option}" for number, option in enumerate(labels, 1))
    turn.say("\n".join(filter(None, (_why(turn, form, field, need), text))), _options(turn, form, task, need))


def _why(turn: Turn, form: Form, field: Field, need: Ask) -> str | None:
    """What was wrong with the value that the person gave."""
    doubt = form.doubts.get(need.field)
    if doubt is None or doubt.why in ("ambiguous", "untraced", "change"):
        return need.objection
    return turn.words(f"invalid_{doubt.why}", currency=turn.desk.profile.currency, min=field.min, max=field.max)


def _options(turn: Turn, form: Form, task: Task, need: Ask) -> list[Option]:
    name, field = need.field, task.fields[need.field]
    doubt = form.doubts.get(name)
    if doubt and doubt.why == "ambiguous":
        values = list(doubt.candidates)[:MAX_CHOICE_BUTTONS]
    elif field.type == "choice":
        values = list(field.options) if len(field.options) <= MAX_CHOICE_BUTTONS else []
    elif field.type == "yes_no":
        values = [True, False]
    else:
        values = [] if need.suggestion is None else [need.suggestion]

    options = [turn.option("fill", form.id, (name, value), show(field, value, turn.context())) for value in values]
    if len(form.opening) >= MIN_OPENING_CHARS and name == next(iter(task.fields)):
        options.append(turn.option("fill", form.id, (name, form.opening), turn.words("button_as_above")))
    if field.optional:
        options.append(turn.option("fill", form.id, (name, None), turn.words("button_skip")))
    if form.asks > 1 or turn.session.misses:
        options += turn.ask_team()
    return options
