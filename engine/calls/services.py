"""The HTTP services that a desk connects to: their addresses, their credentials, and what their answers mean."""

import asyncio
import math
from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from urllib.parse import quote, urlencode

from multidict import CIMultiDict
from yarl import URL

from engine.calls.attempts import Answered, Attempt, Busy, CallFailed, Lost, Refused
from engine.calls.request import FORM, JSON, Message
from engine.calls.variables import Variables, for_json, for_url
from engine.calls.wire import Response, Wire
from tasks import jsonio
from tasks.calls import Auth, Connection, OAuth

_URL_PUNCTUATION = "%/?=&:@!$'()*+,;"
_MOST_REDIRECTS = 3
_USUAL_TOKEN_SECONDS = 3600  # when the service does not say; a 401 renews the token in any case


@dataclass(frozen=True, slots=True)
class _Token:
    value: str
    renew_at: datetime


class Services:
    def __init__(
        self, connections: Mapping[str, Connection], variables: Variables, clock: Callable[[], datetime]
    ) -> None:
        self._connections = connections
        self._variables = variables
        self._clock = clock
        self._wire = Wire()
        self._tokens: dict[str, _Token] = {}
        self._renewing: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def send(self, name: str, message: Message, success: Sequence[int] = ()) -> Attempt:
        """Raises CallFailed, with nothing sent, if a variable is missing or wrong."""
        attempt = await self._authorised(name, message, success)
        return attempt if isinstance(attempt, Answered) else replace(attempt, reason=f"{name} {attempt.reason}")

    async def probe(self, name: str) -> str | None:
        """What is wrong with a connection, found without changing anything."""
        connection = self._connections[name]
        if connection.probe:
            attempt = await self.send(name, Message("GET", f"/{connection.probe.lstrip('/')}"))
            return None if isinstance(attempt, Answered) else attempt.reason
        if connection.auth and connection.auth.oauth:
            token = await self._token(name, connection.auth.oauth, rejected=None)
            if not isinstance(token, _Token):
                return f"{name} {token.reason}"
        # Any answer will do. The bare host is asked, since fetching a webhook's address may set it off.
        origin = self._address(connection.url).origin()
        response = await self._wire.exchange("GET", origin, {}, None, connection.timeout.total_seconds())
        return None if isinstance(response, Response) else f"{name} {response.reason}"

    async def close(self) -> None:
        await self._wire.close()

    async def _authorised(self, name: str, message: Message, success: Sequence[int]) -> Attempt:
        auth = self._connections[name].auth
        if not (auth and auth.oauth):
            return await self._exchange(name, message, self._credentials(name, auth), success)
        rejected = None
        while isinstance(token := await self._token(name, auth.oauth, rejected), _Token):
            attempt = await self._exchange(name, message, {"Authorization": f"Bearer {token.value}"}, success)
            if rejected or not (isinstance(attempt, Refused) and attempt.status == 401):
                return attempt
            rejected = token
        return token

    async def _exchange(
        self, name: str, message: Message, credentials: Mapping[str, str], success: Sequence[int]
    ) -> Attempt:
        connection, read = self._connections[name], self._variables.in_message
        headers: CIMultiDict[str] = CIMultiDict()
        body = None
        if message.json is not None:
            headers["Content-Type"], body = JSON, read(message.json, for_json).encode()
        elif message.form is not None:
            headers["Content-Type"], body = FORM, read(message.form, for_url).encode()
        headers.update({key: self._variables.in_setting(text) for key, text in connection.headers.items()})
        headers.update({key: read(text) for key, text in message.headers.items()})
        headers.update(credentials)

        url = _join(self._address(connection.url), read(message.path), read(message.query, for_url))
        for _ in range(1 + _MOST_REDIRECTS):
            response = await self._wire.exchange(message.method, url, headers, body, connection.timeout.total_seconds())
            if not isinstance(response, Response):
                return response
            if message.method != "GET" or (moved := _moved_within(url, response)) is None:
                break
            url = moved
        assert isinstance(response, Response)
        return self._meaning(response, success)

    def _meaning(self, response: Response, success: Sequence[int] = ()) -> Attempt:
        status, text = response.status, response.body.decode("utf-8-sig", errors="replace")
        if status in success if success else 200 <= status < 300:
            with suppress(ValueError, RecursionError):
                return Answered(jsonio.loads(text) if text.strip() else None)
            if response.headers.get("Content-Type", "").startswith("text/plain"):
                return Answered(text)
            return Lost(f"answered {status}, but not with JSON")  # a proxy's sign-in page, as often as not
        if 300 <= status < 400:
            reason = f"answered {status}, a redirect that is not followed: check its url"
            return Lost(reason) if status in (302, 303) else Refused(reason, status)  # these two may follow a success
        reason = f"answered {status}: {self._variables.excerpt(text)}".removesuffix(": ")
        wait = self._wait_asked(response.headers)
        if status in (408, 429) or (status == 403 and wait is not None):
            return Busy(reason, wait or 0)
        return Refused(reason, status) if 400 <= status < 500 else Lost(reason)

    def _wait_asked(self, headers: Mapping[str, str]) -> float | None:
        now = self._clock().timestamp()
        if after := headers.get("Retry-After"):
            with suppress(ValueError):
                return float(after) if math.isfinite(float(after)) else None
            with suppress(ValueError):
                return parsedate_to_datetime(after).replace(tzinfo=UTC).timestamp() - now
        if headers.get("X-RateLimit-Remaining") == "0":
            with suppress(ValueError):
                return int(headers.get("X-RateLimit-Reset", "")) - now
        return None

    def _address(self, setting: str) -> URL:
        with suppress(ValueError):
            text = self._variables.in_setting(setting)
            url = URL(text)
            if url.scheme in ("http", "https") and url.host and not (url.user or url.password):
                # Left as written, not normalised: a webhook's query may be signed.
                target = quote(URL(text, encoded=True).raw_path_qs, safe=_URL_PUNCTUATION)
                return URL(f"{url.origin()}{target}", encoded=True)
        raise CallFailed("a connection's url must be an http(s) address, without a user name or password in it")

    def _credentials(self, name: str, auth: Auth | None) -> dict[str, str]:
        if auth and auth.bearer is not None:
            return {"Authorization": f"Bearer {self._variables.in_setting(auth.bearer)}"}
        if auth and auth.basic:
            return self._basic(name, *map(self._variables.in_setting, (auth.basic.user, auth.basic.password)))
        if auth and auth.header:
            return {auth.header.name: self._variables.in_setting(auth.header.value)}
        return {}

    def _basic(self, name: str, user: str, password: str) -> dict[str, str]:
        encoded = b64encode(f"{user}:{password}".encode()).decode()
        return {"Authorization": f"Basic {self._variables.hide(f'{name} credentials', encoded)}"}

    async def _token(self, name: str, oauth: OAuth, rejected: _Token | None) -> _Token | Refused | Busy:
        async with self._renewing[name]:
            token = self._tokens.get(name)
            if token and token is not rejected and self._clock() < token.renew_at:
                return token
            match await self._ask_for_token(name, oauth):
                case Answered({"access_token": str(value)} as grant):
                    stated = str(grant.get("expires_in"))
                    life = timedelta(seconds=int(stated) if stated.isdecimal() else _USUAL_TOKEN_SECONDS)
                    token = _Token(self._variables.hide(f"{name} token", value), self._clock() + life * 0.9)
                    self._tokens[name] = token
                    return token
                case Answered():
                    return Refused("gave no access_token")
                case Refused(reason):
                    return Refused(f"gave no token: it {reason}")
                case Busy(reason, wait):
                    return Busy(f"gave no token: it {reason}", wait)
                case Lost(reason):  # only the token is in doubt: the call itself has not gone out
                    return Busy(f"gave no token: it {reason}")

    async def _ask_for_token(self, name: str, oauth: OAuth) -> Attempt:
        client, secret, scope = map(
            self._variables.in_setting, (oauth.client_id, oauth.client_secret, oauth.scope or "")
        )
        grant = {"grant_type": "client_credentials"} | ({"scope": scope} if scope else {})
        headers = {"Content-Type": JSON if oauth.send_as == "json" else FORM}
        if oauth.send_as == "basic":
            headers |= self._basic(name, for_url(client), for_url(secret))
        else:
            grant |= {"client_id": client, "client_secret": secret}
        body = jsonio.dumps(grant) if oauth.send_as == "json" else urlencode(grant)
        connection = self._connections[name]
        if oauth.token_url.startswith("/"):
            url = _join(self._address(connection.url), self._variables.in_setting(oauth.token_url), "")
        else:
            url = self._address(oauth.token_url)
        response = await self._wire.exchange("POST", url, headers, body.encode(), connection.timeout.total_seconds())
        return self._meaning(response) if isinstance(response, Response) else response


def _join(base: URL, target: str, query: str) -> URL:
    """Built from parts, so that nothing in the path can reach the host."""
    path, _, own_query = quote(target, safe=_URL_PUNCTUATION).partition("?")
    return URL.build(
        scheme=base.scheme,
        authority=base.raw_authority,
        path=base.raw_path.rstrip("/") + path if path else base.raw_path,
        query_string="&".join(filter(None, (base.raw_query_string, own_query, query))),
        encoded=True,
    )


def _moved_within(url: URL, response: Response) -> URL | None:
    """Where a redirect leads, unless that is another origin, which must not get the credentials."""
    if 300 <= response.status < 400 and (location := response.headers.get("Location")):
        with suppress(ValueError):
            moved = url.join(URL(location))
            if (moved.scheme, moved.host, moved.port, moved.user) == (url.scheme, url.host, url.port, None):
                return moved
    return None
