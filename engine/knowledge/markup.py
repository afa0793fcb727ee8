"""Markdown, HTML and text as a title and sections of plain text, fit to show in a chat."""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import yaml

FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n((?:[\w-]+[ \t]*:|#).*?\n|)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "summary"}
PARAGRAPHS = {"p", "div", "section", "article", "blockquote", "table", "dl", "hr", "details", "figure", "address"}
LINES = {"br", "tr", "dt", "dd", "caption"}
NOT_CONTENT = (
    "//script|//style|//template|//noscript|//svg|//button|//nav|//footer|//body/header[not(.//h1)]"
    "|//*[@hidden or @role='navigation']"
)
MAX_DEPTH = 100
HEADING_MARK = "\0"  # which no article can contain


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    text: str


@dataclass(frozen=True, slots=True)
class Page:
    title: str | None
    url: str | None
    sections: list[Section]


def read_text(source: str) -> Page:
    """A short first line that stands alone is the title."""
    text = _tidy(source)
    first, _, rest = text.partition("\n\n")
    if rest and len(first) <= 100 and "\n" not in first and not first.endswith((".", "。", ":", "：", ",")):
        return Page(first, None, [Section("", rest)])
    return Page(None, None, [Section("", text)])


def read_markdown(source: str) -> Page:
    source = source.replace("\xa0", " ")  # pasted text has these, and after `#` one hides the heading
    front = FRONT_MATTER.match(source)
    facts = _front_matter(front[1]) if front else {}
    page = read_html(_markdown()(source[front.end() if front else 0 :]))
    return Page(facts.get("title") or page.title, facts.get("url") or None, page.sections)


def read_html(source: str) -> Page:
    import lxml.etree
    import lxml.html  # like markdown-it, not needed while no article has changed

    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        root = lxml.html.document_fromstring(f"{source}<p>".encode(), parser)  # it refuses an empty document
    except lxml.etree.ParserError:
        raise ValueError("It has nothing but a comment or tag that is never closed. Close it.") from None
    if root.xpath("/*" * MAX_DEPTH):
        raise ValueError(f"Its tags are nested {MAX_DEPTH} deep. Close those that were left open.")
    for element in root.xpath(NOT_CONTENT):
        element.drop_tree()
    content = next(iter(root.xpath("//main") or root.xpath("//body")), root)
    top = content.find(".//h1")
    title = _one_line((root.findtext(".//title") or "") if top is None else top.text_content())
    lead, *headed = "".join(_flatten(content)).split(HEADING_MARK)
    sections = [Section("", _tidy(lead))]
    trail: dict[str, str] = {}  # the headings above this point, by tag, which sort from h1 down to summary
    for tag, heading, text in zip(headed[::3], headed[1::3], headed[2::3], strict=True):
        trail = {outer: words for outer, words in trail.items() if outer < tag} | {tag: heading}
        sections.append(Section(" › ".join(words for words in trail.values() if words and words != title), _tidy(text)))
    url = root.xpath("string(//link[@rel='canonical']/@href)")
    return Page(title or None, str(url) or None, [section for section in sections if section.text])


@cache
def _markdown() -> Callable[[str], str]:
    from lxml.html.defs import tags
    from markdown_it import MarkdownIt

    def tag_or_placeholder(_renderer: object, tokens: Any, at: int, *_: object) -> str:
        """`<order number>` is meant to be read."""
        source: str = tokens[at].content
        name = re.match(r"</?(\w+)", source)
        return html.escape(source) if name and name[1].lower() not in tags else source

    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    markdown.add_render_rule("html_inline", tag_or_placeholder)
    return markdown.render


def _front_matter(source: str) -> dict[str, str]:
    try:
        facts = yaml.load(source, yaml.CBaseLoader) or {}
    except yaml.YAMLError as error:
        problem = getattr(error, "problem", error)
        raise ValueError(f"The front matter is not YAML ({problem}). Put quotes around text with a colon.") from error
    if not isinstance(facts, dict) or not all(isinstance(facts.get(key, ""), str) for key in ("title", "url")):
        raise ValueError("The front matter must be lines such as `title: Returns` and `url: https://…`.")
    return facts


def _flatten(element: Any, position: int = 0) -> Iterator[str]:
    """An element's text, with marks around each heading's tag and words."""
    tag = element.tag
    if tag in HEADINGS:
        yield HEADING_MARK.join(["", tag, _one_line(element.text_content()), ""])
        return
    if tag == "pre":
        yield f"\n\n{element.text_content()}\n\n"
        return
    inner = re.sub(r"\s+", " ", element.text or "") + "".join(
        "".join(_flatten(child, at)) + re.sub(r"\s+", " ", child.tail or "") for at, child in enumerate(element)
    )
    yield _dress(element, position, inner)


def _dress(element: Any, position: int, inner: str) -> str:
    tag, parent = element.tag, element.getparent()
    if tag == "li":
        start = parent.get("start", "")
        first = int(start) if start.isdecimal() else 1
        bullet = f"{first + position}." if parent.tag == "ol" else "•"
        return f"\n{bullet} {inner.strip()}"
    if tag in ("ul", "ol"):
        return inner if parent.tag == "li" else f"\n{inner}\n\n"
    if tag in ("td", "th"):
        return inner.strip() + ("" if element.getnext() is None else " | ")
    if tag == "a":
        address = element.get("href", "").removeprefix("mailto:")
        leads_out = re.match(r"https?://|mailto:", element.get("href", "")) and address not in inner
        return f"{inner} ({address})" if leads_out and inner.strip() else inner
    if tag in ("s", "del"):
        return ""  # struck out, which plain text cannot show
    return f"\n\n{inner}\n\n" if tag in PARAGRAPHS else f"\n{inner}" if tag in LINES else inner


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _tidy(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(_one_line(line) for line in text.splitlines())).strip()
