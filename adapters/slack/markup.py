"""Slack's angle-bracket markup: taken out of what comes in, and made inert in what goes out."""

import html
import re

from adapters.splitting import utf16_length

TAG = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")


def escape(text: str) -> str:
    return html.escape(text, quote=False)


def escaped_length(text: str) -> int:
    return utf16_length(escape(text))


def to_plain(text: str) -> str:
    # Only these three: `html.unescape` would also rewrite the `&copy=1` in an address.
    return TAG.sub(_as_typed, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _as_typed(tag: re.Match[str]) -> str:
    target, label = tag[1], tag[2]
    if target[0] in "@#":
        return target[0] + (label or target[1:])
    if target[0] == "!":
        return label or f"@{target[1:]}"
    if not label:
        return target.removeprefix("mailto:")
    return label if target.endswith(label) or target.startswith("tel:") else f"{label} ({target})"
