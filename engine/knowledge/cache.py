"""Arrays kept on disk under a fingerprint of what they were made from. Losing them only costs time."""

import hashlib
import logging
import os
import uuid
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

log = logging.getLogger(__name__)

ENTRIES_KEPT = 8  # of one name: a desk has one in use for each audience

type Floats = NDArray[np.float32]
type Arrays = dict[str, NDArray[Any]]


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts)).hexdigest()[:32]


def pack(value: object) -> NDArray[np.uint8]:
    """Text and structs as an array, since nothing is ever unpickled."""
    return np.frombuffer(msgspec.msgpack.encode(value), np.uint8)


def unpack(array: NDArray[np.uint8], shape: Any) -> Any:
    return msgspec.msgpack.decode(array.data, type=shape)


class Cache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # What another version of this package learnt is of no use to this one.
        package = sorted(Path(__file__).parent.glob("*.*"))
        self._version = fingerprint(*(file.read_bytes() for file in package))

    def get(self, name: str, source: object, make: Callable[[], Arrays]) -> Arrays:
        """What `make` returned for the same `source`, if that was one of the last few."""
        entry = f"{name}-{fingerprint(source)}"
        arrays = self.read(entry)
        if arrays is None:
            arrays = make()
            self.write(entry, arrays)
            with suppress(OSError):  # another worker got there first
                for old in sorted(self._folder.glob(f"{name}-*.npz"), key=os.path.getmtime)[:-ENTRIES_KEPT]:
                    old.unlink()
        return arrays

    def read(self, name: str, key: str = "") -> Arrays | None:
        try:
            with (self._folder / f"{name}.npz").open("rb") as file, np.load(file) as stored:
                if stored["key"] == self._version + key:
                    return {part: stored[part] for part in stored.files if part != "key"}
        except OSError, ValueError, EOFError, KeyError, zipfile.BadZipFile:
            pass
        return None

    def write(self, name: str, arrays: Arrays, key: str = "") -> None:
        draft = self._folder / f"{uuid.uuid4().hex}.npz"  # other workers may be reading or writing too
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            np.savez(draft, allow_pickle=False, key=self._version + key, **arrays)
            draft.replace(self._folder / f"{name}.npz")
        except OSError as error:
            log.warning("What was learnt cannot be kept for the next start: %s", error)
