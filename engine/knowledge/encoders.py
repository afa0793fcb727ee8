"""Finding, downloading and running the embedding model that `models.embeddings` names."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np

from engine.knowledge.cache import Floats

Encoder: TypeAlias = Callable[[Sequence[str]], Floats]

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MODEL_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
MAX_TOKENS = 128  # what sentence models are trained on


def models_folder() -> Path:
    """Where downloaded models stay, for all of this user's desks."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "frontdesk" / "models"


def open_encoder(name: str, desk_folder: Path) -> Encoder:
    """Load a model, downloading it if this is its first use. Raises whatever the libraries raise."""
    if (desk_folder / name).is_dir():
        return _from_folder(desk_folder / name)
    # fastembed takes longer to import than the rest of a warm start, and does not list the default model.
    return _from_folder(_default_model()) if name == DEFAULT_MODEL else _from_fastembed(name)


def _default_model() -> Path:
    folder = models_folder() / DEFAULT_MODEL
    for file in ("tokenizer.json", MODEL_FILES[0]):
        if not (folder / file).is_file():
            from huggingface_hub import hf_hub_download  # slow to import

            hf_hub_download(DEFAULT_MODEL, file, local_dir=folder)
    return folder


def _from_folder(folder: Path) -> Encoder:
    import onnxruntime  # these two are slow to import
    from tokenizers import Tokenizer

    file = next((folder / name for name in MODEL_FILES if (folder / name).is_file()), None)
    if file is None or not (folder / "tokenizer.json").is_file():
        raise FileNotFoundError(f"{folder} must hold tokenizer.json and model.onnx")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    wanted = [given.name for given in session.get_inputs()]
    editable = Tokenizer.from_file(str(folder / "tokenizer.json"))
    editable.padding = editable.truncation = None
    tokenizer = editable.compile()

    def encode_one(text: str) -> Floats:
        ids = list(tokenizer.encode(text).ids)
        row = np.array([ids[:-1][: MAX_TOKENS - 1] + ids[-1:]], np.int64)
        inputs = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        vector: Floats = session.run(None, {name: inputs[name] for name in wanted})[0][0].mean(axis=0)
        return vector

    return lambda texts: np.stack([encode_one(text) for text in texts])


def _from_fastembed(name: str) -> Encoder:
    from fastembed import TextEmbedding  # slow to import

    model = TextEmbedding(name, cache_dir=str(models_folder()))
    return lambda texts: np.array(list(model.embed(list(texts), batch_size=32)), np.float32)
