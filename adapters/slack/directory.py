"""Who a person is, and who can read a channel."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import Any, NamedTuple

from cachetools import TTLCache
from msgspec.structs import replace

from adapters.channel import TryLater, Undeliverable
from adapters.errands import Errands, if_possible
from adapters.slack.api import NO_SUCH_METHOD, Api, attempt
from adapters.slack.payloads import Identity, User
from adapters.wire import read_as
from engine.events import Person, Place

PATIENCE_SECONDS = 1.0  # of the 3 that Slack allows for an acknowledgement; a burst of events needs the rest
LOOKUP_SECONDS = 60
SETTLE_SECONDS = 5  # how much longer a turn waits, once the event has been acknowledged
RETRY_SECONDS = 2
REMEMBERED = 20_000
CALLS_AT_ONCE = 64  # of each kind, so that slow look-ups leave connections free for replies
FEW_MEMBERS = 30  # for more, reading the list of all users takes fewer calls than asking about each
SHARED_FLAGS = ("is_ext_shared", "is_pending_ext_shared")


class _Asking[T](NamedTuple):
    call: asyncio.Task[T | None]  # None if it failed
    patience: asyncio.Task[Any] | None  # ends with the call, or when an acknowledgement can wait no longer


class Lookups[T]:
    """Recent answers to one kind of question. All who ask at once share one call."""

    def __init__(
        self, ask: Callable[[str], Awaitable[T]], seconds: float, errands: Errands, clock: Callable[[], float]
    ) -> None:
        self._ask = ask
        self._errands = errands
        self._calls: TTLCache[str, _Asking[T]] = TTLCache(REMEMBERED, seconds, clock)
        self._failed: TTLCache[str, str | None] = TTLCache(REMEMBERED, RETRY_SECONDS, clock)
        self._slots = asyncio.Semaphore(CALLS_AT_ONCE)
        self._unfinished = 0

    def _start(self, key: str) -> _Asking[T]:
        """A call that failed is made again, but not at once."""
        known = self._calls.get(key)
        if known is None or (known.call.done() and known.call.result() is None and key not in self._failed):
            call = self._errands.start(self._call(key))
            self._unfinished += 1
            # In a rush, acknowledgements go first: they do not wait for a call that has to queue.
            queues = self._unfinished > CALLS_AT_ONCE
            patience = None if queues else self._errands.start(asyncio.wait([call], timeout=PATIENCE_SECONDS))
            known = self._calls[key] = _Asking(call, patience)
        return known

    async def soon(self, key: str) -> T | None:
        """None if Slack cannot tell in time. The call goes on, for whoever asks next."""
        call, patience = self._start(key)
        if patience:
            await asyncio.shield(patience)
        return call.result() if call.done() else None

    async def eventually(self, key: str) -> T | None:
        return await asyncio.shield(self._start(key).call)

    async def insist(self, key: str) -> None:
        """Ask until Slack answers or refuses."""
        while await self.eventually(key) is None and not self.refusal(key):  # noqa: ASYNC110 (a retry)
            await asyncio.sleep(RETRY_SECONDS)

    def refusal(self, key: str) -> str | None:
        """Why the last call failed, if asking again cannot help."""
        return self._failed.get(key)

    def forget(self, key: str | None = None) -> None:
        if key is None:
            self._calls.clear()
        else:
            self._calls.pop(key, None)

    async def _call(self, key: str) -> T | None:
        self._failed.pop(key, None)
        try:
            async with self._slots, asyncio.timeout(LOOKUP_SECONDS):
                return await self._ask(key)
        except (TryLater, Undeliverable, TimeoutError) as error:
            self._failed[key] = error.reason if isinstance(error, Undeliverable) else None
            return None
        finally:
            self._unfinished -= 1


class Directory:
    def __init__(self, api: Api, errands: Errands, clock: Callable[[], float] = time.monotonic) -> None:
        self._api = api
        self._people = Lookups(self._profile, 300, errands, clock)
        self._staff_only = Lookups(self._has_only_employees, 60, errands, clock)
        self._employees = Lookups(self._all_employees, 600, errands, clock)

    async def identify(self, seen: Person, where: Place) -> tuple[Person, Place]:
        """What an event shows, improved by what Slack can tell in time. What it cannot leaves the person unverified."""
        staff_only: bool | None = True
        if where.private:
            person = await self.person(seen)
        else:
            person, staff_only = await asyncio.gather(self.person(seen), self._staff_only.soon(where.chat))
        if staff_only is None and not self._staff_only.refusal(where.chat):
            return replace(person, unverified=True), where
        return person, replace(where, outsiders=where.outsiders or person.outsider or not staff_only)

    async def settle(self, person: Person, place: Place) -> tuple[Person, Place]:
        """The same, with more patience."""
        waits = [self._people.insist(_user_id(person))]
        if not place.private:
            waits.append(self._staff_only.insist(place.chat))
        await if_possible(asyncio.gather(*waits), SETTLE_SECONDS)
        return await self.identify(person, place)

    async def person(self, seen: Person) -> Person:
        """As the profile has it, else as the event showed. A guest's events look like an employee's."""
        found = await self._people.soon(_user_id(seen))
        return found or replace(seen, unverified=self._people.refusal(_user_id(seen)) not in NO_SUCH_METHOD)

    async def has_known_outsiders(self, channel: str) -> bool:
        return await self._staff_only.eventually(channel) is False

    async def notice(self, event: dict[str, Any]) -> None:
        """Forget what an event makes untrue."""
        match event:
            case {"type": "member_joined_channel" | "member_left_channel" | "channel_shared", "channel": str(channel)}:
                self._staff_only.forget(channel)
            case {"type": "user_change", "user": {"id": str(changed)}}:
                self._people.forget(changed)
                user = read_as(User, event["user"])
                if user is None or _describe(user, await self._api.me()).outsider:
                    self._staff_only.forget()
                    self._employees.forget()

    async def _profile(self, user_id: str) -> Person:
        answer = await attempt(self._api.client.users_info(user=user_id, include_locale=True))
        user = read_as(User, answer.get("user"))
        if user is None:
            raise Undeliverable("Slack's answer holds no profile" if "user" in answer.data else NO_SUCH_METHOD[0])
        return _describe(user, await self._api.me())

    async def _has_only_employees(self, channel: str) -> bool:
        info = (await attempt(self._api.client.conversations_info(channel=channel))).get("channel")
        if not isinstance(info, dict):
            raise Undeliverable("Slack did not describe the channel")
        if any(map(info.get, SHARED_FLAGS)) or (info.get("is_shared") and not info.get("is_org_shared")):
            return False
        members = {
            member async for member in _members(partial(self._api.client.conversations_members, channel=channel))
        }
        members.discard((await self._api.me()).user_id)
        if len(members) > FEW_MEMBERS:
            members -= await self._employees.eventually("") or set()
        few = list(members)[:FEW_MEMBERS]
        people = await asyncio.gather(*map(self._people.eventually, few))
        if any(person and person.outsider for person in people):
            return False
        if len(members) <= FEW_MEMBERS and all(people):
            return True
        refused = self._employees.refusal("") or any(map(self._people.refusal, few))
        raise (Undeliverable if refused else TryLater)("Slack did not describe every member")

    async def _all_employees(self, _: str) -> set[str]:
        me = await self._api.me()
        users = (read_as(User, member) async for member in _members(self._api.client.users_list))
        return {user.id async for user in users if user and not _describe(user, me).outsider}


def _user_id(person: Person) -> str:
    return person.id.removeprefix("slack:")


async def _members(page: Callable[..., Awaitable[Any]]) -> AsyncIterator[Any]:
    cursor = None
    while True:
        answer = await attempt(page(limit=999, cursor=cursor))
        if not isinstance(answer.get("members"), list):
            raise TryLater("Slack listed no members")
        for member in answer["members"]:
            yield member
        if not (cursor := (answer.get("response_metadata") or {}).get("next_cursor")):
            return


def _describe(user: User, me: Identity) -> Person:
    organisation = user.enterprise_user.enterprise_id if user.enterprise_user else None
    foreign = user.is_stranger or bool(user.team_id and not me.is_ours(user.team_id, organisation))
    return Person(
        id=f"slack:{user.id}",
        name=user.profile.real_name or user.real_name or user.profile.display_name or user.name or "",
        email=user.profile.email if user.is_email_confirmed and not foreign else None,  # others' admins can set any
        language=(user.locale or "").partition("-")[0] or None,
        outsider=foreign or user.is_restricted or user.is_ultra_restricted,
    )
