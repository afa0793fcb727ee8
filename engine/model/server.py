"""One model at one OpenAI-compatible address."""

import asyncio
import random
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import aiohttp
import httpx2
import msgspec
import openai

from engine.model.completion import Completion, NoAnswer, Question
from engine.model.dialect import GRAMMAR_IGNORED, Dialect
from engine.model.prompt_text import count_tokens, cut
from tasks import jsonio

OPENAI_URL = "https://api.openai.com/v1"
RETRY_PAUSES_SECONDS = (0.2, 0.6)
CONNECT_SECONDS = 5

_ABOUT_ONE_SCHEMA = re.compile(f"invalid schema|grammar|schema conversion|features|{GRAMMAR_IGNORED}", re.IGNORECASE)


class _Part(msgspec.Struct):
    type: str = "text"
    text: str = ""


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Reply(msgspec.Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


class Server:
    def __init__(
        self, name: str, url: str | None, key: str | None, dialect: Dialect, extra_body: Mapping[str, Any]
    ) -> None:
        self.name = name
        self._key = (key or "").strip()
        self._lacks_key = not url and not self._key
        self._dialect = dialect
        self._refused_schemas: set[str] = set()
        self._extra_body = extra_body
        self._client = openai.AsyncOpenAI(
            base_url=url or OPENAI_URL,
            api_key=self._key or "none",  # a local server needs no key, but the SDK does
            max_retries=0,  # its retries know nothing of the turn's deadline
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            # To aiohttp 0 is "no limit": no conversation waits for another's connection.
            http_client=openai.DefaultAioHttpClient(limits=httpx2.Limits(max_connections=0, keepalive_expiry=30)),
        )

    async def complete(self, question: Question, deadline: float) -> Completion:
        """Raises NoAnswer, or TimeoutError at the deadline."""
        if self._lacks_key:
            raise NoAnswer("set OPENAI_API_KEY, or OPENAI_BASE_URL for a server that needs no key", status=401)
        async with asyncio.timeout_at(deadline):
            for pause in RETRY_PAUSES_SECONDS:
                try:
                    return await self._negotiate(question)
                except NoAnswer as failure:
                    wait = failure.retry_after or pause * random.uniform(0.5, 1)
                    if not failure.may_pass or asyncio.get_running_loop().time() + wait >= deadline:
                        raise
                await asyncio.sleep(wait)
            return await self._negotiate(question)

    async def close(self) -> None:
        await self._client.close()

    async def _negotiate(self, question: Question) -> Completion:
        """Give up what the server refuses. Only what then works is remembered: a stray error teaches nothing."""
        first = self._dialect
        schema_refused = question.schema.name in self._refused_schemas
        tried: list[Dialect] = []
        dialect: Dialect | None = first
        if schema_refused and first.response_format == "json_schema":
            dialect = replace(first, response_format="json_object")
        while dialect:
            try:
                completion = await self._post(dialect, question)
                break
            except NoAnswer as failure:
                tried.append(dialect)
                schema_refused |= bool(_ABOUT_ONE_SCHEMA.search(str(failure)))
                dialect = dialect.after(str(failure)) if failure.status in (400, 422, 500, 501) else None
                if dialect is None or dialect in tried:
                    raise
        if tried and dialect:
            if schema_refused and dialect.response_format == "json_object":  # other schemas may still be welcome
                self._refused_schemas.add(question.schema.name)
                dialect = replace(dialect, response_format=first.response_format)
            self._dialect = dialect
        return completion

    async def _post(self, dialect: Dialect, question: Question) -> Completion:
        body = jsonio.dumps({"model": self.name, **dialect.body(question), **self._extra_body})
        try:
            # `chat.completions.create` walks every message and builds typed replies, which costs more CPU.
            response = await self._client.post("/chat/completions", cast_to=httpx2.Response, content=body.encode())
        except openai.APIStatusError as error:
            said = self._excerpt(error.response.text)
            raise NoAnswer(f"HTTP {error.status_code}: {said}", error.status_code, _retry_after(error)) from None
        except (openai.APIError, aiohttp.ClientError, httpx2.HTTPError, OSError, ValueError) as error:
            cause = error.__cause__ or error
            raise NoAnswer(f"no connection: {self._excerpt(str(cause)) or type(cause).__name__}") from None
        try:
            reply: _Reply = jsonio.loads(response.content, _Reply)
            choice = reply.choices[0]
        except ValueError, IndexError:
            raise NoAnswer(f"the reply is not a chat completion: {self._excerpt(response.text)}") from None
        content = choice.message.content or ""
        text = content if isinstance(content, str) else "".join(part.text for part in content if part.type == "text")
        usage = reply.usage or _Usage()
        return Completion(
            text,
            cut_off=choice.finish_reason in ("length", "max_tokens", "content_filter"),
            prompt_tokens=usage.prompt_tokens or sum(count_tokens(message["content"]) for message in question.messages),
            completion_tokens=usage.completion_tokens or count_tokens(text),
            model=self.name,
        )

    def _excerpt(self, text: str) -> str:
        """Servers quote the key that they refuse."""
        hidden = text.replace(self._key, "[key]") if self._key else text
        return cut(" ".join(hidden[:2_000].split()), 400)


def _retry_after(error: openai.APIStatusError) -> float:
    seconds = error.response.headers.get("retry-after", "")
    return float(seconds) if re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", seconds) else 0
