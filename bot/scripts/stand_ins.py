"""What takes the place of the outside world while a script is played."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from adapters.textual import Textual
from engine.agent import Agent
from engine.calls import Caller, CallFailed, Progress, Request
from engine.calls.results import receipt, with_link
from engine.calls.writing import Save
from engine.events import File, Place
from engine.messages import Content, new_id
from engine.outcomes import Done, Failed, Outcome, Unknown
from engine.ports import TurnResult
from tasks.desk import Desk
from tasks.script import Canned


class CannedCaller(Caller):
    """Renders requests as usual, and sends none."""

    def __init__(self, desk: Desk, answers: Mapping[str, Canned], clock: Callable[[], datetime]) -> None:
        super().__init__(desk, {}, clock)
        self.answers = dict(answers)
        self.made: list[Request] = []
        self.writes = 0
        self.unanswered: str | None = None  # a call that the script gives no answer for

    async def read(self, request: Request) -> Any | None:
        canned = self._answer(request)
        if (trouble := canned.fails or canned.unknown) is not None:
            raise CallFailed(trouble)
        return with_link(self._calls[request.call], request, {}, canned.result)

    async def write(self, request: Request, key: str, progress: Progress, save: Save) -> Outcome:
        self.writes += 1
        canned, call = self._answer(request), self._calls[request.call]
        if canned.fails is not None:
            return Failed(canned.fails)
        if canned.unknown is not None:
            return Unknown(canned.unknown)
        outcome = receipt(call.sequence[-1], canned.result, self._quoted.get(request.call, frozenset()))
        return Done(with_link(call, request, {}, outcome.result)) if isinstance(outcome, Done) else outcome

    def _answer(self, request: Request) -> Canned:
        self.made.append(request)
        if request.call not in self.answers:
            self.unanswered = request.call
        return self.answers.get(request.call, Canned(fails="the test gives this call no answer"))


class Silent(Textual):
    """A channel that accepts everything. Scripts read the messages from the turns that wrote them."""

    def __init__(self, name: str) -> None:
        self.name = name

    async def post(self, place: Place, content: Content) -> str:
        return new_id()

    async def open_thread(self, chat: str, content: Content) -> tuple[Place, str]:
        return Place(self.name, chat, new_id(), private=False), new_id()

    async def rewrite(self, place: Place, ref: str, content: Content) -> None: ...

    async def whisper(self, place: Place, person: str, receipt: str | None, text: str) -> None: ...

    async def upload(self, place: Place, file: File, data: bytes) -> None: ...


class Borrower(Agent):
    """Its knowledge and models serve every script, so whoever lent them closes them."""

    crash: Exception | None = None  # the service carries on after one, and a test must not pass

    async def turn(self, *arguments: Any, **named: Any) -> TurnResult:
        try:
            return await super().turn(*arguments, **named)
        except Exception as error:
            self.crash = error
            raise

    async def close(self) -> None:
        await self.caller.close()
        await self.web.close()
