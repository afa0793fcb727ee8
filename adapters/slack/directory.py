"""Who a person is, and who can read a channel."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import Any, Generic, TypeVar

from cachetools import LRUCache, TTLCache

from adapters.channel import TryLater
from adapters.errands import Errands, if_possible
from adapters.slack.api import Api, attempt
from adapters.slack.payloads import Identity, User
from adapters.wire import read_as
from engine.events import Person

T = TypeVar("T")

PATIENCE_SECONDS = 1.0  # of the 3 that Slack allows for an acknowledgement; a burst of events needs the rest
LOOKUP_SECONDS = 60
RETRY_SECONDS = 5
REMEMBERED = 20_000
CALLS_AT_ONCE = 64  # of each kind, so that slow look-ups leave connections free for replies
FEW_MEMBERS = 30  # for more, reading the list of all users takes fewer calls than asking about each
SHARED_FLAGS = ("is_ext_shared", "is_pending_ext_shared")


class Lookups(Generic[T]):
    """Recent answers to one kind of question. All who ask at once share one call."""

    def __init__(
        self, ask: Callable[[str], Awaitable[T | None]], seconds: float, errands: Errands, clock: Callable[[], float]
    ) -> None:
        self._ask = ask
        self._errands = errands
        self._calls: TTLCache[str, tuple[asyncio.Task[T | None], asyncio.Task[Any]]] = TTLCache(
            REMEMBERED, seconds, clock
        )
        self._failed: TTLCache[str, bool] = TTLCache(REMEMBERED, RETRY_SECONDS, clock)
        self._slots = asyncio.Semaphore(CALLS_AT_ONCE)

    def _start(self, key: str) -> tuple[asyncio.Task[T | None], asyncio.Task[Any]]:
        """The call, and a task that ends with it or when patience runs out."""
        known = self._calls.get(key)
        if known is None or (known[0].done() and known[0].result() is None and key not in self._failed):
            call = self._errands.start(self._call(key))
            known = self._calls[key] = call, self._errands.start(asyncio.wait([call], timeout=PATIENCE_SECONDS))
        return known

    async def soon(self, key: str) -> T | None:
        """None if Slack cannot tell in time. The call goes on, for whoever asks next."""
        call, patience = self._start(key)
        await asyncio.shield(patience)
        return call.result() if call.done() else None

    async def eventually(self, key: str) -> T | None:
        return await asyncio.shield(self._start(key)[0])

    def forget(self, key: str | None = None) -> None:
        if key is None:
            self._calls.clear()
        else:
            self._calls.pop(key, None)

    async def _call(self, key: str) -> T | None:
        async with self._slots:
            answer = await if_possible(self._ask(key), LOOKUP_SECONDS)
        if answer is None:
            self._failed[key] = True
        return answer


class Directory:
    def __init__(self, api: Api, errands: Errands, clock: Callable[[], float] = time.monotonic) -> None:
        self._api = api
        self._people = Lookups(self._profile, 300, errands, clock)
        self._staff_only = Lookups(self._has_only_employees, 60, errands, clock)
        self._employees = Lookups(self._all_employees, 600, errands, clock)
        self._outsiders: LRUCache[str, Person] = LRUCache(REMEMBERED)

    async def person(self, seen: Person) -> Person:
        """As the profile has it, else as the event showed. A failed look-up never promotes a known outsider."""
        found = await self._people.soon(seen.id.removeprefix("slack:"))
        if found is None:
            return self._outsiders.get(seen.id, seen)
        if found.outsider:
            self._outsiders[seen.id] = found
        else:
            self._outsiders.pop(seen.id, None)
        return found

    async def is_staff_only(self, channel: str) -> bool:
        """False also when Slack cannot tell in time."""
        return bool(await self._staff_only.soon(channel))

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

    async def _profile(self, user_id: str) -> Person | None:
        answer = await attempt(self._api.client.users_info(user=user_id, include_locale=True))
        user = read_as(User, answer.get("user"))
        return _describe(user, await self._api.me()) if user else None

    async def _has_only_employees(self, channel: str) -> bool | None:
        info = (await attempt(self._api.client.conversations_info(channel=channel))).get("channel")
        if not isinstance(info, dict):
            return None
        if any(map(info.get, SHARED_FLAGS)) or (info.get("is_shared") and not info.get("is_org_shared")):
            return False
        members = {
            member async for member in _members(partial(self._api.client.conversations_members, channel=channel))
        }
        members.discard((await self._api.me()).user_id)
        if len(members) > FEW_MEMBERS:
            members -= await self._employees.eventually("") or set()
        people = await asyncio.gather(*map(self._people.eventually, list(members)[:FEW_MEMBERS]))
        if any(person and person.outsider for person in people):
            return False
        return True if len(members) <= FEW_MEMBERS and all(people) else None

    async def _all_employees(self, _: str) -> set[str]:
        me = await self._api.me()
        users = (read_as(User, member) async for member in _members(self._api.client.users_list))
        return {user.id async for user in users if user and not _describe(user, me).outsider}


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
