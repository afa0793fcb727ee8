"""JSON in which fractional numbers are Decimals, both ways, so that money is never rounded."""

from decimal import Decimal
from functools import cache
from typing import Any

import msgspec

_ENCODER = msgspec.json.Encoder(decimal_format="number")


@cache
def _decoder(shape: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(shape, float_hook=Decimal)


def dumps(value: object) -> str:
    return _ENCODER.encode(value).decode()


def loads(text: str | bytes, shape: Any = Any) -> Any:
    """Read JSON, as `shape` if one is given. Raises `msgspec.DecodeError`, which is a ValueError."""
    return _decoder(shape).decode(text)
