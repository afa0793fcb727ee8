"""The desk's sentences, and the set phrases that code recognises without a decider."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any, Literal

type Phrase = Literal[
    "greeting", "thanks", "bye", "human", "robot", "help", "stop", "cancel_it", "undo", "news", "no_idea", "question",
    "acknowledgement", "pause", "upset", "all_of_it",
]  # fmt: skip
type Found = Literal[
    "claim", "happening", "condition", "cancel_word", "correction", "addition", "reluctance", "giving_up",
    "refers_back",
]  # fmt: skip

MAX_PHRASE_CHARS = 160  # nothing longer is a set phrase, so patterns never run on long text
QUESTION_MARK = re.compile(r"[？¿]|\?(?![\w-]{1,64}=)")  # but not the one in a link

_CLAUSE_END = re.compile(r"[\n.,;:!?¿¡。，；：！？]+")


@lru_cache(maxsize=256)  # a turn tries many phrases on one text
def simplify(text: str) -> str:
    """Lower case, without accents, apostrophes or punctuation: the form that phrases are written in."""
    letters = (char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char))
    return re.sub(r"\W+", " ", re.sub("['’]", "", "".join(letters))).strip()


class Wording:
    def __init__(self, by_language: Mapping[str, Mapping[str, Any]]) -> None:
        self._by_language = by_language
        self._spellings = lru_cache(maxsize=256)(self._with_and_without_filler)

    def sentence(self, language: str, key: str, /, **values: object) -> str:
        template: str = self._by_language.get(language, self._by_language["en"])[key]
        return template.format_map(values)

    @cached_property
    def _phrases(self) -> dict[str, re.Pattern[str]]:
        """Every language's patterns together, since people mix languages."""
        kinds: dict[str, dict[str, None]] = defaultdict(dict)
        for wording in self._by_language.values():
            for kind, patterns in wording["phrases"].items():
                kinds[kind] |= dict.fromkeys(patterns)
        return {kind: re.compile("|".join(f"(?:{p})" for p in patterns)) for kind, patterns in kinds.items()}

    def says_only(self, kind: Phrase, text: str) -> bool:
        """Whether the text is this phrase, politeness aside."""
        return len(text) <= MAX_PHRASE_CHARS and any(map(self._phrases[kind].fullmatch, self._spellings(text)))

    def _with_and_without_filler(self, text: str) -> set[str]:
        simple = simplify(text)
        return {simple, " ".join(self._phrases["filler"].sub(" ", simple).split())} - {""}

    def says(self, kind: Phrase, text: str) -> bool:
        """Whether one of the text's clauses is this phrase."""
        return any(self.says_only(kind, clause) for clause in _CLAUSE_END.split(text))

    def small_talk(self, text: str) -> Phrase | None:
        return self._made_of(("bye", "thanks", "greeting"), text)

    def is_pause(self, text: str) -> bool:
        return self._made_of(("pause",), text) is not None

    def _made_of(self, kinds: tuple[Phrase, ...], text: str) -> Phrase | None:
        """The first of these kinds that the text says, if it says nothing but them: "Ok, thanks. That's all"."""
        if len(text) > MAX_PHRASE_CHARS:
            return None
        whole = next((kind for kind in kinds if self.says_only(kind, text)), None)
        clauses = [each for each in _CLAUSE_END.split(text) if self._phrases["filler"].sub("", simplify(each)).strip()]
        allowed: tuple[Phrase, ...] = (*kinds, "acknowledgement")
        if whole or not all(any(self.says_only(kind, each) for kind in allowed) for each in clauses):
            return whole
        return next((kind for kind in kinds if self.says(kind, text)), None)

    def is_question(self, text: str) -> bool:
        return bool(QUESTION_MARK.search(text)) or self.says("question", text)

    def finds(self, kind: Found, text: str) -> bool:
        return bool(self._phrases[kind].search(simplify(text)))

    def words_after(self, kind: Found, text: str) -> list[str]:
        found = self._phrases[kind].search(simple := simplify(text))
        return simple[found.end() :].split() if found else []

    def split_requests(self, text: str) -> list[str]:
        """The text, cut wherever a second request may begin."""
        return [part for part in self._phrases["joiner"].split(text) if part and part.strip()]
