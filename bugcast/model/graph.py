"""Running one ONNX graph."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bugcast.model.manifest import GraphInfo
from bugcast.model.words import Keys, Words, keys_of
from bugcast.support.arrays import Floats
from bugcast.support.errors import BugcastError
from bugcast.support.limits import MAX_GRAPH_MEMORY
from bugcast.support.workers import cores

TokenIds = NDArray[np.int32]

_VECTOR = 16
_MOST_THREADS = 8
_ROWS = 256


@cache
def onnxruntime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    # A few bytes of graph can ask for any amount of memory, so every session draws on this one bounded pool.
    place = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    onnxruntime.create_and_register_allocator(place, onnxruntime.OrtArenaCfg({"max_mem": MAX_GRAPH_MEMORY}))
    return onnxruntime


def chance_of(log_odds: Floats | float) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds)), np.float64)


class Graph:
    def __init__(self, info: GraphInfo, data: bytes, label: str = "the model") -> None:
        self.info, self.data, self._label = info, data, label

    def __reduce__(self) -> tuple[type["Graph"], tuple[GraphInfo, bytes, str]]:
        return Graph, (self.info, self.data, self._label)

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.data + repr(self.info).encode()).digest()[:8]

    def encode(self, words: Words) -> TokenIds | None:
        return words.ids(self._vocabulary, self.info.max_tokens) if self.info.max_tokens else None

    def run(self, features: NDArray[Any], tokens: TokenIds | None = None) -> Floats:
        """One number for each row of `features`, whose columns are `info.features`."""
        result = np.zeros(len(features))
        ids = tokens if self.info.max_tokens else None
        lengths = np.zeros(len(features), np.intp) if ids is None else np.count_nonzero(ids, axis=1)
        order = np.argsort(lengths, kind="stable")  # rows of like length go together, to waste little on padding
        batches = [order[start : start + _ROWS] for start in range(0, len(order), _ROWS)]

        def run_batch(session: Any, rows: NDArray[np.intp]) -> None:
            # Whole vectors only: the odd few would be rounded differently, and a score would depend on its batch.
            filled = np.resize(rows, -(-len(rows) // _VECTOR) * _VECTOR)
            inputs: dict[str, NDArray[Any]] = {"features": features[filled].astype(np.float32, copy=False)}
            if ids is not None:
                inputs["tokens"] = ids[filled, : max(lengths[rows[-1]], 2)]  # a single column would be, too
            result[rows] = session.run(None, inputs)[0].reshape(len(filled))[: len(rows)]

        try:
            if len(batches) == 1:
                run_batch(self._session, batches[0])
            elif batches:
                with ThreadPoolExecutor(min(cores(), _MOST_THREADS)) as threads:
                    list(threads.map(partial(run_batch, self._session), batches))
        except Exception as error:  # onnxruntime's errors share no base class
            if "Available memory" in str(error):
                raise BugcastError(f"{self._label} asks for more than {MAX_GRAPH_MEMORY >> 30} GiB of memory") from None
            raise BugcastError(f"{self._label} is damaged: {' '.join(str(error).split())[:200]}") from None
        if not np.isfinite(result).all():
            raise BugcastError(f"{self._label} is damaged: it gives numbers that are not finite")
        return result

    @cached_property
    def _vocabulary(self) -> Keys:
        return keys_of(self.info.vocabulary)

    @cached_property
    def _session(self) -> Any:
        runtime = onnxruntime()
        options = runtime.SessionOptions()
        options.log_severity_level = 4
        # One thread sums in one order, so a unit gets the same number alone, in a batch and on any machine.
        options.intra_op_num_threads = 1
        options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL  # folding is not bounded
        options.add_session_config_entry("session.use_env_allocators", "1")
        options.add_session_config_entry("session.load_model_format", "ONNX")
        return runtime.InferenceSession(self.data, options, providers=["CPUExecutionProvider"])
