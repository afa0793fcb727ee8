"""What is stored of a call: the request as it was confirmed, and how far it has got."""

from collections.abc import Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

JSON = "application/json"
FORM = "application/x-www-form-urlencoded"


class Message(Struct, frozen=True, omit_defaults=True):
    """An HTTP request, encoded. In its texts `${NAME}` is a variable still to be read, and `$$` is a dollar sign."""

    method: str
    path: str
    query: str = ""
    headers: dict[str, str] = {}
    json: str | None = None
    form: str | None = None


class Request(Struct, frozen=True, omit_defaults=True):
    call: str
    frozen_arguments: dict[str, Any] = {}
    frozen_scope: dict[str, Any] = {}  # for what is rendered later: further steps, `find` and `link`
    messages: tuple[Message, ...] = ()  # all but the first are drafts, which lack the results of earlier steps

    @property
    def arguments(self) -> dict[str, Any]:
        return thaw(self.frozen_arguments)

    def scope(self, results: Mapping[str, Any]) -> dict[str, Any]:
        """The values as they were confirmed, with the results of earlier steps."""
        return {**thaw(self.frozen_scope), **self.arguments, **results}


class Progress(Struct, frozen=True, omit_defaults=True):
    step: int = 0
    results: dict[str, Any] = {}  # of the finished steps that have a name
    message: Message | None = None  # of a later step, so that a resend is the same bytes
    sending: bool = False  # this step may have arrived
    key_expires: datetime | None = None  # fixed at the first send, so no later edit of the desk extends it

    @property
    def started(self) -> bool:
        """Something may have been written already."""
        return self.sending or self.step > 0

    def again(self) -> Progress:
        """The step that was being sent is known not to have happened. Finished steps stay finished."""
        return replace(self, sending=False, key_expires=None)


def freeze(values: Mapping[str, Any]) -> dict[str, Any]:
    """Plain JSON from which `thaw` restores the types. JSON alone turns a date into text, and 20 EUR into an int."""
    return {name: _tagged(value) for name, value in values.items()}


def thaw(frozen: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _untagged(value) for name, value in frozen.items()}


def _tagged(value: Any) -> Any:
    match value:
        case None | str() | int():
            return value
        case Decimal() | float():
            return ["decimal", str(value)]
        case datetime():
            return ["datetime", value.isoformat()]
        case date():
            return ["date", value.isoformat()]
        case list() | tuple():
            return ["list", [_tagged(item) for item in value]]
        case Mapping():
            return freeze(value)
    return _tagged(to_builtins(value))


def _untagged(value: Any) -> Any:
    match value:
        case dict():
            return thaw(value)
        case ["decimal", text]:
            return Decimal(text)
        case ["datetime", text]:
            return datetime.fromisoformat(text)
        case ["date", text]:
            return date.fromisoformat(text)
        case ["list", items]:
            return [_untagged(item) for item in items]
    return value
