"""Asking for a field, and never in the same words three times."""

from engine.rules import Ask
from engine.session import Form
from engine.turn import Option, Turn
from tasks.basics import in_language
from tasks.task import Field, Task
from tasks.values import Stored, Value, find, show

MAX_ASKS = 4  # after that many, a side answer no longer brings the question back
MAX_CHOICE_BUTTONS = 12  # more options than this are listed by number instead
MAX_RECENT_CODES = 3
HINTS = {"date": "hint_date", "integer": "hint_number", "number": "hint_number", "money": "hint_number"}


def ask(turn: Turn, form: Form, task: Task, need: Ask) -> None:
    name, field = need.field, task.fields[need.field]
    form.asks = form.asks + 1 if form.asked == name else 1
    form.asked = name
    turn.log("asked", field=name)
    named = task.label_in(name, turn.language)
    question = in_language(field.ask, turn.language) if field.ask else turn.words("ask_field", label=named)
    hint = in_language(field.hint, turn.language) if field.hint else None
    doubt = form.doubts.get(name)
    was_read = need.objection is not None or (doubt and doubt.why != "unreadable")  # so its spelling needs no hint

    if doubt and doubt.why == "ambiguous" and not turn.has_said_twice(which := turn.words("which_value", label=named)):
        text = which
    elif form.asks == 1:
        text = question
    elif form.asks == 2:
        text = f"{question}\n{hint or turn.words('ask_twice' if was_read else HINTS.get(field.type, 'ask_twice'))}"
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
        return turn.words("invalid_by_rule") if need.objection == "" else need.objection
    return turn.words(f"invalid_{doubt.why}", currency=turn.desk.profile.currency, min=field.min, max=field.max)


def _recent_codes(turn: Turn, form: Form, name: str, field: Field) -> list[Stored]:
    """Whoever says "cancel it" most likely means an order that they have just spoken of."""
    if field.type != "code" or not field.pattern or turn.session.misses:
        return []
    said = (line.text for line in reversed(turn.session.history) if line.who == "person")
    readings = (find({name: field}, text, turn.context()).get(name) for text in said if any(map(str.isdigit, text)))
    codes = dict.fromkeys(each.stored for each in readings if isinstance(each, Value))
    return [code for code in codes if code != form.values.get(name)][:MAX_RECENT_CODES]


def _options(turn: Turn, form: Form, task: Task, need: Ask) -> list[Option]:
    name, field = need.field, task.fields[need.field]
    doubt = form.doubts.get(name)
    if doubt and doubt.why == "ambiguous":
        values = list(doubt.candidates)[:MAX_CHOICE_BUTTONS]
    elif field.type == "choice":
        values = list(field.options) if len(field.options) <= MAX_CHOICE_BUTTONS else []
    elif field.type == "yes_no":
        values = [True, False]
    elif need.suggestion is not None:
        values = [need.suggestion]
    else:
        values = _recent_codes(turn, form, name, field)

    options = [turn.option("fill", form.id, (name, value), show(field, value, turn.context())) for value in values]
    if form.opening and name == next(iter(task.fields)):
        options.append(turn.option("fill", form.id, (name, form.opening), turn.words("button_as_above")))
    if field.optional:
        options.append(turn.option("fill", form.id, (name, None), turn.words("button_skip")))
    if form.asks > 1 or turn.session.misses:
        options += turn.ask_team()
    return options
