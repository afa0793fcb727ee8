"""One condition or template: parsed when the desk loads, and compiled when first used."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import Any

from jinja2 import Template, TemplateSyntaxError, meta, nodes
from jinja2.parser import Parser

from tasks.expressions.sandbox import Sandbox, Tighten, path_of
from tasks.expressions.slips import likely_slip

MOST_KEPT = 20_000  # far more than a desk holds; it bounds what years of live edits leave behind
MOST_QUOTED = 120  # characters of the source, in an error

_SANDBOX = Sandbox()


class ExpressionError(Exception):
    """A condition or template that is malformed, names an undefined value, or fails in any other way."""


class Expression:
    def __init__(self, source: str, tree: nodes.Template) -> None:
        self.source = source
        self.paths = _paths(tree)
        """Each variable and each dotted path, such as `order` and `order.status`."""
        self.names = frozenset(path for path in self.paths if "." not in path or path == "user.account")
        self.compared = list(_comparisons(tree))
        """Each path that is tested against fixed text, with that text."""
        self._tree: nodes.Template = Tighten(_SANDBOX).visit(tree)

    @cached_property
    def is_one_value(self) -> bool:
        match self._tree.body:
            case [nodes.Output(nodes=[value])]:
                return not isinstance(value, nodes.TemplateData)
        return False

    def value(self, scope: Mapping[str, Any]) -> Any:
        """For an expression that is one value."""
        inserted = []

        def keep(value: object) -> str:
            inserted.append(value)
            return ""

        self.text(scope, keep)
        return inserted[0]

    def text(self, scope: Mapping[str, Any], write: Callable[[Any], str]) -> str:
        """`write` turns each inserted value into text."""
        with _blamed_on(self.source):
            template = self._compiled
            return "".join(template.root_render_func(template.new_context({**scope, "_write": write}, shared=True)))

    @cached_property
    def _compiled(self) -> Template:
        self._tree.set_lineno(1).set_environment(_SANDBOX)  # which the nodes made by `Tighten` lack
        return _SANDBOX.from_string(self._tree)


@lru_cache(MOST_KEPT)
def parse_template(source: str) -> Expression:
    with _blamed_on(source):
        return Expression(source, _SANDBOX.parse(source))


@lru_cache(MOST_KEPT)
def parse_condition(source: str) -> Expression:
    with _blamed_on(source):
        if source.lstrip().startswith("{{"):
            raise ValueError("a condition is written without {{ }}")
        parser = Parser(_SANDBOX, source, state="variable")
        test = parser.parse_expression()
        if not parser.stream.eos:
            parser.fail(f"unexpected `{parser.stream.current.value}`")
        return Expression(source, nodes.Template([nodes.Output([test])]))


@contextmanager
def _blamed_on(source: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a desk's expression can fail in any way that Python can
        quoted = " ".join(source.split())
        quoted = quoted if len(quoted) <= MOST_QUOTED else f"{quoted[:MOST_QUOTED]}…"
        raise ExpressionError(f"In `{quoted}`: {_explained(error, source)}") from error


def _explained(error: Exception, source: str) -> str:
    if not isinstance(error, TemplateSyntaxError):
        return str(error) if str(error).endswith((".", "?", "…")) else f"{error}."
    if slip := likely_slip(source):
        return f"this cannot be read. {slip}"
    advice = "Check that brackets and quotes are closed, and that `and` or `or` stands between conditions."
    return f"{(error.message or '').rstrip('.')}. {advice}"


def _paths(tree: nodes.Template) -> frozenset[str]:
    helpers = {id(call.node) for call in tree.find_all(nodes.Call)}
    used = [node for node in tree.find_all((nodes.Name, nodes.Getattr, nodes.Getitem)) if id(node) not in helpers]
    paths = set(filter(None, map(path_of, used)))
    if any(isinstance(node, nodes.Name) and node.ctx != "load" for node in used):
        outer = meta.find_undeclared_variables(tree)  # slow, so only where a `for` or `set` defines names of its own
        paths = {path for path in paths if path.partition(".")[0] in outer}
    return frozenset(paths)


def _comparisons(tree: nodes.Template) -> Iterator[tuple[str, str]]:
    for test in tree.find_all(nodes.Compare):
        operand = test.ops[0]
        listed = operand.expr.items if isinstance(operand.expr, nodes.List | nodes.Tuple) else []
        for other in [operand.expr] if operand.op in ("eq", "ne") else listed:
            if (path := path_of(test.expr)) and isinstance(other, nodes.Const) and isinstance(other.value, str):
                yield path, other.value
