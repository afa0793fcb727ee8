"""Content, as the arguments of a Telegram message. There is no parse mode, so no text is ever read as markup."""

import re
from typing import Any

from msgspec.structs import replace
from telegram import InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions, MessageEntity
from telegram.constants import MessageLimit

from adapters.splitting import BLANK, utf16_length
from engine.messages import Button, Content

MENTION = re.compile(r"(?<![A-Za-z0-9_])@[A-Za-z0-9_]+")
MOST_LINKS = 20
MOST_MENTIONS = MessageLimit.MESSAGE_ENTITIES - MOST_LINKS - 1  # Telegram ignores further entities
ROW_CHARACTERS = 28  # what a phone shows side by side without cutting labels
NO_PREVIEW = LinkPreviewOptions(is_disabled=True)


def draw(content: Content, *, links: bool = True) -> dict[str, Any]:
    """Without `links`, a source's address is written out."""
    linked = content.sources if links and len(content.sources) <= MOST_LINKS else ()
    text = replace(content, sources=()).plain() if linked else content.plain()
    entities = [_entity(MessageEntity.BOLD, text, 0, len(content.heading))] if content.heading else []
    for source in linked:
        text += f"\n{source.label}" if text else source.label
        if source.url and source.label:
            entities.append(
                _entity(MessageEntity.TEXT_LINK, text, len(text) - len(source.label), len(text), source.url)
            )
    # Telegram finds mentions even in plain text, but not inside code.
    entities += [_entity(MessageEntity.CODE, text, start, end) for start, end in _mentions(text)]
    return {
        "text": text if text.strip() else BLANK,
        "entities": sorted(entities, key=lambda entity: entity.offset) or None,
        "reply_markup": _keyboard(content.buttons),
        "link_preview_options": NO_PREVIEW,
    }


def _entity(kind: str, text: str, start: int, end: int, url: str | None = None) -> MessageEntity:
    return MessageEntity(kind, utf16_length(text[:start]), utf16_length(text[start:end]), url)


def _mentions(text: str) -> list[tuple[int, int]]:
    spans = [match.span() for match in MENTION.finditer(text)]
    if len(spans) > MOST_MENTIONS:
        spans[MOST_MENTIONS - 1 :] = [(spans[MOST_MENTIONS - 1][0], spans[-1][1])]
    return spans


def _keyboard(buttons: tuple[Button, ...]) -> InlineKeyboardMarkup | None:
    if not buttons:
        return None
    keys = [
        InlineKeyboardButton(button.label, callback_data=button.id, style="primary" if button.primary else None)
        for button in buttons
    ]
    if len(keys) <= 3 and sum(len(button.label) for button in buttons) <= ROW_CHARACTERS:
        return InlineKeyboardMarkup.from_row(keys)
    return InlineKeyboardMarkup.from_column(keys)
