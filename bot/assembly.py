"""Builds the agent and the channels from a desk and its settings."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from bot.mistake import Mistake
from bot.settings import Settings
from engine.agent import Agent
from engine.calls import Caller
from engine.knowledge import Knowledge
from engine.model import Model
from tasks.desk import Desk

if TYPE_CHECKING:
    from adapters import slack, telegram


TOKEN_SETTINGS = {"telegram": "TELEGRAM_BOT_TOKEN", "slack": "SLACK_BOT_TOKEN"}  # each turns its platform on


def utc_now() -> datetime:
    return datetime.now(UTC)


def build_models(desk: Desk, settings: Settings) -> tuple[Model | None, Model | None]:
    """The configured model, and the desk's own for extraction if it names one. Each has the desk's fallback."""
    if not (name := settings.get("FRONTDESK_MODEL")):
        return None, None
    settings.url("OPENAI_BASE_URL")  # raises if it is no address
    models = desk.profile.models
    extraction = Model.for_desk(models, models.extraction, settings.environ) if models.extraction else None
    return Model.for_desk(models, name, settings.environ), extraction


def build_knowledge(desk: Desk, settings: Settings) -> Knowledge:
    return Knowledge.load(desk, settings.cache)


def build_agent(desk: Desk, settings: Settings, clock: Callable[[], datetime] = utc_now) -> Agent:
    """Blocks while the desk's articles and examples are indexed."""
    knowledge, caller = build_knowledge(desk, settings), Caller(desk, settings.environ, clock)
    model, extraction_model = build_models(desk, settings)
    return Agent(desk, knowledge, caller, model, clock, extraction_model)


def build_channels(settings: Settings) -> list[telegram.Telegram | slack.Slack]:
    """The chat platforms whose settings are present. A platform's library is slow to import, so only theirs are."""
    channels: list[telegram.Telegram | slack.Slack] = []
    if token := settings.get("TELEGRAM_BOT_TOKEN"):
        from adapters.telegram import Telegram, Webhook

        url, secret = settings.url("TELEGRAM_WEBHOOK_URL"), settings.get("TELEGRAM_WEBHOOK_SECRET")
        if url and not secret:
            raise Mistake("TELEGRAM_WEBHOOK_URL needs TELEGRAM_WEBHOOK_SECRET, or anyone could pose as Telegram.")
        try:
            webhook = Webhook(url, secret) if url and secret else None
        except ValueError as error:
            raise Mistake(f"TELEGRAM_WEBHOOK_SECRET: {error}") from None
        channels.append(Telegram(token, settings.url("TELEGRAM_API_URL"), webhook))
    app_token, signing_secret = settings.get("SLACK_APP_TOKEN"), settings.get("SLACK_SIGNING_SECRET")
    if token := settings.get("SLACK_BOT_TOKEN"):
        from adapters.slack import Slack

        if not (app_token or signing_secret):
            raise Mistake("SLACK_BOT_TOKEN needs SLACK_APP_TOKEN (Socket Mode) or SLACK_SIGNING_SECRET (HTTP).")
        channels.append(Slack(token, app_token, signing_secret, settings.url("SLACK_API_URL")))
    elif app_token or signing_secret:
        raise Mistake("Slack needs SLACK_BOT_TOKEN too.")
    return channels
