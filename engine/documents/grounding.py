"""Whether a value is really in the text, however it was reformatted."""

import re
import unicodedata
from decimal import Decimal
from functools import cached_property

from engine.documents.phrases import pattern
from engine.documents.shapes import Leaf
from tasks import values
from tasks.task import Field

PHONE_DIGITS = 8  # the end of a number, which stays the same with or without a country code or trunk prefix
COUNTING_NUMBERS = 12  # "a pair" and "both" are true sources for small numbers, so those are not judged
SHORT_WORD = 3  # letters; such a word says little, and is found inside many others
STEM = 5  # letters
NUMBER = Field(type="number")

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+", re.ASCII)
_LINK = re.compile(r"\b(?:https?://(?:www\.)?|www\.)([\w.~:/?#@!$&*+,;=%-]*\w)", re.ASCII | re.IGNORECASE)
_PHONE = re.compile(r"\+\d[\d ().-]{7,}|\(?\d{3}\)?[ -]\d{3,4}[ -]\d{4}")
_FIGURE = re.compile(r"(?<![\d#])(?<![a-z]-)\d+(?:[.,'’]\d+)*")  # but not the end of a code
_UNSPACED = "\u2e80-\u9fff"  # Chinese and Japanese, whose words are taken to be pairs of characters
_WORD = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|(\d+|[^\W\d_{_UNSPACED}]+)")
_SIGNS = {"at": "@", "dot": ".", "dash": "-", "underscore": "_", "slash": "/"}


def folded(text: str) -> str:
    """Without case, accents or full-width forms."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold()


def _digits(text: str) -> str:
    return "".join(str(int(digit)) for digit in re.findall(r"\d", text))


def _words(plain: str) -> list[str]:
    return [pair or word for pair, word in _WORD.findall(plain)]


class Evidence:
    """One text, in the forms that values are looked for in."""

    def __init__(self, text: str, context: values.Context) -> None:
        self.text = text
        self.context = context

    def invented(self, leaf: Leaf) -> str | None:
        """The email address, link, phone number or `x-in-text` value here that the text does not give."""
        value = leaf.value
        if leaf.shape.get("x-in-text") and not self.supports(value):
            return str(value)
        if not isinstance(value, str):
            return None
        emails = [value] if leaf.shape.get("format") == "email" else _EMAIL.findall(value)
        is_phone = _PHONE.fullmatch(value) or pattern("phone_property").search(leaf.names[-1])
        phones = re.findall(r"\d[\d ().-]{5,}\d", value) if is_phone else []
        missing = [address for address in (*emails, *_LINK.findall(value)) if not self._has_address(address)]
        missing += [value for phone in phones if not self._has_phone(phone)]
        return missing[0] if missing else None

    def supports(self, value: str | int | Decimal) -> bool:
        """Loosely: a number in any spelling, or half of a phrase's words (both, if it has two)."""
        if not isinstance(value, str):
            return self._has_number(abs(Decimal(value)))
        words = _words(folded(value)) or [folded(value)]
        words = [word for word in words if not _is_short(word) or word.isdigit()] or words
        found = sum(word in self._whole_words if _is_short(word) else word[:STEM] in self._squeezed for word in words)
        return found * 2 >= len(words) + (len(words) == 2)

    def has_figure(self, number: Decimal) -> bool:
        """Whether its digits are there, whatever the separators."""
        digits = _digits(f"{number.normalize():f}")
        return digits.lstrip("0") in self._figures or digits.strip("0") in self._scaled_figures

    def reads_as(self, field: Field, stored: values.Stored) -> values.Reading | None:
        return values.traces(field, stored, [(self.text, self.context)])

    def _has_number(self, number: Decimal) -> bool:
        is_small = number in range(COUNTING_NUMBERS + 1)
        return is_small or self.has_figure(number) or self.reads_as(NUMBER, str(number)) is not None

    def _has_address(self, address: str) -> bool:
        return folded(address) in self._squeezed or folded(address) in self._signs

    def _has_phone(self, number: str) -> bool:
        ending = _digits(number)[-PHONE_DIGITS:]
        return ending in self._written_digits or ending in self._spoken_digits

    @cached_property
    def plain(self) -> str:
        return folded(self.text)

    @cached_property
    def _whole_words(self) -> set[str]:
        return set(_words(self.plain))

    @cached_property
    def _squeezed(self) -> str:
        """With `J A N E`, and whatever is broken over lines or escaped for Markdown, put together."""
        return re.sub(r"[\s\\\u00ad\u200b]+", "", self.plain)

    @cached_property
    def _signs(self) -> str:
        """With `jane at example dot com` put together too."""
        text = self.plain
        for name, sign in _SIGNS.items():
            text = pattern(f"spoken_{name}").sub(sign, text)
        return re.sub(r"[\s\\]+", "", text)

    @cached_property
    def _figures(self) -> set[str]:
        """The digits of each number, with and without the zeros that may end its fraction."""
        figures = _FIGURE.findall(self.plain)
        trimmed = [re.sub(r"([.,]\d{0,3}?)0+$", r"\1", figure) for figure in figures]
        return {_digits(figure).lstrip("0") for figure in (*figures, *trimmed)}

    @cached_property
    def _scaled_figures(self) -> set[str]:
        """The leading digits of numbers such as `1.2M`."""
        scaled = (figure for figure in _FIGURE.finditer(self.plain) if pattern("scale").match(self.plain, figure.end()))
        return {_digits(figure[0]).strip("0") for figure in scaled}

    @cached_property
    def _written_digits(self) -> str:
        return _digits(self.plain)

    @cached_property
    def _spoken_digits(self) -> str:
        text = self.plain
        for digit in "0123456789":
            text = pattern(f"spoken_{digit}").sub(digit, text)
        return _digits(text)


def _is_short(word: str) -> bool:
    return word.isascii() and len(word) <= SHORT_WORD
