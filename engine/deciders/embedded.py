"""The embedded decider: a local router and article search, for when there is no model or it is down."""

from engine.actions.action import Found
from engine.consent import is_plain_no, is_plain_yes
from engine.deciders.decisions import Cancel, Choose, Decision, Heard, NoAnswer, Reply, Request, SmallTalk, Unclear
from engine.knowledge import Knowledge, Passage, Triage
from engine.session import Form
from engine.turn import Turn
from tasks.task import Field, Task
from tasks.values import Reading, Value, find, read

MAX_REQUESTS = 4  # in one message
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
        if (triage.decision != "task" or turn.session.form) and (reply := _small_talk(turn, heard)):
            return SmallTalk(reply)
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
        takers = tuple(name for name in triage.tasks if _codes_in(turn, name, heard.text))  # a bare "A-1002"
        return Choose(takers) if takers else NoAnswer()

    async def request(self, turn: Turn, name: str, heard: Heard) -> Request:
        """The task, with whatever the message gives of its fields."""
        task = turn.task_named(name)
        answers = find(task.fields, heard.text, turn.context(heard.day))
        story = _without_name(task, heard.text)
        for key, field in task.fields.items():
            if field.options and key not in answers and (meant := await meaning_of(self.knowledge, field, story)):
                answers[key] = meant
        return Request(name, answers)

    async def _within(self, turn: Turn, form: Form, task: Task, heard: Heard, triage: Triage) -> Decision | None:
        """What the message does to a form that is under way, or None if it is about something else."""
        text, wording, is_open = heard.text, turn.wording, form is turn.session.form
        question, corrects = wording.is_question(text), wording.finds("correction", text)
        other = triage.tasks[0] if triage.decision == "task" and triage.tasks[0] != form.task else None
        if question and (other or triage.decision == "article"):
            return None
        if is_open and wording.says_only("no_idea", text):
            return Unclear()

        answers = await self._answers(turn, form, task, heard)
        news = {
            name for name, found in answers.items() if name in form.doubts or found != Value(form.held.get(name, ""))
        }
        if form.asked in task.fields and task.fields[form.asked].type == "text" and not question:
            if other and news:
                return None
            return Request(form.task, {form.asked: read(task.fields[form.asked], text, turn.context(heard.day))})
        kinds = {task.fields[name].type for name in news}
        if kinds <= {"code"}:
            # "Where is A-1002?" brings an order number too, but not for this form.
            meant_here = bool(news) and (corrects or form.asked in news)
            if other:
                return Choose((form.task, other)) if meant_here else None
            if news and question and not meant_here:
                return None
        if (
            is_open
            and wording.finds("reluctance", text)
            and form.asked not in news
            and kinds <= {"choice"}
            and not question
        ):
            return Cancel()
        if news and (is_open or corrects):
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
        """Several requests in one message. Each has a code of its own, so that a mere aside never counts as one."""
        parts = turn.wording.split_requests(heard.text) if len(heard.text) <= MAX_SPLIT_CHARS else []
        if not 1 < len(parts) <= 2 * MAX_REQUESTS:
            return None
        found: list[tuple[str, str]] = []  # each task, and the words that ask for it
        for part in parts:
            if name := await self._further_task(turn, part, found):
                found.append((name, part))
            elif found:
                found[-1] = found[-1][0], f"{found[-1][1]}, {part}"
        if len(found) < 2:
            return None
        first, *rest = [await self.request(turn, name, Heard(part, heard.day)) for name, part in found[:MAX_REQUESTS]]
        return Request(first.task, first.answers, tuple(rest))

    async def _further_task(self, turn: Turn, part: str, found: list[tuple[str, str]]) -> str | None:
        triage = await self.knowledge.triage(part, turn.scope)
        name = next((name for name in triage.tasks if _codes_in(turn, name, part)), None)
        sure = name is not None and triage.decision == "task" and name == triage.tasks[0]
        if name is None or not found:
            return name if triage.decision in ("task", "choose") else None
        last, words = found[-1]
        if _codes_in(turn, last, part) == _codes_in(turn, last, words):
            return name if sure and name != last else None
        if not sure and turn.wording.finds("correction", part):
            return None
        return last if not sure and _codes_in(turn, last, part.split()[0]) else name  # "refund A-1 and A-2"


def _without_name(task: Task, text: str) -> str:
    """The word that asks for a task chooses none of its options: "I need access" does not mean "full access"."""
    names = set(f"{task.name.replace('_', ' ')} {task.title_in('en')}".casefold().split())
    words = (word for word in text.split() if len(word) < 4 or word.casefold().strip(".,!") not in names)
    return " ".join(word for word in words if not any(map(str.isdigit, word)) or not word.isascii())


def _codes_in(turn: Turn, task: str, text: str) -> dict[str, Reading]:
    codes = {
        name: field for name, field in turn.task_named(task).fields.items() if field.type == "code" and field.pattern
    }
    return find(codes, text, turn.context())


def _small_talk(turn: Turn, heard: Heard) -> str | None:
    kind = turn.wording.small_talk(heard.text)
    if kind == "greeting" and len(turn.session.history) <= heard.lines:
        return turn.greeting()
    if kind:
        return turn.words(kind)
    is_filler = (
        turn.wording.says_only("acknowledgement", heard.text) or is_plain_yes(heard.text) or is_plain_no(heard.text)
    )
    return turn.words("anything_else") if is_filler and not turn.session.form else None
