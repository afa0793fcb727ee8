"""A stand-in for Telegram's Bot API. `tests.fakes.platform` shows how to use it."""

import asyncio
import itertools
import json
import re
import time
from contextlib import suppress

import aiohttp
from aiohttp import web

from tests.fakes.platform import PATIENCE, Attachment, Chat, Message, Platform, Refusal, User, require

TOKEN = "7000000001:AAFakeTokenForTests_0123456789abcdefg"
BOT = {"id": 7000000001, "is_bot": True, "first_name": "Frontdesk", "username": "frontdesk_bot"}
JSON_ARGUMENTS = {"entities", "reply_markup", "reply_parameters", "link_preview_options", "allowed_updates", "reaction"}


def units(text):
    return len(text.encode("utf-16-le")) // 2


class TelegramChat(Chat):
    def __init__(self, id, *, forum=False, admin=True):
        super().__init__("telegram", id, private=id > 0)
        self.forum, self.admin = forum, admin
        self.topics = {}  # names by id
        self.moved_to = None
        self.ids = itertools.count(1)

    def describe(self):
        kind = {"type": "private"} if self.private else {"type": "supergroup", "title": "Staff", "is_forum": self.forum}
        return {"id": self.id, **kind}

    def new_message(self, sender, topic=None, answers=None, **fields):
        raw = {"message_id": next(self.ids), "date": int(time.time()), "chat": self.describe(), "from": sender}
        thread = topic or (answers and (answers.thread or answers.id))
        if topic:
            opening = {"message_id": int(topic), "forum_topic_created": {"name": self.topics[topic], "icon_color": 0}}
            raw |= {"is_topic_message": True, "reply_to_message": raw | {"from": BOT} | opening}
        if answers:
            raw["reply_to_message"] = {key: value for key, value in answers.raw.items() if key != "reply_to_message"}
        if topic or (thread and not self.private):
            raw["message_thread_id"] = int(thread)
        return Message(self, str(raw["message_id"]), thread, fields.get("text", ""), raw=raw | fields)


class TelegramUser(User):
    language = "en"

    def describe(self):
        return {"id": self.id, "is_bot": False, "first_name": self.name, "language_code": self.language}

    async def say(self, text="", *, under=None, mention=False, file=None, **fields):
        """`under` a message means in its topic, or else as a reply to it. `fields` go into the update as they are."""
        text = f"@{BOT['username']} {text}" if mention else text
        words = {"caption" if file else "text": text} if text else {}
        topic = under.thread if under and under.thread in self.chat.topics else None
        media = self.fake.keep(file) if file else {}
        message = self.chat.new_message(self.describe(), topic, None if topic else under, **words, **media, **fields)
        for_bot = text.startswith("/") or message.raw.get("reply_to_message", {}).get("from") == BOT
        if self.chat.private or self.chat.admin or for_bot or not self.fake.privacy_mode:
            self.fake.push(message=message.raw)
        return self.chat.add(message, from_bot=False)

    async def edit(self, message, text):
        message.show(text=text, raw=message.raw | {"text": text, "edit_date": int(time.time())})
        self.fake.push(edited_message=message.raw)

    async def press_id(self, message, button):
        query = str(next(self.fake.ids))
        self.fake.open_presses[query] = self
        press = {"id": query, "from": self.describe(), "chat_instance": "1", "message": message.raw, "data": button}
        self.fake.push(callback_query=press)

    def block_bot(self):
        self.chat.has_bot = False


class FakeTelegram(Platform):
    name = "telegram"
    COMMON = ("getMe", "getUpdates", "sendMessage", "editMessageText", "answerCallbackQuery")
    UNKNOWN_METHOD = ("Not Found", 404)

    def __init__(self, **options):
        super().__init__(**options)
        self.token = TOKEN
        self.privacy_mode = True
        self.pending = {}  # updates by id
        self.history = []
        self.open_presses = {}  # those whose spinner still turns
        self.files = {}
        self.webhook = None
        self.ids = itertools.count(500)
        self._poll = None

    @property
    def environ(self):
        return {"TELEGRAM_BOT_TOKEN": TOKEN, "TELEGRAM_API_URL": self.url}

    def user(self, id, room=None, *, name=None, language="en"):
        chat = room or self.chats.setdefault(id, TelegramChat(id))
        user = self.users.setdefault((id, chat), TelegramUser(self, id, chat, name or f"User {id}"))
        user.language = language
        return user

    def room(self, id=-1001, *, forum=True, admin=True):
        return self.chats.setdefault(id, TelegramChat(id, forum=forum, admin=admin))

    def migrate(self, room, new_id, *, announce=True):
        """The group becomes a supergroup, with a new id."""
        old = self.chats[room.id] = TelegramChat(room.id)
        old.moved_to = room.id = new_id
        room.address = f"telegram:{new_id}"
        self.chats[new_id] = room
        if announce:
            self.push(message=old.new_message(BOT, migrate_to_chat_id=new_id).raw)

    def push(self, **update):
        self._offer({"update_id": next(self.ids), **update})

    def redeliver(self, count=1):
        """The newest updates come again, as if their acknowledgement had been lost."""
        for update in self.history[-count:]:
            self._offer(update)

    async def connected(self, timeout=PATIENCE):
        await self.until(lambda: self._poll or self.webhook, timeout)

    def keep(self, file):
        """Returns the fields by which a message refers to the file."""
        file_id = f"file{next(self.ids)}"
        self.files[file_id] = file
        media = {"file_id": file_id, "file_unique_id": file_id, "file_size": len(file.data)}
        picture = {"width": 512, "height": 512}
        return {
            "photo": {"photo": [media | {"file_id": "thumbnail", "width": 90, "height": 90}, media | picture]},
            "voice": {"voice": media | {"duration": 3}},
            "video": {"video": media | picture | {"duration": 3}},
            "sticker": {"sticker": media | picture | {"type": "regular", "is_animated": False, "is_video": False}},
            "file": {"document": media | {"file_name": file.name}},
        }[file.kind]

    def _offer(self, update):
        self.history.append(update)
        self.pending[update["update_id"]] = update
        self.changed.fire()
        if self.webhook:
            self.spawn(self._deliver(update))

    async def _deliver(self, update):
        while self.webhook and update["update_id"] in self.pending:
            headers = {"X-Telegram-Bot-Api-Secret-Token": self.webhook["secret"]}
            with suppress(aiohttp.ClientError):
                async with self.http.post(self.webhook["url"], json=update, headers=headers) as response:
                    if response.ok:
                        self.pending.pop(update["update_id"], None)
                        return self.changed.fire()
            await asyncio.sleep(0.1)
        return None

    # The server

    def routes(self):
        return [web.post("/bot{token}/{method}", self._call), web.get("/file/bot{token}/{id}", self._download)]

    async def _call(self, request):
        form = await request.post()
        arguments = {key: json.loads(value) if key in JSON_ARGUMENTS else value for key, value in form.items()}
        return await self.serve(request, request.match_info["method"], arguments)

    async def _download(self, request):
        if request.match_info["token"] != self.token or request.match_info["id"] not in self.files:
            raise web.HTTPNotFound
        return web.Response(body=self.files[request.match_info["id"]].data)

    def check_token(self, request, method):
        require(request.match_info["token"] == self.token, "Unauthorized", 401)

    def slow_down(self, seconds):
        return Refusal("Too Many Requests", 429, retry_after=seconds)

    def success(self, result):
        return web.json_response({"ok": True, "result": result})

    def failure(self, refusal):
        description = f"Bad Request: {refusal.error}" if refusal.status == 400 else refusal.error
        body = {"ok": False, "error_code": refusal.status, "description": description}
        return web.json_response(
            body | ({"parameters": refusal.details} if refusal.details else {}), status=refusal.status
        )

    def _chat(self, chat_id):
        chat = self.chats.get(int(chat_id))
        require(chat, "chat not found")
        require(not chat.moved_to, "group chat was upgraded to a supergroup chat", migrate_to_chat_id=chat.moved_to)
        require(chat.has_bot, f"Forbidden: bot was {'blocked by the user' if chat.private else 'kicked'}", 403)
        return chat

    def _message(self, chat_id, message_id):
        message = self._chat(chat_id).by_id.get(message_id)
        require(message and not message.deleted, "message not found")
        return message

    def _new_message(self, chat_id, message_thread_id=None, reply_parameters=None, **_):
        chat = self._chat(chat_id)
        require(message_thread_id is None or message_thread_id in chat.topics, "message thread not found")
        answers = reply_parameters and chat.by_id.get(str(reply_parameters["message_id"]))
        if reply_parameters and (not answers or answers.deleted):
            require(reply_parameters.get("allow_sending_without_reply"), "message to be replied not found")
            answers = None
        self.keep_rate(chat.id, 5, 3)
        if not chat.private:
            self.keep_rate(("group", chat.id), 20, 59)
        self.keep_rate("overall", 30, 0.5)  # the real limits, with slack for a busy test machine
        return chat.new_message(BOT, message_thread_id, answers)

    # The Bot API

    async def api_getMe(self):
        return BOT | {"can_read_all_group_messages": not self.privacy_mode}

    async def api_getUpdates(self, offset=0, timeout=0, limit=100, allowed_updates=None):
        require(not self.webhook, "Conflict: can't use getUpdates method while webhook is active", 409)
        for update_id in [update_id for update_id in self.pending if update_id < int(offset)]:
            del self.pending[update_id]
        poll = self._poll = object()
        self.changed.fire()
        try:
            with suppress(TimeoutError):
                await self.until(lambda: self.pending or self._poll is not poll, min(int(timeout), 50))
            require(self._poll is poll, "Conflict: terminated by other getUpdates request", 409)
        finally:
            self._poll = None if self._poll is poll else self._poll
        return [self.pending[update_id] for update_id in sorted(self.pending)[: min(int(limit), 100)]]

    async def api_setWebhook(self, url, secret_token="", allowed_updates=None):
        self.webhook = {"url": url, "secret": secret_token}
        for update in self.pending.values():
            self.spawn(self._deliver(update))
        return True

    async def api_deleteWebhook(self):
        self.webhook = None
        return True

    async def api_getWebhookInfo(self):
        url = self.webhook["url"] if self.webhook else ""
        return {"url": url, "has_custom_certificate": False, "pending_update_count": len(self.pending)}

    async def api_sendMessage(self, **arguments):
        look = _look(**arguments)
        message = self._new_message(**arguments)
        message.show(**look, raw=message.raw | {"text": look["text"]})
        return message.chat.add(message, from_bot=True).raw

    async def api_editMessageText(self, chat_id, message_id, **arguments):
        message, look = self._message(chat_id, message_id), _look(**arguments)
        require(message.raw["from"] == BOT, "message can't be edited")
        require(any(getattr(message, key) != value for key, value in look.items()), "message is not modified")
        message.show(**look, edits=message.edits + 1, raw=message.raw | {"text": look["text"]})
        return message.raw

    async def api_answerCallbackQuery(self, callback_query_id, text="", **_):
        require(units(text) <= 200, "MESSAGE_TOO_LONG")
        user = self.open_presses.pop(callback_query_id, None)
        require(user, "query is too old and response timeout expired or query ID is invalid")
        if text:
            user.hear(text)
        return True

    async def api_createForumTopic(self, chat_id, name):
        chat = self._chat(chat_id)
        require(chat.forum, "the chat is not a forum")
        require(chat.admin, "not enough rights to create a topic")
        require(0 < len(name) <= 128, "TOPIC_TITLE_INVALID")
        topic = next(chat.ids)
        chat.topics[str(topic)] = name
        return {"message_thread_id": topic, "name": name, "icon_color": 0}

    async def api_sendChatAction(self, chat_id, **_):
        self._chat(chat_id).typing += 1
        return True

    async def api_deleteMessage(self, chat_id, message_id):
        message = self._message(chat_id, message_id)
        require(message.chat.private or message.chat.admin, "message can't be deleted")
        message.show(deleted=True)
        return True

    async def api_setMessageReaction(self, chat_id, message_id, reaction):
        message = self._message(chat_id, message_id)
        message.show(reactions={item["emoji"] for item in reaction})
        if message.raw["from"] != BOT:  # a first reaction arrives as an edit that changes nothing
            self.push(edited_message=message.raw | {"edit_date": int(time.time())})
        return True

    async def api_getChat(self, chat_id):
        gifts = ("unlimited_gifts", "limited_gifts", "unique_gifts", "premium_subscription", "gifts_from_channels")
        details = {"accent_color_id": 0, "max_reaction_count": 1, "accepted_gift_types": dict.fromkeys(gifts, False)}
        return self._chat(chat_id).describe() | details

    async def api_getChatMember(self, chat_id, user_id):
        rights = """can_be_edited is_anonymous can_manage_chat can_delete_messages can_manage_video_chats
            can_restrict_members can_promote_members can_change_info can_invite_users can_post_stories
            can_edit_stories can_delete_stories can_manage_topics"""
        if self._chat(chat_id).admin:
            return {"user": BOT, "status": "administrator", **dict.fromkeys(rights.split(), True)}
        return {"user": BOT, "status": "member"}

    async def api_getFile(self, file_id):
        require(file_id in self.files, "invalid file_id")
        require(len(self.files[file_id].data) <= 20 * 2**20, "file is too big")
        return {"file_id": file_id, "file_unique_id": file_id, "file_path": file_id}

    def _send_file(self, kind, upload, endings, arguments):
        file = Attachment(upload.filename, upload.file.read(), kind)
        require(file.data, "file must be non-empty")
        require(file.name.endswith(endings), "wrong type of the file")
        message = self._new_message(**arguments)
        message.show(file=file, raw=message.raw | self.keep(file))
        return message.chat.add(message, from_bot=True).raw

    async def api_sendPhoto(self, photo, **arguments):
        return self._send_file("photo", photo, (".jpg", ".jpeg", ".png"), arguments)

    async def api_sendVoice(self, voice, **arguments):
        return self._send_file("voice", voice, (".ogg", ".mp3", ".m4a"), arguments)

    async def api_sendVideo(self, video, **arguments):
        return self._send_file("video", video, ".mp4", arguments)

    async def api_sendSticker(self, sticker, **arguments):
        return self._send_file("sticker", sticker, (".webp", ".tgs", ".webm"), arguments)

    async def api_sendDocument(self, document, **arguments):
        return self._send_file("file", document, "", arguments)


def _look(text, entities=(), reply_markup=None, link_preview_options=None, parse_mode=None, **_):
    """Checks a message as Telegram does, and returns what people would see of it."""
    require(text.strip(), "message text is empty")
    require(units(text) <= 4096, "message is too long")
    require(parse_mode is None, "this stand-in reads no markup")
    require((link_preview_options or {}).get("is_disabled"), "this stand-in fetches no previews")
    rows = reply_markup["inline_keyboard"] if reply_markup else []
    keys = [key for row in rows for key in row]
    require(len(keys) <= 100 and all(len(row) <= 8 for row in rows), "reply markup is too long")
    require(all(0 < len(key["callback_data"].encode()) <= 64 for key in keys), "BUTTON_DATA_INVALID")
    spans = {"bold": [], "code": [], "text_link": []}
    for entity in entities[:100]:
        require(entity["offset"] + entity["length"] <= units(text), "entity ends after the end of the text")
        spans[entity["type"]].append(range(entity["offset"], entity["offset"] + entity["length"]))
    links = [entity["url"] for entity in entities if "url" in entity]
    require(all(re.match(r"https?://[\w-]+\.", link) for link in links), "entity URL is invalid: Wrong HTTP URL")
    encoded = text.encode("utf-16-le")
    mentions = ((found[0], units(text[: found.start()])) for found in re.finditer(r"\B@\w+", text))
    return {
        "text": text,
        "heading": next((encoded[2 * bold.start : 2 * bold.stop].decode("utf-16-le") for bold in spans["bold"]), None),
        "buttons": {key["text"]: key["callback_data"] for key in keys},
        "links": links,
        "pings": [name for name, offset in mentions if not any(offset in code for code in spans["code"])],
    }
