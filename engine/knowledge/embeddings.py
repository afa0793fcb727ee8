"""Texts as unit vectors whose dot product says how alike they are in meaning. All zeros means "cannot tell"."""

import asyncio
import logging
import os
import re
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from cachetools import LRUCache

from engine.knowledge.cache import Arrays, Cache, Floats, fingerprint, pack, unpack
from engine.knowledge.encoders import Encoder, Source, models_folder, open_encoder

log = logging.getLogger(__name__)

LETTERS = re.compile(r"[^\W\d_]")
NOT_LATIN = re.compile(r"[^\W\d_\u0000-\u024f\u1e00-\u1eff]")
RECENT_TEXTS = 2_048  # so that a turn embeds its message once, however many turns are under way
UNRELATED_CHINESE = ("退款", "猫狗")  # one and the same to a model that has no such characters


@cache
def background() -> list[list[str]]:
    """Sentences that ask for no task, by language."""
    blocks = Path(__file__).with_name("background.txt").read_text(encoding="utf-8").split("\n\n")
    return [block.splitlines() for block in blocks if not block.startswith("#")]


class Embedder:
    """Runs the model on a thread of its own. Without a model, vectors have no dimensions and words decide alone."""

    def __init__(self, name: str, desk_folder: Path) -> None:
        self.notice: str | None = None
        self.version = "none"
        self._worker = ThreadPoolExecutor(1, "embeddings")
        self._recent: LRUCache[str, Future[Floats]] = LRUCache(RECENT_TEXTS)
        self._encoder: Future[Encoder | None] | None = None
        self._accents = np.zeros((0, 0), np.float32)
        self._latin_only = False
        self.background = np.zeros((sum(map(len, background())), 0), np.float32)
        if name.casefold() == "none":
            self.notice = "`models.embeddings` is `none`, so messages are matched by their words alone."
        else:
            self._start(Source.of(name, desk_folder))

    def _start(self, source: Source) -> None:
        """Waits for the model only the first time that it is used."""
        self._encoder = self._worker.submit(self._open, source)
        surveys = Cache(models_folder())
        survey = surveys.read(source.version)
        if survey is None:
            if (encode := self._encoder.result()) is None:
                return
            survey = _survey(encode)
            surveys.write(source.version, survey)
        self.version = source.version
        self._accents, self._latin_only = survey["accents"], bool(survey["latin_only"])
        texts = [text for block in background() for text in block]
        self.background = self._refine(survey["background"] * [[self._can_read(text)] for text in texts])

    def _open(self, source: Source) -> Encoder | None:
        try:
            encode = open_encoder(source)
            encode("ready")
        except Exception as error:  # the hub, the runtime and the tokenizer each have errors of their own
            cause = str(error).partition("\n")[0] or type(error).__name__
            self.notice = (
                f"The embedding model {source.name} could not be downloaded or loaded, "
                f"so messages are matched by their words alone. The cause: {cause}"
            )
            return None
        return encode

    async def embed(self, text: str) -> Floats:
        if self._encoder is None or not self._can_read(text):
            return self._nothing()
        if (vector := self._recent.get(text)) is None:
            vector = self._recent[text] = self._worker.submit(self._vector, text)
        # The shield keeps a dropped turn from cancelling what another may be waiting for.
        return vector.result() if vector.done() else await asyncio.shield(asyncio.wrap_future(vector))

    def embed_all(self, texts: Sequence[str]) -> Floats:
        """Blocks, and uses every core."""
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            vectors = list(pool.map(self._vector, texts))
        return np.array(vectors, np.float32).reshape(len(texts), self._accents.shape[1])

    def embed_changed(self, texts: Sequence[str], cache: Cache, name: str) -> Floats:
        """Like `embed_all`, but takes what it can from the last call under this name."""
        keys = [fingerprint(text) for text in texts]
        stored = cache.read(name, self.version)
        known = dict(zip(unpack(stored["texts"], list[str]), stored["vectors"], strict=True)) if stored else {}
        if stored and unpack(stored["texts"], list[str]) == keys:
            return stored["vectors"]
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        known.update(zip(missing, self.embed_all(list(missing.values())), strict=True))
        vectors = np.array([known[key] for key in keys], np.float32).reshape(len(texts), self._accents.shape[1])
        if self.notice is None:
            cache.write(name, {"texts": pack(keys), "vectors": vectors}, self.version)
        return vectors

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)

    def _vector(self, text: str) -> Floats:
        encode = self._encoder.result() if self._encoder and self._can_read(text) else None
        return self._refine(encode(text.encode(errors="replace").decode())) if encode else self._nothing()

    def _nothing(self) -> Floats:
        return np.zeros(self._accents.shape[1], np.float32)

    def _can_read(self, text: str) -> bool:
        """To an English model all Chinese looks alike, which would make anything match anything."""
        letters = len(LETTERS.findall(text))
        return len(NOT_LATIN.findall(text)) * 6 < letters if self._latin_only else letters > 0

    def _refine(self, vectors: Floats) -> Floats:
        """Less what all sentences of a language share, so that unrelated ones score near zero under any model."""
        return _unit(vectors - vectors @ self._accents.T @ self._accents)


def _survey(encode: Encoder) -> Arrays:
    """What the model makes of the background sentences, and whether it reads more than the Latin alphabet."""
    blocks = [_unit(np.array([encode(text) for text in block])) for block in background()]
    first, second = (_unit(encode(text)) for text in UNRELATED_CHINESE)
    accents = np.linalg.qr(np.array([block.mean(axis=0) for block in blocks]).T).Q.T
    return {"background": np.concatenate(blocks), "accents": accents, "latin_only": np.array(first @ second > 0.999)}


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), np.float32)
