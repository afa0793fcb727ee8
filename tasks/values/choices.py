"""Finding a choice's options, and yes or no, in a message."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tasks.basics import Text, translations
from tasks.task import Field
from tasks.values.lexicon import PIECE, lexicon
from tasks.values.message import Message, scan
from tasks.values.reading import Context, Evidence, Mention, Value, either
from tasks.values.spelling import fold, normalise

_CLAUSE_EDGES = ("stop", "filler", "clause")


class Word(NamedTuple):
    start: int
    end: int
    stem: str
    light: bool  # "the", "arrived", "商品": it tells no option from another


class Name(NamedTuple):
    """One way to say an option."""

    key: str
    text: str
    stems: tuple[str, ...]
    telling: frozenset[str]  # the stems that may be said without the rest


def mentions(field: Field, message: Message, context: Context) -> Iterator[Mention]:
    whole = message.folded.strip()
    names = _names(tuple((key, text) for key, label in field.options.items() for text in _texts(field, key, label)))
    exact = [name.key for name in names if name.text == whole]
    if exact:
        reading = Value(message.text) if message.text in field.options else either(map(Value, exact))
        yield Mention(0, len(message.text), reading, Evidence.SURE if _is_long(whole) else Evidence.LIKELY)
        return
    said = words(message)
    stems = {word.stem for word in said}
    spans: dict[tuple[int, int], dict[str, Evidence]] = {}
    for name in names:
        if not stems.isdisjoint(name.stems):
            for start, end, evidence in _places(name, said, message):
                keys = spans.setdefault((start, end), {})
                keys[name.key] = max(evidence, keys.get(name.key, evidence))
    reached = 0
    for (start, end), keys in sorted(spans.items(), key=lambda item: (item[0][0], -item[0][1])):
        if end > reached:  # "very high" is not also "high"
            best, reached = max(keys.values()), end
            yield Mention(start, end, either(Value(key) for key in keys if keys[key] == best), best)


def by_position(field: Field, message: Message) -> Value | None:
    """The option meant by `2`, `the second one` or `第二个`, unless the options are numbers themselves."""
    if any(text[:1].isdigit() for label in field.options.values() for text in translations(label)):
        return None
    place = position(message.text, len(field.options))
    return Value(list(field.options)[place - 1]) if place else None


def position(text: str, count: int) -> int | None:
    """The place in a list of `count` things, from 1, that the text names and nothing besides."""
    said = [token for token in scan(text).tokens if not token.roles.keys() & {"filler", "nth", "option", "light"}]
    if len(said) == 2 and said[1].text == "one":
        del said[1]
    if len(said) != 1:
        return None
    place: int = count if "final" in said[0].roles else said[0].roles.get("day", 0)
    return place if 1 <= place <= count else None


def answer_mentions(field: Field, message: Message, context: Context) -> Iterator[Mention]:
    """A yes or no that stands in a clause of its own, so neither `no idea` nor `si llega hoy`."""
    for index, token in enumerate(message.tokens):
        opens = "answer" in token.roles and message.has(index - 1, *_CLAUSE_EDGES)
        if opens and message.has(index + 1, *_CLAUSE_EDGES) and message.at(index + 1).text != "?":
            yield Mention(token.start, token.end, Value(bool(token.roles["answer"])), Evidence.LIKELY)


@lru_cache(maxsize=16)
def words(message: Message) -> list[Word]:
    light = {place for token in message.tokens if "light" in token.roles for place in range(token.start, token.end)}
    return [
        Word(*piece.span(), _stem(piece[0]), piece.start() in light)
        for piece in PIECE.finditer(message.folded)
        if piece[0][0].isalnum()
    ]


def telling(text: str) -> str:
    """The text less the words that tell no option from another: "it arrived broken" is "broken"."""
    message = scan(text)
    letters = list(message.text)
    for token in message.tokens:
        if "light" in token.roles:
            letters[token.start : token.end] = " " * (token.end - token.start)
    return " ".join("".join(letters).split())


def _stem(word: str) -> str:
    """Plurals and Spanish genders are the same word."""
    word = word.removesuffix("s") if len(word) > 3 else word
    return word[:-1] if len(word) > 3 and word[-1] in "aeo" else word


def _is_long(word: str) -> bool:
    """Whether it is unlikely to turn up by chance, as `M` and `10` do."""
    return (len(word) > 2 or not word.isascii()) and not word.isdigit()


def _texts(field: Field, key: str, label: Text) -> list[str]:
    return [key, *translations(label), *field.synonyms.get(key, ())]


@lru_cache(maxsize=1024)
def _names(options: tuple[tuple[str, str], ...]) -> list[Name]:
    names = []
    for key, text in options:
        said = words(scan(text))
        stems, spelt = tuple(word.stem for word in said), fold(normalise(text)).strip()
        negations = [at for at, stem in enumerate(stems) if "negation" in lexicon().word(stem)]
        if not negations:
            names.append(Name(key, spelt, stems, frozenset(word.stem for word in said if not word.light)))
            continue
        # A part of "don't want it" may mean the opposite, so only longer parts that keep the negation will do.
        parts = {
            stems[start:end] for start in range(negations[0] + 1) for end in (-1 if said[-1].light else None, None)
        }
        names += [Name(key, spelt, part, frozenset()) for part in parts if part == stems or len(part) > 2]
    return names


def _places(name: Name, said: list[Word], message: Message) -> Iterator[tuple[int, int, Evidence]]:
    size = len(name.stems)
    for at, word in enumerate(said):
        if word.stem == name.stems[0] and tuple(word.stem for word in said[at : at + size]) == name.stems:
            start, end = word.start, said[at + size - 1].end
            if size > 1 or (_is_long(word.stem) and not word.light):
                yield start, end, Evidence.SURE
            elif not word.light or message.is_all(start, end) or "other" in lexicon().word(word.stem):
                yield start, end, Evidence.LIKELY
    run: list[Word] = []
    telling = [word for word in said if not word.light]
    for following in [*telling, None]:
        if following and following.stem in name.telling:
            run.append(following)
        elif run:
            count = len({word.stem for word in run})
            # "damaged" does for "arrived damaged", but "wrong" does not for "wrong item".
            heads = count > 1 or (run[0].stem == name.stems[-1] and len(run[0].stem) > 2)
            if heads and count * 2 > len(name.telling):
                yield run[0].start, run[-1].end, Evidence.SURE
            elif len(run) == len(telling):
                yield run[0].start, run[-1].end, Evidence.LIKELY
            run = []
