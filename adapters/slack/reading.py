"""Slack's payloads, as events."""

import asyncio
import re
from datetime import UTC, datetime
from typing import Any, Literal
from weakref import WeakValueDictionary

from cachetools import LRUCache

from adapters.channel import Arrival
from adapters.slack.api import Api
from adapters.slack.directory import Directory
from adapters.slack.markup import to_plain
from adapters.slack.payloads import Message, MessageEvent, Press, Upload
from adapters.wire import read_as
from engine.events import File, Person, Place, Pressed, Said, conversation_id
from engine.messages import new_id

OUTSIDE_THREAD = "outside thread"  # the receipt for a press on a top-level message
HUMAN_SUBTYPES = (None, "file_share", "thread_broadcast", "me_message")
KINDS: dict[str, Literal["photo", "voice", "video"]] = {"image": "photo", "audio": "voice", "video": "video"}


class Reader:
    def __init__(self, api: Api, directory: Directory) -> None:
        self._api = api
        self._directory = directory
        self._first_ts: LRUCache[int, str] = LRUCache(10_000)
        self._queues: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def read(self, body: dict[str, Any]) -> Arrival | None:
        match body:
            case {"type": "block_actions"}:
                press = read_as(Press, body)
                return await self._pressed(press) if press else None
            case {"event": {"type": "message" | "app_mention"}}:
                envelope = read_as(MessageEvent, body)
                return await self._said(envelope.event, bool(envelope.is_ext_shared_channel)) if envelope else None
            case {"event": dict(event)}:
                await self._directory.notice(event)
        return None

    async def _said(self, event: Message, shared: bool) -> Arrival | None:
        me = await self._api.me()
        message = _changed(event) if event.subtype == "message_changed" else event
        if message is None or message.bot_id or message.subtype not in HUMAN_SUBTYPES:
            return None
        if not (event.channel and message.ts and message.user) or message.user in (me.user_id, "USLACKBOT"):
            return None
        words, mentions = re.subn(rf"<@{re.escape(me.user_id)}(\|[^<>]*)?>[,:]? ?", "", _words(message))
        direct = event.channel_type == "im" if event.channel_type else event.channel.startswith("D")
        team = message.user_team or message.team
        person, place = await self._who_and_where(
            Person(f"slack:{message.user}", outsider=not me.is_ours(team) if team else shared),
            Place("slack", event.channel, message.thread_ts or (None if direct else message.ts), direct, shared),
        )
        edited_at = (message.edited and message.edited.ts) or (event.ts if message is not event else None)
        said = Said(
            at=_time(edited_at or message.ts),
            person=person,
            place=place,
            ref=message.ts,
            text=to_plain(words).strip(),
            files=tuple(map(_file, message.files or ())),
            edited=edited_at is not None,
            forwarded=any(_forwarded(message)),
            addressed=direct or mentions > 0 or event.type == "app_mention",
        )
        # Not the event's id: a mention comes twice, as `message` and as `app_mention`.
        return _arrival(f"{self._original_ts(message, message.ts)}:{edited_at or ''}", said)

    def _original_ts(self, message: Message, ts: str) -> str:
        """A client that resends can get one message posted under two timestamps."""
        if message.client_msg_id is None:
            return ts
        return self._first_ts.setdefault(hash((message.user, message.client_msg_id, message.text)), ts)

    async def _pressed(self, press: Press) -> Arrival | None:
        chat = press.channel.id if press.channel else press.container.channel_id
        if not (chat and press.actions):
            return None
        me, action, direct = await self._api.me(), press.actions[0], chat.startswith("D")
        thread = press.message.thread_ts or press.container.thread_ts
        card = press.message.ts or press.container.message_ts
        user = press.user
        person, place = await self._who_and_where(
            Person(f"slack:{user.id}", user.name or "", outsider=bool(user.team_id) and not me.is_ours(user.team_id)),
            Place("slack", chat, thread or (None if direct else card), direct),
        )
        receipt = OUTSIDE_THREAD if thread in (None, card) else None
        pressed = Pressed(_time(str(action.action_ts)), person, place, action.value or action.action_id, receipt)
        return _arrival(f"{user.id}:{pressed.button}:{action.action_ts}:{press.trigger_id or new_id()}", pressed)

    async def _who_and_where(self, seen: Person, where: Place) -> tuple[Person, Place]:
        # One at a time, or a message that finds the answers ready would overtake the one that waited for them.
        async with self._queues.setdefault((seen.id, where.chat), asyncio.Lock()):
            return await self._directory.identify(seen, where)


def _arrival(detail: str, event: Said | Pressed) -> Arrival:
    place = event.place
    conversation = conversation_id("slack", place.chat, None if place.private else place.thread, event.person.id)
    return Arrival(f"slack:{place.chat}:{detail}", conversation, event)


def _changed(event: Message) -> Message | None:
    """The new version, if a person changed the words: link previews and replies "change" a message too."""
    new, old = event.message, event.previous_message
    return new if new and (new.text != old.text if old else new.edited) else None


def _words(message: Message) -> str:
    return "\n".join(filter(None, (message.text, *_forwarded(message))))


def _forwarded(message: Message) -> list[str | None]:
    return [item.text for item in message.attachments or () if item.is_share or not message.text]


def _time(ts: str) -> datetime:
    try:
        return datetime.fromtimestamp(float(ts), UTC)
    except ValueError, OverflowError, OSError:
        return datetime.now(UTC)


def _file(upload: Upload) -> File:
    family = "audio" if upload.subtype == "slack_audio" else (upload.mimetype or "").partition("/")[0]
    # The address is of no use without the token. A file from another organisation comes with an id only.
    ref = upload.url_private_download or upload.url_private or upload.id
    return File("slack", ref, KINDS.get(family) or "file", upload.name or "file", upload.size)
