"""`search` and `read_page`, over the articles that a chat may see and the web that its desk allows."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from engine.actions.action import WORDING, Action, Found, NoResult, Result
from engine.actions.compute import Compute
from engine.actions.web import WebReader
from engine.model.prompt_text import OUTSIDE_TEXT_CHARS, cut, cut_to_tokens

if TYPE_CHECKING:
    from engine.knowledge import Knowledge, Passage, Scope

USUAL_RESULTS = 4
MAX_RESULTS = 8
MAX_LINK_CHARS = 300
TITLE_CHARS = 100
PAGE_CHARS = OUTSIDE_TEXT_CHARS - TITLE_CHARS - 50  # leaves room for the heading
PAGE_TOKENS = 1_000  # 2,000 Chinese characters would fill most of a prompt


def research(knowledge: Knowledge, scope: Scope, web: WebReader, today: date | None = None) -> list[Action]:
    """The built-in actions, for one request."""
    reach = _Reach(knowledge, scope, web)
    return [Search(reach), ReadPage(reach), Compute(today)]


@dataclass(slots=True)
class _Reach:
    """What one request may read, and what it has come across."""

    knowledge: Knowledge
    scope: Scope
    web: WebReader
    links: dict[str, str] = field(default_factory=dict)  # each link that a search returned, and its source's id
    texts: dict[str, tuple[Found, str]] = field(default_factory=dict)


class Search:
    name = "search"
    description: str = WORDING["actions"][name]["description"]
    parameters: dict[str, Any] = WORDING["actions"][name]["parameters"]

    def __init__(self, reach: _Reach) -> None:
        self._reach = reach

    async def execute(self, params: Mapping[str, Any]) -> Result:
        reach, query = self._reach, params["query"]
        limit = int(min(params.get("max_results", USUAL_RESULTS), MAX_RESULTS))
        passages, links = await asyncio.gather(
            reach.knowledge.search(query, reach.scope, limit), reach.web.search(query)
        )
        articles = [(Found(passage.article, passage.title, passage.url), _snippet(passage)) for passage in passages]
        pages = [
            (Found(link.url, _title(link.title or link.url), link.url), link.content or "")
            for link in links or ()
            if len(link.url) <= MAX_LINK_CHARS
        ]
        hits = [hit for pair in zip_longest(articles, pages) for hit in pair if hit][:limit]
        note = [WORDING["web_failed"]] if links is None else []
        entries = _entries(hits, OUTSIDE_TEXT_CHARS - len("".join(note)))
        sources = tuple(dict.fromkeys(found for found, _ in hits[: len(entries)]))
        reach.links.update((found.url, found.id) for found in sources if found.url)
        return Result("ok", "\n\n".join([*(entries or [WORDING["nothing_found"]]), *note]), sources)


class ReadPage:
    name = "read_page"
    description: str = WORDING["actions"][name]["description"]
    parameters: dict[str, Any] = WORDING["actions"][name]["parameters"]

    def __init__(self, reach: _Reach) -> None:
        self._reach = reach

    async def execute(self, params: Mapping[str, Any]) -> Result:
        texts, address, number = self._reach.texts, params["url"].strip(), int(params.get("page", 1))
        if address not in texts:
            texts[address] = await self._open(address)
        found, text = texts[address]
        pages = _pages(text)
        if number > len(pages):
            raise NoResult("error", "no_such_page", pages=len(pages))
        title = _title(found.title)
        heading = WORDING["part"].format(title=title, page=number, pages=len(pages)) if len(pages) > 1 else title
        return Result("ok", f"{heading}\n{pages[number - 1]}", (found,))

    async def _open(self, address: str) -> tuple[Found, str]:
        reach = self._reach
        article_id = reach.links.get(address, address.removesuffix(".md"))
        if article := reach.knowledge.article(article_id, reach.scope):
            return Found(article.id, article.title, article.url), article.text
        if "://" not in address:
            raise NoResult("error", "no_article", id=cut(address, TITLE_CHARS))
        page = await reach.web.read(address, reach.links)
        return Found(address, _title(page.title or address), address), page.text


def _snippet(passage: Passage) -> str:
    return passage.text if passage.heading in ("", passage.title) else f"{passage.heading}: {passage.text}"


def _title(text: str) -> str:
    return cut(" ".join(text.split()), TITLE_CHARS)


def _entries(hits: list[tuple[Found, str]], room: int) -> list[str]:
    """As many hits as fit, sharing the room, so that the last one's id is not cut off by the first one's text."""
    entries: list[str] = []
    for found, snippet in hits:
        link = f" ({found.url})" if found.url not in (None, found.id) else ""
        heading = f"[{found.id}] {_title(found.title)}{link}"
        if len(heading) + 4 > room:
            break
        share = max(room // (len(hits) - len(entries)) - 2, len(heading) + 2)
        entries.append(cut(f"{heading}\n{' '.join(snippet.split())}", share))
        room -= len(entries[-1]) + 2
    return entries


def _pages(text: str) -> list[str]:
    """Each ends at a line break or a space where there is one, so that no figure is split."""
    pages, start = [], 0
    while len(text) - start > (size := len(cut_to_tokens(text[start : start + PAGE_CHARS], PAGE_TOKENS))):
        earliest, latest = start + size // 2, start + size
        end = text.rfind("\n", earliest, latest) + 1 or text.rfind(" ", earliest, latest) + 1 or latest
        pages.append(text[start:end])
        start = end
    return [*pages, text[start:]]
