"""Turn texts into vectors with a pretrained encoder of the BERT family. It is frozen, so its vectors are cached."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bugcast.model.runtime import onnxruntime
from bugcast.support.cache import Cache
from bugcast.support.errors import BugcastError
from bugcast_training.extras import needs_extra
from bugcast_training.studies.samples import Array

_WINDOW = 128  # The encoder was trained on this many word pieces at a time, with its start and end markers.
_TEXT_PIECES_PER_WINDOW = _WINDOW - 2
_CACHE_KIND = "vectors"
_COUNT_BYTES = 4


class _Encoder(NamedTuple):
    tokenizer: Any
    session: Any


def piece_vectors(encoder_name: str, texts: Sequence[str], most_pieces: int, store: Cache) -> list[Array]:
    """Return, for each text, a vector for each of its first word pieces."""
    keys = [hashlib.sha256(f"{encoder_name} {most_pieces} {text}".encode()).digest() for text in texts]
    packed = store.get(_CACHE_KIND, keys)
    for key, text in zip(keys, texts, strict=True):
        if key not in packed:
            packed[key] = _pack(_encode(_load_encoder(encoder_name), text, most_pieces))
            store.put(_CACHE_KIND, {key: packed[key]})
    return [_unpack(packed[key]) for key in keys]


@cache
def _load_encoder(name: str) -> _Encoder:
    """Load an encoder by its name on the Hugging Face hub, or from a folder that has the same two files."""
    with needs_extra("studies"):
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer

    def local_path(file: str) -> str:
        return str(Path(name, file)) if Path(name).is_dir() else hf_hub_download(name, file)

    try:
        tokenizer_path = local_path("tokenizer.json")
        model_path = local_path("onnx/model.onnx")
        tokenizer = Tokenizer.from_file(tokenizer_path)
        runtime = onnxruntime()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 2
        session = runtime.InferenceSession(model_path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # The errors of these three libraries share no base class.
        cause = " ".join(str(error).split())[:200]
        raise BugcastError(f"could not load the encoder {name}: {cause}") from None
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return _Encoder(tokenizer, session)


def _encode(encoder: _Encoder, text: str, most_pieces: int) -> Array:
    """Encode a text one window at a time. The markers of each window count towards `most_pieces`."""
    start_marker, *pieces, end_marker = encoder.tokenizer.encode(text).ids
    most_text_pieces = most_pieces * _TEXT_PIECES_PER_WINDOW // _WINDOW
    # Even an empty text gets one window, which holds only the markers.
    end = max(min(len(pieces), most_text_pieces), 1)
    windows = []
    for start in range(0, end, _TEXT_PIECES_PER_WINDOW):
        window_pieces = pieces[start : start + _TEXT_PIECES_PER_WINDOW]
        ids = np.array([[start_marker, *window_pieces, end_marker]], np.int64)
        available = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        inputs = {wanted.name: available[wanted.name] for wanted in encoder.session.get_inputs()}
        hidden_states = encoder.session.run(None, inputs)[0]
        windows.append(hidden_states[0])
    return np.concatenate(windows)


def _pack(vectors: Array) -> bytes:
    """Write the number of vectors, and then their values at half precision."""
    return len(vectors).to_bytes(_COUNT_BYTES) + vectors.astype(np.float16).tobytes()


def _unpack(data: bytes) -> Array:
    vector_count = int.from_bytes(data[:_COUNT_BYTES])
    return np.frombuffer(data, np.float16, offset=_COUNT_BYTES).reshape(vector_count, -1)
