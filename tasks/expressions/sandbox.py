"""Jinja's immutable sandbox, made strict about missing values and exact about numbers."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import pairwise
from typing import Any, cast

from jinja2 import StrictUndefined, Undefined, UndefinedError, nodes, pass_context
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from tasks.expressions.helpers import HELPERS, as_text
from tasks.expressions.operators import ARITHMETIC, calculate, compare
from tasks.problems import suggestion

_MAY_BE_MISSING = {"default", "d", "defined", "undefined"}
_NEEDS_OTHER_FILES = (nodes.Extends, nodes.Include, nodes.Import, nodes.FromImport, nodes.Block, nodes.Macro)


class Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(ARITHMETIC)

    def __init__(self) -> None:
        super().__init__(undefined=StrictUndefined, finalize=_insert, optimized=False, keep_trailing_newline=True)
        self.globals.clear()
        del self.filters["random"]  # a turn may be run again, and must come out the same
        self.filters.update(HELPERS, _present=_present, _compare=_compare, _decimal=Decimal)

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Of a record only the keys exist, so `order.items` is never the dict's method."""
        if isinstance(obj, Mapping):
            return obj[attribute] if attribute in obj else self.undefined(f"`{attribute}` has no value")
        return obj if isinstance(obj, Undefined) else super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, Mapping | Undefined):
            return self.getattr(obj, argument)
        return super().getitem(obj, argument)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        return calculate(left, operator, right, context.get("_timezone"))


class Tighten(NodeTransformer):
    """Rewrites a parsed template so that it keeps the sandbox's promises, and refuses unknown helpers."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        if isinstance(node, _NEEDS_OTHER_FILES):
            raise ValueError("of the {% %} tags, only `if`, `for` and `set` can be used here")
        return super().generic_visit(node)

    def visit_Name(self, node: nodes.Name) -> nodes.Node:
        return _required(node, node.name) if node.ctx == "load" else node

    def visit_Getattr(self, node: nodes.Getattr | nodes.Getitem) -> nodes.Node:
        name = path_of(node) or "an item"
        return _required(self._lenient(node), name)

    visit_Getitem = visit_Getattr

    def visit_Const(self, node: nodes.Const) -> nodes.Node:
        return _filter("_decimal", nodes.Const(repr(node.value))) if isinstance(node.value, float) else node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        return nodes.Concat([_filter("string", self.visit(part)) for part in node.nodes])

    def visit_CondExpr(self, node: nodes.CondExpr) -> nodes.Node:
        node.expr2 = node.expr2 or nodes.Const(None)
        return self.generic_visit(node)

    def visit_Compare(self, node: nodes.Compare) -> nodes.Node:
        sides = [self.visit(side) for side in (node.expr, *(operand.expr for operand in node.ops))]
        answer: nodes.Expr | None = None  # `a < b < c` is `a < b and b < c`
        for (left, right), operand in zip(pairwise(sides), node.ops, strict=True):
            link = _filter("_compare", left, nodes.Const(operand.op), right)
            answer = nodes.And(answer, link) if answer else link
        return answer or node

    def visit_Call(self, node: nodes.Call) -> nodes.Node:
        """`money(x)` becomes `x | money`, which leaves a field free to be called `money` or `date`."""
        if not isinstance(node.node, nodes.Name):
            return self._lenient(node)
        name, arguments = node.node.name, node.args
        if name in ("min", "max") and len(arguments) > 1:
            arguments = [nodes.List(arguments)]
        self._must_know(name, self._sandbox.filters)
        if not arguments:
            raise ValueError(f"`{name}` needs a value between its brackets")
        return self.visit_Filter(nodes.Filter(arguments[0], name, arguments[1:], node.kwargs, None, None))

    def visit_Filter(self, node: nodes.Filter | nodes.Test) -> nodes.Node:
        return _required(self._lenient(node), f"the result of {node.name}")

    visit_Test = visit_Filter

    def _lenient(self, node: nodes.Node) -> nodes.Node:
        """The node with its parts tightened, but itself allowed to be undefined."""
        if isinstance(node, nodes.Name):
            return node
        if isinstance(node, nodes.Filter | nodes.Test):
            self._must_know(node.name, self._sandbox.tests if isinstance(node, nodes.Test) else self._sandbox.filters)
            if node.name not in _MAY_BE_MISSING:
                return self.generic_visit(node)
        elif not isinstance(node, nodes.Getattr | nodes.Getitem | nodes.Call):
            return cast(nodes.Node, self.visit(node))
        subject, node.node = cast(nodes.Node, node.node), nodes.Const(None)
        self.generic_visit(node)
        node.node = cast(nodes.Expr, self.visit(subject) if isinstance(subject, nodes.Call) else self._lenient(subject))
        return node

    def _must_know(self, name: str, known: Mapping[str, Any]) -> None:
        if name.startswith("_") or name not in known:
            public = [each for each in known if each[0].isalpha()]
            raise ValueError(f"there is no helper called `{name}`. {suggestion(name, public)}")


def path_of(node: nodes.Node | None) -> str | None:
    """`order.status` for that expression; None for anything that is not a plain path."""
    match node:
        case nodes.Name(name=name):
            return name
        case nodes.Getattr(node=owner, attr=key) | nodes.Getitem(node=owner, arg=nodes.Const(value=key)):
            start = path_of(owner)
            return start and f"{start}.{key}"
    return None


def _filter(name: str, value: nodes.Node, *arguments: nodes.Node) -> nodes.Filter:
    return nodes.Filter(value, name, list(arguments), [], None, None)


def _required(node: nodes.Node, name: str) -> nodes.Filter:
    return _filter("_present", node, nodes.Const(name))


def _present(value: Any, name: str) -> Any:
    """A method counts as missing: `status.title` on text is a slip, and would always be true."""
    value = list(value) if isinstance(value, Iterator) else value  # Jinja's lazy `select` is true even when empty
    if callable(value) or (isinstance(value, list) and any(map(callable, value))):  # an Undefined is callable too
        raise UndefinedError(f"`{name}` has no value")
    return value


@pass_context
def _compare(scope: Context, left: Any, relation: str, right: Any) -> bool:
    return compare(left, relation, right, scope.get("_timezone"))


@pass_context
def _insert(scope: Context, value: object) -> str:
    written: str = scope.get("_write", as_text)(value)
    return written
