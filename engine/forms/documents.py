"""Document tasks in a chat: a pasted text or a file becomes a record, which a follow-up can amend."""

import asyncio
from collections.abc import Sequence
from typing import Any

from engine.documents import Extraction, file_text
from engine.documents.shapes import is_empty
from engine.events import File
from engine.forms.cards import close, rows_of
from engine.forms.filling import DOCUMENT, advance, carry_on
from engine.loop import Budget
from engine.session import Form, Record
from engine.states import On
from engine.turn import Turn
from tasks.task import Task

SHORT_CHARS = 200  # such a message may be a follow-up, or only ask for the task. A longer one is a document
READING_SECONDS = 600  # for all the parts of a long text


async def take_document(turn: Turn, form: Form, task: Task, text: str, amend: bool | None = None) -> None:
    """`amend` is the decider's opinion on whether the text is a follow-up, if it has one."""
    session = turn.session
    files = [file for file in session.files if file.kind == "file"]
    session.files = [file for file in session.files if file not in files]
    is_short = len(text) <= SHORT_CHARS and not files
    follows_up = is_short and form.asked != DOCUMENT if amend is None else amend and not files
    if turn.extractor.model is None:
        await _give_up(turn, form, "document_needs_model")
    elif follows_up and (earlier := _earlier(turn, form, task)):
        await _amend(turn, form, earlier, text)
    elif (amend and is_short) or (document := await _document(turn, text, files)) is None:
        await advance(turn)  # there is nothing to amend or to read, so the text is asked for
    else:
        extraction = await turn.extractor.extract(document, task, turn.today, _budget(turn), may_only_ask=is_short)
        _account(turn, extraction)
        if extraction.data is None:
            await _give_up(turn, form, "document_failed")
        elif is_short and is_empty(extraction.data):
            await advance(turn)  # the text is still to come
        else:
            form.fingerprint = turn.rulebook.fingerprint(task)  # the record fits the task as it is now
            await _deliver(turn, form, task, extraction.data)


def _earlier(turn: Turn, form: Form, task: Task) -> Record | None:
    """What a follow-up would amend: the form's own record, or else the task's last, if its version is still live."""
    record = turn.session.record
    if form.values and not (record and (record.task, record.version) == (form.task, form.version)):
        required = (task.output_schema or {}).get("required", ())
        given = {name: value for name, value in form.values.items() if value is not None or name in required}
        return Record(form.task, form.version, given)
    return record if record and record.task == task.name and record.version in turn.desk.versions[task.name] else None


async def _amend(turn: Turn, form: Form, earlier: Record, text: str) -> None:
    """A record stays under the version that it was made under. A follow-up that fails leaves it as it was."""
    task = turn.desk.versions[earlier.task][earlier.version]
    if form.version != earlier.version:
        form.version, form.fingerprint = earlier.version, turn.rulebook.fingerprint(task)
    extraction = await turn.extractor.amend(task, earlier.data, text, turn.today, _budget(turn))
    _account(turn, extraction)
    if extraction.data is None:
        turn.notes.append(turn.words("amendment_failed"))
    await _deliver(turn, form, task, earlier.data if extraction.data is None else extraction.data)


async def _document(turn: Turn, text: str, files: Sequence[File]) -> str | None:
    """The message and its files as one text. If a file cannot be read, the person is told why."""
    try:
        texts = [await asyncio.to_thread(file_text, file.name, await turn.records.download(file)) for file in files]
    except (OSError, ValueError) as error:
        turn.notes.append(turn.words("file_unreadable", reason=error))
        return None
    return "\n\n".join(filter(None, [text, *texts]))


def _budget(turn: Turn) -> Budget:
    """A document may take more than a turn's tokens and time, but not more than the conversation has left today."""
    left = turn.desk.profile.limits.daily_tokens - turn.session.spent_on(turn.today)
    return Budget(1, max(left, 0), asyncio.get_running_loop().time() + READING_SECONDS)


def _account(turn: Turn, extraction: Extraction) -> None:
    turn.log("extraction", task=extraction.task, attempts=extraction.attempts, error=extraction.error)
    turn.session.spend(turn.today, extraction.tokens)


async def _give_up(turn: Turn, form: Form, why: str) -> None:
    close(turn, form, "failed")
    turn.say(turn.words(why), turn.ask_team())
    await carry_on(turn)


async def _deliver(turn: Turn, form: Form, task: Task, data: dict[str, Any]) -> None:
    turn.session.record = Record(task.name, task.schema_version, data)
    if task.action or task.hand_to or task.reply:
        form.values = dict.fromkeys(task.value_names) | data
        await advance(turn)
    else:
        close(turn, form, "answered", On.ANSWER)
        turn.say(turn.words("document_done"), heading=turn.title(task.name), rows=rows_of(task, data, turn.context()))
        await carry_on(turn)
