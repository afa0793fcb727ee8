"""`compute`: exact arithmetic on decimals and dates. The expression is parsed and walked, never run."""

import ast
import decimal
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from dateutil.relativedelta import relativedelta

from engine.actions.action import WORDING, NoResult, Result

DIGITS = 60  # kept in a result, and the most before its point: 9**9**9 overflows at once

_DATE = re.compile(r"""["']?\b([0-9]{4}-[0-9]{2}-[0-9]{2})\b["']?""")
_SPAN = re.compile(r"(?<![\w.])([0-9]+) *(day|week|month|year)s?\b")
_PERCENT = re.compile(r"%(?!\s*[\w(])|%\s*of\b")
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**", "（": "(", "）": ")"})

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


class Compute:
    name = "compute"
    description: str = WORDING["actions"][name]["description"]
    parameters: dict[str, Any] = WORDING["actions"][name]["parameters"]

    def __init__(self, today: date | None) -> None:
        self._today = today

    async def execute(self, params: Mapping[str, Any]) -> Result:
        source = " ".join(params["expression"].translate(_SIGNS).split())
        if _PERCENT.search(source):
            raise NoResult("error", "percent")
        source = _SPAN.sub(r"\2s(\1)", _DATE.sub(r'"\1"', source))
        context = decimal.Context(DIGITS, decimal.ROUND_HALF_UP, Emin=-DIGITS, Emax=DIGITS - 1)
        context.traps[decimal.Underflow] = True
        try:
            with decimal.localcontext(context) as used:
                value = _Expression(source, self._today).value(ast.parse(source, mode="eval").body)
                return Result("ok", _show(value, exact=not used.flags[decimal.Inexact]))
        except ZeroDivisionError:
            raise NoResult("error", "by_zero") from None
        except ArithmeticError:
            raise NoResult("refused", "out_of_range") from None
        except SyntaxError, TypeError, ValueError, RecursionError:
            raise NoResult("error", "not_arithmetic") from None


@dataclass(frozen=True, slots=True)
class _Expression:
    source: str
    today: date | None

    def value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=str(text)):
                return _date(text)
            case ast.Constant(value=int() | float()):
                # From its own digits: as a float, 0.1 is already wrong.
                return +Decimal(ast.get_source_segment(self.source, node) or "")
            case ast.Name(id="today") | ast.Call(func=ast.Name(id="today"), args=[]) if self.today:
                return self.today
            case ast.Attribute(value=difference, attr="days"):
                return _days(self.value(difference))
            case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](self.value(operand))
            case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
                return _apply(sign, self.value(left), self.value(right))
            case ast.Compare(left=left, ops=[test], comparators=[right]) if type(test) in _OPERATORS:
                return _OPERATORS[type(test)](_days(self.value(left)), _days(self.value(right)))
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in _FUNCTIONS:
                return _FUNCTIONS[name](*map(self.value, arguments))
        raise TypeError


def _apply(sign: ast.operator, left: Any, right: Any) -> Any:
    """Beside a date, a plain number counts days; so does the difference of two dates."""
    match left, sign, right:
        case date(), ast.Sub(), date():
            return relativedelta(days=(left - right).days)
        case date(), ast.Add() | ast.Sub(), Decimal():
            return _OPERATORS[type(sign)](left, relativedelta(days=_whole(right)))
        case (date() | relativedelta(), ast.Add() | ast.Sub(), relativedelta()) | (relativedelta(), ast.Add(), date()):
            return _OPERATORS[type(sign)](left, right)
    if not isinstance(_days(left), Decimal) or not isinstance(_days(right), Decimal):
        raise TypeError
    return _OPERATORS[type(sign)](_days(left), _days(right))


def _days(value: Any) -> Any:
    """A span as its number of days, which months and years do not have; any other value as it is."""
    if not isinstance(value, relativedelta):
        return value
    if value.months or value.years:
        raise TypeError
    return Decimal(value.days)


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise NoResult("error", "no_such_date", text=text) from None


def _whole(number: Decimal) -> int:
    if number != int(number):
        raise TypeError
    return int(number)


def _round(number: Any, places: Decimal = Decimal(0)) -> Decimal:
    rounded = Decimal(_days(number)).quantize(Decimal(1).scaleb(-_whole(places)))
    decimal.getcontext().clear_flags()  # rounding that was asked for needs no remark
    return rounded


def _show(value: Any, exact: bool) -> str:
    match value:
        case bool():
            return str(value).lower()
        case Decimal() if not exact:
            return str(WORDING["rounded"].format(number=f"{value.normalize(decimal.Context(prec=20)):f}"))
        case Decimal():
            return f"{value:f}"
        case relativedelta():
            return str(WORDING["days"].format(days=_days(value)))
    return str(value)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "min": lambda *values: min(map(_days, values)),
    "max": lambda *values: max(map(_days, values)),
    "round": _round,
    "date": lambda *parts: parts[0] if len(parts) == 1 else date(*map(_whole, parts)),
    "weekday": lambda day: date.strftime(day, "%A"),
    "days": lambda count: relativedelta(days=_whole(count)),
    "weeks": lambda count: relativedelta(weeks=_whole(count)),
    "months": lambda count: relativedelta(months=_whole(count)),
    "years": lambda count: relativedelta(years=_whole(count)),
}
