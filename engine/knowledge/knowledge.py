"""A desk's tasks and articles, learnt and ready to be asked."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.knowledge.articles import Article, Passage, read_articles
from engine.knowledge.cache import Cache
from engine.knowledge.triage import Triage
from tasks.desk import Desk


@dataclass(frozen=True, slots=True)
class Scope:
    """What everyone who can read a chat may see."""

    tasks: frozenset[str]
    folders: tuple[str, ...] | None  # None is every article


def _overlap(one: str, other: str) -> float:
    first, second = (set(re.findall(r"[a-z]{3,}|[^\x00-\u2e7f]", text.lower())) for text in (one, other))
    return len(first & second) / (len(first) or 1)


class Knowledge:
    notice: str | None = None

    def __init__(self, desk: Desk, cache: Path) -> None:
        self._shelf = read_articles(desk.folder / "articles", Cache(cache))
        self._examples = {n: [t.description, *(e.input for e in t.examples)] for n, t in desk.tasks.items()}

    @classmethod
    def load(cls, desk: Desk, cache: Path) -> "Knowledge":
        return cls(desk, cache)

    async def triage(self, text: str, scope: Scope) -> Triage:
        tasks, passages = await self.nearest_tasks(text, scope, 3), await self.search(text, scope, 3)
        if tasks and max(_overlap(text, e) for e in self._examples[tasks[0]]) >= 0.5:
            return Triage("task", tasks, passages, [])
        return Triage("article" if passages else "none", tasks, passages, [])

    async def search(self, query: str, scope: Scope, limit: int) -> list[Passage]:
        seen = {article.id for article in self.articles(scope)}
        passages = [p for entry in self._shelf if entry.article.id in seen for p in entry.passages]
        scored = [(_overlap(query, f"{p.title} {p.heading} {p.text}"), p) for p in passages]
        return [p for score, p in sorted(scored, key=lambda pair: -pair[0])[:limit] if score > 0.3]

    async def nearest_tasks(self, text: str, scope: Scope, limit: int) -> list[str]:
        names = [name for name in self._examples if name in scope.tasks]
        return sorted(names, key=lambda name: -max(_overlap(text, e) for e in self._examples[name]))[:limit]

    def article(self, id: str, scope: Scope) -> Article | None:
        return next((article for article in self.articles(scope) if article.id == id), None)

    def articles(self, scope: Scope) -> list[Article]:
        folders = ("",) if scope.folders is None else tuple(f"{folder}/" for folder in scope.folders)
        return [entry.article for entry in self._shelf if entry.article.id.startswith(folders)]

    async def closest(self, text: str, options: Mapping[str, Sequence[str]]) -> str | None:
        named = [key for key, words in options.items() if any(_overlap(word, text) == 1 for word in words)]
        return named[0] if len(named) == 1 else None

    async def group(self, texts: Sequence[str]) -> list[list[int]]:
        return [[i for i, other in enumerate(texts) if other == text] for text in dict.fromkeys(texts)]

    def confusions(self) -> list[tuple[str, str, str]]:
        return []

    def close(self) -> None:
        pass
