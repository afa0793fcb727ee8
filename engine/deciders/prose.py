"""What is taken out of a model's words before a person reads them: stray links, code's own marks, and false claims."""

import re
from collections.abc import Iterable, Sequence

from engine.knowledge.words import terms
from engine.wording import Wording

MAX_PROSE_CHARS = 20_000
CHEER_CHARS = 12  # beside a false claim, a sentence this short is part of it: "All done!"
DRAWN_SHARE = 0.6  # of a text's words and pieces of words, which a source has if the text is taken from it

_REST = r"""[^\s<>"'()\[\]，。；）]+"""
_LINK = re.compile(
    rf"(?:\b[a-z][a-z0-9+.-]{{1,20}}://|\b(?:mailto|tel|tg|slack|javascript):|\bwww\.){_REST}"
    # Chat apps also make links of bare addresses, and of names in any script.
    r"|(?:(?<![\w.@-])(?:[\w.+-]{1,64}@)?(?:[a-z0-9-]{1,63}\.){1,8}|(?<=[^\x00-\x7f])\.)"
    rf"(?:[a-z]{{2,24}}|рф|中国|(?<=\d\.)\d{{1,3}}(?=[:/]))(?![a-z0-9])(?:[:/?#]{_REST})?"
    rf"|(?<![\w.])\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?!\.?\d)(?:[:/]{_REST})?",
    re.IGNORECASE | re.ASCII,
)
_FILE_NAME = re.compile(r"[\w-]*\.(?:pdf|txt|csv|json|ya?ml|docx?|xlsx?|png|jpe?g|exe|msi|dmg|ini|js|log)", re.I)
_RUN_TOGETHER = re.compile(r"([\w-]*\.)([A-Z][a-z]*)")  # two sentences with no space between them
_EMPTY_BRACKETS = re.compile(r" \(\)(?=\W?(?:\s|$))")
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]\n]{0,200})\]\(([^()\s]{0,2000})\)")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?=\s)|(?<=[。！？\n])")
_CLAUSE_END = re.compile(r"[,;:，；：]|\s[-–—]\s")
# How receipts and notices begin, on channels that have no bold, and what looks like them.
_MARKS = re.compile("[✅✔✓☑🗸🗹❎🟢⏳⌛⚠👤👥❌✖]\ufe0f? ?")


def tidy(text: str, sources: Iterable[str]) -> str:
    """Without a receipt's marks, or any link that is in no source."""
    return without_links(_MARKDOWN_LINK.sub(r"\1 (\2)", _MARKS.sub("", text[:MAX_PROSE_CHARS])), sources)


def without_links(text: str, sources: Iterable[str]) -> str:
    def keep(match: re.Match[str]) -> str:
        link = match[0].rstrip(".,;:!?")
        if _bare(link) in known or _FILE_NAME.fullmatch(link):
            return match[0]
        halves = _RUN_TOGETHER.fullmatch(link)
        return (" ".join(halves.groups()) if halves else "") + match[0][len(link) :]

    if not _LINK.search(text):
        return text.strip()
    known = {_bare(link) for source in sources for link in _LINK.findall(source)}
    known |= {link.partition("/")[0] for link in known}
    return _EMPTY_BRACKETS.sub("", _LINK.sub(keep, text)).strip()


def emails_in(text: str) -> list[str]:
    return [link for link in _LINK.findall(text) if "@" in link and "/" not in link] if "@" in text else []


def _bare(link: str) -> str:
    return link.casefold().rstrip(".,;:!?/").removeprefix("https://").removeprefix("http://")


def without_source_lines(text: str, label: str) -> str:
    """Only code names sources. `label` is what it begins such a line with."""
    lines = text.splitlines()
    return "\n".join(line for line in lines if not (label and line.lstrip(" *_").startswith(label))).strip()


def without_claims(text: str, wording: Wording, articles: Sequence[str], looked_up: bool) -> str:
    """Less each sentence that announces a refund, a ticket or a transfer. Best effort.

    A model may pass on what a look-up or an article says has happened. It may never say that it has acted itself.
    """

    def is_claim(sentence: str) -> bool:
        for clause in _CLAUSE_END.split(sentence):
            if wording.finds("condition", clause):  # it holds for what follows, too
                return False
            if wording.finds("claim", clause):
                return True
            if not looked_up and wording.finds("happening", clause):
                return not is_drawn_from(sentence, articles, share=0.9)
        return False

    sentences = _SENTENCE_END.split(text)
    kept = [sentence for sentence in sentences if not is_claim(sentence)]
    if kept == sentences:
        return text
    return "".join(sentence for sentence in kept if not 0 < len(sentence.strip()) <= CHEER_CHARS).strip()


def is_drawn_from(text: str, sources: Iterable[str], share: float = DRAWN_SHARE) -> bool:
    words = set(terms(text))
    return any(len(words.intersection(terms(source))) > share * len(words) for source in sources)
