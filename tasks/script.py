"""The format of `tests/*.yaml`: a conversation, and what must come of it."""

from datetime import time
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, PrivateAttr, model_validator
from pydantic import Field as Key

from tasks.basics import Day, Duration, Section, TimeOfDay, Tree

CHANNELS = ("terminal", "telegram", "slack", "http")


def _listed(written: object) -> object:
    return written if isinstance(written, list) else [str(written)] if written is not None else written


OneOrMore = Annotated[list[str], BeforeValidator(_listed, json_schema_input_type=list[str] | str)]


class Canned(Section):
    """What a call answers: its result, null for "not found", `{fails: why}`, or `{unknown: why}` for a lost answer."""

    result: Tree = None
    fails: str | None = None
    unknown: str | None = None


def _canned(written: object) -> object:
    trouble = isinstance(written, dict) and list(written) in (["fails"], ["unknown"])
    return written if trouble or isinstance(written, Canned) else {"result": written}


type CannedCalls = dict[str, Annotated[Canned, BeforeValidator(_canned, json_schema_input_type=Any)]]


class Expect(Section):
    """About the answer to the step before, except `writes`, `called` and `with`, which cover the test so far."""

    card: dict[str, Tree] | bool | None = None  # values on the open card; true or false for whether one is open
    writes: int | None = Key(default=None, ge=0)
    called: str | None = None
    with_: dict[str, Tree] | None = Key(default=None, alias="with")  # among the values of the last such call
    says: OneOrMore = Key(default_factory=list)
    never_says: OneOrMore = Key(default_factory=list)
    asks: str | None = None  # a field's name
    buttons: OneOrMore = Key(default_factory=list)  # labels that are among those shown
    handed_to: str | bool | None = None  # a team; true or false for whether there is a case at all
    source: str | None = None  # an article's id
    staff_sees: OneOrMore = Key(default_factory=list)

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if all(value in (None, []) for _, value in self):
            raise ValueError("it names nothing to check. Add something such as `says:` or `writes:`")
        if not all(text.strip() for text in (*self.says, *self.never_says, *self.staff_sees)):
            raise ValueError("an empty text is found in every answer, so it checks nothing")
        if self.with_ is not None and self.called is None:
            raise ValueError("`with` needs `called`, to say whose values these are")
        return self


class StaffStep(Section):
    """A member of staff presses a button, or writes in the case's thread."""

    press: str | None = None
    say: str | None = None
    as_: str | None = Key(default=None, alias="as")  # their id; by default the team's first approver, or anyone

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if (self.press is None) == (self.say is None):
            raise ValueError("staff either `press` or `say` in one step")
        return self


class Step(Section):
    say: str | None = None
    press: str | None = None  # a button's label
    wait: Duration | None = None
    staff: StaffStep | None = None
    calls: CannedCalls | None = None  # from here on, these calls answer so
    expect: Expect | None = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(value is not None for _, value in self) != 1:
            kinds = ", ".join(type(self).model_fields)
            raise ValueError(f"a step is one of {kinds}, with a value. Start each with its own dash")
        return self


class Script(Section):
    name: str = ""  # by default the file's
    user: str = "terminal:me"  # its channel decides the audience
    email: str | None = None  # verified, as `user.email`
    account: str | None = None  # linked, as `user.account`
    language: str | None = None  # that the person's app reports
    today: Day | None = None  # by default the real day
    at: TimeOfDay = time(11)  # in the desk's time zone
    calls: CannedCalls = Key(default_factory=dict)
    steps: list[Step] = Key(min_length=1)

    _path: Path = PrivateAttr(default=Path())
    _lines: list[int] = PrivateAttr(default_factory=list)

    @property
    def path(self) -> Path:
        return self._path

    def line_of(self, step: int) -> int:
        """The line in `path` of the step at this index."""
        return self._lines[step] if self._lines else 1

    def found_in(self, path: Path, lines: list[int]) -> Self:
        placed = self.model_copy(update={"name": self.name or path.stem})
        placed._path, placed._lines = path, lines
        return placed
