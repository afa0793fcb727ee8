"""Which language to speak."""

import re
from collections.abc import Sequence


def detect(text: str, current: str, offered: Sequence[str]) -> str | None:
    return requested(text) or ("zh" if re.search("[一-鿿]{2}", text) else None)


def requested(text: str) -> str | None:
    return {"english": "en", "español": "es", "中文": "zh"}.get(text.strip().lower())
