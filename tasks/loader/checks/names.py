"""Names that one part of a desk uses and another must define."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from babel import localedata

from tasks.basics import Text, Tree
from tasks.expressions import ExpressionError, is_template
from tasks.expressions.expression import Expression, parse_condition, parse_template
from tasks.loader.yaml_file import Mistakes, YamlFile
from tasks.problems import suggestion
from tasks.trees import Where, strings

ALWAYS = frozenset({"user", "today"})
USE_A_CODE = "Use a code such as en (English), zh (Chinese), es (Spanish), de or pt_BR."
_KEYWORDS = {"and", "or", "not", "in", "is", "if", "else", "true", "false", "none", "self", "loop"}
PARTS = {"user": ("id", "name", "email", "account"), "request": ("id", "title", "summary", "transcript")}
_IN_SINGLE_BRACES = re.compile(r"(?<![{$])\{ *((\w+)[\w.| ]*?) *\}")
_THOUSANDS = re.compile(r"(?<![\w.\"'])[1-9][0-9]{0,2}\.[0-9]{2}0(?![\w.])")
_ELSEWHERE = {
    "result": "`result` exists only in an action's `done`, an offer's `owned_if` and a call's `link`.",
    "request": "`request` exists only in an action and in its call.",
}


@dataclass(frozen=True)
class Names:
    """The teams, say, that are defined at a place in a file."""

    kind: str
    known: Collection[str]
    file: YamlFile
    where: Where

    def require(self, where: Where, name: str) -> Mistakes:
        if name not in self.known and not self.file.is_broken((*self.where, name)):
            advice = suggestion(name, self.known, f"Add it under `{self.where[-1]}:` in {self.file.path.name}.")
            yield where, f"There is no {self.kind} called `{name}`. {advice}"


@dataclass(frozen=True)
class Variables:
    """What the templates and conditions at some place may name."""

    known: Collection[str] | None  # None when any name will do
    choices: Mapping[str, Collection[str]]  # the options of each choice field

    def plus(self, *names: str) -> Variables:
        return self if self.known is None else Variables({*self.known, *names}, self.choices)

    def in_tree(self, where: Where, tree: Tree) -> Mistakes:
        for place, text in strings(where, tree):
            if is_template(text):
                yield from self._in_source(place, text, parse_template)

    def in_condition(self, where: Where, condition: str) -> Mistakes:
        yield from self._in_source(where, condition, parse_condition)
        for number in _THOUSANDS.findall(condition):
            whole, fraction = number.replace(".", ""), number.rstrip("0").rstrip(".")
            yield where, f"`{number}` can be read in two ways. Write either {whole} or {fraction}."

    def in_text(self, where: Where, text: Text | None) -> Mistakes:
        yield from language_mistakes(where, text)
        yield from self.in_tree(where, text)
        for place, each in strings(where, text):
            yield from single_brace_mistakes(place, each, self.known or ())

    def _in_source(self, where: Where, source: str, parse: Callable[[str], Expression]) -> Mistakes:
        try:
            expression = parse(source)
        except ExpressionError as error:
            yield where, str(error)
            return
        for path in expression.paths:
            name, _, part = path.partition(".")
            if self.known is not None and not part and name not in self.known:
                yield where, f"Nothing is called `{name}` here. {self._instead_of(name)}"
            elif part and "." not in part and part not in PARTS.get(name, (part,)):
                yield where, f"`{name}` has no `{part}`. {suggestion(part, PARTS[name])}"
        for name, option in expression.compared:
            if option not in self.choices.get(name, (option,)):
                yield where, f"`{name}` is never `{option}`. {suggestion(option, self.choices[name])}"

    def _instead_of(self, name: str) -> str:
        if any(name in options for options in self.choices.values()):
            return f'For the option, put it in quotes: "{name}".'
        return _ELSEWHERE.get(name) or suggestion(name, self.known or ())


def single_brace_mistakes(where: Where, text: str, known: Collection[str] | None) -> Mistakes:
    """`{order_id}` would be shown or sent as it stands. With no `known` names, any counts."""
    for found in _IN_SINGLE_BRACES.finditer(text):
        if known is None or found[2] in known:
            yield where, f"A placeholder takes two braces: write {{{{ {found[1]} }}}}, not {found[0]}."


def variable_name_mistakes(where: Where, name: str) -> Mistakes:
    if name in (*ALWAYS, *_ELSEWHERE) or name.lower() in _KEYWORDS:
        yield where, f"`{name}` already means something in templates. Choose another name, such as `{name}_value`."
    elif not name.isidentifier() or name.startswith("_"):
        yield where, f"`{name}` cannot be used in templates. Start with a letter, and use letters, digits and _ only."


def is_language(code: str) -> bool:
    return code in ("en", "zh", "es") or (code.isidentifier() and localedata.normalize_locale(code) == code)


def language_mistakes(where: Where, text: Text | None) -> Mistakes:
    if text is not None and not (text and all(each.strip() for _, each in strings(where, text))):
        yield where, f"`{where[-1]}` is empty. Write the text, or remove the key."
    for code in text if isinstance(text, dict) else ():
        if not is_language(code):
            yield (*where, code), f"`{code}` is not a language. {USE_A_CODE} Text that holds a colon needs quotes."


def fixed_text_mistakes(where: Where, text: Text | None) -> Mistakes:
    yield from language_mistakes(where, text)
    for place, each in strings(where, text):
        if is_template(each):
            yield place, f"`{where[-1]}` is shown exactly as it is written, so it cannot hold {{{{ }}}}."
