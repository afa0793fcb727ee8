"""Texts as unit vectors whose dot product says how alike they are in meaning. All zeros means "cannot tell"."""

import asyncio
import logging
import os
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
from cachetools import LRUCache

from engine.knowledge.cache import Cache, Floats, fingerprint, pack, unpack
from engine.knowledge.cues import without_codes
from engine.knowledge.encoders import Encoder, Source, models_folder, open_encoder
from engine.knowledge.survey import Survey, background

log = logging.getLogger(__name__)

PROBE = "ready"  # a model that loads may still fail on its first text
MOST_THREADS = 4  # the event loop could not keep more of them busy
RECENT_TEXTS = 2_048  # so that a turn embeds its message once, however many turns are under way


class Embedder:
    """Runs the model on threads of its own. Without a model, vectors have no dimensions and words decide alone."""

    def __init__(self, name: str, desk_folder: Path) -> None:
        self.notice: str | None = None
        self.version = "none"
        self.background = np.zeros((len(background()), 0), np.float32)
        self._survey: Survey | None = None
        self._worker = ThreadPoolExecutor(min(os.process_cpu_count() or 1, MOST_THREADS), "embeddings")
        self._recent: LRUCache[str, Future[Floats]] = LRUCache(RECENT_TEXTS)
        if name.casefold() == "none":
            self.notice = "`models.embeddings` is `none`, so messages are matched by their words alone."
        else:
            self._start(Source.of(name, desk_folder))

    def _start(self, source: Source) -> None:
        """Waits for the model only the first time that this user runs it."""
        self._encoder = self._worker.submit(self._open, source)
        surveys = Cache(models_folder())
        stored = surveys.read(source.version)
        if stored is None:
            if (encode := self._encoder.result()) is None:
                return
            stored = {"background": np.array([encode(text) for text in background()])}
            surveys.write(source.version, stored)
        self._encoder.add_done_callback(self._report_late_failure)
        self.version = source.version
        self._survey = survey = Survey(stored["background"])
        sentences = zip(background(), stored["background"], strict=True)
        self.background = np.array([survey.refine(vector) * survey.worth_encoding(text) for text, vector in sentences])

    def _open(self, source: Source) -> Encoder | None:
        try:
            encode = open_encoder(source)
            encode(PROBE)
        except Exception as error:  # the hub, the runtime and the tokenizer each have errors of their own
            cause = str(error).partition("\n")[0] or type(error).__name__
            self.notice = (
                f"The embedding model {source.name} could not be downloaded or loaded, "
                f"so messages are matched by their words alone. The cause: {cause}"
            )
            return None
        return encode

    def _report_late_failure(self, _: object) -> None:
        """Whoever shows the notice at the start has looked by now."""
        if self.notice:
            log.warning(self.notice)

    @property
    def no_meaning(self) -> Floats:
        return np.zeros(self.background.shape[1], np.float32)

    async def embed(self, text: str) -> Floats:
        if self._survey is None:
            return self._vector(text)
        if (vector := self._recent.get(text)) is None:
            vector = self._recent[text] = self._worker.submit(self._vector, text)
        # The shield keeps a dropped turn from cancelling what another may be waiting for.
        return vector.result() if vector.done() else await asyncio.shield(asyncio.wrap_future(vector))

    def embed_all(self, texts: Sequence[str]) -> Floats:
        """Blocks, and uses every core."""
        with ThreadPoolExecutor(os.process_cpu_count()) as pool:
            return self._stack(list(pool.map(self._vector, texts)))

    def embed_changed(self, texts: Sequence[str], cache: Cache, name: str) -> Floats:
        """Like `embed_all`, but takes what it can from the last call under this name."""
        keys = [fingerprint(text) for text in texts]
        known: dict[str, Floats] = {}
        if stored := cache.read(name, self.version):
            stored_keys = unpack(stored["texts"], list[str])
            if stored_keys == keys:
                return stored["vectors"]
            known.update(zip(stored_keys, stored["vectors"], strict=True))
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        known.update(zip(missing, self.embed_all(list(missing.values())), strict=True))
        vectors = self._stack([known[key] for key in keys])
        if self.notice is None:
            cache.write(name, {"texts": pack(keys), "vectors": vectors}, self.version)
        return vectors

    def close(self) -> None:
        self._worker.shutdown(wait=False)

    def _vector(self, text: str) -> Floats:
        text = without_codes(text)
        if self._survey and self._survey.worth_encoding(text) and (encode := self._encoder.result()):
            return self._survey.refine(encode(text))
        return self.no_meaning

    def _stack(self, vectors: list[Floats]) -> Floats:
        return np.array(vectors, np.float32).reshape(len(vectors), self.background.shape[1])
