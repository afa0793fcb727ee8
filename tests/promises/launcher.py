"""A real `serve` that can kill itself at a named boundary, or run without one of its safeguards.

The product has no hooks for this: its methods are wrapped here, in the child. Children are forked from a process that
has imported everything, so that hundreds of restarts do not cost seconds each.
"""

import asyncio
import inspect
import multiprocessing
import os
import signal
import socket
import sys
from functools import partialmethod
from uuid import uuid4

from adapters.slack import Slack
from adapters.telegram import Telegram
from bot.cli import app
from bot.store import effects, inbox
from bot.workers.intake import Intake
from bot.workers.jobs import Jobs
from bot.workers.sends import Sends
from bot.workers.turns import Turns
from bot.workers.writes import Writes
from engine.calls import Caller
from engine.calls.backends import Backends
from engine.outcomes import Done, Unknown
from tests.fakes.serving import Serve, environment

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload([__name__, "bot.commands.serve", "engine.model.server", "engine.calls.services"])

# Each step is a method, and which of its calls count.
STEPS = {
    "the inbox commit": (Intake, "receive", lambda *_: True),
    "the turn commit": (Turns, "_commit", lambda *_: True),
    "the consent commit": (Turns, "_commit", lambda _, waiting, result: result.effects),
    "the write": (Backends, "attempt", lambda _, request, step, *rest: step.get is None),  # "sending" is committed
    "the effect": (Writes, "_attempt", lambda *_: True),  # after it, the outcome is known and not yet stored
    "the send": (Sends, "_show", lambda *_: True),
    "the post to staff": (Sends, "_show_to_staff", lambda *_: True),
}
BOUNDARIES = [f"{side} {step}" for step in STEPS for side in ("before", "after")]


def around(owner, name):
    """Replace a function by the one decorated, which is given the original first."""

    def replace(wrapper):
        original = getattr(owner, name)
        setattr(owner, name, lambda *arguments, **named: wrapper(original, *arguments, **named))

    return replace


def die_at(boundary):
    """Once SIGUSR1 has come, the next crossing of the boundary is a `kill -9`."""
    side, _, step = boundary.partition(" ")
    owner, name, counts = STEPS[step]
    assert inspect.iscoroutinefunction(getattr(owner, name))
    armed = []
    signal.signal(signal.SIGUSR1, lambda *_: armed.append(True))

    def cross(reached, arguments):
        if armed and reached == side and counts(*arguments):
            os.kill(os.getpid(), signal.SIGKILL)

    @around(owner, name)
    async def fatal(original, *arguments):
        cross("before", arguments)
        result = await original(*arguments)
        cross("after", arguments)
        return result


def _acknowledge_first():
    @around(Intake, "receive")
    async def later(original, *arguments):
        asyncio.get_running_loop().call_later(2, asyncio.ensure_future, original(*arguments))


def _ignore_event_keys():
    @around(inbox, "add")
    def keyless(original, conversation, event, at, key=None, turn=None):
        return original(conversation, event, at, None, turn)


def _skip_the_sending_commit():
    @around(effects, "move")
    def unsaved(original, proposal, state, progress):
        return original("nothing" if state == "sending" else proposal, state, progress)


def _vary_the_idempotency_key():
    @around(Caller, "write")
    def fresh(original, caller, request, key, *rest):
        return original(caller, request, uuid4().hex, *rest)


def _take_unknown_for_done():
    @around(Caller, "write")
    async def hopeful(original, *arguments):
        outcome = await original(*arguments)
        return Done({"id": "T-0"}) if isinstance(outcome, Unknown) else outcome


def _write_unasked():
    @around(Turns, "_commit")
    def eager(original, turns, waiting, result):
        result.effects += [form.card.proposal for form in result.session.forms if form.card]
        return original(turns, waiting, result)


def _never_sweep():
    Jobs.sweep = lambda jobs: asyncio.sleep(0)


SAFEGUARDS = {
    "storing before acknowledging": _acknowledge_first,
    "unique event keys": _ignore_event_keys,
    'committing "sending" first': _skip_the_sending_commit,
    "a stable idempotency key": _vary_the_idempotency_key,
    "the unknown outcome": _take_unknown_for_done,
    "consent": _write_unasked,
    "taking up unfinished work": _never_sweep,
}


def _serve(desk, environ, output, boundary, without, paced):
    for descriptor in (1, 2):
        os.dup2(output.fileno(), descriptor)
    sys.stdout, sys.stderr = (os.fdopen(descriptor, "w", buffering=1, closefd=False) for descriptor in (1, 2))
    os.environ.clear()
    os.environ.update(environ)
    for channel in (Telegram, Slack):
        channel.__init__ = partialmethod(channel.__init__, paced=paced)
    if boundary:
        die_at(boundary)
    if without:
        SAFEGUARDS[without]()
    app(["serve", str(desk)])


class Child:
    """As much of asyncio's Process as Serve uses."""

    def __init__(self, process, stdout, writer):
        self._process, self.stdout, self._writer = process, stdout, writer
        self.pid, self.kill, self.terminate = process.pid, process.kill, process.terminate

    def send_signal(self, number):
        if self._process.is_alive():
            os.kill(self.pid, number)

    async def wait(self):
        self._process.join()  # its output has ended, so this is at once
        self._writer.close()
        return self._process.exitcode


class ForkedServe(Serve):
    def __init__(self, desk, *, boundary=None, without=None, paced=False, **settings):
        super().__init__(desk, **settings)
        self.boundary, self.without, self.paced = boundary, without, paced

    async def spawn(self):
        ours, theirs = socket.socketpair()
        plan = self.desk, environment(**self.settings), theirs, self.boundary, self.without, self.paced
        process = FORKS.Process(target=_serve, args=plan, daemon=True)
        with theirs:
            process.start()
        return Child(process, *await asyncio.open_connection(sock=ours, limit=2**24))

    def arm(self):
        self.process.send_signal(signal.SIGUSR1)
