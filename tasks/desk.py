"""The format of `desk.yaml`, and a desk as it is once loaded."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, NonNegativeInt, PositiveInt
from pydantic import Field as Key

from tasks.basics import Day, Duration, Section, Span, Text
from tasks.calls import Call, Connection
from tasks.pipeline import Pipeline
from tasks.task import Task
from tasks.values import Context


class Team(Section):
    desk: str  # where its cases go: `slack:C0SUPPORT`, `telegram:-100123` or `terminal:support`
    approvers: list[str] = Key(default_factory=list)
    remind_after: Span = timedelta(minutes=30)


class Audience(Section):
    channels: list[Literal["telegram", "slack", "slack_guests", "terminal", "http"]]
    articles: list[str] = Key(default_factory=list)  # folders under `articles/`


def _server_address(url: str) -> str:
    if not re.match(r"https?://[^/\s]+", url):
        raise ValueError("it must start with http:// or https://")
    return url


def _web_host(host: str) -> str:
    if not re.fullmatch(r"((\*\.)?[\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?|[\da-fA-F:.]+(/\d{1,3})?", host):
        raise ValueError("give only the host, such as `docs.example.com`, `*.example.com` or `10.2.0.0/16`")
    return host


def _extra_body(body: dict[str, Any]) -> dict[str, Any]:
    if taken := body.keys() & {"messages", "model", "stream", "tools", "tool_choice", "functions"}:
        raise ValueError(f"`{min(taken)}` cannot be set here")
    return body


class Web(Section):
    search: Annotated[str, AfterValidator(_server_address)] | None = None  # a SearXNG address
    hosts: list[Annotated[str, AfterValidator(_web_host)]] = Key(default_factory=list)  # whose pages the model may read


class Models(Section):
    fallback: str | None = None
    fallback_url: Annotated[str, AfterValidator(_server_address)] | None = None  # when it is on another server
    fallback_key_variable: str | None = None  # the environment variable that holds that server's key
    response_format: Literal["json_schema", "json_object", "none"] = "json_schema"  # the first to be tried
    token_cap: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"  # the name to be tried first
    reply_tokens: PositiveInt | None = None  # one cap for every reply, reasoning included
    extraction: str | None = None
    extra_body: Annotated[dict[str, Any], AfterValidator(_extra_body)] = Key(default_factory=dict)
    embeddings: str = "Xenova/all-MiniLM-L6-v2"


class Limits(Section):
    prompt_tokens: PositiveInt = 4_000
    rounds: PositiveInt = 10
    searches: NonNegativeInt = 5
    page_reads: NonNegativeInt = 8
    turn_tokens: PositiveInt = 40_000
    daily_tokens: PositiveInt = 400_000
    turn_time: Span = timedelta(seconds=18)
    action_time: Span = timedelta(seconds=10)
    messages_a_minute: PositiveInt = 60


class Profile(Section):
    """`desk.yaml`."""

    name: str
    greeting: Text | None = None
    languages: list[str] = Key(default_factory=lambda: ["en", "zh", "es"], min_length=1)
    timezone: str = "UTC"
    currency: str = "USD"
    hours: dict[str, str] = Key(default_factory=dict)  # none means always open
    holidays: list[Day] = Key(default_factory=list)
    burst_wait: Duration = timedelta(seconds=1.5)
    keep_conversations: Span = timedelta(days=90)
    teams: dict[str, Team] = Key(default_factory=dict)
    audiences: dict[str, Audience] = Key(default_factory=dict)
    listen_in: list[str] = Key(default_factory=list)  # `slack:C0HELP`: answered there without a mention
    how_to_link: Text | None = None  # tells a person where to get the link to their account
    documents: list[str] = Key(default_factory=list)  # bundled document tasks that chat offers
    web: Web = Web()
    models: Models = Models()
    limits: Limits = Limits()

    @property
    def language(self) -> str:
        """The default one, which is also the one that staff read."""
        return self.languages[0]

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def context(self, today: date, language: str | None = None) -> Context:
        """What values are read and shown by."""
        return Context(today, self.currency, language or self.language)

    def scope(self, today: date, language: str | None = None) -> dict[str, Any]:
        """What every template starts from: the day, and what its helpers need."""
        language = language or self.language
        return {"today": today, "_language": language, "_currency": self.currency, "_timezone": self.timezone}


@dataclass(frozen=True)
class Desk:
    folder: Path
    profile: Profile
    tasks: Mapping[str, Task]  # the newest version of each
    versions: Mapping[str, Mapping[int, Task]]
    connections: Mapping[str, Connection]
    calls: Mapping[str, Call]
    pipelines: Mapping[str, Pipeline]
    wording: Mapping[str, Mapping[str, Any]]  # built-in wording with the desk's own over it, by language
