"""The format of `calls.yaml`."""

from pydantic import Field as Key

from tasks.basics import Condition, Section
from tasks.task import Field


class Connection(Section):
    url: str


class Offer(Section):
    """Lets the model make a read-only call. In `owned_if` the answer is called `result`."""

    description: str
    fields: dict[str, Field] = Key(default_factory=dict)
    for_: list[str] = Key(default_factory=list, alias="for")
    owned_if: Condition | None = None
    public: bool = False


class Call(Section):
    connection: str | None = None
    get: str | None = None
    python: str | None = None
    reads_only: bool = False
    offer: Offer | None = None

    @property
    def writes(self) -> bool:
        return self.get is None and not self.reads_only


class CallsFile(Section):
    connections: dict[str, Connection] = Key(default_factory=dict)
    calls: dict[str, Call] = Key(default_factory=dict)
