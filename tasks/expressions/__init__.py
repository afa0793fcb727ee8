"""Conditions and `{{ }}` templates.

A scope holds the values that they may name, with `_language`, `_currency` and `_timezone` for the helpers.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from babel.numbers import format_decimal

from tasks.basics import Text, Tree, in_language
from tasks.expressions.expression import Expression, ExpressionError, parse_condition, parse_template
from tasks.expressions.helpers import as_text
from tasks.values import show_date

__all__ = [
    "ExpressionError",
    "Scope",
    "condition_names",
    "fill",
    "holds",
    "is_template",
    "names",
    "paths",
    "render",
    "render_text",
]

type Scope = Mapping[str, Any]


def holds(condition: str, scope: Scope) -> bool:
    return bool(parse_condition(condition).value(scope))


def fill(tree: Tree, scope: Scope, escape: Callable[[str], str] | None = None) -> Any:
    """The tree with its templates filled in, for another program to read.

    A string that is one whole `{{ }}` keeps its value's type, unless `escape` is given: that is applied to the text
    of every inserted value.
    """
    if isinstance(tree, Mapping):
        return {key: fill(branch, scope, escape) for key, branch in tree.items()}
    if isinstance(tree, list | tuple):
        return [fill(branch, scope, escape) for branch in tree]
    if not is_template(tree):
        return tree
    template = parse_template(tree)
    if escape:
        return template.text(scope, lambda value: escape(as_text(value)))
    return template.value(scope) if template.is_one_value else template.text(scope, as_text)


def render(template: str, scope: Scope) -> str:
    """The template filled in for a person to read, in the scope's language."""
    if not is_template(template):
        return template
    return parse_template(template).text(scope, lambda value: _for_people(value, scope.get("_language", "en")))


def render_text(text: Text, scope: Scope) -> str:
    """The same for a text that may have translations."""
    return render(in_language(text, scope["_language"]), scope)


def names(tree: Tree) -> frozenset[str]:
    """The variables that a tree's templates use. `user.account` counts as that and as `user`."""
    return frozenset().union(*(template.names for template in _templates(tree)))


def condition_names(condition: str) -> frozenset[str]:
    return parse_condition(condition).names


def paths(tree: Tree, conditions: Iterable[str] = ()) -> frozenset[str]:
    """Every variable and part of one, such as `order.status`, that these templates and conditions use."""
    return frozenset().union(*(each.paths for each in (*_templates(tree), *map(parse_condition, conditions))))


def is_template(value: object) -> bool:
    return isinstance(value, str) and ("{{" in value or "{%" in value)


def _templates(tree: Tree) -> Iterator[Expression]:
    if isinstance(tree, Mapping | list | tuple):
        for branch in tree.values() if isinstance(tree, Mapping) else tree:
            yield from _templates(branch)
    elif is_template(tree):
        yield parse_template(tree)


def _for_people(value: object, language: str) -> str:
    match value:
        case date():
            return show_date(value, language)
        case Decimal():  # with as many decimals as it has, and no grouping: it may be a reference
            places = len(as_text(value).partition(".")[2])
            return format_decimal(value, "0." + "0" * places if places else "0", locale=language)
        case list() | tuple():
            return ", ".join(_for_people(item, language) for item in value)
    return as_text(value)
