"""Telegram, as the service sees it."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from aiohttp import web
from cachetools import LRUCache
from telegram import InputFile, Message, ReplyParameters
from telegram.constants import ChatAction, ForumTopicLimit, MessageLimit, ReactionEmoji

from adapters.channel import Inbox, Undeliverable
from adapters.errands import Errands, if_possible
from adapters.pacing import Pace
from adapters.reception import Reception
from adapters.splitting import BLANK, shorten, split, utf16_length
from adapters.telegram.api import Api, attempt
from adapters.telegram.diagnosis import diagnose
from adapters.telegram.drawing import draw
from adapters.telegram.presses import ANSWER_LENGTH, Presses
from adapters.telegram.receiving import Hook, Intake, Polling, Webhook
from adapters.wire import TOO_LARGE, check_size
from engine.events import File, Place
from engine.messages import Content

CHAIN = "reply:"  # begins a thread that is not a topic, but the replies to one message


class Telegram:
    name = "telegram"
    bursts = True

    def __init__(
        self, token: str, api_url: str | None = None, webhook: Webhook | None = None, *, paced: bool = True
    ) -> None:
        self._api = Api(token, api_url)
        self._bot = self._api.bot
        self._errands = Errands()
        self._presses = Presses(self._bot, self._errands)
        self._reception = Reception("Telegram")
        parts = self._api, Intake(self._api, self._presses), self._reception
        self._receiver = Hook(*parts, webhook) if webhook else Polling(*parts)
        self._paced = paced
        self._chat_pace, self._group_pace, self._overall_pace = Pace(4, 4), Pace(20, 60), Pace(30, 1)
        self._typing_pace = Pace(30, 1)
        self._empty_topics: LRUCache[tuple[str, Content], str] = LRUCache(100)

    @property
    def trouble(self) -> str | None:
        return self._reception.trouble

    async def listen(self, inbox: Inbox) -> None:
        await self._reception.keep(partial(self._receiver.step, inbox))

    def routes(self, inbox: Inbox) -> list[web.RouteDef]:
        return self._receiver.routes(inbox)

    async def diagnose(self, staff_chats: Sequence[str], other_chats: Sequence[str] = ()) -> list[str]:
        return await diagnose(self._api, staff_chats, other_chats)

    def split(self, content: Content) -> list[Content]:
        return split(content, MessageLimit.MAX_TEXT_LENGTH)

    async def post(self, place: Place, content: Content) -> str:
        await self._wait_to_send(place.chat)
        message = await _show(content, partial(self._bot.send_message, **_address(place)))
        return str(message.message_id)

    async def open_thread(self, chat: str, content: Content) -> tuple[Place, str]:
        # If the first message fails, its next attempt goes to the same topic.
        topic = self._empty_topics.get((chat, content)) or await self._new_topic(chat, content)
        if topic:
            self._empty_topics[chat, content] = topic
        ref = await self.post(Place(self.name, chat, topic, private=False), content)
        self._empty_topics.pop((chat, content), None)
        return Place(self.name, chat, topic or CHAIN + ref, private=False), ref

    async def rewrite(self, place: Place, ref: str, content: Content) -> None:
        first, *overflow = self.split(content)
        await self._wait_to_edit(place.chat)
        try:
            await _show(first, partial(self._bot.edit_message_text, chat_id=place.chat, message_id=int(ref)))
        except Undeliverable as error:
            if "not modified" not in error.reason:
                raise
        for part in overflow:
            await self.post(place, part)

    async def whisper(self, place: Place, person: str, receipt: str | None, text: str) -> None:
        # In a group the press's answer is the only private way, so it is worth trying even late or cut short.
        suits = receipt and self._presses.is_open(receipt) and utf16_length(text) <= ANSWER_LENGTH
        if receipt and (suits or not place.private) and await self._presses.answer(receipt, text):
            return
        if place.private:
            for part in self.split(Content(text)):
                await self.post(place, part)

    async def erase(self, place: Place, ref: str) -> None:
        await if_possible(attempt(self._bot.delete_message(place.chat, int(ref))), obey_rate=True)

    async def mark_delivered(self, place: Place, ref: str) -> None:
        await if_possible(attempt(self._bot.set_message_reaction(place.chat, int(ref), ReactionEmoji.OK_HAND_SIGN)))

    async def typing(self, place: Place, ref: str) -> None:
        async def show() -> None:
            topic = _address(place).get("message_thread_id")
            await if_possible(attempt(self._bot.send_chat_action(place.chat, ChatAction.TYPING, topic)))

        if self._typing_pace.take_spare():
            self._errands.start(show())

    async def download(self, file: File) -> bytes:
        check_size(file.size)
        try:
            found = await attempt(self._bot.get_file(file.ref))
        except Undeliverable as error:
            raise Undeliverable(TOO_LARGE if "too big" in error.reason else error.reason) from None
        check_size(found.file_size)
        if not found.file_path or not found.file_path.startswith(self._bot.base_file_url):
            raise Undeliverable("Telegram gave no address for the file")
        return await attempt(self._bot.request.retrieve(found.file_path))

    async def upload(self, place: Place, file: File, data: bytes) -> str:
        check_size(len(data))
        await self._wait_to_send(place.chat)
        bot, address = self._bot, _address(place)
        content = InputFile(data, "".join(c if c.isprintable() else " " for c in file.name))
        shown_inline: dict[str, Callable[..., Awaitable[Message]]] = {
            "photo": partial(bot.send_photo, photo=content),
            "voice": partial(bot.send_voice, voice=content),
            "video": partial(bot.send_video, video=content),
            "sticker": partial(bot.send_sticker, sticker=content),
        }
        if send := shown_inline.get(file.kind):
            with suppress(Undeliverable):  # a format or size that Telegram will not show can still go as a document
                return str((await attempt(send(**address))).message_id)
        return str((await attempt(bot.send_document(document=content, **address))).message_id)

    async def close(self) -> None:
        await self._errands.close()
        await self._api.close()

    async def _new_topic(self, chat: str, content: Content) -> str | None:
        name = shorten(content.plain().strip().partition("\n")[0] or BLANK, ForumTopicLimit.MAX_NAME_LENGTH)
        topic = await if_possible(attempt(self._bot.create_forum_topic(chat, name)), obey_rate=True)
        return str(topic.message_thread_id) if topic else None

    async def _wait_to_send(self, chat: str) -> None:
        if self._paced:
            await self._chat_pace.wait(chat)
        await self._wait_to_edit(chat)

    async def _wait_to_edit(self, chat: str) -> None:
        # The shared token comes last, so a chat that is waiting holds none.
        if self._paced:
            if chat.startswith("-"):
                await self._group_pace.wait(chat)
            await self._overall_pace.wait()


def _address(place: Place) -> dict[str, Any]:
    if place.thread is None:
        return {"chat_id": place.chat}
    if place.thread.startswith(CHAIN):
        root = int(place.thread.removeprefix(CHAIN))
        return {"chat_id": place.chat, "reply_parameters": ReplyParameters(root, allow_sending_without_reply=True)}
    return {"chat_id": place.chat, "message_thread_id": int(place.thread)}


async def _show(content: Content, send: Callable[..., Awaitable[Any]]) -> Any:
    try:
        return await attempt(send(**draw(content)))
    except Undeliverable as error:
        if not (content.sources and "url" in error.reason.lower()):
            raise
    return await attempt(send(**draw(content, links=False)))  # one address that Telegram dislikes fails the message
