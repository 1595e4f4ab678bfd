"""Running one ONNX graph."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bugcast.errors import InputError
from bugcast.model.manifest import GraphInfo
from bugcast.work import cores

Floats = NDArray[np.float64]

_ROWS = 2048
_ROWS_WITH_TOKENS = 256


def onnxruntime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def token_ids(sequences: Sequence[Sequence[str]], ids: Mapping[str, int], most: int) -> NDArray[np.int32]:
    """One row for each sequence, padded with 0 to the longest."""
    table = np.zeros((len(sequences), max(min(max(map(len, sequences), default=0), most), 1)), np.int32)
    for row, words in zip(table, sequences, strict=True):
        row[: len(words)] = [ids.get(word, 1) for word in words[:most]]
    return table


def vocabulary_ids(vocabulary: Sequence[str]) -> dict[str, int]:
    return {word: number for number, word in enumerate(vocabulary, 2)}


class Graph:
    def __init__(self, info: GraphInfo, data: bytes, label: str = "the model") -> None:
        self.info, self.data, self._label = info, data, label

    def __reduce__(self) -> tuple[type["Graph"], tuple[GraphInfo, bytes, str]]:
        return Graph, (self.info, self.data, self._label)

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.data + repr(self.info).encode()).digest()[:8]

    def run(self, features: NDArray[Any], tokens: Sequence[Sequence[str]] = ()) -> Floats:
        """One number for each row of `features`, whose columns are `info.features`."""
        result = np.zeros(len(features))
        with_tokens = bool(self.info.max_tokens)
        # Rows of like length go together, to waste little on padding.
        order = np.argsort([len(words) for words in tokens], kind="stable") if with_tokens else np.arange(len(features))
        step = _ROWS_WITH_TOKENS if with_tokens else _ROWS
        batches = [order[start : start + step] for start in range(0, len(order), step)]

        def run_batch(session: Any, rows: NDArray[np.intp]) -> None:
            inputs: dict[str, NDArray[Any]] = {"features": features[rows].astype(np.float32, copy=False)}
            if with_tokens:
                inputs["tokens"] = token_ids([tokens[row] for row in rows], self._ids, self.info.max_tokens)
            result[rows] = session.run(None, inputs)[0].reshape(len(rows))

        try:
            if len(batches) == 1:
                run_batch(self._session, batches[0])
            elif batches:
                with ThreadPoolExecutor(cores()) as threads:
                    list(threads.map(partial(run_batch, self._session), batches))
        except Exception as error:  # onnxruntime's errors share no base class
            raise InputError(f"{self._label} is damaged: {' '.join(str(error).split())[:200]}") from None
        if not np.isfinite(result).all():
            raise InputError(f"{self._label} is damaged: it gives numbers that are not finite")
        return result

    @cached_property
    def _ids(self) -> dict[str, int]:
        return vocabulary_ids(self.info.vocabulary)

    @cached_property
    def _session(self) -> Any:
        runtime = onnxruntime()
        options = runtime.SessionOptions()
        options.log_severity_level = 4
        # One thread sums in one order, so a unit gets the same number alone, in a batch and on any machine.
        options.intra_op_num_threads = 1
        options.add_session_config_entry("session.load_model_format", "ONNX")
        return runtime.InferenceSession(self.data, options, providers=["CPUExecutionProvider"])
