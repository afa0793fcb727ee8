"""Checks of `calls.yaml`, and of the values that tasks and offers give to its calls."""

import ast
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from tasks.calls import Call, Offer
from tasks.desk import Desk
from tasks.expressions import ExpressionError, names
from tasks.loader.checks.fields import choices_of, field_mistakes
from tasks.loader.checks.names import ALWAYS, Names, Variables, single_brace_mistakes
from tasks.loader.yaml_file import Mistakes, YamlFile
from tasks.problems import closest, suggestion
from tasks.trees import Where

_NOT_SENT = ("offer", "secrets", "python")
_BUILT_IN_ACTIONS = {
    "search", "read_page", "compute", "ask_user", "need_more_input", "finish", "run_task", "cancel_task", "handoff",
}  # fmt: skip


@dataclass(frozen=True)
class Signature:
    needs: frozenset[str] = frozenset()
    takes: frozenset[str] | None = None  # None when it takes anything


class Calls:
    def __init__(self, desk: Desk, file: YamlFile) -> None:
        self._desk = desk
        self._file = file
        self._names = Names("call", desk.calls, file, ("calls",))
        self._signatures: dict[str, Signature] = {}
        self._unloadable: dict[str, str] = {}
        for name, call in desk.calls.items():
            try:
                self._signatures[name] = self._of_function(call, call.python) if call.python else _of_templates(call)
            except LookupError as error:
                self._unloadable[name] = str(error)

    def mistakes(self, audiences: Names) -> Mistakes:
        connections = Names("connection", self._desk.connections, self._file, ("connections",))
        for name, call in self._desk.calls.items():
            where = ("calls", name)
            for connection in call.connections():
                yield from connections.require((*where, "connection"), connection)
            sent = {key: tree for key, tree in self._file.at(where).items() if key not in _NOT_SENT}
            yield from Variables(None, {}).in_tree(where, sent)
            for index, step in enumerate(call.sequence):
                place: Where = (*where, "steps", index) if call.steps else where
                yield from single_brace_mistakes((*place, step.method), step.path, None)
            if name in self._unloadable:
                yield (*where, "python"), self._unloadable[name]
            if call.offer:
                yield from self._offer((*where, "offer"), name, call.offer, audiences)

    def use(self, where: Where, name: str, given: Collection[str], *, reading: bool, key: str = "with") -> Mistakes:
        """`given` names the values that the call gets, under `key`."""
        yield from self._names.require((*where, "call"), name)
        if name not in self._signatures or self._file.is_broken(("calls", name)):
            return
        call, signature = self._desk.calls[name], self._signatures[name]
        if reading and call.writes:
            advice = "If it changes nothing, mark it `reads_only: true` in calls.yaml."
            yield (*where, "call"), f"`{name}` is a write, which only an `action` may make. {advice}"
        elif reading and "request" in _template_names(call):
            yield (*where, "call"), f"`{name}` uses `request`, which exists only for an action. Use a value instead."
        spare = set(given) - (signature.takes or signature.needs)
        for missing in sorted(signature.needs.difference(given)):
            slip = closest(missing, spare)
            spare -= {slip}
            advice = f"Is `{slip}` meant to be that?" if slip else f"Add it under `{key}`."
            yield (*where, key), f"The call `{name}` needs a value for `{missing}`. {advice}"
        for extra in sorted(spare) if signature.takes is not None else ():
            yield (*where, key, extra), f"`{name}` takes no `{extra}`. {suggestion(extra, signature.takes or ())}"

    def _offer(self, where: Where, name: str, offer: Offer, audiences: Names) -> Mistakes:
        if name in _BUILT_IN_ACTIONS:
            yield where, f"The model already has an action called `{name}`. Give this call another name."
        variables = Variables({*ALWAYS, *offer.fields}, choices_of(offer.fields))
        yield from self.use(where, name, offer.fields, reading=True, key="fields")
        yield from field_mistakes((*where, "fields"), offer.fields, variables, self._desk.profile.currency)
        yield from ownership_mistakes(where, offer.owned_if, offer.public, "result", variables.plus("result"))
        for index, audience in enumerate(offer.for_):
            yield from audiences.require((*where, "for", index), audience)

    def _of_function(self, call: Call, target: str) -> Signature:
        """Read from the source, so that loading a desk runs none of its code. Raises LookupError."""
        module, _, name = target.partition(":")
        stem = self._desk.folder.joinpath(*module.split("."))
        path = next((each for each in (stem / "__init__.py", stem.with_suffix(".py")) if each.is_file()), None)
        if path is None:
            advice = suggestion(module, [each.stem for each in self._desk.folder.glob("*.py")], "Add it.")
            raise LookupError(f"The desk has no file {module.replace('.', '/')}.py. {advice}")
        try:
            source = ast.parse(path.read_bytes(), path.name)
        except (SyntaxError, ValueError, OSError) as error:
            raise LookupError(f"{path.name} cannot be read as Python: {error}.") from None
        functions = {
            node.name: node for node in source.body if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        }
        if name not in functions and not _may_define(source, name):
            raise LookupError(f"{path.name} has no function `{name}`. {suggestion(name, functions, 'Add it.')}")
        if name not in functions or functions[name].decorator_list:
            return Signature()
        supplied = {*call.secrets, call.idempotency.argument if call.idempotency else None}
        return _of_arguments(functions[name].args, supplied)


def ownership_mistakes(where: Where, owned_if: str | None, public: bool, name: str, variables: Variables) -> Mistakes:
    if owned_if is None and not public:
        advice = f"Add `owned_if: {name}.customer == user.id` or the like, or `public: true` if anyone may see it."
        yield where, f"Nothing says whose data this is. {advice}"
    elif owned_if is not None and public:
        yield (*where, "public"), "This has both `owned_if` and `public: true`. Keep one of the two."
    if owned_if is not None:
        yield from variables.in_condition((*where, "owned_if"), owned_if)


def _template_names(call: Call) -> set[str]:
    with suppress(ExpressionError):  # reported on its own line
        return {name for name in names(call.templates()) if "." not in name}
    return set()


def _of_templates(call: Call) -> Signature:
    return Signature(frozenset(_template_names(call) - call.own_names()))


def _of_arguments(arguments: ast.arguments, supplied: set[str | None]) -> Signature:
    required = arguments.args[: max(0, len(arguments.args) - len(arguments.defaults))]
    required += [each for each, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True) if not default]
    takes = frozenset(each.arg for each in (*arguments.args, *arguments.kwonlyargs)) - supplied
    return Signature(frozenset(each.arg for each in required) - supplied, None if arguments.kwarg else takes)


def _may_define(source: ast.Module, name: str) -> bool:
    """By an import, an assignment or a nested definition."""
    return any(
        {getattr(node, attribute, None) for attribute in ("id", "name", "asname")} & {name, "*"}
        for node in ast.walk(source)
    )
