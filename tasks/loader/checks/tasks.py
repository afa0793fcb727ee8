"""Checks of one task against itself and the rest of its desk."""

from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from tasks.desk import Profile
from tasks.expressions import ExpressionError, condition_names, names
from tasks.loader.checks.calls import Calls, ownership_mistakes
from tasks.loader.checks.fields import choices_of, field_mistakes, value_mistakes
from tasks.loader.checks.names import ALWAYS, Names, Variables, fixed_text_mistakes, variable_name_mistakes
from tasks.loader.checks.schemas import schema_mistakes
from tasks.loader.yaml_file import Mistakes, YamlFile
from tasks.task import EFFECTS, Rule, Task
from tasks.trees import Where

_ENDINGS = ("action", "reply", "hand_to", "output_schema")
_CLASHES = {
    ("action", "reply"): "What is said after an action goes in its `done`.",
    ("action", "hand_to"): "To hand off only sometimes, use a rule.",
    ("output_schema", "fields"): "`fields` is a short way to write a schema.",
}


class TaskCheck:
    def __init__(
        self, task: Task, file: YamlFile, profile: Profile, teams: Names, audiences: Names, calls: Calls
    ) -> None:
        self._task = task
        self._file = file
        self._profile = profile
        self._teams = teams
        self._audiences = audiences
        self._calls = calls
        self._fields = Names("field", task.fields, file, ("fields",))
        known = {*ALWAYS, *task.value_names, *task.look_up}
        known |= {str(where[1]) for where in file.broken if len(where) > 1 and where[0] in ("fields", "look_up")}
        unreadable = any(file.is_broken((key,)) for key in ("fields", "look_up", "output_schema"))
        self._variables = Variables(None if unreadable else known, choices_of(task.fields))

    def mistakes(self) -> Mistakes:
        task = self._task
        if not task.description.strip():
            yield ("description",), "`description` is empty. Say in a sentence when this task is the right one."
        for index, audience in enumerate(task.for_):
            yield from self._audiences.require(("for", index), audience)
        yield from fixed_text_mistakes(("title",), task.title)
        yield from field_mistakes(("fields",), task.fields, self._variables, self._profile.currency)
        yield from self._examples()
        yield from self._look_ups()
        yield from self._circles()
        for index, rule in enumerate(task.rules):
            yield from self._rule(("rules", index), rule)
        yield from self._ending()

    def _examples(self) -> Mistakes:
        task = self._task
        if task.output_schema is not None:
            yield from schema_mistakes(("output_schema",), task.output_schema, task.examples)
        for index, example in enumerate(task.examples):
            if not example.input.strip():
                yield ("examples", index), "This example is empty. Write it, or remove it."
            for name, value in example.output.items() if example.output and task.output_schema is None else ():
                where = ("examples", index, "output", name)
                yield from self._fields.require(where, name)
                if name in task.fields and not self._file.is_broken(("fields", name)):
                    yield from value_mistakes(where, task.fields[name], value, self._profile.currency)

    def _look_ups(self) -> Mistakes:
        for name, look_up in self._task.look_up.items():
            where = ("look_up", name)
            yield from variable_name_mistakes(where, name)
            if name in self._task.fields:
                yield where, f"A field is called `{name}` too. Rename one of them."
            yield from self._calls.use(where, look_up.call, look_up.with_, reading=True)
            yield from self._variables.in_tree((*where, "with"), look_up.with_)
            yield from ownership_mistakes(where, look_up.owned_if, look_up.public, name, self._variables)
            yield from self._variables.in_text((*where, "not_found"), look_up.not_found)
            with suppress(ExpressionError):
                if name in names(look_up.not_found):
                    yield (*where, "not_found"), f"`not_found` is said when there is no `{name}`, so it cannot use it."

    def _circles(self) -> Mistakes:
        task = self._task
        try:
            needs = {name: names(field.default) for name, field in task.fields.items()}
            for name, look_up in task.look_up.items():
                needs.setdefault(name, names(look_up.with_) | (condition_names(look_up.owned_if or "true") - {name}))
            TopologicalSorter(needs).prepare()
        except ExpressionError:
            return  # reported on its own line
        except CycleError as error:
            first, *others = reversed(error.args[1])
            where = ("fields", first, "default") if first in task.fields else ("look_up", first, "with")
            chain = ", which needs ".join(f"`{name}`" for name in others)
            yield where, f"`{first}` needs {chain}, so it can never be worked out. Remove one link of this circle."

    def _rule(self, where: Where, rule: Rule) -> Mistakes:
        yield from self._variables.in_condition((*where, "if"), rule.if_)
        yield from self._variables.in_text((*where, "refuse"), rule.refuse)
        yield from self._variables.in_text((*where, "say"), rule.say)
        if len(rule.effects) != 1:
            yield where, f"A rule needs exactly one of {', '.join(EFFECTS)}, lined up under its `if` with no dash."
        elif rule.refuse in ("true", "yes"):
            yield (*where, "refuse"), "`refuse` is the sentence that the person reads. Say there why it is refused."
        elif rule.say and rule.refuse:
            yield (*where, "say"), "`refuse` is already what is said. Move this text there."
        if rule.ask_again is not None:
            yield from self._fields.require((*where, "ask_again"), rule.ask_again)
        if rule.hand_to is not None:
            yield from self._teams.require((*where, "hand_to"), rule.hand_to)
        if rule.needs_approval is not None:
            yield from self._approval((*where, "needs_approval"), rule.needs_approval)

    def _approval(self, where: Where, name: str) -> Mistakes:
        yield from self._teams.require(where, name)
        team = self._profile.teams.get(name)
        if team and not team.approvers and not self._teams.file.is_broken(("teams", name)):
            yield where, f"Nobody in `{name}` can approve. List its `approvers` in desk.yaml."
        if self._task.action is None and not self._file.broken:
            yield where, "This task has no `action`, so there is nothing to approve. Use `hand_to` instead."

    def _ending(self) -> Mistakes:
        task = self._task
        if all(getattr(task, key) is None for key in _ENDINGS) and not self._file.broken:
            yield (), f"This task does nothing. Give it one of {', '.join(_ENDINGS)}."
        for (first, second), advice in _CLASHES.items():
            if getattr(task, first) and getattr(task, second):
                yield (second,), f"A task cannot have both `{first}` and `{second}`. {advice}"
        yield from self._variables.in_text(("reply",), task.reply)
        if task.hand_to is not None:
            yield from self._teams.require(("hand_to",), task.hand_to)
        if action := task.action:
            yield from self._calls.use(("action",), action.call, action.with_, reading=False)
            yield from self._variables.plus("request").in_tree(("action", "with"), action.with_)
            yield from self._variables.plus("request", "result").in_text(("action", "done"), action.done)
