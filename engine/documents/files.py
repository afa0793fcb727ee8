"""The text of one file: plain, mail, PDF or Word."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from email import message_from_bytes, policy
from importlib.util import find_spec
from io import BytesIO
from pathlib import PurePath
from typing import Any
from zipfile import ZipFile

MAX_FILE_BYTES = 20_000_000
MAX_CHARACTERS = 1_000_000
MAX_UNPACKED_BYTES = 100_000_000  # a Word file is an archive, and a small one can unpack to gigabytes
PAGE_BREAK = "\n\f"
SAVE_AS = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), ".docx"),
    **dict.fromkeys((".xls", ".xlsx", ".ods", ".numbers"), "CSV"),
    **dict.fromkeys((".ppt", ".pptx"), "PDF"),
    ".msg": ".eml",
}
WORD_MARGINS = ("header", "footer", "footnotes", "endnotes")
MAIL_HEADERS = ("From", "To", "Cc", "Date", "Subject")


class Unreadable(ValueError):
    """The message names the cause, in words for the person who supplied the file."""


def file_text(name: str, data: bytes) -> str:
    """Blocks while a PDF or Word file is parsed. Raises Unreadable."""
    if len(data) > MAX_FILE_BYTES:
        raise Unreadable(f"the file is larger than {MAX_FILE_BYTES // 1_000_000} MB")
    suffix = PurePath(name).suffix.lower()
    if suffix in SAVE_AS:
        raise Unreadable(f"{suffix} files are not read; save it as {SAVE_AS[suffix]}")
    if suffix == ".pdf":
        return _parsed("PDF", "pypdf", _pdf_pages(data), PAGE_BREAK)
    if suffix == ".docx":
        return _parsed("Word", "docx", _word_paragraphs(data), "\n")
    if suffix == ".eml":
        return _parsed("mail", "email", _mail_lines(data), "\n")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise Unreadable("the file is not UTF-8 text, PDF or Word, or holds a NUL; save text as UTF-8")
    return text


def _parsed(kind: str, library: str, pieces: Iterator[str], joint: str) -> str:
    if find_spec(library) is None:
        raise Unreadable(f"reading {kind} files needs an extra. In Frontdesk's folder: pip install '.[documents]'")
    read, size = [], 0
    try:
        for piece in pieces:
            read.append(piece)
            size += len(piece)
            if size > MAX_CHARACTERS:
                raise Unreadable(f"the text is longer than {MAX_CHARACTERS:,} characters")
    except Unreadable:
        raise
    except Exception as error:  # on a damaged file these parsers raise almost anything
        raise Unreadable(f"the file is damaged, locked or not a {kind} file ({error})") from error
    return joint.join(read)


def _mail_lines(data: bytes) -> Iterator[str]:
    mail = message_from_bytes(data.removeprefix(BOM_UTF8), policy=policy.default)
    yield from (f"{name}: {mail[name]}" for name in MAIL_HEADERS if name in mail)
    yield from (f"Attached, and not read: {part.get_filename()}" for part in mail.iter_attachments())
    if body := mail.get_body(("plain", "html")):
        yield "\n" + body.get_payload(decode=True).decode(body.get_content_charset("utf-8"))  # type: ignore[union-attr]


def _pdf_pages(data: bytes) -> Iterator[str]:
    from pypdf import PdfReader  # an extra

    for number, page in enumerate(PdfReader(BytesIO(data)).pages, start=1):
        text = page.extract_text()
        if not text.strip() and page.images:
            raise Unreadable(f"page {number} is only a picture; run text recognition (OCR) on the file first")
        yield "\n".join([text, *_filled_in(page)])


def _filled_in(page: Any) -> Iterator[str]:
    """What was typed into a PDF form is not part of its page's text."""
    for annotation in page.annotations or ():
        widget = annotation.get_object()
        field = widget if "/T" in widget or "/Parent" not in widget else widget["/Parent"]
        if widget.get("/Subtype") == "/Widget" and field.get("/FT") != "/Sig" and "/V" in field and field["/V"]:
            yield f"{field.get('/TU') or field.get('/T')}: {str(field['/V']).removeprefix('/')}"


def _word_paragraphs(data: bytes) -> Iterator[str]:
    from docx import Document  # an extra
    from docx.oxml import parse_xml

    with ZipFile(BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Unreadable(f"the file unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000} MB")
    document = Document(BytesIO(data))
    margins = [link.target_part for link in document.part.rels.values() if link.reltype.endswith(WORD_MARGINS)]
    for root in (document.element.body, *(parse_xml(part.blob) for part in margins)):
        yield from _word_lines(root)


def _word_lines(element: Any) -> Iterator[str]:
    """Walks the XML, since python-docx's own lists leave out text boxes, content controls and tracked insertions."""
    for child in element:
        match str(child.tag).rpartition("}")[2]:
            case "tr":
                yield " | ".join(" ".join(_word_lines(cell)) for cell in child if cell.tag.endswith(("}tc", "}sdt")))
            case "p":
                yield "".join(_word_lines(child))
            case "t":
                yield child.text or ""
            case "tab" | "br" | "cr" | "noBreakHyphen":
                yield str(child)
            case "txbxContent":
                yield "".join(f"\n{line}" for line in _word_lines(child)) + "\n"
            case "Fallback" | "pPr" | "del" | "moveFrom":  # copies for old readers, formatting, and deleted text
                pass
            case _:
                yield from _word_lines(child)
