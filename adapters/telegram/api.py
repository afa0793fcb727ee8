"""python-telegram-bot's Bot, on a transport that keeps the token to itself."""

import logging
import warnings
from collections.abc import Awaitable
from typing import Any

import aiohttp
from telegram import Bot, User
from telegram.error import BadRequest, ChatMigrated, Conflict, Forbidden, InvalidToken, TelegramError
from telegram.request import BaseRequest, RequestData

from adapters.channel import Moved, TryLater, Undeliverable
from adapters.wire import ANSWER_SECONDS, Pool, read_file, unanswered

API_URL = "https://api.telegram.org"
POLL_SECONDS = 25
TOKEN_MARK = "<token>"  # all that the library is given, since it shows its token in logs, errors and reprs
ESSENTIAL_METHODS = ("/getMe", "/getUpdates", "/setWebhook", "/sendMessage", "/editMessageText")


class Carried(TelegramError):
    """Takes the transport's verdict through the library, which lets only errors of its own pass."""

    def __init__(self, failure: TryLater | Undeliverable) -> None:
        super().__init__(failure.reason)
        self.failure = failure


class Transport(BaseRequest):
    """In place of the library's httpx transport, which logs the token and fails requests when its pool is busy."""

    def __init__(self, token: str, pool: Pool) -> None:
        self._token = token
        self._pool = pool

    @property
    def read_timeout(self) -> None:
        return None

    async def initialize(self) -> None:
        """The pool opens itself."""

    async def shutdown(self) -> None:
        await self._pool.close()

    async def do_request(
        self, url: str, method: str, request_data: RequestData | None = None, *timeouts: Any, **named_timeouts: Any
    ) -> tuple[int, bytes]:
        address = url.replace(TOKEN_MARK, self._token, 1)
        try:
            async with self._pool.session.request(method, address, data=_form(request_data)) as response:
                body = await (read_file(response) if method == "GET" else response.read())
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Carried(unanswered(error)) from None
        except Undeliverable as error:
            raise Carried(error) from None
        if response.ok:
            return response.status, body
        body = body.replace(self._token.encode(), TOKEN_MARK.encode())  # error pages quote paths
        if response.status == 404 and not url.endswith(ESSENTIAL_METHODS):  # the library would blame the token
            raise BadRequest("the server has no such method or file")
        if not body.startswith(b"{"):
            raise TelegramError(f"Telegram answered HTTP {response.status}")
        if seconds := (self.parse_json_payload(body).get("parameters") or {}).get("retry_after"):
            raise Carried(TryLater("Telegram asked us to slow down", seconds))  # RetryAfter warns of a deprecation
        return response.status, body


def _form(data: RequestData | None) -> aiohttp.FormData | None:
    if data is None:
        return None
    form = aiohttp.FormData(data.json_parameters, quote_fields=False)
    for field, (name, content, media_type) in data.multipart_data.items():
        form.add_field(field, content, filename=name, content_type=media_type)
    return form


class Api:
    def __init__(self, token: str, url: str | None) -> None:
        root = (url or API_URL).rstrip("/")
        # Polling has a pool of its own, so that it never queues behind sends.
        self._polls = Transport(token.strip(), Pool(root, POLL_SECONDS + ANSWER_SECONDS))
        self._calls = Transport(token.strip(), Pool(root))
        self._me: User | None = None
        self.bot = Bot(TOKEN_MARK, f"{root}/bot", f"{root}/file/bot", self._calls, self._polls)
        logging.getLogger("telegram.Bot").setLevel(logging.INFO)  # its debug lines hold what people wrote
        warnings.filterwarnings("ignore", r"Please use 'Bot\.getUpdates'")

    async def me(self) -> User:
        if self._me is None:
            self._me = await attempt(self.bot.get_me())
        return self._me

    async def updates(self, **parameters: Any) -> list[Any]:
        """As plain data: `Bot.get_updates` fails a whole batch over one update that it cannot parse."""
        return list(await attempt(self.bot.do_api_request("getUpdates", parameters)))

    async def close(self) -> None:
        await self._polls.shutdown()
        await self._calls.shutdown()


async def attempt[T](call: Awaitable[T]) -> T:
    """Make one call, and raise what the outbox needs to know of its failure."""
    try:
        return await call
    except Carried as error:
        raise error.failure from None
    except ChatMigrated as error:
        raise Moved(str(error.new_chat_id)) from None
    except (BadRequest, Forbidden) as error:
        raise Undeliverable(error.message) from None
    except InvalidToken:
        raise TryLater("Telegram rejected the token: check TELEGRAM_BOT_TOKEN") from None
    except Conflict as error:
        raise TryLater(f"another program is receiving this bot's messages (409 {error.message})") from None
    except TelegramError as error:
        raise TryLater(error.message) from None
    except (AttributeError, KeyError, TypeError) as error:  # the library, on an answer of the wrong shape
        raise unanswered(error) from None
