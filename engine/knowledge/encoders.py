"""Finding, downloading and running the embedding model that `models.embeddings` names.

The libraries here are slow to import, so each is imported on a worker's thread, and only if it is needed.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from engine.knowledge.cache import Floats, fingerprint
from tasks import jsonio
from tasks.desk import Models

type Encoder = Callable[[str], Floats]
"""Takes one text at a time. On a CPU a batch is no quicker, and a quantized model lets its texts alter each other."""

DEFAULT_MODEL: str = Models.model_fields["embeddings"].default
MODEL_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
MAX_TOKENS = 128  # what sentence models are trained on


@dataclass(frozen=True, slots=True)
class Source:
    """Where a model comes from."""

    name: str
    folder: Path | None
    version: str

    @classmethod
    def of(cls, name: str, desk_folder: Path) -> Source:
        folder = desk_folder / os.path.expanduser(name)  # noqa: PTH111  (Path's own raises for an unknown user)
        if not folder.is_dir():
            return cls(name, None, fingerprint(name))
        stats = [(folder / file).stat() for file in MODEL_FILES if (folder / file).is_file()]
        return cls(name, folder, fingerprint(name, [(stat.st_size, stat.st_mtime_ns) for stat in stats]))


def models_folder() -> Path:
    """Where downloaded models stay, for all of this user's desks."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "frontdesk" / "models"


@lru_cache(maxsize=2)  # a reloaded desk keeps its model
def open_encoder(source: Source) -> Encoder:
    """Load a model, downloading it on its first use. Raises whatever the libraries raise."""
    if source.folder:
        return _from_folder(source.folder)
    # fastembed does not list the default model, and importing it would take half of a warm start.
    return _from_folder(_default_model()) if source.name == DEFAULT_MODEL else _from_fastembed(source.name)


def _default_model() -> Path:
    folder = models_folder() / DEFAULT_MODEL
    for file in ("tokenizer.json", MODEL_FILES[0]):
        if not (folder / file).is_file():
            from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

            # With no network this fails at once, where the download would try again for half a minute.
            get_hf_file_metadata(hf_hub_url(DEFAULT_MODEL, file))
            hf_hub_download(DEFAULT_MODEL, file, local_dir=folder)
    return folder


def _from_folder(folder: Path) -> Encoder:
    import onnxruntime
    from tokenizers import Tokenizer

    file = next((folder / name for name in MODEL_FILES if (folder / name).is_file()), None)
    if file is None or not (folder / "tokenizer.json").is_file():
        raise FileNotFoundError(f"{folder} must hold tokenizer.json and model.onnx")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more would spin beside the event loop
    session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    wanted = [given.name for given in session.get_inputs()]
    settings = Tokenizer.from_file(str(folder / "tokenizer.json"))
    settings.padding = settings.truncation = None
    tokenizer = settings.compile()
    pooling = folder / "1_Pooling" / "config.json"
    first_only = pooling.is_file() and jsonio.loads(pooling.read_bytes()).get("pooling_mode_cls_token")

    def encode(text: str) -> Floats:
        *ids, end = tokenizer.encode(text).ids
        row = np.array([[*ids[: MAX_TOKENS - 1], end]], np.int64)
        inputs = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        tokens = np.atleast_2d(session.run(None, {name: inputs[name] for name in wanted})[0][0])
        return np.asarray(tokens[0] if first_only else tokens.mean(axis=0), np.float32)

    return encode


def _from_fastembed(name: str) -> Encoder:
    from fastembed import TextEmbedding

    model = TextEmbedding(name, cache_dir=str(models_folder()), threads=1)
    return lambda text: np.asarray(next(iter(model.embed(text))), np.float32)
