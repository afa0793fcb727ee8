"""JSON as models write it. A slip with one possible meaning is read as meant; anything else is refused.

General repair libraries always return something, so they turn a cut-off 1250.75 into 12.
"""

import json
import re
from decimal import Decimal, InvalidOperation
from typing import Any

import msgspec

from engine.model.wording import Unusable

MAX_DEPTH = 32
MAX_DIGITS = 400  # either side of the point; past this, arithmetic on one number could take minutes

_GAP = re.compile(r"(?:[\s\ufeff\u200b]+|\\[nrt]|(?://|#)[^\n]*|/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z))*+", re.DOTALL)
_LEFT_OUT = re.compile(r"(?://|#|/\*|<!--) ?(?:\.\.\.|…|etc\b|and so on|(?:the )?rest of|remaining|\d* ?more \w+s\b)")
_SOLID = frozenset('{}[]:,"')  # the usual case, in which looking for a gap would be wasted
_PLAIN_STRING = re.compile(r'"([^"\\]*+)"(?=[,:}\]])')  # the usual case too
_BARE_KEY = re.compile(r"[^\W\d][\w-]*")
_BARE_VALUE = re.compile(r"(?!(?:true|false|null|none)\b)[^\W\d][\w.@+-]*(?: \w[\w.@+-]*)*|[\w.+-][\w.@+-]*", re.I)
_NUMBER = re.compile(
    r"(?!\+[0-9]{7})[+-]?(?:(?:0|[1-9][0-9]*(?:_[0-9]{3})*)(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
)
_WORD = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}|0[0-9]+|(?=.*[^\W\d_])\w.*")  # a date, a code or a name
# A program's number or variable: 0x1F, 12L, 5k, order.total, order_id.
_PROGRAM = re.compile(r"0[xob][0-9a-f]+|[0-9.]+[a-z]|[a-z_]+(?:(?:\.[a-z_]+)+|_(?:id|name|number|date|amount))", re.I)
_BARE_KEY_NEXT = re.compile(r" *[,，] *[^\W\d][\w-]* *[:：]")
_NO_COMMENT = re.compile(r"#|//| #\w| // *[0-9.]+\s*[,}\]\n]")  # after a bare value: C#, Order #12, 10 // 3
_LITERALS = {"true": True, "false": False, "null": None, "none": None}
_NOT_VALUES = {
    *("nan", "inf", "infinity", "undefined", "nil", "unknown", "无", "未知", "nulo"),
    *("yes", "no", "tru", "ture", "fals", "flase", "nul"),  # a literal, or text?
    *("string", "str", "number", "integer", "int", "float", "boolean", "bool", "object", "array"),  # from a template
}

_APOSTROPHES = "'‘’"
_CLOSERS = {'"': '"', "'": "'", "“": '“”"', "”": '“”"', "‘": "‘’", "’": "‘’", "„": "“”"}
_QUOTE_OR_ESCAPE = {opener: re.compile(rf"\\.|[{closers}]", re.DOTALL) for opener, closers in _CLOSERS.items()}
_ENDS_STRING = re.compile(r"""[\s,，;:：}｝\])"'“”]|//\s|/\*|\Z""")
_PROSE_GOES_ON = re.compile(r" (?![\w-]+\s*[:：])[\w(]")
_COLON = re.compile(r"\s*[:：]")
_JSON_ESCAPE = re.compile(r'(?:\\u[0-9a-fA-F]{4})+|\\["\\/bfnrt]')
_OTHER_ESCAPE = r"\\(?:[xu][0-9a-fA-F]{2}|U[0-9a-fA-F]{8}|u\{|[0-3][0-7]{2})"  # another language's, or half of one
_ESCAPE = re.compile(rf"{_JSON_ESCAPE.pattern}|{_OTHER_ESCAPE}|\\.", re.DOTALL)
_NEXT_ITEM = re.compile(r'(?<!\\)"\s*,\s*"')
_MARKDOWN_ESCAPE = re.compile(r"(?<=\w)\\(?=_)")
_SPILL = re.compile(r"""[\s}\]]*+[,，]?\s*+["'“][^"'”\n]{1,64}["'”]\s*[:：]|\s*+[,，]\s*+(?:\w+\s*:|\Z)""")
_STRAY_CLOSER = re.compile(r"\s*[}\]]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def same(one: object, other: object) -> bool:
    """Equal as JSON, where `true` is not 1."""
    return msgspec.json.encode(one, order="sorted") == msgspec.json.encode(other, order="sorted")


class LooseJson:
    """Reads the value that starts at `at`, in one pass. Afterwards `at` is its end, or where reading failed."""

    def __init__(self, text: str, at: int = 0, doubtful: bool = False) -> None:
        self.text = text
        self.at = at
        self._doubtful = doubtful  # once the structure has needed mending, a spare bracket is no longer harmless
        self._markdown = False  # whether underscores are being escaped
        self._quotes_keys = False

    def read(self) -> Any:
        value = self._value(depth=0)
        # Members left over mean that a bracket closed too early, and the value is only a part of what was meant.
        if _SPILL.match(self.text, self.at) or (self._doubtful and _STRAY_CLOSER.match(self.text, self.at)):
            raise self._unclear("brackets")
        return value

    def _value(self, depth: int) -> Any:
        mark = self._peek()
        if mark in _CLOSERS:
            return self._unescape(self._string())
        if mark not in "{｛[(":
            return self._bare_value()
        if depth == MAX_DEPTH:
            raise Unusable("too_deep", limit=MAX_DEPTH)
        self.at += 1
        return self._object(depth + 1) if mark in "{｛" else self._array(depth + 1, "]" if mark == "[" else ")")

    def _object(self, depth: int) -> Any:
        if self._peek() == "{":  # doubled, as in a prompt template
            inner = self._value(depth)
            self._expect("}")
            return inner
        members: dict[str, Any] = {}
        while not self._take("}｝"):
            if self._take(",，"):
                continue
            key = self._key()
            self._expect(":：=")
            self.at += self.text.startswith("=>", self.at - 1)
            is_bare = self._peek() not in _CLOSERS
            value = self._value(depth)
            if is_bare and isinstance(value, str) and self._is_unclear_word(key, value):
                raise self._unclear("syntax")
            if key in members and not same(members[key], value):
                raise Unusable("duplicate", key=key[:60])
            members[key] = value
            if not self._take(",，;") and self._peek() not in (*_CLOSERS, "}", "｝") and not self._after_line_break():
                raise self._unclear("syntax")
        return members

    def _is_unclear_word(self, key: str, word: str) -> bool:
        """A variable, as in {total: total}, or what may be one sentence, as in {"text": Sorry, note: closed}."""
        return word == key or (self._quotes_keys and bool(_BARE_KEY_NEXT.match(self.text, self.at)))

    def _key(self) -> str:
        if self._peek() not in _CLOSERS:
            return self._token(_BARE_KEY)
        key, escaped = _MARKDOWN_ESCAPE.subn("", self._string(is_key=True))
        self._markdown |= bool(escaped)
        self._quotes_keys = True
        return self._unescape(key)

    def _array(self, depth: int, closer: str) -> list[Any]:
        items: list[Any] = []
        while not self._take(closer):
            if self._peek() == "}" and items and not isinstance(items[-1], list):  # the list was left open
                self._doubtful = True
                break
            start = self.at
            items.append(self._value(depth))
            end = self.at
            if isinstance(items[-1], str) and self._is_unclear_item(start):
                raise self._unclear("syntax")
            if self._take(",，"):
                continue
            if closer == ")" and len(items) == 1:  # brackets around one value are not a list
                raise self._unclear("syntax")
            apart = self._peek() == "{" or (self._peek() in _CLOSERS and self.at > end)
            if not apart and self._peek() not in (closer, "}"):
                raise self._unclear("syntax")
        return items

    def _is_unclear_item(self, start: int) -> bool:
        """The end of a number, as in [1,000], or what may be two strings, as in ["Press "Save", "Close" next"]."""
        written = self.text[start : self.at]
        return bool(_NEXT_ITEM.search(written[1:-1])) or (written.isdigit() and self.text[start - 1] == ",")

    def _bare_value(self) -> Any:
        token = self._token(_BARE_VALUE)
        if _NO_COMMENT.match(self.text, self.at):
            raise self._unclear("syntax")
        if _NUMBER.fullmatch(token):
            return _number(token)
        if token.lower() in _LITERALS:
            return _LITERALS[token.lower()]
        if token.lower().lstrip("+-") in _NOT_VALUES or not _WORD.fullmatch(token) or _PROGRAM.fullmatch(token):
            raise Unusable("bare", token=token[:40])
        return token

    def _string(self, is_key: bool = False) -> str:
        """Still escaped. Quotation marks inside are text if they pair up, or are plainly apostrophes or inches."""
        text, start, quoting = self.text, self.at + 1, False
        if plain := _PLAIN_STRING.match(text, self.at):
            self.at = plain.end()
            return plain[1]
        if text.startswith(('"""', "'''"), self.at):
            return self._triple_quoted()
        for mark in _QUOTE_OR_ESCAPE[text[self.at]].finditer(text, start):
            self.at = mark.end()
            if mark[0][0] == "\\" or self._is_part_of_word(mark, quoting):
                continue
            if not quoting and _ENDS_STRING.match(text, self.at):
                return text[start : mark.start()]
            if is_key:
                raise self._unclear("syntax")
            if quoting and (_COLON.match(text, self.at) or text.endswith((":", ": "), 0, mark.start())):
                raise self._unclear("quotes")  # that was a key, so a string before it never closed
            quoting = not quoting
            self._doubtful = True
        self.at = len(text)
        raise Unusable("cut_off")

    def _triple_quoted(self) -> str:
        start = self.at + 3
        if (end := self.text.find(self.text[self.at : start], start)) < 0:
            self.at = len(self.text)
            raise Unusable("cut_off")
        self.at = end + 3
        return self.text[start:end]

    def _is_part_of_word(self, mark: re.Match[str], quoting: bool) -> bool:
        """As in `it's`, `the drivers' depot` and `a 27" screen`."""
        before, after = self.text[mark.start() - 1], self.text[mark.end() : mark.end() + 1]
        apostrophe = mark[0] in _APOSTROPHES
        if not (before.isalnum() if apostrophe else before.isdigit()):
            return False
        return (apostrophe and after.isalnum()) or (not quoting and bool(_PROSE_GOES_ON.match(self.text, mark.end())))

    def _unescape(self, body: str) -> str:
        if "\\" not in body:
            return body
        if self._markdown:
            body = _MARKDOWN_ESCAPE.sub("", body)
        escapes = {escape: _unescaped(escape) for escape in _ESCAPE.findall(body)}
        strays = {escape for escape, meaning in escapes.items() if meaning is None}
        # In D:\Shop\Logs the backslashes are text. In D:\Shop\new, \$5 or \x41, nobody can tell.
        plainly_text = any(stray[1].isalnum() for stray in strays) and all(len(stray) == 2 for stray in strays)
        if strays and not (plainly_text and escapes.keys() - strays <= {r"\""}):
            raise self._unclear("backslash")
        body = _ESCAPE.sub(lambda escape: escapes[escape[0]] or escape[0], body)
        if _SURROGATE.search(body):
            raise Unusable("surrogate")
        return body

    def _peek(self) -> str:
        if self.text[self.at : self.at + 1] not in _SOLID and (gap := _GAP.match(self.text, self.at)):
            self.at = gap.end()
            if _LEFT_OUT.search(gap[0]):
                raise Unusable("left_out")
        if self.at == len(self.text):
            raise Unusable("cut_off")
        return self.text[self.at]

    def _take(self, marks: str) -> bool:
        taken = self._peek() in marks
        self.at += taken
        return taken

    def _expect(self, marks: str) -> None:
        if not self._take(marks):
            raise self._unclear("syntax")

    def _token(self, pattern: re.Pattern[str]) -> str:
        if not (token := pattern.match(self.text, self.at)):
            raise self._unclear("syntax")
        self.at = token.end()
        return token[0]

    def _after_line_break(self) -> bool:
        return self.text[max(self.at - 80, 0) : self.at].rstrip(" \t").endswith("\n")

    def _unclear(self, why: str) -> Unusable:
        return Unusable(why, near=" ".join(self.text[max(self.at - 30, 0) : self.at + 20].split()))


def _number(token: str) -> int | Decimal:
    try:
        number = Decimal(token)
    except InvalidOperation:
        number = None
    if number is None or len(token) > MAX_DIGITS or abs(number.adjusted()) > MAX_DIGITS:
        raise Unusable("number", number=token[:40])
    return number if set(token) & set(".eE") else int(number)


def _unescaped(escape: str) -> str | None:
    if escape == r"\'":
        return "'"
    return json.loads(f'"{escape}"') if _JSON_ESCAPE.fullmatch(escape) else None
