"""The embedded decider: a local router and article search, for when there is no model or it is down."""

import re
from collections.abc import Set
from dataclasses import replace
from functools import partial

from engine.actions.action import Found
from engine.consent import is_plain_no, is_plain_yes
from engine.deciders.decisions import Cancel, Choose, Decision, Heard, NoAnswer, Reply, Request, Several, SmallTalk
from engine.deciders.several import Part, codes_in, parts_of
from engine.deciders.within import calls_off, within
from engine.knowledge import Knowledge, Passage, Triage
from engine.knowledge.cues import CLAUSE_END, asks, key_words, leaning, negates
from engine.session import Form
from engine.turn import Turn
from tasks.basics import translations
from tasks.task import Field, Task
from tasks.values import Reading, Value, exactly, find, telling

ENOUGH_VALUES = 2  # a message with this many of the likeliest task's values, codes aside, is meant for it
MAX_CLAUSES = 6
MAX_TAKERS = 5
RECENT_LINES = 6


def quote(passage: Passage) -> Reply:
    return Reply(passage.text, (Found(passage.article, passage.title, passage.url),))


async def meaning_of(knowledge: Knowledge, field: Field, text: str) -> Reading | None:
    """The option of a choice field that the text clearly means, or else the only one that a clause of it does."""
    options = {
        key: [telling(way) or way for way in (*translations(label), *field.synonyms.get(key, []))]
        for key, label in field.options.items()
    }
    clauses = [clause for clause in CLAUSE_END.split(text) if clause.strip()]
    for pieces in ([text], clauses if 1 < len(clauses) <= MAX_CLAUSES else []):
        keys = {await knowledge.closest(telling(piece), options) for piece in pieces if not asks(piece)}
        if len(meant := [key for key in keys if key]) == 1:
            return Value(meant[0])
    return None


class Embedded:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge

    async def decide(self, turn: Turn, heard: Heard) -> Decision:
        session, triage_of = turn.session, partial(self.knowledge.triage, scope=turn.scope)
        triage = await triage_of(heard.text)
        if (triage.decision != "task" or session.form) and (talk := _small_talk(turn, heard)):
            return talk
        if (form := session.form or session.awaiting_approval()) and (task := turn.task_of(form)):
            answers = await self._answers(turn, form, task, heard)
            if decision := within(turn, form, task, heard.text, triage, answers):
                return decision
        elif session.receipts and calls_off(turn, session.receipts[-1].task, heard.text, triage):
            return Cancel()
        elif idle := _nothing_to_stop(turn, heard.text, triage):
            return idle
        if several := await self._several(turn, heard, await parts_of(turn, heard.text, triage_of)):
            return several
        match triage.decision:
            case "task":
                return await self.request(turn, triage.tasks[0], heard)
            case "article":
                return quote(triage.passages[0])
        return await self._unsure(turn, heard, triage)

    async def request(self, turn: Turn, name: str, heard: Heard) -> Request:
        """The task, with whatever the message gives of its fields."""
        task = turn.task_named(name)
        answers = find(task.fields, heard.text, turn.context(heard.day))
        return Request(name, answers | await self._implied(task, heard.text, answers.keys()))

    async def _implied(self, task: Task, text: str, known: Set[str]) -> dict[str, Reading]:
        """The choices that a message implies unasked. Only labels count: anything resembles one of many synonyms."""
        story, implied = _without_name(task, text), {}
        for key, field in task.fields.items():
            if _must_be_chosen(field) and key not in known:
                implied[key] = await meaning_of(self.knowledge, field.model_copy(update={"synonyms": {}}), story)
        return {key: meant for key, meant in implied.items() if meant}

    async def _answers(self, turn: Turn, form: Form, task: Task, heard: Heard) -> dict[str, Reading]:
        context = turn.context(heard.day)
        answers = find(task.fields, heard.text, context, expecting=form.asked)
        if form.asked is None and not answers:
            answers = _lone_value(turn, task, heard)
        if form.card:
            return answers
        asked = form.asked or ""
        field = task.fields.get(asked) if asked not in answers else None
        if field and field.options and (meant := await meaning_of(self.knowledge, field, heard.text)):
            answers[asked] = meant
        return answers | await self._implied(task, heard.text, {asked, *answers, *form.values})

    async def _several(self, turn: Turn, heard: Heard, parts: list[Part]) -> Decision | None:
        requests = [await self.request(turn, part.task, Heard(part.text, heard.day)) for part in parts if part.task]
        then: Decision | None = replace(requests[0], then=tuple(requests[1:])) if requests else None
        answers: dict[Reply | str, tuple[str, Reply | None]] = {}  # a passage that answers two questions comes once
        for part in (part for part in parts if not part.task):
            reply = quote(part.triage.passages[0]) if part.triage.decision == "article" else None
            guess = None if reply or then else await self._unsure(turn, replace(heard, text=part.text), part.triage)
            if isinstance(guess, Choose | Request):
                then = guess
            else:
                answers.setdefault(reply or part.text, (part.text.strip(), reply))
        return Several(tuple(answers.values()), then) if answers else then

    async def _unsure(self, turn: Turn, heard: Heard, triage: Triage) -> Decision:
        """Where the words leave it open, the values in them may tell: an order number, or "broken"."""
        says_little = len(key_words(heard.text)) <= (1 if triage.decision == "none" else 0)
        if says_little and (follow_up := await self._bare_code(turn, heard)):
            return follow_up
        if triage.decision == "none":
            takers = tuple(name for name in triage.tasks if _takes_values(turn, name, heard.text))
            return Choose(takers) if takers else NoAnswer()
        if triage.tasks and triage.tasks[0] in triage.choices and leaning(heard.text) >= 0:
            wanted = await self.request(turn, triage.tasks[0], heard)
            if _values_tell(turn, wanted, heard.text):
                return wanted
        return Choose(tuple(triage.choices))

    async def _bare_code(self, turn: Turn, heard: Heard) -> Decision | None:
        """A code with little else, as in "and A-1003?", goes on with what the person last asked for."""
        takers = [name for name in turn.desk.tasks if name in turn.scope.tasks and codes_in(turn, name, heard.text)]
        if not takers:
            return None
        takers.sort(key=lambda name: turn.desk.tasks[name].action is not None)
        earlier = turn.session.history[: -heard.lines or None][-RECENT_LINES:]
        for line in (line for line in reversed(earlier) if line.who == "person"):
            before = await self.knowledge.triage(line.text, turn.scope)
            if before.decision in ("task", "choose") and (last := before.tasks[0]) in takers:
                if turn.desk.tasks[last].reply:  # it only reads
                    return await self.request(turn, last, heard)
                takers.sort(key=lambda name: name != last)
                break
        return Choose(tuple(takers[:MAX_TAKERS]))


def _must_be_chosen(field: Field) -> bool:
    """A guess by meaning may spare a question. It never overrules a default: "I need help" is not "urgent"."""
    return bool(field.options) and field.default is None and not field.optional


def _without_name(task: Task, text: str) -> str:
    """The word that asks for a task chooses none of its options: "I need access" does not mean "full access"."""
    names = set(f"{task.name.replace('_', ' ')} {task.title_in('en')}".casefold().split())

    def kept(word: re.Match[str]) -> str:
        is_name = len(word[0]) >= 4 and word[0].casefold() in names
        return "" if is_name or any(map(str.isdigit, word[0])) else word[0]

    return re.sub(r"[A-Za-z0-9-]+", kept, text)


def _lone_value(turn: Turn, task: Task, heard: Heard) -> dict[str, Reading]:
    """At a card, "20" or "no, 3" corrects the one field that could take it."""
    text, context = heard.text, turn.context(heard.day)
    corrects = turn.wording.finds("correction", text) and len(key_words(text)) <= 2
    found: dict[str, Reading] = {}
    for name, field in task.fields.items():
        if field.type in ("money", "integer", "number", "date"):
            reading = find({name: field}, text, context, name).get(name) if corrects else exactly(field, text, context)
            found |= {name: reading} if reading else {}
    return found if len(found) == 1 else {}


def _values_tell(turn: Turn, wanted: Request, text: str) -> bool:
    """Whether the message holds enough of the task's values to be meant for it. Beside its title, one is enough."""
    fields = turn.task_named(wanted.task).fields
    titles = (key_words(turn.title(wanted.task, language)) for language in turn.desk.profile.languages)
    is_named = any(title and title <= key_words(text) for title in titles)
    if wanted.values and is_named and not (negates(text) or turn.wording.is_question(text)):
        return True
    return sum(fields[name].type != "code" for name in wanted.values) >= ENOUGH_VALUES


def _takes_values(turn: Turn, name: str, text: str) -> bool:
    choices = {key: field for key, field in turn.task_named(name).fields.items() if field.options}
    is_chosen = not turn.wording.is_question(text) and find(choices, text, turn.context())
    return bool(is_chosen or codes_in(turn, name, text))


def _nothing_to_stop(turn: Turn, text: str, triage: Triage) -> Decision | None:
    """Takes "cancel it" or "never mind" when no request is open, unless a task is for cancelling something."""
    says, finds = turn.wording.says_only, turn.wording.finds
    if triage.decision == "task" or not (says("stop", text) or says("cancel_it", text)):
        return None
    if not (says("cancel_it", text) or finds("cancel_word", text)):
        return SmallTalk(turn.words("anything_else"))
    return None if any(finds("cancel_word", turn.title(name)) for name in triage.tasks) else Cancel()


def _small_talk(turn: Turn, heard: Heard) -> SmallTalk | None:
    text, says = heard.text, turn.wording.says_only
    kind = turn.wording.small_talk(text)
    if kind == "greeting" and len(turn.session.history) <= heard.lines:
        return SmallTalk(turn.greeting())
    if kind:
        return SmallTalk(turn.words(kind))
    if turn.session.form:
        return None
    if says("upset", text):
        return SmallTalk(turn.words("try_again"), with_menu=True)
    if turn.wording.is_pause(text):
        return SmallTalk(turn.words("take_your_time"))
    if says("news", text):
        return SmallTalk(turn.words("no_requests"), with_menu=True)
    is_filler = says("acknowledgement", text) or is_plain_yes(text) or is_plain_no(text)
    is_emoji = not any(map(str.isalnum, text)) and not turn.wording.is_question(text)
    return SmallTalk(turn.words("anything_else")) if is_filler or is_emoji else None
