"""Any text to checked JSON."""

from engine.documents.extractor import Extractor
from engine.documents.files import Unreadable, file_text
from engine.documents.inquiry import Extraction
from engine.documents.layout import lay_out

__all__ = ["Extraction", "Extractor", "Unreadable", "file_text", "lay_out"]
