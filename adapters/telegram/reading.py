"""Telegram's updates, as events."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, Literal

from cachetools import LRUCache

from adapters.channel import Arrival
from adapters.telegram.updates import Media, Message, Press, Quoted, Update, User
from engine.events import File, Person, Place, Pressed, Said, conversation_id

# Anonymous admins, channels and automatic forwards each share one of these, so they identify nobody.
SHARED_SENDERS = frozenset({1087968824, 136817688, 777000})
COMMAND = re.compile(r"/\w+(@\w+)?(?=\s|$)")
TEXT_KEYS = ("text", "title", "summary", "caption", "credit", "question", "expression", "alternative_text")
DEEPEST = 64  # levels of a rich message that are read; more would overflow the stack, and hold up every update
NAMED_ONLY = ("poll", "checklist", "dice", "game", "story", "invoice", "paid_media")


class Reader:
    def __init__(self, bot_id: int, username: str) -> None:
        self._bot_id = bot_id
        self._handle = f"@{username}".lower()
        self._mention = re.compile(rf"(?<![\w/]){re.escape(self._handle)}\b[,:]? ?", re.IGNORECASE | re.ASCII)
        self._versions: LRUCache[tuple[int, int], tuple[int, int]] = LRUCache(10_000)

    def read(self, update: Update) -> Arrival | None:
        event: Said | Pressed | None
        if press := update.callback_query:
            event, detail = _pressed(press), str(press.id)
        elif message := update.message or update.edited_message:
            event, detail = self._said(update, message), f"{message.message_id}:{message.edit_date or 0}"
        else:
            return None
        if event is None:
            return None
        # Update ids start again from a random number after a quiet week, so one alone could meet an old key.
        key = f"telegram:{self._bot_id}:{update.update_id}:{detail}"
        return Arrival(key, conversation_id("telegram", event.place.chat, event.place.thread, event.person.id), event)

    def _said(self, update: Update, message: Message) -> Said | None:
        sender, edited = message.sender, update.message is None
        if sender is None or sender.is_bot or sender.id in SHARED_SENDERS or message.sender_chat:
            return None
        words, files = "\n".join(filter(None, _words(message))), _files(message)
        if not (words or files):
            return None
        repeated = self._repeats(update.update_id, message, hash((words, files)))
        if edited and (repeated or message.location):  # a first reaction, or a live location that moved
            return None
        text, called = self._without_my_name(words)
        place, quoted = _place(message), _quoted(message)
        answers_me = bool(quoted and quoted.sender and quoted.sender.id == self._bot_id)
        return Said(
            at=_time(message.edit_date or message.date),
            person=_person(sender),
            place=place,
            ref=str(message.message_id),
            text=text,
            files=files,
            edited=edited,
            forwarded=message.forward_origin is not None,
            addressed=place.private or called or answers_me,
            reply_to=str(quoted.message_id) if quoted else None,
        )

    def _repeats(self, update_id: int, message: Message, digest: int) -> bool:
        """Whether another update has shown the same. One that is delivered again is no repeat of itself."""
        key = (message.chat.id, message.message_id)
        known, shown_by = self._versions.get(key, (None, None))
        if known == digest:
            return shown_by != update_id
        self._versions[key] = (digest, update_id)
        return False

    def _without_my_name(self, words: str) -> tuple[str, bool]:
        """The text, and whether it calls on this bot."""
        text, mentions = self._mention.subn("", words)
        text = text.strip()
        command = COMMAND.match(text)
        if command is None or (command[1] or self._handle).lower() != self._handle:
            return text, mentions > 0
        return text.replace(command[1] or "", "", 1), True


def _pressed(press: Press) -> Pressed | None:
    if press.message is None or not press.data:
        return None
    return Pressed(datetime.now(UTC), _person(press.sender), _place(press.message), press.data, str(press.id))


def _time(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC) if 0 < seconds < 2**35 else datetime.now(UTC)


def _person(user: User) -> Person:
    language = (user.language_code or "").partition("-")[0].lower()
    return Person(f"telegram:{user.id}", f"{user.first_name} {user.last_name or ''}".strip(), language=language or None)


def _place(message: Message) -> Place:
    # Reply chains have a thread id too, which Telegram refuses when it is sent back.
    topic = message.message_thread_id if message.is_topic_message else None
    private = message.chat.type == "private" if message.chat.type else message.chat.id > 0
    return Place("telegram", str(message.chat.id), str(topic) if topic else None, private)


def _quoted(message: Message) -> Quoted | None:
    """Every message in a topic claims to answer the notice that opened it."""
    quoted = message.reply_to_message
    if quoted is None or quoted.forum_topic_created is not None:
        return None
    return None if message.is_topic_message and quoted.message_id == message.message_thread_id else quoted


def _words(message: Message) -> Iterator[str | None]:
    yield _rich_text(message.rich_message) or message.text or message.caption or (message.rich_message and "[media]")
    if venue := message.venue:
        yield f"{venue.title}, {venue.address}"
    if spot := message.location:
        yield f"📍 {spot.latitude}, {spot.longitude}"
    if contact := message.contact:
        yield " ".join(filter(None, ("👤", contact.first_name, contact.last_name, contact.phone_number)))
    for kind in NAMED_ONLY:
        if (thing := getattr(message, kind)) is not None:
            yield f"[{kind}] {_rich_text(thing)}".strip()


def _rich_text(node: Any, between: str = "\n", depth: int = 0) -> str:
    """The words in a tree of blocks. It follows no list of block types, since Telegram keeps adding them."""
    if depth > DEEPEST:
        return ""
    if isinstance(node, list):
        return between.join(filter(None, (_rich_text(child, between, depth + 1) for child in node)))
    if isinstance(node, dict):
        parts = (
            _rich_text(value, "" if name == "text" else "\n", depth + 1)
            for name, value in node.items()
            if name in TEXT_KEYS or isinstance(value, list | dict)
        )
        return "\n".join(filter(None, parts))
    return node if isinstance(node, str) else ""


def _files(message: Message) -> tuple[File, ...]:
    sticker = message.sticker
    sticker_type = "tgs" if sticker and sticker.is_animated else "webm" if sticker and sticker.is_video else "webp"
    choices: tuple[tuple[Media | None, Literal["photo", "voice", "video", "sticker", "file"], str], ...] = (
        (message.photo[-1] if message.photo else None, "photo", "photo.jpg"),
        (message.voice, "voice", "voice.ogg"),
        (message.video or message.video_note or message.animation, "video", "video.mp4"),
        (sticker, "sticker", f"sticker.{sticker_type}"),
        (message.audio, "file", "audio.mp3"),
        (message.document, "file", "file"),  # last, because an animation is also listed as a document
    )
    for media, kind, name in choices:
        if media:
            return (File("telegram", media.file_id, kind, media.file_name or name, media.file_size),)
    return ()
