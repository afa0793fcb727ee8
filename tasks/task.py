"""The format of `tasks/*.yaml`."""

from datetime import timedelta
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator
from pydantic import Field as Key

from tasks.basics import Condition, Section, Span, Text, Tree, in_language

type FieldType = Literal["text", "code", "choice", "yes_no", "integer", "number", "money", "date", "email", "file"]
NUMERIC = ("integer", "number", "money")
EFFECTS = ("refuse", "ask_again", "hand_to", "needs_approval")


class Field(Section):
    type: FieldType = "text"
    label: Text | None = None
    ask: Text | None = None
    hint: Text | None = None  # said instead of repeating the question
    optional: bool = False
    default: Tree = None
    pattern: str | None = None
    options: dict[str, Text] = Key(default_factory=dict)
    synonyms: dict[str, list[str]] = Key(default_factory=dict)  # other words for each option
    when: Literal["past", "future"] | None = None
    min: Decimal | None = None
    max: Decimal | None = None


class Example(Section):
    input: str
    output: dict[str, Any] | None = None


def _spelled_out(example: object) -> object:
    return example if isinstance(example, dict | Example) else {"input": example}


ExampleOrText = Annotated[Example, BeforeValidator(_spelled_out, json_schema_input_type=Example | str)]


class LookUp(Section):
    call: str
    with_: dict[str, Tree] = Key(default_factory=dict, alias="with")
    owned_if: Condition | None = None
    public: bool = False
    not_found: Text | None = None


class Rule(Section):
    """A condition and exactly one of the EFFECTS."""

    if_: Condition = Key(alias="if")
    refuse: Text | None = None
    ask_again: str | None = None
    hand_to: str | None = None
    needs_approval: str | None = None
    say: Text | None = None

    @property
    def effects(self) -> list[str]:
        return [effect for effect in EFFECTS if getattr(self, effect) is not None]


class Confirm(Section):
    expires_after: Span = timedelta(minutes=30)


class Action(Section):
    call: str
    with_: dict[str, Tree] = Key(default_factory=dict, alias="with")
    done: Text | None = None


class Task(Section):
    name: str = ""  # from the file's name
    title: Text | None = None
    description: str
    schema_version: int = Key(default=1, ge=1)
    for_: list[str] = Key(default_factory=list, alias="for")
    examples: list[ExampleOrText] = Key(default_factory=list)
    fields: dict[str, Field] = Key(default_factory=dict)
    look_up: dict[str, LookUp] = Key(default_factory=dict)
    rules: list[Rule] = Key(default_factory=list)
    confirm: Confirm = Confirm()
    action: Action | None = None
    reply: Text | None = None
    hand_to: str | None = None
    urgent: bool = False
    output_schema: dict[str, Any] | None = None

    @property
    def makes_a_record(self) -> bool:
        """Whether a text can be extracted as it."""
        return bool(self.output_schema or self.fields)

    @property
    def reads_owned_data(self) -> bool:
        return any(each.owned_if for each in self.look_up.values())

    @property
    def value_names(self) -> list[str]:
        """Its fields, or the properties of its schema."""
        properties = (self.output_schema or {}).get("properties")
        return [*self.fields, *(properties if isinstance(properties, dict) else ())]

    def title_in(self, language: str) -> str:
        return in_language(self.title or self.name.replace("_", " ").capitalize(), language)

    def label_in(self, field: str, language: str) -> str:
        return in_language(self.fields[field].label or field.replace("_", " ").capitalize(), language)
