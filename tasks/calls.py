"""The format of `calls.yaml`."""

import re
from datetime import timedelta
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, model_validator
from pydantic import Field as Key

from tasks.basics import Condition, Duration, Section, Tree
from tasks.task import Field
from tasks.trees import strings

VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}")
METHODS = ("get", "post", "put", "patch", "delete")
GIVEN_NAMES = frozenset({"user", "request", "today"})  # what every call's templates see, besides its arguments


class NothingHappened(Exception):
    """Raised by a desk's Python function to say that it changed nothing, so its write has safely failed."""


def _header_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_.-]+", name):
        raise ValueError(f"{name!r} is not a header name")
    return name


HeaderName = Annotated[str, AfterValidator(_header_name)]


def _given(section: Section, *keys: str) -> list[str]:
    return [key for key in keys if getattr(section, key) is not None]


def variables_in(tree: Tree) -> list[str]:
    """The name in each `${NAME}`."""
    return [name for _, text in strings((), tree) for name in VARIABLE.findall(text)]


class Basic(Section):
    user: str
    password: str


class Header(Section):
    name: HeaderName
    value: str


class OAuth(Section):
    """The client-credentials grant."""

    token_url: str
    client_id: str
    client_secret: str
    scope: str | None = None
    send_as: Literal["form", "json", "basic"] = "form"


class Auth(Section):
    bearer: str | None = None
    basic: Basic | None = None
    header: Header | None = None
    oauth: OAuth | None = None

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if len(_given(self, "bearer", "basic", "header", "oauth")) != 1:
            raise ValueError("auth needs exactly one of bearer, basic, header and oauth")
        return self


class Connection(Section):
    url: str
    auth: Auth | None = None
    headers: dict[HeaderName, str] = Key(default_factory=dict)
    timeout: Duration = Key(default=timedelta(seconds=10), gt=timedelta(0))
    probe: str | None = None  # a path that `check --live` may read, to try the credentials

    @model_validator(mode="after")
    def _is_fixed(self) -> Self:
        if not self.url.startswith(("http://", "https://", "${")):
            raise ValueError("url must start with https://, http:// or a ${NAME}")
        if any("{{" in text for _, text in strings((), self.model_dump())):
            raise ValueError("a connection is the same for everyone: it takes ${NAME}, but no {{ }}")
        return self


class Idempotency(Section):
    """The service does the work once for each key, for as long as it remembers the key."""

    header: HeaderName | None = None
    argument: str | None = None  # of a Python function
    valid_for: Duration


class Exchange(Section):
    """One HTTP request, and the part of its answer that matters."""

    get: str | None = None
    post: str | None = None
    put: str | None = None
    patch: str | None = None
    delete: str | None = None
    query: dict[str, Tree] = Key(default_factory=dict)
    headers: dict[HeaderName, Tree] = Key(default_factory=dict)
    json_: Tree = Key(default=None, alias="json")
    form: dict[str, Tree] | None = None
    success: list[int] = Key(default_factory=list)  # any 2xx if none is listed
    result: str | None = None  # a path such as `data.orders.0`

    @property
    def method(self) -> str:
        return next(iter(_given(self, *METHODS)), "")

    @property
    def path(self) -> str:
        return getattr(self, self.method) if self.method else ""

    def sent(self) -> list[Tree]:
        """The trees that the request is made from."""
        return [self.path, self.query, self.headers, self.json_, self.form]

    def check_request(self) -> None:
        if len(_given(self, *METHODS)) != 1:
            raise ValueError(f"a request needs exactly one of {', '.join(METHODS)}")
        if re.match(r"\w+://", self.path):
            raise ValueError(f"{self.method} takes a path; the host belongs in the connection's url")
        if len(_given(self, "get", "json_", "form")) > 1:
            raise ValueError("a request has one body at most, json or form, and a get has none")
        for _, text in strings((), self.sent()):
            if VARIABLE.search(text) and ("{%" in text or variables_in(re.findall(r"\{\{.*?\}\}(?!\})", text, re.S))):
                raise ValueError(f"${{NAME}} may stand beside {{{{ }}}}, but not inside it or with {{% %}}: {text!r}")


class Step(Exchange):
    name: str | None = None  # what later steps call its result
    connection: str | None = None
    reference: str | None = None  # a path in the result, without which the write is not known to be done
    idempotency: Idempotency | None = None
    repeatable: bool = False  # doing it twice is harmless, as with "find or create"
    find: Exchange | None = None  # looks for what the write made, when its answer is lost

    @property
    def harmless(self) -> bool:
        return self.repeatable or self.get is not None

    def check_request(self) -> None:
        super().check_request()
        if self.idempotency and (self.idempotency.argument or not self.idempotency.header):
            raise ValueError("the idempotency of an HTTP request names a header, not an argument")
        if self.find:
            self.find.check_request()
            if self.find.get is None or self.reference is None:
                raise ValueError("find must be a get, and its write needs a reference")


class Offer(Section):
    """Lets the model make a read-only call. In `owned_if` the answer is called `result`."""

    description: str
    fields: dict[str, Field] = Key(default_factory=dict)
    for_: list[str] = Key(default_factory=list, alias="for")
    owned_if: Condition | None = None
    public: bool = False


class Call(Step):
    """One HTTP request, a sequence of them, or a Python function."""

    steps: list[Step] = Key(default_factory=list)
    python: str | None = None
    secrets: dict[str, str] = Key(default_factory=dict)  # further arguments of the function, from `${NAME}`
    timeout: Duration = Key(default=timedelta(seconds=10), gt=timedelta(0))  # of the function
    link: str | None = None  # becomes `result.link`
    reads_only: bool = False
    offer: Offer | None = None

    @property
    def sequence(self) -> list[Step]:
        return self.steps or [self]

    @property
    def writes(self) -> bool:
        return not self.reads_only and any(step.get is None for step in self.sequence)

    def connection_of(self, step: Step) -> str:
        return step.connection or self.connection or ""

    def connections(self) -> set[str]:
        return {self.connection_of(step) for step in self.sequence} - {""}

    def templates(self) -> list[Tree]:
        """Every tree that may hold `{{ }}`."""
        exchanges = [exchange for step in self.sequence for exchange in (step, step.find) if exchange]
        return [tree for tree in (*(tree for each in exchanges for tree in each.sent()), self.link) if tree]

    def own_names(self) -> frozenset[str]:
        """The names in `templates()` that need no argument."""
        return GIVEN_NAMES | {step.name for step in self.steps if step.name} | ({"result"} if self.link else set())

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if self.python is not None:
            self._allow_only("python", "secrets", "timeout", "reference", "idempotency", "repeatable")
            if not re.fullmatch(r"\w+(\.\w+)*:\w+", self.python):
                raise ValueError(f'python must look like "module:function", not {self.python!r}')
            if self.idempotency and (self.idempotency.header or not self.idempotency.argument):
                raise ValueError("the idempotency of a Python call names an argument, not a header")
        else:
            self._check_http()
        if variables_in(self.link):
            raise ValueError("a link is shown to people, so it cannot hold a ${NAME}")
        return self

    def _check_http(self) -> None:
        if self.steps:
            self._allow_only("steps", "connection")
        elif self.method:
            self._allow_only(self.method, *Step.model_fields)
        else:
            raise ValueError(f"a call needs one of {', '.join(METHODS)}, steps or python")
        for step in self.sequence:
            step.check_request()
            if not self.connection_of(step):
                raise ValueError("an HTTP call needs a connection")
        names = [step.name for step in self.steps if step.name]
        if len(set(names) - GIVEN_NAMES - {"result"}) != len(names):
            raise ValueError("the names of steps must differ, and may not be user, request, today or result")

    def _allow_only(self, kind: str, *keys: str) -> None:
        if others := self.model_fields_set - {kind, *keys, "link", "reads_only", "offer"}:
            raise ValueError(f"a call with {kind} cannot have {', '.join(sorted(key.rstrip('_') for key in others))}")


class CallsFile(Section):
    connections: dict[str, Connection] = Key(default_factory=dict)
    calls: dict[str, Call] = Key(default_factory=dict)
