"""`frontdesk chat`: a desk in the terminal, with the staff side beside it."""

import asyncio
import io
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Semaphore, Thread

from adapters.terminal import Terminal
from bot.assembly import build_agent
from bot.commands.audiences import withheld
from bot.commands.output import remark
from bot.logs import start_logging
from bot.mistake import Mistake
from bot.service import Service, running
from bot.settings import Settings
from bot.store import outbox, people, threads, turns
from bot.store.database import Unavailable
from bot.store.outbox import NOTICES
from bot.store.pending import Job
from bot.story import Story, tell
from bot.workers.forgetting import SCRUB
from engine.agent import Agent
from engine.messages import Post, Rewrite, StaffPost
from engine.ports import TurnResult
from tasks import bundled
from tasks.desk import Desk
from tasks.loader import load_desk

HINT = "Type a button's number to press it. Once staff have a case, /staff TEXT speaks as them. Ctrl-D ends.\n\n"


def run(folder: Path | None, user: str, account: str | None, trace: bool) -> None:
    desk = _with_teams_here(load_desk(folder or bundled.folder("shop")))
    settings = Settings.of(desk.folder)
    start_logging(settings, structured=False)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    agent = build_agent(desk, settings)
    remark(agent.knowledge.notice, withheld(desk, f"terminal:{user}"))
    with TemporaryDirectory(prefix="frontdesk-") as scratch, suppress(KeyboardInterrupt):
        # The demo's shop forgets its refunds when it stops, so its conversation starts afresh too.
        is_kept = (folder and not settings.read_only) or settings.get("FRONTDESK_DATABASE_URL")
        try:
            asyncio.run(_chat(agent, settings.database if is_kept else Path(scratch, "demo.db"), user, account, trace))
        except Unavailable as error:
            raise Mistake(f"The database cannot be used: {error}") from None


def _with_teams_here(desk: Desk) -> Desk:
    teams = {name: team.model_copy(update={"desk": f"terminal:{name}"}) for name, team in desk.profile.teams.items()}
    return replace(desk, profile=desk.profile.model_copy(update={"teams": teams}))


async def _chat(agent: Agent, database: str | Path, user: str, account: str | None, trace: bool) -> None:
    staff = {name: team.approvers[0] for name, team in agent.desk.profile.teams.items() if team.approvers}
    terminal = Terminal(_write, user, staff, styled=sys.stdout.isatty())

    def is_ours(job: Job) -> bool:
        """The database may hold real customers' work too, which is the server's."""
        notice_here = job.conversation == NOTICES and job.detail.startswith("terminal:")
        return notice_here or job == SCRUB or job.conversation == terminal.conversation

    async with running(agent, database, [terminal], takes=is_ours, drain=2) as service:
        service.turns.observers.append(partial(_trace, Story()) if trace else _tell_faults)
        if account:
            await service.db.write(people.link(f"terminal:{user}", account))
        if sys.stdin.isatty():
            _write(HINT)
        if await turns.exists(service.db, terminal.conversation):
            await _show_again(service, terminal)
            await service.jobs.settled()
        else:
            await _say(service, terminal, "/start")
        async for line in _lines():
            await _say(service, terminal, line)


async def _say(service: Service, terminal: Terminal, line: str) -> None:
    if arrival := terminal.read(line, service.clock()):
        await service.intake.receive([arrival])
        await service.jobs.settled()
    else:
        _write("Staff have no case to speak in. Ask for a person first.\n\n")


async def _show_again(service: Service, terminal: Terminal) -> None:
    """Carry on where the last chat stopped: print its last message, and staff's, if their buttons still work."""
    letters = [letter for letter in await outbox.latest(service.db, terminal.conversation) if letter.state == "sent"]
    rewritten = {
        rewrite.target: rewrite.content for letter in letters if isinstance(rewrite := letter.message, Rewrite)
    }
    live = (await turns.load(service.db, terminal.conversation, service.clock())).session().buttons
    last = next((letter for letter in reversed(letters) if isinstance(letter.message, Post)), None)
    showing = {}
    for letter in letters:
        if isinstance(post := letter.message, Post | StaffPost) and letter.ref:
            content = rewritten.get(post.id, post.content)
            works = any(button.id in live for button in content.buttons)
            if isinstance(post, StaffPost):
                if works and (thread := await threads.of_case(service.db, terminal.conversation, post.to)):
                    showing[thread.place] = letter.ref, content
            elif (works and content.buttons[0].primary) or (letter is last and (works or sys.stdin.isatty())):
                showing[post.to] = letter.ref, content
    for place, (ref, content) in showing.items():
        terminal.show(place, ref, content)


async def _lines() -> AsyncIterator[str]:
    """Standard input, a line whenever one is wanted. A daemon thread reads it, so that Ctrl-C need not wait for it."""
    loop, wanted = asyncio.get_running_loop(), Semaphore(0)
    lines: asyncio.Queue[str] = asyncio.Queue()

    def read() -> None:
        while wanted.acquire():
            loop.call_soon_threadsafe(lines.put_nowait, sys.stdin.readline())

    Thread(target=read, daemon=True).start()
    while True:
        if sys.stdin.isatty():
            _write("> ")
        wanted.release()
        if not (line := await lines.get()):
            return
        if line.strip():
            _write("\n" if sys.stdin.isatty() else "")
            yield line.strip()


def _write(text: str) -> None:
    print(text, end="", flush=True)


def _trace(story: Story, result: TurnResult, seconds: float) -> None:
    _write("".join(f"  {line.lstrip()}\n" for line in story.of_result(result)))


def _tell_faults(result: TurnResult, seconds: float) -> None:
    """A customer is never shown the cause, but whoever is trying the desk needs it."""
    for entry in result.log:
        if entry["kind"] == "fault":
            print(f"  · {tell(entry)}", file=sys.stderr, flush=True)
