"""Checks of one pipeline."""

from collections.abc import Mapping

from tasks.expressions import ExpressionError
from tasks.loader.checks.schemas import schema_mistakes
from tasks.loader.yaml_file import Mistakes
from tasks.pipeline import GIVEN, Pipeline
from tasks.problems import suggestion
from tasks.task import Task


def step_mistakes(pipeline: Pipeline, tasks: Mapping[str, Task]) -> Mistakes:
    """In what the steps are called, and in the tasks and other steps that they name."""
    readable = [name for name, task in tasks.items() if task.makes_a_record]
    known = set(GIVEN)
    for name, step in pipeline.steps.items():
        where = ("steps", name)
        if name in GIVEN or not name.isidentifier():
            yield where, f"A step cannot be called `{name}`. Use letters, digits and `_`, but not input or today."
        if step.task and step.task not in readable:
            yield (*where, "task"), f"No document task is called `{step.task}`. {suggestion(step.task, readable)}"
        try:
            for unknown in sorted(step.needs - known):
                yield (*where, "input"), f"No step above is called `{unknown}`. {suggestion(unknown, known)}"
        except ExpressionError as error:
            yield (*where, "input"), str(error)
        known.add(name)


def output_mistakes(pipeline: Pipeline) -> Mistakes:
    for name, step in pipeline.steps.items():
        if step.output_schema is not None:
            yield from schema_mistakes(("steps", name, "output_schema"), step.output_schema)
