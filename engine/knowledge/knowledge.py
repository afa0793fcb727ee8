"""A desk's tasks and articles, learnt and ready to be asked."""

import asyncio
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock

import numpy as np

from engine.knowledge import cues
from engine.knowledge.articles import Article, Passage, read_articles
from engine.knowledge.cache import Cache
from engine.knowledge.embeddings import Embedder
from engine.knowledge.library import Hit, Library, Stock, within
from engine.knowledge.likeness import clearly_meant, groups
from engine.knowledge.router import Ranking, Router, Samples
from engine.knowledge.triage import Triage, decide
from engine.knowledge.words import is_unspaced
from tasks.basics import translations
from tasks.desk import Desk
from tasks.task import Task

HITS_WEIGHED = 20  # enough to hold three different articles
MAX_REWORDINGS = 3


@dataclass(frozen=True, slots=True)
class Scope:
    """What everyone who can read a chat may see."""

    tasks: frozenset[str]
    folders: tuple[str, ...] | None  # None is every article


class _LearntOnce[Key: Hashable, Learnt]:
    """A desk has as many of these as it has audiences. Each is learnt when first needed, off the event loop."""

    def __init__(self, learn: Callable[[Key], Learnt]) -> None:
        self._learn = learn
        self._learnt: dict[Key, Learnt] = {}
        self._lock = Lock()

    def now(self, key: Key) -> Learnt:
        with self._lock:
            if key not in self._learnt:
                self._learnt[key] = self._learn(key)
        return self._learnt[key]

    async def get(self, key: Key) -> Learnt:
        return self._learnt.get(key) or await asyncio.to_thread(self.now, key)


def _code_names(task: Task) -> list[tuple[str, str]]:
    """The pattern of each of the task's codes, with what the code is called in each language."""
    return [
        (field.pattern, label.lower())
        for name, field in task.fields.items()
        if field.type == "code" and field.pattern
        for label in translations(field.label or name.replace("_", " "))
    ]


class Knowledge:
    def __init__(self, desk: Desk, cache: Cache) -> None:
        shelf = read_articles(desk.folder / "articles", cache)
        self._articles = {entry.article.id: entry.article for entry in shelf}
        self._passages = {entry.article.id: entry.passages for entry in shelf}
        self._tasks = frozenset(desk.tasks)
        self._code_names = {name: _code_names(task) for name, task in desk.tasks.items()}
        self._embedder = embedder = Embedder(desk.profile.models.embeddings, desk.folder)
        samples, stock = Samples.of(desk.tasks, embedder, cache), Stock.of(shelf, embedder, cache)
        self._routers = _LearntOnce[frozenset[str], Router](lambda tasks: Router(tasks, samples, embedder, cache))
        self._libraries = _LearntOnce[tuple[str, ...] | None, Library](lambda folders: Library(folders, stock, cache))

    @classmethod
    def load(cls, desk: Desk, cache: Path) -> Knowledge:
        """Blocks while it learns whatever has changed. Raises DeskError for an article that cannot be read."""
        knowledge = cls(desk, Cache(cache))
        if not desk.profile.audiences:
            knowledge._libraries.now(None)
            if desk.tasks:
                knowledge._routers.now(knowledge._tasks)
        return knowledge

    @property
    def notice(self) -> str | None:
        """Says so if messages are matched by words alone."""
        return self._embedder.notice

    async def triage(self, text: str, scope: Scope) -> Triage:
        gist = cues.gist(text)
        triage = await self._weigh(gist, scope)
        # The story around a request dilutes it, so the request is weighed by itself before the person is asked.
        for request in cues.requests(gist) if triage.decision == "choose" else []:
            alone = await self._weigh(request, scope)
            if alone.decision == "task" and alone.tasks[0] == triage.tasks[0]:
                return replace(triage, decision="task", choices=[])
        for worded in self._with_codes_named(gist, scope) if triage.decision in ("choose", "none") else []:
            if (named := await self._weigh(worded, scope)).decision == "task":
                return named
        return triage

    async def search(self, query: str, scope: Scope, limit: int) -> list[Passage]:
        """The best passages first, without those that are clearly unrelated."""
        return _related(await self._find(cues.gist(query), scope, limit))

    async def nearest_passages(self, message: str, scope: Scope, limit: int) -> list[Passage]:
        """What a model is shown unasked. It can search for more.

        A request is seldom answered by an article, so what its words find will do, and it need not be embedded.
        """
        gist = cues.gist(message)
        is_request = bool(scope.tasks) and not cues.asks(gist) and cues.leaning(gist) > 0
        return _related(await self._find(gist, scope, limit, by_meaning=not is_request))

    async def nearest_tasks(self, text: str, scope: Scope, limit: int) -> list[str]:
        """The likeliest first. Where all of the scope's tasks fit the limit, they come by name instead."""
        tasks = scope.tasks & self._tasks
        ranking = await self._rank(cues.gist(text), scope) if len(tasks) > limit else None
        return ranking.tasks[:limit] if ranking else sorted(tasks)

    def article(self, id: str, scope: Scope) -> Article | None:
        return self._articles.get(id) if within(id, scope.folders) else None

    def passage(self, id: str, heading: str, scope: Scope) -> Passage | None:
        passages = self._passages.get(id, []) if within(id, scope.folders) else []
        return next((passage for passage in passages if passage.heading == heading), None)

    def articles(self, scope: Scope) -> list[Article]:
        return [article for id, article in self._articles.items() if within(id, scope.folders)]

    async def closest(self, text: str, options: Mapping[str, Sequence[str]]) -> str | None:
        """Which option the text means, if that is clear. Each option comes with the ways to say it."""
        phrases = [(option, phrase) for option, ways in options.items() for phrase in ways]
        if not phrases:
            return None
        gist = cues.gist(text)
        vectors = np.array([await self._embedder.embed(phrase) for _, phrase in phrases])
        return clearly_meant(gist, await self._embedder.embed(gist), phrases, vectors)

    async def group(self, texts: Sequence[str]) -> list[list[int]]:
        """The positions of texts that ask the same thing, the largest group first."""
        gists = [cues.gist(text) for text in texts]
        return await asyncio.to_thread(lambda: groups(gists, self._embedder.embed_all(gists)))

    def confusions(self) -> list[tuple[str, str, str]]:
        """Examples that look more like another task's: the example, its task and the other. Blocks."""
        return self._routers.now(self._tasks).confusions() if self._tasks else []

    def close(self) -> None:
        self._embedder.close()

    def _with_codes_named(self, gist: str, scope: Scope) -> list[str]:
        """Alone, "Where is A-1002?" says little: it is read as "Where is order?", by the label of the code's field."""
        code = cues.CODE.search(gist)
        if code is None or not (cues.asks(gist) or cues.leaning(cues.without_codes(gist)) > 0):
            return []
        known = (each for task in sorted(scope.tasks & self._tasks) for each in self._code_names[task])
        labels = dict.fromkeys(label for pattern, label in known if re.fullmatch(pattern, code[0], re.IGNORECASE))
        return [
            cues.CODE.sub(" ", gist.replace(code[0], label))
            for label in labels
            if is_unspaced(label) == is_unspaced(gist)
        ][:MAX_REWORDINGS]

    async def _weigh(self, gist: str, scope: Scope) -> Triage:
        return decide(gist, await self._rank(gist, scope), await self._find(gist, scope, HITS_WEIGHED))

    async def _rank(self, gist: str, scope: Scope) -> Ranking | None:
        if not (tasks := scope.tasks & self._tasks):
            return None
        router = await self._routers.get(tasks)
        return router.rank(gist, await self._embedder.embed(gist))

    async def _find(self, gist: str, scope: Scope, limit: int, by_meaning: bool = True) -> list[Hit]:
        library = await self._libraries.get(scope.folders)
        if not library.passages:
            return []
        vector = await self._embedder.embed(gist) if by_meaning else self._embedder.no_meaning
        return library.search(gist, vector, limit)


def _related(hits: list[Hit]) -> list[Passage]:
    return [hit.passage for hit in hits if hit.related]
