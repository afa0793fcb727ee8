"""`${NAME}`: read at the last moment, and kept out of everything that is shown or stored."""

import re
from collections.abc import Callable, Mapping
from urllib.parse import quote

from engine.calls.attempts import CallFailed
from tasks import jsonio
from tasks.calls import VARIABLE

_IN_MESSAGE = re.compile(rf"\$\$|{VARIABLE.pattern}")
_SHORTEST_SECRET = 4  # hiding every "1" would only garble a reason
_EXCERPT_CHARACTERS = 300


def for_url(text: str) -> str:
    return quote(text, safe="")


def for_json(text: str) -> str:
    return jsonio.dumps(text)[1:-1]


class Variables:
    def __init__(self, environ: Mapping[str, str]) -> None:
        self._environ = environ
        self._secrets: dict[str, str] = {}

    def is_set(self, name: str) -> bool:
        return bool(self._environ.get(name, "").strip())

    def in_setting(self, text: str) -> str:
        """Text that is wholly the author's, with its variables read."""
        return VARIABLE.sub(lambda found: self._read(found[1]), text)

    def in_message(self, text: str, encode: Callable[[str], str] = str) -> str:
        """A text of a Message, with its variables read and its dollar signs restored."""
        return _IN_MESSAGE.sub(lambda found: encode(self._read(found[1])) if found[1] else "$", text)

    def hide(self, label: str, secret: str) -> str:
        """Keep a value out of later excerpts. It takes the place of the last one with this label."""
        self._secrets[label] = secret
        return secret

    def excerpt(self, text: str) -> str:
        """One short line of an outside system's words, which may repeat the credentials that it was sent."""
        for label, secret in sorted(self._secrets.items(), key=lambda item: -len(item[1])):
            if len(secret) >= _SHORTEST_SECRET:
                for spelling in (secret, for_url(secret), for_json(secret), secret.replace("/", r"\/")):
                    text = text.replace(spelling, f"[{label}]")
        return " ".join(text.split())[:_EXCERPT_CHARACTERS]

    def _read(self, name: str) -> str:
        if not self.is_set(name):
            raise CallFailed(f"{name} is not set")
        return self.hide(name, self._environ[name].strip())
