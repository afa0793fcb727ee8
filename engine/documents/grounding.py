"""Whether a value is really in the text, for the values that code can check however they were reformatted."""

import re
import unicodedata
from datetime import date
from decimal import Decimal
from functools import cached_property

from engine.documents.phrases import pattern
from engine.documents.shapes import Leaf
from tasks import values
from tasks.task import Field

PHONE_DIGITS = 8  # the end of a number, which stays the same with or without a country code or trunk prefix
COUNTING_NUMBERS = 12  # "a pair" and "both" are true sources for small numbers, so those are not judged
DATE, NUMBER = Field(type="date"), Field(type="number")

_EMAIL = re.compile(r"[^\s@]+@[^\s@]+\.\w+")
_URL = re.compile(r"(?:https?://(?:www\.)?|www\.)(\S+?)/?", re.IGNORECASE)
_PHONE = re.compile(r"\+\d[\d ().-]{7,}|\(?\d{3}\)?[ -]\d{3,4}[ -]\d{4}")
_WORD = re.compile(r"[\u2e80-\u9fff]|[^\W_\u2e80-\u9fff]+")
_SIGNS = {"at": "@", "dot": ".", "dash": "-", "underscore": "_", "slash": "/"}


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _digits(text: str) -> str:
    return "".join(str(int(digit)) for digit in re.findall(r"\d", text))


class Evidence:
    """One text, in the forms that values are looked for in."""

    def __init__(self, text: str, context: values.Context) -> None:
        self.text = text
        self.context = context

    def lacks(self, leaf: Leaf) -> bool:
        """Whether this is an email address, link, phone number or date that the text does not give."""
        value, form = leaf.value, leaf.shape.get("format")
        if not isinstance(value, str):
            return False
        if form == "date":
            return not self._has_date(date.fromisoformat(value))
        if link := _URL.fullmatch(value):
            return not self._has_address(link[1])
        if _EMAIL.fullmatch(value):
            return not self._has_address(value.removeprefix("mailto:"))
        if _PHONE.fullmatch(value) or pattern("phone_property").search(leaf.names[-1]):
            return not all(self._has_digits(run) for run in re.findall(r"\d[\d ().-]{5,}\d", value))
        return False

    def supports(self, value: str | int | Decimal) -> bool:
        """Loosely: a number in any spelling, or half of a phrase's words."""
        if isinstance(value, str):
            words = _WORD.findall(_folded(value))
            return sum(word[:5] in self._plain for word in words) * 2 >= len(words) + (len(words) == 2)
        if -COUNTING_NUMBERS <= value <= COUNTING_NUMBERS or self._has_digits(str(value).strip("0.")):
            return True
        return self._traces(NUMBER, str(value))

    def _has_date(self, day: date) -> bool:
        written = re.search(rf"(?<!\d)0?{day.day}(?!\d)|{day:%m%d}", self._plain)
        return bool(written) or self._traces(DATE, day.isoformat())

    def _has_address(self, address: str) -> bool:
        return _folded(address) in self._plain or _folded(address) in self._signs

    def _has_digits(self, number: str) -> bool:
        ending = _digits(number)[-PHONE_DIGITS:]
        return ending in self._written_digits or ending in self._spoken_digits

    def _traces(self, field: Field, stored: str) -> bool:
        return values.traces(field, stored, [(self.text, self.context)]) is not None

    @cached_property
    def _plain(self) -> str:
        return _folded(self.text)

    @cached_property
    def _signs(self) -> str:
        """With `jane at example dot com`, and addresses broken over lines, put together."""
        text = self._plain
        for name, sign in _SIGNS.items():
            text = pattern(f"spoken_{name}").sub(sign, text)
        return re.sub(r"[\s\\]+", "", text)

    @cached_property
    def _written_digits(self) -> str:
        return _digits(self._plain)

    @cached_property
    def _spoken_digits(self) -> str:
        text = self._plain
        for digit in "0123456789":
            text = pattern(f"spoken_{digit}").sub(digit, text)
        return _digits(text)
