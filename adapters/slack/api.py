"""Slack's Web API, one attempt at a time."""

import logging
from collections.abc import Awaitable
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.web.async_client import AsyncWebClient
from yarl import URL

from adapters.channel import TryLater, Undeliverable
from adapters.slack.payloads import Identity
from adapters.wire import Pool, read_as, read_file, unanswered

BAD_TOKEN = frozenset(
    {"invalid_auth", "not_authed", "account_inactive", "token_revoked", "token_expired", "not_allowed_token_type"}
)
PASSING = frozenset({"internal_error", "fatal_error", "service_unavailable", "request_timeout", "team_added_to_org"})
SLOW_DOWN = frozenset({"ratelimited", "rate_limited", "message_limit_exceeded"})
NO_SUCH_METHOD = ("Slack answered unknown_method", "Slack answered HTTP 404")  # only from a server that imitates it


class Api:
    def __init__(self, token: str, url: str | None) -> None:
        logger = logging.getLogger("adapters.slack.libraries")
        logger.setLevel(logging.ERROR)  # below that, the SDK and Bolt log what people wrote
        # No retry handlers: the default one posts a second time when a connection drops.
        self._client = AsyncWebClient(token, url or AsyncWebClient.BASE_URL, logger=logger, retry_handlers=[])
        self._client.proxy = None  # the pool's business, since the SDK ignores NO_PROXY
        self._me: Identity | None = None
        self.pool = Pool(self._client.base_url)

    @property
    def client(self) -> AsyncWebClient:
        self._client.session = self.pool.session
        return self._client

    async def me(self) -> Identity:
        return self._me or await self.check_token()

    async def check_token(self) -> Identity:
        self._me = read_as(Identity, (await attempt(self.client.auth_test())).data)
        if self._me is None:
            raise TryLater("Slack did not say who the bot is")
        return self._me

    async def fetch(self, address: str, *, may_be_html: bool) -> bytes:
        """A private file. aiohttp drops the token if a redirect leaves the host."""
        if not self._is_slack(address):
            raise Undeliverable("the file is kept outside Slack")
        headers = {"Authorization": f"Bearer {self._client.token}"}
        async with await attempt(self.pool.session.get(address, headers=headers)) as response:
            if response.status == 429 or response.status >= 500:
                raise _failure(response.status, "", response.headers)
            if not response.ok:
                raise Undeliverable(f"Slack would not hand over the file (HTTP {response.status})")
            if response.content_type == "text/html" and not may_be_html:
                raise Undeliverable("Slack sent its login page instead of the file: the app needs the scope files:read")
            return await attempt(read_file(response))

    def _is_slack(self, address: str) -> bool:
        home = URL(self._client.base_url)
        try:
            url = URL(address)
        except ValueError:
            return False
        return (url.scheme, url.port) == (home.scheme, home.port) and f".{url.host}".endswith(f".{home.host}")


async def attempt[T](call: Awaitable[T], token: str = "SLACK_BOT_TOKEN") -> T:
    """Make one call, and raise what the outbox needs to know of its failure."""
    try:
        return await call
    except SlackApiError as error:
        data = getattr(error.response, "data", None)
        code = str(data.get("error") or "") if isinstance(data, dict) else ""
        if code in BAD_TOKEN:
            raise TryLater(f"Slack rejected the token ({code}): check {token}") from None
        raise _failure(getattr(error.response, "status_code", 502), code, error.response.headers) from None
    except (aiohttp.ClientError, TimeoutError, SlackClientError, AttributeError, TypeError) as error:
        raise unanswered(error) from None  # the last two are the SDK's, on an answer of the wrong shape


def _failure(status: int, code: str, headers: Any) -> TryLater | Undeliverable:
    if status == 429 or code in SLOW_DOWN:
        seconds = headers.get("Retry-After", "")
        return TryLater("Slack asked us to slow down", float(seconds) if seconds.isdecimal() else 1.0)
    reason = f"Slack answered {code or f'HTTP {status}'}"
    passing = status >= 500 or code in PASSING or (not code and status != 404)
    return TryLater(reason) if passing else Undeliverable(reason)
