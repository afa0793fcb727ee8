"""Answering presses. Telegram takes one answer to each: it stops the spinner, and may show a private text."""

import asyncio

from telegram import Bot
from telegram.constants import CallbackQueryLimit

from adapters.errands import Errands, if_possible
from adapters.splitting import shorten
from adapters.telegram.api import attempt

WHISPER_SECONDS = 1.0  # how long the answer is kept for a turn that has something to say
ANSWER_LENGTH = CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH


class Presses:
    def __init__(self, bot: Bot, errands: Errands) -> None:
        self._bot = bot
        self._errands = errands
        self._blanks: dict[str, asyncio.Task[None]] = {}

    def answer_soon(self, receipt: str) -> None:
        if receipt not in self._blanks:
            self._blanks[receipt] = self._errands.start(self._answer_blank(receipt))

    def is_open(self, receipt: str) -> bool:
        return receipt in self._blanks

    async def answer(self, receipt: str, text: str) -> bool:
        """Returns whether Telegram took it."""
        if blank := self._blanks.pop(receipt, None):
            blank.cancel()
        alert = self._bot.answer_callback_query(receipt, shorten(text, ANSWER_LENGTH), show_alert=True)
        return bool(await if_possible(attempt(alert)))

    async def _answer_blank(self, receipt: str) -> None:
        await asyncio.sleep(WHISPER_SECONDS)
        del self._blanks[receipt]
        await if_possible(attempt(self._bot.answer_callback_query(receipt)))
