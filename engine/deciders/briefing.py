"""What the model is told for a turn: the stable part first, then only what this message needs."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from babel import Locale

from engine.deciders.decisions import Heard
from engine.knowledge import Passage
from engine.model import count_tokens, fence
from engine.prompt import Piece, Prompt, prompt_data
from engine.session import Form
from engine.states import State
from engine.turn import Turn
from tasks import jsonio
from tasks.basics import in_language
from tasks.task import Example, Field, Task

MESSAGE_SHARE = 0.3  # of the budget: the most that the new message may take
NEAREST_EXAMPLES = 4
VALUE_CHARS = 300

# What goes first when room is short: the higher the rank, the sooner.
LAST_LINES, BEST, MEMORY, OTHERS, EXAMPLES, EARLIER_LINES = 1, 2, 3, 4, 5, 6


@lru_cache(maxsize=8)
def system_message(desk: str) -> str:
    parts = prompt_data("chat")
    return "\n".join([parts["role"].format(desk=desk), parts["rules"], parts["actions"], parts["examples"]])


def brief(
    turn: Turn, heard: Heard, tasks: Sequence[Task], passages: Sequence[Passage], actions: Sequence[str], extra: str
) -> Prompt:
    """`tasks` and `passages` come nearest first. `extra` describes the desk's own actions."""
    budget = turn.desk.profile.limits.prompt_tokens
    teams = turn.desk.profile.teams
    pieces = [_piece("actions", ", ".join(actions))]
    if extra:
        pieces.append(_piece("actions", extra, BEST))
    if len(teams) > 1:
        pieces.append(_piece("actions", _line("teams", teams=", ".join(teams)), OTHERS))
    described = [
        _piece("tasks", _describe(task), BEST if place < 2 else OTHERS, f"task:{task.name}")
        for place, task in enumerate(tasks)
    ]
    pieces += sorted(described, key=lambda piece: piece.ref)  # in a fixed order, a small desk's list is cached too
    pieces += [_piece("examples", line, EXAMPLES) for line in _examples(tasks, heard.text)]
    if turn.session.memory:
        pieces.append(_piece("memory", fence("memory", jsonio.dumps(turn.session.memory)), MEMORY, "memory"))
    pieces += _state(turn, heard)
    pieces += [
        _piece("articles", _passage(passage), OTHERS if place else BEST, f"article:{passage.article}")
        for place, passage in enumerate(passages)
    ] or [_piece("articles", _line("no_articles"))]
    pieces += _history(turn, heard)
    pieces += _message(heard, int(budget * MESSAGE_SHARE))
    return Prompt(system_message(turn.desk.profile.name), pieces, budget)


def _piece(heading: str, text: str, rank: int = 0, ref: str = "") -> Piece:
    return Piece(prompt_data("chat")["headings"][heading], text, rank, ref)


def _line(key: str, **values: object) -> str:
    return str(prompt_data("chat")["lines"][key]).format_map(values)


def _describe(task: Task) -> str:
    if task.output_schema:
        return "- " + _line("document", name=task.name, description=task.description)
    fields = "; ".join(f"{name} ({_kind(field)})" for name, field in task.fields.items())
    return f"- {task.name}: {task.description}" + (f" Fields: {fields}" if fields else "")


def _kind(field: Field) -> str:
    if field.options:
        return ", ".join(f"{key} = {in_language(label, 'en')}" for key, label in field.options.items())
    return f"{field.type} {field.pattern}" if field.pattern else field.type


@lru_cache(maxsize=20_000)
def _trigrams(text: str) -> frozenset[str]:
    lower = text.casefold()
    return frozenset(lower[start : start + 3] for start in range(len(lower) - 2))


def _examples(tasks: Sequence[Task], text: str) -> Iterator[str]:
    """The examples that look most like the message. One that shows its fields teaches more, so it counts extra."""
    message = _trigrams(text[:VALUE_CHARS])

    def likeness(pair: tuple[Task, Example]) -> float:
        example = _trigrams(pair[1].input)
        return len(message & example) / (len(message | example) or 1) * (2 if pair[1].output else 1)

    pairs = [(task, example) for task in tasks if not task.output_schema for example in task.examples]
    for task, example in sorted(pairs, key=likeness, reverse=True)[:NEAREST_EXAMPLES]:
        if likeness((task, example)):
            fields = f" {jsonio.dumps(example.output)}" if example.output else ""
            yield f"{jsonio.dumps(example.input)} is {task.name}{fields}"


def _holding(form: Form) -> str:
    return jsonio.dumps({name: str(value)[:VALUE_CHARS] for name, value in form.held.items() if value is not None})


def _state(turn: Turn, heard: Heard) -> Iterator[Piece]:
    session = turn.session
    yield _piece("state", _line("today", today=f"{heard.day:%A %Y-%m-%d}", language=_name_of(turn.language)))
    if form := session.form:
        now = _line("card") if form.card else _line("asked", field=form.asked) if form.asked else ""
        yield _piece("state", f"{_line('form', task=form.task, values=_holding(form))} {now}", LAST_LINES, "form")
    for form in (*session.forms[1:], *session.confirmed):
        key = {State.APPROVING: "approving", State.EXECUTING: "executing"}.get(form.state, "waiting")
        yield _piece("state", _line(key, task=form.task, values=_holding(form)), MEMORY)
    for receipt in session.receipts:
        yield _piece("state", _line("receipt", task=receipt.task, text=receipt.text), MEMORY)
    if session.record:
        yield _piece("state", _line("record", task=session.record.task))
    if session.owner == "queued":
        yield _piece("state", _line("queued"))


@lru_cache
def _name_of(language: str) -> str:
    return Locale.parse(language.replace("-", "_")).english_name or language


def _passage(passage: Passage) -> str:
    title = " > ".join(dict.fromkeys(filter(None, (passage.title, passage.heading))))
    return fence(f"article id: {passage.article}", f"{title}\n{passage.text}")


def _history(turn: Turn, heard: Heard) -> Iterator[Piece]:
    """One line each, as a JSON string, so that nobody's words can pass for another speaker's or for a heading."""
    lines = turn.session.history[: max(0, len(turn.session.history) - heard.lines)]
    for place, line in enumerate(lines):
        age = len(lines) - place
        rank = LAST_LINES if age <= 2 else EARLIER_LINES + age
        yield _piece("history", f"{line.who}: {jsonio.dumps(line.text)}", rank, "history")


def _message(heard: Heard, room: int) -> Iterator[Piece]:
    if heard.files:
        yield _piece("message", _line("files", files=jsonio.dumps([file.name[:80] for file in heard.files[:10]])))
    if heard.replaces is not None:
        yield _piece("message", f"{_line('edit')}: {jsonio.dumps(heard.replaces)}", LAST_LINES)
    tokens = count_tokens(heard.text)
    text = heard.text if tokens <= room else heard.text[: len(heard.text) * room // tokens]
    yield _piece("message", fence("message", text, len(text)))
    if text != heard.text:
        yield _piece("message", _line("cut"))
