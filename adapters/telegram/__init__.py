"""Telegram, by polling or by webhook."""

from adapters.telegram.channel import Telegram
from adapters.telegram.receiving import Webhook

__all__ = ["Telegram", "Webhook"]
