"""What a desk knows without a language model: which task a message asks for, and which article answers it."""

from engine.knowledge.articles import Article, Passage
from engine.knowledge.knowledge import Knowledge, Scope
from engine.knowledge.triage import Triage

__all__ = ["Article", "Knowledge", "Passage", "Scope", "Triage"]
