"""Turns a request's templates into a Message, value by value, so that what people wrote stays text."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from engine.calls.request import Message
from engine.calls.variables import for_json, for_url
from tasks import jsonio
from tasks.basics import Tree
from tasks.calls import VARIABLE, Exchange
from tasks.expressions import ExpressionError, fill, names
from tasks.expressions.helpers import as_text

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]+")


class NoSuchPath(ExpressionError):
    """A value cannot be part of a path."""


def _literally(text: str) -> str:
    return text.replace("$", "$$")


def _in_header(text: str) -> str:
    return _CONTROL_CHARACTERS.sub(" ", text)


@dataclass(frozen=True, slots=True)
class Renderer:
    scope: Mapping[str, Any]
    to_come: frozenset[str] = frozenset()  # in a draft, templates that use these names stay as written

    def message(self, exchange: Exchange) -> Message:
        return Message(
            method=exchange.method.upper(),
            path=self._path(exchange.path),
            query=self._form(exchange.query),
            headers={
                name: ", ".join(texts)
                for name, tree in exchange.headers.items()
                if (texts := self._texts(tree, _in_header))
            },
            json=None if exchange.json_ is None else self._json(exchange.json_) or "{}",
            form=None if exchange.form is None else self._form(exchange.form),
        )

    def _fill(self, tree: Tree, escape: Callable[[str], str] | None = None) -> Any:
        return tree if self.to_come and self.to_come & names(tree) else fill(tree, self.scope, escape)

    def _path(self, template: str) -> str:
        inserted: list[str] = []

        def escape(value: str) -> str:
            inserted.append(value)
            return for_url(value)

        path = self._text(template, escape=escape)
        # Servers resolve dots even when they are percent-encoded, and `/orders/` lists every order.
        if any(value.strip() in ("", ".", "..") for value in inserted):
            raise NoSuchPath(f"In `{template}`: a value in a path cannot be empty, `.` or `..`.")
        return path if not path or path.startswith(("/", "?")) else f"/{path}"

    def _text(self, template: str, encode: Callable[[str], str] = str, escape: Callable[[str], str] = str) -> str:
        """Variables are set apart before any value goes in, so no value can pass for one."""
        pieces = VARIABLE.split(template)
        pieces[::2] = [_literally(encode(self._fill(piece, escape))) for piece in pieces[::2]]
        pieces[1::2] = [f"${{{name}}}" for name in pieces[1::2]]
        return "".join(pieces)

    def _texts(self, tree: Tree, encode: Callable[[str], str]) -> list[str]:
        """A header's or parameter's values: several for a list, none if it is empty."""
        if isinstance(tree, list):
            return [text for branch in tree for text in self._texts(branch, encode)]
        if isinstance(tree, str) and VARIABLE.search(tree):
            return [self._text(tree, encode)]
        value = self._fill(tree)
        values = value if isinstance(value, list | tuple) else [value]
        return [_literally(encode(as_text(each))) for each in values if each not in (None, "")]

    def _form(self, parameters: Mapping[str, Tree]) -> str:
        return "&".join(
            f"{for_url(name)}={text}" for name, tree in parameters.items() for text in self._texts(tree, for_url)
        )

    def _json(self, tree: Tree) -> str | None:
        """None where templates came to nothing. What the author wrote as empty or null is kept."""
        if isinstance(tree, dict) and tree:
            members = [
                f"{_literally(jsonio.dumps(str(key)))}:{text}"
                for key, branch in tree.items()
                if (text := self._json(branch))
            ]
            return f"{{{','.join(members)}}}" if members else None
        if isinstance(tree, list) and tree:
            items = [text for branch in tree if (text := self._json(branch))]
            return f"[{','.join(items)}]" if items else None
        if isinstance(tree, str) and VARIABLE.search(tree):
            return f'"{self._text(tree, for_json)}"'
        value = self._fill(tree)
        return None if tree and value in (None, "") else _literally(jsonio.dumps(value))
