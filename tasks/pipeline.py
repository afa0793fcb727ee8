"""The format of `pipelines/*.yaml`."""

from datetime import timedelta
from typing import Any, Literal, Self

from pydantic import Field as Key
from pydantic import model_validator

from tasks.basics import Duration, Section, Tree
from tasks.expressions import names

MAX_SUB_TASKS = 10
GIVEN = frozenset({"input", "today"})  # what a step's templates see besides the steps above it


class Budget(Section):
    """For a whole run, however many steps share it."""

    tokens: int = Key(default=200_000, gt=0)
    time: Duration = timedelta(minutes=10)


class Stage(Section):
    """One step: a document `task`, or an agent with a `goal` and an `output_schema`."""

    input: Tree = "{{ input }}"  # a step waits for the steps that this names
    task: str | None = None
    goal: str | None = None
    actions: list[Literal["search", "read_page", "compute"]] = Key(default_factory=list)
    output_schema: dict[str, Any] | None = None
    split: int | None = Key(default=None, ge=1, le=MAX_SUB_TASKS)  # plan first; the output is then a list

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.task is None and (self.goal is None or self.output_schema is None):
            raise ValueError("a step needs `task`, or else `goal` and `output_schema`")
        if self.task is not None and (self.goal or self.output_schema or self.actions or self.split):
            raise ValueError("a step with `task` takes only `input`")
        return self

    @property
    def needs(self) -> set[str]:
        """The steps whose output it reads."""
        return {name.partition(".")[0] for name in names(self.input)} - GIVEN


class Pipeline(Section):
    name: str = ""  # from the file's name
    description: str
    budget: Budget = Budget()
    steps: dict[str, Stage] = Key(min_length=1)  # the last one's output is the run's result
