"""`frontdesk log`: the audit trail as a list, a story, JSON Lines or a test."""

import asyncio
import re
import shlex
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.assembly import utc_now
from bot.commands.output import save, show
from bot.commands.records import records, start_of
from bot.mistake import Mistake
from bot.printable import one_line, printable_json
from bot.report.requests import Requests
from bot.scripts.recording import as_script
from bot.settings import Settings
from bot.store import history, people
from bot.store.database import Database
from bot.store.history import Conversation
from bot.story import Story
from engine.events import Said
from tasks.desk import Desk
from tasks.loader import load_desk

LISTED = 20
NEW_STAMP = timedelta(minutes=1)  # a turn that comes later than this is given its time


@dataclass(frozen=True)
class Options:
    which: str | None
    user: str | None
    days: int | None
    limit: int | None
    jsonl: bool
    save_test: str | None


def run(folder: Path, options: Options) -> None:
    asyncio.run(_run(load_desk(folder), options))


async def _run(desk: Desk, options: Options) -> None:
    zone = desk.profile.zone
    async with records(Settings.of(desk.folder)) as db:
        found = _chosen(db, options, zone)
        if options.jsonl:
            async for conversation in found:
                print(printable_json(_exported(conversation)))
        elif not options.which:
            await _list(found, desk, options)
        else:
            [conversation] = [each async for each in found]
            if options.save_test is None:
                show("\n".join(_story(conversation, zone)))
            else:
                await _save_test(db, desk, conversation, options.save_test)


async def _chosen(db: Database, options: Options, zone: ZoneInfo) -> AsyncIterator[Conversation]:
    which = options.which
    if which and which != "last":
        if not (named := await history.conversation(db, which) or await history.conversation_of_write(db, which)):
            advice = f"For a person's, use --user {which}." if ":" in which else "Leave the id out to list them."
            raise Mistake(f"There is no conversation or write `{one_line(which)}`. {advice}")
        yield named
        return
    most, count = 1 if which else options.limit or (None if options.jsonl else LISTED), 0
    async for conversation in history.conversations(db, start_of(options.days, utc_now(), zone), options.user):
        yield conversation
        if (count := count + 1) == most:
            return
    if which:
        raise Mistake("No conversation was found.")


async def _list(found: AsyncIterator[Conversation], desk: Desk, options: Options) -> None:
    zone, count = desk.profile.zone, 0
    async for conversation in found:
        count += 1
        requests = Requests()
        ended = [each for turn in conversation.turns for each in requests.take(turn.at.timestamp(), turn.entries)]
        latest = [*ended, *requests.rest(utc_now().timestamp())][-3:]
        texts = [event.text for turn in conversation.turns for event in turn.events if isinstance(event, Said)]
        opening = next((text for text in texts if text and not text.startswith("/")), "")
        active_at = conversation.turns[-1].at.astimezone(zone)
        show(f"{conversation.session.id}  {active_at:%Y-%m-%d %H:%M}  {_who(conversation)}")
        for line in one_line(opening, 100), "; ".join(f"{each.about}: {each.outcome}" for each in latest):
            if line:
                show(f"    {line}")
    if not count:
        show("No conversation was found.")
        return
    more = f"These are the latest {count}; --limit lists more. " if count == (options.limit or LISTED) else ""
    show(f"\n{more}To read one: frontdesk log {shlex.quote(str(desk.folder))} ID")


def _who(conversation: Conversation) -> str:
    person = conversation.session.person
    return one_line(f"{person.id} ({person.name})" if person.name else person.id, 80) if person else "nobody"


def _story(conversation: Conversation, zone: ZoneInfo) -> Iterator[str]:
    story, stamped = Story(dict(conversation.proposals)), None
    yield f"Conversation {conversation.session.id} with {_who(conversation)}"
    for turn in conversation.turns:
        if stamped is None or turn.at - stamped >= NEW_STAMP:
            stamped = turn.at
            yield f"\n{turn.at.astimezone(zone):%a %Y-%m-%d %H:%M:%S %Z}"
        for event in turn.events:
            yield from story.of_event(event)
        yield from story.of_entries(turn.entries)
        for letter in turn.letters:
            yield from story.of_message(letter.message, letter.state)


def _exported(conversation: Conversation) -> dict[str, object]:
    session = conversation.session
    turns = [
        {
            "at": turn.at,
            "events": turn.events,
            "log": turn.entries,
            "messages": [{"at": each.at, "state": each.state, "message": each.message} for each in turn.letters],
        }
        for turn in conversation.turns
    ]
    writes = [
        {"id": each.id, "task": each.task, "call": each.request.call, "with": each.request.arguments}
        for each in conversation.proposals.values()
    ]
    return {"id": session.id, "person": session.person, "place": session.place, "turns": turns, "writes": writes}


async def _save_test(db: Database, desk: Desk, conversation: Conversation, name: str) -> None:
    name = name.removesuffix(".yaml")
    if not re.fullmatch(r"\w[\w-]*", name):
        raise Mistake("Name the test with letters, digits and underscores, such as late_refund.")
    person = conversation.session.person
    standing = await people.standing(db, person.id if person else None)
    path = desk.folder / "tests" / f"{name}.yaml"
    save(path, as_script(conversation, desk, name, standing.account), overwrite=False)
    show(f"Saved {path}. It holds what the person wrote, so read it before you share it. Then run it:")
    show(f"  frontdesk test {shlex.quote(str(desk.folder))} {name}")
