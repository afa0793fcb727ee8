"""`frontdesk run`: one pipeline on one input."""

import asyncio
import re
import sys
from datetime import date
from pathlib import Path

from bot.batches.sources import documents_in
from bot.documents import desk_at, open_documents, operators_scope, pipeline_named
from bot.mistake import Mistake
from bot.settings import Settings
from engine.pipelines import RunResult
from tasks import jsonio

_FILE_NAME = re.compile(r"[^\s:]+\.(?:txt|md|pdf|docx|csv|tsv|jsonl?|eml)", re.IGNORECASE)


def run(folder: Path | None, name: str, given: str, day: date | None, fresh: bool) -> bool:
    """Whether every step finished."""
    result = asyncio.run(_run(folder, name, _text(given), day, fresh))
    print(jsonio.dumps(result.line()))
    if result.error:
        print(f"{result.error}\nFinished steps are kept: run the same command again to go on.", file=sys.stderr)
    return result.error is None


async def _run(folder: Path | None, name: str, text: str, day: date | None, fresh: bool) -> RunResult:
    desk = desk_at(folder)
    pipeline = pipeline_named(desk, operators_scope(desk), name)
    reads = any(step.actions for step in pipeline.steps.values())
    async with open_documents(desk, Settings.of(desk.folder), learn=reads) as documents:
        return await documents.run(name, text, day, fresh)


def _text(given: str) -> str:
    """A mistyped file name is an error, not a text to work on."""
    names_a_file = given == "-" or _FILE_NAME.fullmatch(given) or (given and Path(given).exists())
    if not names_a_file:
        return given
    [document] = documents_in(Path(given), kind="text")
    if document.problem:
        raise Mistake(f"{given}: {document.problem}.")
    return document.text
