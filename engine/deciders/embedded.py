"""The embedded decider: a local router and article search, for when there is no model or it is down."""

from engine.actions.action import Found
from engine.deciders.decisions import Choose, Decision, Heard, NoAnswer, Reply, Request, SmallTalk, Unclear
from engine.knowledge import Knowledge, Passage, Triage
from engine.session import Form
from engine.turn import Turn
from tasks.task import Field, Task
from tasks.values import Reading, Value, find, read

MAX_REQUESTS = 4  # in one message
MAX_CODE_TASKS = 8
MAX_SPLIT_CHARS = 500  # a longer text is a story or a document, not a list of requests


def quote(passage: Passage) -> Reply:
    return Reply(passage.text, (Found(passage.article, passage.title, passage.url),))


async def meaning_of(knowledge: Knowledge, field: Field, text: str) -> Reading | None:
    """The option of a choice field that the text clearly means."""
    options = {
        key: [*([label] if isinstance(label, str) else label.values()), *field.synonyms.get(key, [])]
        for key, label in field.options.items()
    }
    key = await knowledge.closest(text, options)
    return None if key is None else Value(key)


class Embedded:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge

    async def decide(self, turn: Turn, heard: Heard) -> Decision:
        triage = await self.knowledge.triage(heard.text, turn.scope)
        if (kind := turn.wording.small_talk(heard.text)) and (triage.decision != "task" or turn.session.form):
            return SmallTalk(turn.greeting() if kind == "greeting" and not turn.session.form else turn.words(kind))
        form = turn.session.form or turn.session.awaiting_approval()
        if form and (task := turn.task_of(form)) and (decision := await self._within(turn, form, task, heard, triage)):
            return decision
        if several := await self._several(turn, heard):
            return several
        match triage.decision:
            case "task":
                return await self.request(turn, triage.tasks[0], heard)
            case "article":
                return quote(triage.passages[0])
            case "choose":
                return Choose(tuple(triage.choices))
        return await self._by_code(turn, heard) or NoAnswer()

    async def request(self, turn: Turn, name: str, heard: Heard) -> Request:
        """The task, with whatever the message gives of its fields."""
        task = turn.task_named(name)
        answers = find(task.fields, heard.text, turn.context(heard.day))
        for key, field in task.fields.items():
            if field.options and key not in answers and (meant := await meaning_of(self.knowledge, field, heard.text)):
                answers[key] = meant
        return Request(name, answers)

    async def _within(self, turn: Turn, form: Form, task: Task, heard: Heard, triage: Triage) -> Decision | None:
        """What the message does to the open form, or None if it is about something else."""
        text, is_open = heard.text, form is turn.session.form
        question = turn.wording.is_question(text)
        other = triage.tasks[0] if triage.decision == "task" and triage.tasks[0] != form.task else None
        if question and (other or triage.decision == "article"):
            return None
        if is_open and turn.wording.says_only("no_idea", text):
            return Unclear()

        answers = await self._answers(turn, form, task, heard)
        held = form.card.proposal.values if form.card else form.values
        news = {name for name, answer in answers.items() if name in form.doubts or answer != Value(held.get(name, ""))}
        only_codes = all(task.fields[name].type == "code" for name in news)
        asked = task.fields.get(form.asked or "")
        if asked and asked.type == "text" and form.asked and not question:
            if other and (await self.request(turn, other, heard)).answers and news:
                return None
            return Request(form.task, {form.asked: read(asked, text, turn.context(heard.day))})
        if other and only_codes:  # "where is A-1002" brings an order number, but not for this form
            corrects = form.asked in news or turn.wording.finds("correction", text)
            return Choose((form.task, other)) if news and corrects else None
        if news and (is_open or turn.wording.finds("correction", text)):
            return Request(form.task, answers)
        if not is_open or triage.decision == "article":
            return None
        if question and triage.decision != "task":
            return Choose(tuple(triage.choices)) if triage.decision == "choose" and not form.card else NoAnswer()
        return Unclear()

    async def _answers(self, turn: Turn, form: Form, task: Task, heard: Heard) -> dict[str, Reading]:
        answers = find(task.fields, heard.text, turn.context(heard.day), expecting=form.asked)
        for key, field in task.fields.items():
            is_wanted = field.options and key not in answers and (key == form.asked or key not in form.values)
            if is_wanted and not form.card and (meant := await meaning_of(self.knowledge, field, heard.text)):
                answers[key] = meant
        return answers

    async def _several(self, turn: Turn, heard: Heard) -> Request | None:
        """Several requests in one message, each with a code of its own, so that a mere aside never counts as one."""
        parts = turn.wording.split_requests(heard.text) if len(heard.text) <= MAX_SPLIT_CHARS else []
        if not 1 < len(parts) <= 2 * MAX_REQUESTS:
            return None
        found: list[tuple[str, str]] = []
        for part in parts:
            triage = await self.knowledge.triage(part, turn.scope)
            name = triage.tasks[0] if triage.decision == "task" else None
            if name and _gives_code(turn, name, part):
                found.append((name, part))
            elif found:
                found[-1] = found[-1][0], f"{found[-1][1]}, {part}"
        if len(found) < 2:
            return None
        first, *rest = [await self.request(turn, name, Heard(part, heard.day)) for name, part in found[:MAX_REQUESTS]]
        return Request(first.task, first.answers, tuple(rest))

    async def _by_code(self, turn: Turn, heard: Heard) -> Choose | None:
        """A message that fits no task, but gives a code that some of them take: "A-1002"."""
        nearest = await self.knowledge.nearest_tasks(heard.text, turn.scope, MAX_CODE_TASKS)
        takers = [name for name in nearest if _gives_code(turn, name, heard.text)]
        return Choose(tuple(takers[:3])) if takers else None


def _codes(task: Task) -> dict[str, Field]:
    return {name: field for name, field in task.fields.items() if field.type == "code" and field.pattern}


def _gives_code(turn: Turn, name: str, text: str) -> bool:
    return bool(find(_codes(turn.task_named(name)), text, turn.context()))
