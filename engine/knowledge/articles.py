"""Reading `articles/`: Markdown, text and HTML files become plain text, split by heading."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from engine.knowledge.cache import Cache, fingerprint, pack, unpack
from engine.knowledge.cues import SENTENCE_END
from engine.knowledge.markup import read_html, read_markdown, read_text
from tasks.problems import DeskError, Problem

READERS = {".md": read_markdown, ".markdown": read_markdown, ".txt": read_text, ".html": read_html, ".htm": read_html}
MAX_FILE_BYTES = 2_000_000
PASSAGE_CHARS = 900  # a chat message that people still read


class Article(Struct, frozen=True):
    id: str
    title: str
    url: str | None
    text: str


class Passage(Struct, frozen=True):
    article: str
    title: str
    heading: str  # empty for what stands directly under the title
    text: str
    url: str | None
    score: float = 0.0


class Shelved(Struct, frozen=True):
    """An article as it was read from one version of its file."""

    version: str
    article: Article
    passages: list[Passage]


def read_articles(folder: Path, cache: Cache) -> list[Shelved]:
    """Every article under `folder`. Only new and changed files are parsed."""
    stored = cache.read("articles")
    known = {entry.version: entry for entry in unpack(stored["entries"], list[Shelved])} if stored else {}
    entries: dict[str, Shelved] = {}
    problems = []
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.suffix.lower() not in READERS or "/." in f"/{name}" or path.is_dir():
            continue
        try:
            entry = _read_file(path, name, known)
            if entries.setdefault(entry.article.id, entry) is not entry:
                raise ValueError(f"Another file has the id {entry.article.id!r} too. Rename one of them.")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            problems.append(Problem(path, line, "This is not UTF-8 text. Save the file as UTF-8."))
        except (OSError, ValueError) as error:
            problems.append(Problem(path, 1, str(error)))
    if problems:
        raise DeskError(problems)
    shelf = list(entries.values())
    if known.keys() != {entry.version for entry in shelf}:
        cache.write("articles", {"entries": pack(shelf)})
    return shelf


def _read_file(path: Path, name: str, known: dict[str, Shelved]) -> Shelved:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"An article may have {MAX_FILE_BYTES:,} bytes at most. Split it.")
    source = path.read_text(encoding="utf-8-sig")
    if "\0" in source:
        raise ValueError("This is not UTF-8 text. Save the file as UTF-8.")
    version = fingerprint(name, source)
    if version in known:
        return known[version]
    page = READERS[path.suffix.lower()](source)
    title = page.title or re.sub(r"[-_]+", " ", path.stem).capitalize()
    text = "\n\n".join(f"{section.heading}\n{section.text}".strip() for section in page.sections)
    article = Article(name.removesuffix(path.suffix), title, page.url, text)
    passages = [
        Passage(article.id, title, section.heading, part, page.url)
        for section in page.sections
        for part in _split(section.text)
    ]
    return Shelved(version, article, passages)


def _split(text: str) -> Iterator[str]:
    """Parts of at most PASSAGE_CHARS, cut between paragraphs where possible, else between sentences."""
    part = ""
    for piece in _pieces(text):
        if part.strip() and len(part) + len(piece.rstrip()) > PASSAGE_CHARS:
            yield part.strip()
            part = ""
        part += piece
    if part.strip():
        yield part.strip()


def _pieces(text: str) -> Iterator[str]:
    for paragraph in re.split(r"(?<=\n\n)", text):
        for piece in [paragraph] if len(paragraph) <= PASSAGE_CHARS else SENTENCE_END.split(paragraph):
            if len(piece) <= PASSAGE_CHARS:
                yield piece
            else:
                yield from textwrap.wrap(piece, PASSAGE_CHARS, drop_whitespace=False, replace_whitespace=False)
