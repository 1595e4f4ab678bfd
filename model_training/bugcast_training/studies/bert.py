"""A pretrained BERT-family encoder, frozen, with its vectors cached."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from bugcast.model.runtime import onnxruntime
from bugcast.support.cache import Cache
from bugcast.support.errors import BugcastError
from bugcast_training.extras import needs_extra
from bugcast_training.studies.samples import Array

_MOST_PIECES = 128  # what this encoder was trained on


@cache
def load_encoder(name: str) -> tuple[Any, Any]:
    """By its name on the Hugging Face hub, or from a folder with the same two files."""
    with needs_extra("studies"):
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer

    try:
        words, weights = (
            str(Path(name, file)) if Path(name).is_dir() else hf_hub_download(name, file)
            for file in ("tokenizer.json", "onnx/model.onnx")
        )
        tokenizer, runtime = Tokenizer.from_file(words), onnxruntime()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 2
        session = runtime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # three libraries, whose errors share no base class
        raise BugcastError(f"could not load the encoder {name}: {' '.join(str(error).split())[:200]}") from None
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer, session


def encode(name: str, texts: Sequence[str], most_pieces: int, store: Cache) -> list[Array]:
    """One vector for each of the first word pieces of each text."""
    keys = [hashlib.sha256(f"{name} {most_pieces} {text}".encode()).digest() for text in texts]
    known = store.get("vectors", keys)
    for key, text in zip(keys, texts, strict=True):
        if key not in known:
            vectors = _vectors(name, text, most_pieces).astype(np.float16)
            known[key] = len(vectors).to_bytes(4) + vectors.tobytes()
            store.put("vectors", {key: known[key]})
    return [np.frombuffer(known[key], np.float16, offset=4).reshape(int.from_bytes(known[key][:4]), -1) for key in keys]


def _vectors(name: str, text: str, most_pieces: int) -> Array:
    tokenizer, session = load_encoder(name)
    first, *pieces, last = tokenizer.encode(text).ids
    step, found = _MOST_PIECES - 2, []
    for start in range(0, max(min(len(pieces), most_pieces * step // _MOST_PIECES), 1), step):
        ids = np.array([[first, *pieces[start : start + step], last]], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        found.append(session.run(None, {each.name: given[each.name] for each in session.get_inputs()})[0][0])
    return np.concatenate(found)
