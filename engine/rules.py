"""Look-ups, defaults and rules: what a task makes of the values that it has. Forms and the recheck both ask here."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2s
from typing import Any

from engine.calls import Caller, CallFailed
from engine.calls.results import at
from engine.events import Person
from engine.outcomes import Objection
from engine.ports import Log, Standing
from engine.proposal import Approval, Proposal
from engine.session import Doubt
from tasks import expressions
from tasks.desk import Desk
from tasks.expressions import ExpressionError, render_text
from tasks.expressions.helpers import as_text
from tasks.task import Field, LookUp, Rule, Task
from tasks.values import Context, Value, accept, typed


@dataclass(frozen=True, slots=True)
class NotFound:
    """It does not exist, or it is somebody else's: nothing downstream can tell which."""

    look_up: LookUp
    fields: list[str]
    variables: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Refuse:
    text: str


@dataclass(frozen=True, slots=True)
class Ask:
    field: str
    objection: str | None = None  # a rule's, to the value that it has
    suggestion: Any = None  # the default that a doubt or an objection holds back


@dataclass(frozen=True, slots=True)
class HandTo:
    team: str
    rule: str
    text: str | None


@dataclass(frozen=True, slots=True)
class Ready:
    values: dict[str, Any]
    variables: dict[str, Any]
    approvals: tuple[Approval, ...]


type Verdict = NotFound | Refuse | Ask | HandTo | Ready


def for_templates(task: Task, values: Mapping[str, Any]) -> dict[str, Any]:
    """Stored values with their types. A document task's come from its schema, and have no field."""
    return {name: typed(task.fields[name], value) if name in task.fields else value for name, value in values.items()}


@dataclass(slots=True)
class _Sheet:
    """A task's values, as far as they have been worked out."""

    values: dict[str, Any]  # as they are stored
    known: dict[str, Any]  # all that templates see
    missing: dict[str, Any]  # the fields to ask for, each with the default that it would have had

    def default(self, field: Field) -> Any:
        context = Context(self.known["today"], self.known["_currency"], self.known["_language"])
        reading = accept(field, expressions.fill(field.default, self.known), context)
        return reading.stored if isinstance(reading, Value) else None

    def other_default(self, name: str, field: Field) -> Any:
        """What to offer in place of a value that a rule objects to."""
        try:
            value = self.default(field)
        except ExpressionError:  # nothing needed it until now, so its inputs may be lacking
            return None
        return None if value == self.values.get(name) else value

    def take_default(self, name: str, field: Field, doubt: Doubt | None) -> None:
        value = self.default(field)
        if _still_doubted(doubt, value) or (value is None and not field.optional):
            self.missing[name] = value
        else:
            self.values[name], self.known[name] = value, typed(field, value)


def _unlogged(kind: str, **details: object) -> None:
    pass


class Rulebook:
    def __init__(self, desk: Desk, caller: Caller) -> None:
        self.desk = desk
        self.caller = caller
        self._fingerprints: dict[tuple[str, int], str] = {}
        self._mentions: dict[tuple[str, int], frozenset[str]] = {}

    def variables(self, person: Person, account: str | None, now: datetime, language: str) -> dict[str, Any]:
        """What every template sees."""
        verified = {key: value for key, value in (("email", person.email), ("account", account)) if value}
        profile, user = self.desk.profile, {"id": person.id, "name": person.name, **verified}
        return {"user": user, **profile.scope(profile.day_of(now), language)}

    def fingerprint(self, task: Task) -> str:
        """Changes whenever the desk changes what the task means or does."""
        key = task.name, task.schema_version
        if key not in self._fingerprints:
            calls = [self.desk.calls[name] for name in _call_names(task)]
            connections = [self.desk.connections[name] for call in calls for name in sorted(call.connections())]
            meaning = (
                task.model_dump(exclude={"description", "examples"}),
                calls,
                connections,
                self.desk.profile.currency,
            )
            self._fingerprints[key] = blake2s(repr(meaning).encode(), digest_size=8).hexdigest()
        return self._fingerprints[key]

    def needs_account(self, task: Task) -> bool:
        return "user.account" in self._paths_in(task)

    def _paths_in(self, task: Task) -> frozenset[str]:
        key = task.name, task.schema_version
        if key not in self._mentions:
            conditions = [rule.if_ for rule in task.rules] + [each.owned_if or "true" for each in task.look_up.values()]
            calls = [list(self.desk.calls[name].templates()) for name in _call_names(task)]
            trees = [task.model_dump(include={"fields", "look_up", "rules", "action", "reply"}), calls]
            self._mentions[key] = expressions.paths(trees, conditions)
        return self._mentions[key]

    def _used(self, task: Task, name: str, found: Any) -> Any:
        """The parts of a look-up's result that the task reads: the log keeps no more than those."""
        if not isinstance(found, dict):
            return found
        paths = self._paths_in(task)
        parts = {key: value for key, value in found.items() if f"{name}.{key}" in paths}
        return found if name in paths and not parts else parts

    async def look_up(
        self, call: str, arguments: Any, name: str, owned_if: str | None, variables: Any, log: Log
    ) -> Any:
        """The result, or None if there is none or it is not known to be this person's."""
        found = await self.caller.read(self.caller.prepare(call, arguments, variables))
        if found is None or owned_if is None:
            return found
        try:
            return found if expressions.holds(owned_if, {**variables, name: found}) else None
        except ExpressionError as error:  # any other answer than "not found" would give away that it exists
            log("fault", call=call, reason=str(error))
            return None

    async def assess(
        self, task: Task, given: Mapping[str, Any], doubts: Mapping[str, Doubt], variables: dict[str, Any], log: Log
    ) -> Verdict:
        """Collect, look up, then check the rules. Raises CallFailed or ExpressionError."""
        values = {name: value for name, value in given.items() if name not in doubts}
        sheet = _Sheet(values, variables | for_templates(task, values), missing={})
        if failed := await self._work_out(task, sheet, doubts, log):
            inputs = expressions.names(failed.with_)
            return NotFound(failed, [name for name in given if name in inputs], sheet.known)

        due = [rule for rule in task.rules if not sheet.missing or _acts_at_once(rule, sheet.known)]
        fired = [rule for rule in due if expressions.holds(rule.if_, sheet.known)]
        for rule in fired:
            log("rule", task=task.name, condition=rule.if_, effect=rule.effects[0])
        return _verdict(task, fired, sheet, [name for name in (*doubts, *task.fields) if name in sheet.missing])

    async def _work_out(self, task: Task, sheet: _Sheet, doubts: Mapping[str, Doubt], log: Log) -> LookUp | None:
        """Defaults and look-ups may depend on each other, so take whichever has its inputs until none has.

        Returns the look-up that found nothing, if one did.
        """
        known, look_ups = sheet.known, dict(task.look_up)
        unfilled = {name: field for name, field in task.fields.items() if name not in sheet.values}
        while True:
            if name := next((name for name, field in unfilled.items() if _has(known, field.default)), None):
                sheet.take_default(name, unfilled.pop(name), doubts.get(name))
            elif name := next((name for name, each in look_ups.items() if _can_run(name, each, known)), None):
                each = look_ups.pop(name)
                found = await self.look_up(
                    each.call, expressions.fill(each.with_, known), name, each.owned_if, known, log
                )
                log("look_up", call=each.call, found=found is not None, result=self._used(task, name, found))
                if found is None:
                    return each
                known[name] = found
            elif (look_ups or unfilled) and not sheet.missing:
                raise ExpressionError(f"the inputs of {', '.join([*look_ups, *unfilled])} are undefined")
            else:
                return None

    async def recheck(self, proposal: Proposal, standing: Standing, now: datetime) -> Objection | None:
        """The same look-ups and rules again, on fresh data, with the confirmed values frozen."""
        task = self.desk.versions.get(proposal.task, {}).get(proposal.version)
        if task is None or self.fingerprint(task) != proposal.fingerprint:
            return Objection("the task has changed")
        if standing.account != proposal.account:
            return Objection("the linked account has changed")
        if proposal.task in standing.unsettled:
            return Objection("an earlier request may already have gone through")
        variables = self.variables(proposal.requester, proposal.account, now, self.desk.profile.language)
        try:
            verdict = await self.assess(task, proposal.values, {}, variables, _unlogged)
        except (CallFailed, ExpressionError) as error:
            return Objection(f"could not be checked: {error}")
        match verdict:
            case Ready(approvals=approvals):
                due = next((each for each in approvals if each.team not in proposal.approved_by), None)
                return Objection(due.why, needs_approval=due.team) if due else None
            case Refuse(text) | Ask(objection=str(text)) | HandTo(rule=text):
                return Objection(text)
            case _:
                return Objection("a look-up no longer finds it")


def _verdict(task: Task, fired: list[Rule], sheet: _Sheet, to_ask: list[str]) -> Verdict:
    known = sheet.known
    for rule in fired:
        if rule.refuse:
            return Refuse(render_text(rule.refuse, known))
    for rule in fired:
        if name := rule.ask_again:
            objection = render_text(rule.say, known) if rule.say else ""
            return Ask(name, objection, sheet.other_default(name, task.fields[name]))
    if to_ask:
        return Ask(to_ask[0], suggestion=sheet.missing[to_ask[0]])
    for rule in fired:
        if rule.hand_to:
            return HandTo(rule.hand_to, _explained(rule, known), render_text(rule.say, known) if rule.say else None)
    teams = dict.fromkeys(rule.needs_approval for rule in fired if rule.needs_approval)
    return Ready(sheet.values, known, tuple(_approval(team, fired, known) for team in teams))


def _approval(team: str, fired: list[Rule], known: dict[str, Any]) -> Approval:
    rules = [rule for rule in fired if rule.needs_approval == team]
    why = "; ".join(_explained(rule, known) for rule in rules if expressions.condition_names(rule.if_))
    return Approval(team, why, " ".join(render_text(rule.say, known) for rule in rules if rule.say))


def _explained(rule: Rule, known: dict[str, Any]) -> str:
    """For staff: the condition, and the values that made it hold."""
    values = {path: at(known, path) for path in sorted(expressions.paths(None, [rule.if_]))}
    facts = [
        f"{path} is {as_text(value)}" for path, value in values.items() if not isinstance(value, dict | list | None)
    ]
    return f"{rule.if_} ({', '.join(facts)})" if facts else rule.if_


def _call_names(task: Task) -> list[str]:
    return [each.call for each in (*task.look_up.values(), task.action) if each]


def _still_doubted(doubt: Doubt | None, default: Any) -> bool:
    """A value that the person never said is sound after all if the look-up gives the same."""
    return doubt is not None and not (doubt.why == "untraced" and default in doubt.candidates)


def _all_known(names: frozenset[str], known: Mapping[str, Any]) -> bool:
    return all(name.partition(".")[0] in known for name in names)


def _has(known: Mapping[str, Any], tree: Any) -> bool:
    return _all_known(expressions.names(tree), known)


def _can_run(name: str, look_up: LookUp, known: Mapping[str, Any]) -> bool:
    owner_names = expressions.condition_names(look_up.owned_if or "true")
    return _has(known, look_up.with_) and _all_known(owner_names, {**known, name: None})


def _acts_at_once(rule: Rule, known: Mapping[str, Any]) -> bool:
    has_inputs = _all_known(expressions.condition_names(rule.if_), known) and _has(known, [rule.refuse, rule.say])
    return bool(rule.refuse or rule.ask_again) and has_inputs
