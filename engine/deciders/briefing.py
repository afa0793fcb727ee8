"""What the model is told for a turn: the stable part first, then only what this message needs."""

import heapq
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from zlib import crc32

from babel import Locale

from engine.deciders.decisions import Heard
from engine.knowledge import Passage
from engine.model.prompt_text import cut, cut_to_tokens, defuse, fence
from engine.prompt import Piece, Prompt, prompt_data
from engine.session import Form
from engine.states import State
from engine.turn import Turn
from tasks import jsonio
from tasks.basics import in_language
from tasks.desk import Profile
from tasks.task import Field, Task

MESSAGE_SHARE = 0.28  # of the budget: the most that the new message may take
NEAREST_EXAMPLES = 4
MIN_LIKENESS = 0.08  # unrelated sentences share about this much
LINE_TOKENS = 250  # of the history
VALUE_CHARS = 300
DESCRIPTION_CHARS = 600
LISTED = 20  # of a field's options, a desk's teams or its hosts

# What goes first when room is short: the higher the rank, the sooner.
LAST_LINES, BEST, MEMORY, OTHERS, EXAMPLES, EARLIER_LINES = 1, 2, 3, 4, 5, 6


@lru_cache(maxsize=8)
def system_message(desk: str) -> str:
    parts = prompt_data("chat")
    return "\n".join([parts["role"].format(desk=desk), parts["rules"], parts["actions"], parts["examples"]])


def brief(
    turn: Turn,
    heard: Heard,
    tasks: Sequence[Task],
    passages: Sequence[Passage],
    actions: Sequence[str],
    extra: Sequence[str],
) -> Prompt:
    """`tasks` and `passages` come nearest first. `extra` describes the desk's own actions."""
    budget = turn.desk.profile.limits.prompt_tokens
    pieces = [_piece("actions", ", ".join(actions))]
    pieces += [_piece("actions", line, BEST) for line in (*_reach(turn.desk.profile), *extra)]
    described = [
        _piece("tasks", _describe(task), (BEST if place < 2 else OTHERS) + place / 100, f"task:{task.name}")
        for place, task in enumerate(tasks)
    ]
    pieces += sorted(described, key=lambda piece: piece.ref)  # in a fixed order, a small desk's list is cached too
    pieces += _examples(tasks, heard.text)
    if turn.session.memory:
        pieces.append(_piece("memory", fence("memory", jsonio.dumps(turn.session.memory)), MEMORY, "memory"))
    pieces += _state(turn, heard)
    pieces += [
        _piece("articles", _passage(passage), OTHERS if place else BEST, _ref(passage))
        for place, passage in enumerate(passages)
    ] or [_piece("articles", _line("no_articles"))]
    pieces += _history(turn, heard)
    pieces += _message(heard, int(budget * MESSAGE_SHARE))
    return Prompt(system_message(turn.desk.profile.name), pieces, budget)


def _piece(heading: str, text: str, rank: float = 0, ref: str = "") -> Piece:
    return Piece(prompt_data("chat")["headings"][heading], text, rank, ref)


def _line(key: str, **values: object) -> str:
    return str(prompt_data("chat")["lines"][key]).format_map(values)


def _reach(profile: Profile) -> Iterator[str]:
    """What the built-in actions can reach at this desk."""
    if len(profile.teams) > 1:
        yield _line("teams", teams=", ".join(islice(profile.teams, LISTED)))
    if profile.web.search:
        yield _line("web_search")
    if hosts := [host for host in profile.web.hosts if "/" not in host]:
        yield _line("web_hosts", hosts=", ".join(hosts[:LISTED]))


def _describe(task: Task) -> str:
    description = cut(" ".join(task.description.split()), DESCRIPTION_CHARS)
    if task.output_schema:
        return "- " + _line("document", name=task.name, description=description)
    fields = "; ".join(f"{name} ({_kind(field)})" for name, field in task.fields.items())
    return f"- {task.name}: {description}" + (f" Fields: {fields}" if fields else "")


def _kind(field: Field) -> str:
    if field.options:
        options = [f"{key} = {in_language(label, 'en')}" for key, label in islice(field.options.items(), LISTED)]
        return ", ".join(options + [_line("more_options")] * (len(field.options) > LISTED))
    return f"{field.type} {field.pattern}" if field.pattern else field.type


@lru_cache(maxsize=20_000)
def _trigrams(text: str) -> int:
    """A bit for each run of three bytes, which in Chinese is about one character."""
    lower = text.casefold().encode(errors="replace")
    return sum({1 << crc32(lower[start : start + 3]) % 4096 for start in range(len(lower) - 2)})


def _examples(tasks: Sequence[Task], text: str) -> Iterator[Piece]:
    """The examples that look most like the message. One that shows its fields teaches more, so it counts extra."""
    message, alike = _trigrams.__wrapped__(text[:VALUE_CHARS]), []  # a person's words are not kept
    for task in tasks:
        for number, example in enumerate(() if task.output_schema else task.examples, 1):
            words = _trigrams(example.input)
            shared = (message & words).bit_count()
            likeness = shared / ((message | words).bit_count() or 1) * (2 if example.output else 1)
            if likeness >= MIN_LIKENESS:
                alike.append((likeness, task.name, number, example))
    for _, name, number, example in heapq.nlargest(NEAREST_EXAMPLES, alike, key=itemgetter(0)):
        fields = f" {jsonio.dumps(example.output)}" if example.output else ""
        line = f"{jsonio.dumps(example.input)} is {name}{fields}"
        yield _piece("examples", line, EXAMPLES, f"example:{name}#{number}")


def _quoted(value: object) -> str:
    """As JSON, so that nobody's words can pass for another speaker's or for a heading."""
    return defuse(jsonio.dumps(value))


def _holding(form: Form) -> str:
    return _quoted({name: cut(str(value), VALUE_CHARS) for name, value in form.held.items() if value is not None})


def _state(turn: Turn, heard: Heard) -> Iterator[Piece]:
    session = turn.session
    yield _piece("state", _line("today", today=f"{heard.day:%A %Y-%m-%d}", language=_name_of(turn.language)))
    if form := session.form:
        now = _line("card") if form.card else _line("asked", field=form.asked) if form.asked else ""
        held = _line("form", task=form.task, values=_holding(form))
        yield _piece("state", f"{held} {now}", LAST_LINES, f"form:{form.task}")
    for form in (*session.forms[1:], *session.confirmed):
        key = {State.APPROVING: "approving", State.EXECUTING: "executing"}.get(form.state, "waiting")
        yield _piece("state", _line(key, task=form.task, values=_holding(form)), MEMORY, f"form:{form.task}")
    for receipt in session.receipts:
        yield _piece("state", _line("receipt", task=receipt.task, text=_quoted(receipt.text)), MEMORY, "receipts")
    if session.record:
        yield _piece("state", _line("record", task=session.record.task))
    if session.owner == "queued":
        yield _piece("state", _line("queued"))


@lru_cache
def _name_of(language: str) -> str:
    return Locale.parse(language).english_name or language


def _ref(passage: Passage) -> str:
    return f"article:{passage.article}#{passage.heading[:60]}".removesuffix("#")


def _passage(passage: Passage) -> str:
    title = " > ".join(dict.fromkeys(filter(None, (passage.title, passage.heading))))
    return fence(f"article id: {passage.article}", f"{title}\n{passage.text}")


def _history(turn: Turn, heard: Heard) -> Iterator[Piece]:
    lines = turn.session.history[: max(0, len(turn.session.history) - heard.lines)]
    for place, line in enumerate(lines):
        age = len(lines) - place
        rank = (LAST_LINES if age <= 2 else MEMORY if age <= 6 else EARLIER_LINES) + age / 100
        text = cut_to_tokens(line.text, LINE_TOKENS) if len(line.text) > LINE_TOKENS // 2 else line.text
        yield _piece("history", f"{line.who}: {_quoted(text)}", rank, f"line:-{age}")


def _message(heard: Heard, room: int) -> Iterator[Piece]:
    if heard.files:
        yield _piece("message", _line("files", files=_quoted([file.name[:40] for file in heard.files[:5]])))
    if heard.replaces is not None:
        yield _piece("message", f"{_line('edit')}: {_quoted(heard.replaces)}", LAST_LINES)
    text = cut_to_tokens(whole := defuse(heard.text), room)
    yield _piece("message", fence("message", text, len(text)), ref="message")
    if text != whole:
        yield _piece("message", _line("cut"))
    yield _piece("message", _line("write"))
