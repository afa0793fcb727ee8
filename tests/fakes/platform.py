"""What the stand-ins for Telegram and Slack share, so that one test can drive either.

    async with FakeTelegram() as fake:  # or FakeSlack(); give `fake.environ` to the bot
        user = fake.user(42)
        await user.say("refund A-1001")
        card = await user.next_message()
        await user.press(card, "Confirm")
        await card.until(lambda: not card.buttons)

        room = fake.room()  # a staff group or channel: the desk calls it `room.address`
        staff = fake.user(7, room)
        case = await room.next_message()
        await staff.press(case, "Take")
        await staff.say("On its way!", under=case)

A stand-in lives in the test's process, so it keeps whatever a killed bot had not acknowledged.
"""

import asyncio
import math
import random
import time
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field

import aiohttp
from aiohttp import web

PATIENCE = 15  # seconds that a wait lasts before it fails the test
ANY = object()


class Signal:
    def __init__(self):
        self._event = asyncio.Event()

    def fire(self):
        self._event.set()
        self._event = asyncio.Event()

    async def wait(self):
        await self._event.wait()

    async def until(self, condition, timeout=PATIENCE):
        async with asyncio.timeout(timeout):
            while not (result := condition()):
                await self.wait()
        return result


@dataclass
class Attachment:
    name: str
    data: bytes
    kind: str = "file"  # or photo, voice, video, sticker


@dataclass(eq=False)
class Message:
    """A message as people see it. It changes when the bot edits it."""

    chat: Chat = field(repr=False)
    id: str
    thread: str | None = None  # its topic or thread, else the root of its chain of replies
    text: str = ""
    heading: str | None = None
    buttons: dict[str, str] = field(default_factory=dict)  # ids by label
    links: list[str] = field(default_factory=list)
    pings: list[str] = field(default_factory=list)  # whom it notified
    file: Attachment | None = None
    reactions: set[str] = field(default_factory=set)
    deleted: bool = False
    edits: int = 0
    raw: dict = field(default_factory=dict, repr=False)
    past_buttons: dict[str, str] = field(default_factory=dict, repr=False)  # a stale screen still shows these

    def show(self, **look):
        self.past_buttons |= self.buttons
        vars(self).update(look)
        self.chat.changed.fire()

    def button(self, label):
        return (self.past_buttons | self.buttons)[label]

    async def until(self, condition, timeout=PATIENCE):
        await self.chat.changed.until(condition, timeout)
        return self

    async def edited(self, times=1, timeout=PATIENCE):
        return await self.until(lambda: self.edits >= times, timeout)


class Chat:
    def __init__(self, platform, id, private):
        self.id = id
        self.address = f"{platform}:{id}"
        self.private = private
        self.messages = []  # the bot's, in order
        self.by_id = {}  # everyone's
        self.unread = []
        self.changed = Signal()
        self.has_bot = True  # false once the bot is blocked or removed
        self.typing = 0

    def add(self, message, from_bot):
        self.by_id[message.id] = message
        if from_bot:
            self.messages.append(message)
            self.unread.append(message)
        self.changed.fire()
        return message

    async def next_message(self, containing="", *, under=ANY, timeout=PATIENCE):
        """The bot's oldest unread message with those words; `under` a message means in its thread."""

        def find():
            fits = (m for m in self.unread if under is ANY or m.thread == (under.thread or under.id))
            return next((message for message in fits if containing in message.text), None)

        try:
            message = await self.changed.until(find, timeout)
        except TimeoutError:
            last = [message.text for message in self.messages[-5:]]
            raise TimeoutError(f"no new message with {containing!r} in {self.address}; the last were {last}") from None
        self.unread.remove(message)
        return message


class User:
    """One person in one chat."""

    def __init__(self, fake, id, chat, name):
        self.fake, self.id, self.chat, self.name = fake, id, chat, name
        self.address = f"{fake.name}:{id}"
        self.whispers = deque()
        self.following = ANY  # the message whose thread they last wrote in

    async def next_message(self, containing="", *, timeout=PATIENCE):
        return await self.chat.next_message(containing, under=self.following, timeout=timeout)

    async def next_whisper(self, timeout=PATIENCE):
        await self.chat.changed.until(lambda: self.whispers, timeout)
        return self.whispers.popleft()

    async def press(self, message, label):
        await self.press_id(message, message.button(label))

    def hear(self, text):
        self.whispers.append(text)
        self.chat.changed.fire()


class Refusal(Exception):
    def __init__(self, error, status=400, **details):
        self.error, self.status, self.details = error, status, details


class Platform:
    """The server, its record of calls, and its faults. The API's methods are the subclass's `api_<name>`."""

    FAULTS = ("5xx", "429", "hang", "drop", "accept_then_drop", "accept_then_hang")

    def __init__(self, *, rates=True, only_common=False):
        self.rates = rates  # whether to answer 429 to a bot that sends too fast
        self.only_common = only_common  # whether to know only the methods that every stand-in has
        self.calls = defaultdict(list)  # each method's arguments, in order
        self.refusals = Counter()
        self.chats = {}
        self.users = {}
        self.changed = Signal()
        self.retry_after = 1
        self._faults = defaultdict(deque)
        self._chaos = None
        self._released = Signal()
        self._sent_at = defaultdict(deque)
        self._tasks = set()

    async def __aenter__(self):
        app = web.Application(client_max_size=50 * 2**20)
        app.add_routes(self.routes())
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=4096).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.http = aiohttp.ClientSession()
        return self

    async def __aexit__(self, *_):
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.http.close()
        await self._runner.cleanup()

    def fail(self, method, how, times=1):
        """The method's next calls meet one of FAULTS, or a Refusal. `release` ends a hang."""
        assert how in self.FAULTS or isinstance(how, Refusal)
        self._faults[method].extend([how] * times)

    def chaos(self, share, seed=0, faults=("5xx", "429", "drop", "accept_then_drop")):
        """From now on, this share of all calls fails."""
        chance = random.Random(seed)
        self._chaos = lambda: chance.choice(faults) if chance.random() < share else None

    def release(self):
        self._released.fire()

    def heal(self):
        self._faults.clear()
        self._chaos = None
        self.release()

    async def until(self, condition, timeout=PATIENCE):
        return await self.changed.until(condition, timeout)

    async def called(self, method, times=1, timeout=PATIENCE):
        """The arguments of that call, once it has been made."""
        await self.until(lambda: len(self.calls[method]) >= times, timeout)
        return self.calls[method][times - 1]

    async def acknowledged(self, timeout=PATIENCE):
        """Wait until the bot has acknowledged everything that people did."""
        await self.until(lambda: not self.pending, timeout)

    def spawn(self, work):
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def keep_rate(self, key, most, seconds):
        if not self.rates:
            return
        now, times = time.monotonic(), self._sent_at[key]
        while times and times[0] <= now - seconds:
            times.popleft()
        if len(times) >= most:
            raise self.slow_down(math.ceil(times[0] + seconds - now))
        times.append(now)

    async def serve(self, request, method, arguments):
        self.calls[method].append(arguments)
        self.changed.fire()
        fault = self._faults[method].popleft() if self._faults[method] else self._chaos and self._chaos()
        if fault == "hang":
            await self._released.wait()
        if fault == "5xx":
            return web.Response(status=502, text=f"<h1>Bad gateway</h1> for {request.path}", content_type="text/html")
        response = None if fault == "drop" else await self._answer(request, method, arguments, fault)
        self.changed.fire()
        if fault == "accept_then_hang":
            await self._released.wait()
        if fault in ("drop", "accept_then_drop"):
            request.transport.abort()
        return web.Response() if response is None else response

    async def _answer(self, request, method, arguments, fault):
        handler = getattr(self, f"api_{method.replace('.', '_')}", None)
        try:
            if isinstance(fault, Refusal):
                raise fault
            if fault == "429":
                raise self.slow_down(self.retry_after)
            self.check_token(request, method)
            if handler is None or (self.only_common and method not in self.COMMON):
                raise Refusal(*self.UNKNOWN_METHOD)
            return self.success(await handler(**arguments))
        except Refusal as refusal:
            self.refusals[refusal.error] += 1
            return self.failure(refusal)


def require(condition, error, status=400, **details):
    if not condition:
        raise Refusal(error, status, **details)
