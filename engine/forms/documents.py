"""Document tasks in a chat: a pasted text or a file becomes a record, which a follow-up can amend."""

import asyncio
from collections.abc import Sequence
from typing import Any

from engine.documents import file_text
from engine.events import File
from engine.forms.cards import close, rows_of
from engine.forms.filling import DOCUMENT, advance, carry_on
from engine.masking import mask
from engine.session import Form, Record
from engine.states import On
from engine.turn import Turn
from tasks.task import Task

FOLLOW_UP_CHARS = 200  # a shorter message after a result amends it, unless the decider knows better


async def take_document(turn: Turn, form: Form, task: Task, text: str, amend: bool | None = None) -> None:
    session = turn.session
    files = [file for file in session.files if file.kind == "file"]
    record = session.record
    if amend is None:
        amend = len(text) <= FOLLOW_UP_CHARS and form.asked != DOCUMENT

    if amend and record and (record.task, record.version) == (task.name, task.schema_version) and not files:
        extraction = await turn.extractor.amend(task, record.data, text, turn.today)
    else:
        try:
            document = "\n\n".join(filter(None, [text, *await _texts(turn, files)]))
        except (OSError, ValueError) as error:
            turn.notes.append(turn.words("file_unreadable", reason=error))
            session.files = [file for file in session.files if file not in files]
            await advance(turn)
            return
        extraction = await turn.extractor.extract(document, task, turn.today)
    turn.log("extraction", task=task.name, attempts=extraction.attempts, error=extraction.error)
    session.files = [file for file in session.files if file not in files]

    if extraction.data is None:
        close(turn, form, "failed")
        turn.say(turn.words("document_failed"), turn.ask_team())
        await carry_on(turn)
    elif _is_empty(extraction.data) and form.asked != DOCUMENT:
        await advance(turn)  # it was the request for the task, and the text is still to come
    else:
        session.record = Record(task.name, task.schema_version, extraction.data)
        await _deliver(turn, form, task, extraction.data)


async def _texts(turn: Turn, files: Sequence[File]) -> list[str]:
    texts = [await asyncio.to_thread(file_text, file.name, await turn.records.download(file)) for file in files]
    return [mask(text)[0] for text in texts]


async def _deliver(turn: Turn, form: Form, task: Task, data: dict[str, Any]) -> None:
    if task.action or task.hand_to or task.reply:
        form.values = dict.fromkeys((task.output_schema or {}).get("properties", ())) | data
        await advance(turn)
    else:
        close(turn, form, "answered", On.ANSWER)
        turn.say(turn.words("document_done"), heading=turn.title(task.name), rows=rows_of(task, data, turn.context()))
        await carry_on(turn)


def _is_empty(value: Any) -> bool:
    if isinstance(value, dict):
        return all(map(_is_empty, value.values()))
    return value is None or value in ("", [])
