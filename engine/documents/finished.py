"""Work that need not be done again."""

from hashlib import blake2b
from typing import Any, Protocol

from tasks import jsonio


class Finished(Protocol):
    def get(self, key: str) -> Any | None: ...

    def put(self, key: str, value: Any) -> None:
        """Once it returns, the value outlives the process."""


def key_of(*inputs: object) -> str:
    """Names a piece of work by all that went into it, so that a changed text or task is never taken for done."""
    return blake2b(jsonio.dumps(inputs).encode(), digest_size=16).hexdigest()
