"""Content, as the arguments of a Slack message. No block is of a kind that reads markup."""

from itertools import batched
from typing import Any

from adapters.slack.markup import escape
from adapters.splitting import BLANK, cut, shorten
from engine.messages import Button, Content, Source

TEXT_LENGTH = 3_000  # what one section holds, and safely below the 4,000 at which an edit fails
HEADER_LENGTH = 150
LABEL_LENGTH = 75
BUTTONS_A_BLOCK = 25
INERT = {"mrkdwn": False, "parse": "none", "link_names": False, "unfurl_links": False, "unfurl_media": False}


def draw(content: Content, *, links: bool = True) -> dict[str, Any]:
    """Without `links`, a source's address is written out."""
    body = Content(rows=content.rows, text=content.text, sources=() if links else content.sources).plain()
    whole = content.plain()
    if not whole.strip():
        body = whole = BLANK
    blocks: list[dict[str, Any]] = [
        {"type": "header", "text": _plain(line)} for line in cut(content.heading or "", HEADER_LENGTH)
    ]
    if body.strip():
        blocks.append({"type": "section", "text": _plain(body), "expand": True})
    if links and content.sources:
        blocks.append({"type": "rich_text", "elements": [_source(source) for source in content.sources]})
    for row in batched(content.buttons, BUTTONS_A_BLOCK, strict=False):
        blocks.append({"type": "actions", "elements": [_button(button) for button in row]})
    # `text` is what notifications and screen readers use.
    return {"text": escape(whole), "blocks": blocks, **INERT}


def _plain(text: str) -> dict[str, Any]:
    return {"type": "plain_text", "text": text, "emoji": False}


def _source(source: Source) -> dict[str, Any]:
    kind = {"type": "link", "url": source.url} if source.url else {"type": "text"}
    return {"type": "rich_text_section", "elements": [{**kind, "text": source.label}]}


def _button(button: Button) -> dict[str, Any]:
    label = _plain(shorten(button.label, LABEL_LENGTH))
    style = {"style": "primary"} if button.primary else {}
    return {"type": "button", "text": label, "action_id": button.id, "value": button.id, **style}
