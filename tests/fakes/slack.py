"""A stand-in for Slack: Web API, Socket Mode and signed HTTP events. `tests.fakes.platform` shows how to use it."""

import asyncio
import hashlib
import hmac
import html
import itertools
import json
import mimetypes
import re
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

from tests.fakes.platform import PATIENCE, Attachment, Chat, Message, Platform, Refusal, User, require

BOT_TOKEN, APP_TOKEN, SIGNING_SECRET = "xoxb-fake-bot-token", "xapp-fake-app-token", "fake-signing-secret"
TEAM, BOT = "T0HOME", "U0BOT"
SCOPES = """app_mentions:read channels:history channels:read chat:write files:read files:write groups:history
    groups:read im:history mpim:history mpim:read reactions:write users:read users:read.email"""
MEDIA_TYPES = {"photo": "image/jpeg", "voice": "audio/mp4", "video": "video/mp4"}
PAGE = 200


def sign(body, *, secret=SIGNING_SECRET, age=0):
    stamp = str(int(time.time() - age))
    digest = hmac.new(secret.encode(), f"v0:{stamp}:{body}".encode(), hashlib.sha256).hexdigest()
    return {"X-Slack-Request-Timestamp": stamp, "X-Slack-Signature": f"v0={digest}"}


class SlackChat(Chat):
    def __init__(self, id, shared=False):
        super().__init__("slack", id, private=id.startswith("D"))
        self.shared = shared
        self.members = {BOT}


class SlackUser(User):
    async def say(self, text="", *, under=None, mention=False, file=None, **fields):
        """`under` a message means in its thread. `fields` go into the event as they are."""
        fake, chat, thread = self.fake, self.chat, under and (under.thread or under.id)
        event = {
            "type": "message",
            "user": self.id,
            "team": fake.profiles[self.id]["team_id"],
            "ts": fake.new_ts(),
            "client_msg_id": f"typed-{next(fake.ids)}",
            "text": (f"<@{BOT}> " if mention else "") + html.escape(text, quote=False),
            **({"thread_ts": thread} if thread else {}),
            **({"subtype": "file_share", "files": [fake.keep(file)]} if file else {}),
            **fields,
        }
        message = chat.add(Message(chat, event["ts"], thread, text, raw=event), from_bot=False)
        if not chat.private:
            self.following = message
        fake.tell(chat, event)
        if mention and not chat.private:
            fake.push(event | {"type": "app_mention", "channel": chat.id})
        return message

    async def edit(self, message, text):
        before, edit = message.raw, {"user": self.id, "ts": self.fake.new_ts()}
        message.show(text=text, raw=before | {"text": html.escape(text, quote=False), "edited": edit})
        self.fake.tell_change(message, before)

    async def press_id(self, message, button):
        thread = {"thread_ts": message.thread} if message.thread else {}
        press = {
            "type": "block_actions",
            "team": {"id": TEAM},
            "user": {"id": self.id, "name": self.name, "team_id": self.fake.profiles[self.id]["team_id"]},
            "trigger_id": f"trigger-{next(self.fake.ids)}",
            "channel": {"id": self.chat.id},
            "container": {"type": "message", "channel_id": self.chat.id, "message_ts": message.id, **thread},
            "message": message.raw,
            "actions": [{"type": "button", "action_id": button, "value": button, "action_ts": self.fake.new_ts()}],
        }
        self.fake.offer(press)

    def block_bot(self):
        self.chat.has_bot = False


class FakeSlack(Platform):
    """Kinder than Slack in one way, so that a crash test can finish: it redelivers presses, and never gives up."""

    name = "slack"
    COMMON = ("auth.test", "apps.connections.open", "chat.postMessage", "chat.update", "chat.postEphemeral")
    UNKNOWN_METHOD = ("unknown_method",)

    def __init__(self, *, events_url=None, **options):
        super().__init__(**options)
        self.events_url = events_url  # with it, events go by HTTP and not by socket
        self.bot_token, self.app_token = BOT_TOKEN, APP_TOKEN
        self.scopes = set(SCOPES.split())
        self.ack_seconds = 3
        self.slowest_ack = 0
        self.redeliveries = 0
        self.profiles = {BOT: {"id": BOT, "team_id": TEAM, "is_bot": True}}
        self.pending = {}  # payloads by envelope id
        self.history = []
        self.sockets = []
        self.files = {}
        self.ids = itertools.count(1)
        self._attempts = {}  # by envelope id: the socket that has it, and the future of its acknowledgement
        self._last_ts = 0

    @property
    def environ(self):
        way = {"SLACK_SIGNING_SECRET": SIGNING_SECRET} if self.events_url else {"SLACK_APP_TOKEN": APP_TOKEN}
        return {"SLACK_BOT_TOKEN": BOT_TOKEN, "SLACK_API_URL": f"{self.url}/api/", **way}

    def user(self, id, room=None, *, name=None, language="en", email=None, guest=False, team=TEAM):
        """`42` becomes `U42`. Another `team` makes them someone from another organisation."""
        id = f"U{id}" if isinstance(id, int) else id
        profile = {"real_name": name or f"User {id}", "email": email or f"{id.lower()}@example.com"}
        details = {"id": id, "team_id": team, "is_restricted": guest, "locale": f"{language}-XX", "profile": profile}
        name = self.profiles.setdefault(id, details)["profile"]["real_name"]
        chat = room or self.chats.setdefault(f"D{id}", SlackChat(f"D{id}"))
        if id not in chat.members and chat.by_id:  # a silent room's members are taken to have been there all along
            self.push({"type": "member_joined_channel", "user": id, "channel": chat.id})
        chat.members.add(id)
        return self.users.setdefault((id, chat), SlackUser(self, id, chat, name))

    def room(self, id="C0SUPPORT", *, shared=False):
        return self.chats.setdefault(id, SlackChat(id, shared))

    def new_ts(self):
        self._last_ts = max(self._last_ts + 1, time.time_ns() // 1000)
        return f"{self._last_ts // 10**6}.{self._last_ts % 10**6:06}"

    def keep(self, file):
        """Returns how a message refers to the file."""
        id = f"F{next(self.ids)}"
        self.files[id] = file
        return self._describe_file(id)

    def tell(self, chat, event):
        self.push(event | {"channel": chat.id, "channel_type": "im" if chat.private else "channel"})

    def tell_change(self, message, before):
        change = {"subtype": "message_changed", "message": message.raw, "previous_message": before}
        self.tell(message.chat, {"type": "message", "ts": self.new_ts(), **change})

    def push(self, event):
        chat = self.chats.get(event.get("channel"))
        envelope = {"type": "event_callback", "team_id": TEAM, "event_id": f"Ev{next(self.ids)}", "event": event}
        self.offer(envelope | {"is_ext_shared_channel": bool(chat and chat.shared)})

    def offer(self, payload):
        envelope_id = f"envelope-{next(self.ids)}"
        self.history.append(payload)
        self.pending[envelope_id] = payload
        self.spawn(self._deliver(envelope_id, payload))

    def redeliver(self, count=1):
        """The newest events come again, as if their acknowledgement had been lost."""
        for payload in self.history[-count:]:
            self.offer(payload)

    async def connected(self, timeout=PATIENCE):
        await self.until(lambda: self.calls["auth.test"] if self.events_url else self.sockets, timeout)

    async def drop_sockets(self):
        for socket in list(self.sockets):
            await socket.close()

    async def ask_to_reconnect(self):
        for socket in self.sockets:
            await socket.send_json({"type": "disconnect", "reason": "refresh_requested"})

    async def _deliver(self, envelope_id, payload):
        for attempt in itertools.count():
            await self.until(lambda: self.sockets or self.events_url, timeout=None)
            started = time.monotonic()
            send = self._by_http if self.events_url else self._by_socket
            with suppress(TimeoutError, aiohttp.ClientError, ConnectionError):
                async with asyncio.timeout(self.ack_seconds):
                    if await send(envelope_id, payload, attempt):
                        break
            self.redeliveries += 1
            await asyncio.sleep(0.05)
        self.slowest_ack = max(self.slowest_ack, time.monotonic() - started)
        del self.pending[envelope_id]
        self.changed.fire()

    async def _by_socket(self, envelope_id, payload, attempt):
        socket, acknowledged = self.sockets[next(self.ids) % len(self.sockets)], asyncio.Future()
        kind = "interactive" if payload.get("type") == "block_actions" else "events_api"
        self._attempts[envelope_id] = socket, acknowledged
        try:
            await socket.send_json(
                {"envelope_id": envelope_id, "type": kind, "payload": payload, "retry_attempt": attempt}
            )
            return await acknowledged
        finally:
            del self._attempts[envelope_id]

    async def _by_http(self, envelope_id, payload, attempt):
        body, kind = json.dumps(payload), "application/json"
        if payload.get("type") == "block_actions":
            body, kind = urlencode({"payload": body}), "application/x-www-form-urlencoded"
        headers = sign(body) | {"Content-Type": kind} | ({"X-Slack-Retry-Num": str(attempt)} if attempt else {})
        async with self.http.post(self.events_url, data=body, headers=headers) as response:
            return response.status == 200

    # The server

    def routes(self):
        return [
            web.route("*", "/api/{method}", self._call),
            web.get("/socket", self._socket),
            web.get("/files/{id}", self._download),
            web.post("/files/{id}", self._upload),
        ]

    async def _call(self, request):
        body = await request.json() if request.content_type == "application/json" else await request.post()
        return await self.serve(request, request.match_info["method"], {**request.query, **body})

    async def _socket(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello"})
        self.sockets.append(socket)
        self.changed.fire()
        try:
            async for frame in socket:
                _, acknowledged = self._attempts.get(frame.json()["envelope_id"], (None, None))
                if acknowledged and not acknowledged.done():
                    acknowledged.set_result(True)
        finally:
            self.sockets.remove(socket)
            for holder, acknowledged in self._attempts.values():
                if holder is socket and not acknowledged.done():
                    acknowledged.set_result(False)
            self.changed.fire()
        return socket

    async def _download(self, request):
        if request.headers.get("Authorization") != f"Bearer {self.bot_token}" or "files:read" not in self.scopes:
            return web.Response(text="<html>Sign in to Slack</html>", content_type="text/html")
        return web.Response(body=self.files[request.match_info["id"]].data)

    async def _upload(self, request):
        self.files[request.match_info["id"]].data = await request.read()
        return web.Response(text="OK")

    def check_token(self, request, method):
        token = self.app_token if method == "apps.connections.open" else self.bot_token
        require(request.headers.get("Authorization") == f"Bearer {token}", "invalid_auth")

    def slow_down(self, seconds):
        return Refusal("ratelimited", 429, **{"Retry-After": str(seconds)})

    def success(self, result):
        return web.json_response({"ok": True, **result}, headers={"X-OAuth-Scopes": ",".join(self.scopes)})

    def failure(self, refusal):
        status = 200 if refusal.status == 400 else refusal.status
        return web.json_response({"ok": False, "error": refusal.error}, status=status, headers=refusal.details)

    def _chat(self, channel, thread_ts=None):
        chat = self.chats.get(channel)
        require(chat, "channel_not_found")
        require(chat.has_bot, "cannot_dm_bot" if chat.private else "not_in_channel")
        require(thread_ts is None or thread_ts in chat.by_id, "invalid_thread_ts")
        return chat

    def _message(self, channel, ts):
        message = self._chat(channel).by_id.get(ts)
        require(message, "message_not_found")
        return message

    def _post(self, channel, thread_ts, **look):
        chat = self._chat(channel, thread_ts)
        self.keep_rate(channel, 5, 3)  # about one a second, with short bursts
        raw = {"type": "message", "user": BOT, "bot_id": "B0BOT", "ts": self.new_ts(), "text": look.get("text", "")}
        raw |= {"thread_ts": thread_ts} if thread_ts else {}
        self.tell(chat, raw)  # a bot hears its own messages
        return chat.add(Message(chat, raw["ts"], thread_ts, raw=raw, **look), from_bot=True)

    def _describe_file(self, id):
        file = self.files[id]
        details = {
            "id": id,
            "name": file.name,
            "size": len(file.data),
            "mimetype": MEDIA_TYPES.get(file.kind, "text/plain"),
        }
        return details | {"url_private_download": f"{self.url}/files/{id}"}

    # The Web API

    async def api_auth_test(self):
        return {"user_id": BOT, "bot_id": "B0BOT", "team_id": TEAM}

    async def api_apps_connections_open(self):
        return {"url": f"{self.url.replace('http', 'ws')}/socket"}

    async def api_chat_postMessage(self, channel, thread_ts=None, unfurl_links=True, unfurl_media=True, **arguments):
        require(not unfurl_links and not unfurl_media, "this stand-in fetches no previews")
        message = self._post(channel, thread_ts, **_look(**arguments))
        return {"channel": channel, "ts": message.id, "message": message.raw}

    async def api_chat_update(self, channel, ts, **arguments):
        message, look = self._message(channel, ts), _look(**arguments)
        require(message.raw["user"] == BOT, "cant_update_message")
        require(len(arguments["text"]) < 4000, "msg_too_long")
        before = message.raw
        message.show(**look, edits=message.edits + 1, raw=before | {"text": arguments["text"]})
        self.tell_change(message, before)
        return {"channel": channel, "ts": ts}

    async def api_chat_postEphemeral(self, channel, user, thread_ts=None, **arguments):
        reader = self.users.get((user, self._chat(channel, thread_ts)))
        require(reader, "user_not_in_channel")
        reader.hear(_look(**arguments)["text"])
        return {"message_ts": self.new_ts()}

    async def api_reactions_add(self, channel, timestamp, name):
        message = self._message(channel, timestamp)
        require(name not in message.reactions, "already_reacted")
        message.chat.typing += name == "eyes"
        message.show(reactions=message.reactions | {name})
        return {}

    async def api_reactions_remove(self, channel, timestamp, name):
        message = self._message(channel, timestamp)
        require(name in message.reactions, "no_reaction")
        message.show(reactions=message.reactions - {name})
        return {}

    async def api_users_info(self, user, **_):
        require(user in self.profiles, "user_not_found")
        return {"user": self.profiles[user]}

    async def api_users_list(self, **arguments):
        return _page([profile for profile in self.profiles.values() if profile["team_id"] == TEAM], **arguments)

    async def api_conversations_info(self, channel):
        chat = self.chats.get(channel)
        require(chat, "channel_not_found")
        return {"channel": {"id": channel, "is_member": chat.has_bot, "is_ext_shared": chat.shared}}

    async def api_conversations_members(self, channel, **arguments):
        return _page(sorted(self._chat(channel).members), **arguments)

    async def api_files_info(self, file, **_):
        require(file in self.files, "file_not_found")
        return {"file": self._describe_file(file)}

    async def api_files_getUploadURLExternal(self, filename, length):
        family = (mimetypes.guess_type(Path(filename).name)[0] or "").partition("/")[0]
        kind = {"image": "photo", "audio": "voice", "video": "video"}.get(family, "file")
        kept = self.keep(Attachment(filename, b"", kind))
        return {"file_id": kept["id"], "upload_url": kept["url_private_download"]}

    async def api_files_completeUploadExternal(self, files, channel_id, thread_ts=None):
        (described,) = json.loads(files)
        self._post(channel_id, thread_ts, file=self.files[described["id"]])
        return {"files": [described]}


def _page(members, cursor=0, limit=PAGE):
    start = int(cursor)
    end = start + min(int(limit), PAGE)
    return {"members": members[start:end], "response_metadata": {"next_cursor": str(end) if members[end:] else ""}}


def _look(text, blocks=(), **_):
    """Checks a message as Slack does, and returns what people would see of it."""
    require(text or blocks, "no_text")
    require(len(blocks) <= 50, "invalid_blocks")
    heading, buttons, links, marked_up = "", {}, [], [text]
    for block in blocks:
        if block["type"] in ("header", "section"):
            words = block["text"]["text"]
            require(0 < len(words) <= (150 if block["type"] == "header" else 3000), "invalid_blocks")
            heading += words if block["type"] == "header" else ""
            marked_up += [words] if block["text"]["type"] != "plain_text" else []
        elif block["type"] == "actions":
            keys = block["elements"]
            require(0 < len(keys) <= 25 and len({key["action_id"] for key in keys}) == len(keys), "invalid_blocks")
            require(all(0 < len(key["text"]["text"]) <= 75 for key in keys), "invalid_blocks")
            buttons |= {key["text"]["text"]: key["value"] for key in keys}
        else:
            require(block["type"] == "rich_text", "invalid_blocks")
            links += [part["url"] for line in block["elements"] for part in line["elements"] if "url" in part]
    require(all(re.match(r"https?://[\w-]+\.", link) for link in links), "invalid_blocks")
    pings = re.findall(r"<[!@][^<>]+>", " ".join(marked_up))
    return {"text": html.unescape(text), "heading": heading or None, "buttons": buttons, "links": links, "pings": pings}
