"""Running one ONNX graph of a model."""

import hashlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bugcast.model.manifest import GraphInfo
from bugcast.model.runtime import is_runtime_error, new_session
from bugcast.model.words import LEAST_COLUMNS, Keys, TokenIds, Words, keys_of
from bugcast.support.arrays import Floats
from bugcast.support.errors import BugcastError
from bugcast.support.limits import MAX_GRAPH_MEMORY
from bugcast.support.workers import cores

_ROWS_IN_A_VECTOR = 16
_ROWS_IN_A_BATCH = 256
_MOST_THREADS = 8
_LONGEST_MESSAGE = 200


def chance_of(log_odds: Floats | float) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds)), np.float64)


class Graph:
    """A function from rows of features to one number for each row.

    `users_file` names the model file that the user gave, if the graph came from one. Only such a file can be at fault
    when a graph fails. A graph that we ship or have just trained fails only through a bug of ours.
    """

    def __init__(self, info: GraphInfo, data: bytes, users_file: str = "") -> None:
        self.info = info
        self.data = data
        self._users_file = users_file

    def __reduce__(self) -> tuple[type["Graph"], tuple[GraphInfo, bytes, str]]:
        """Pickle the graph without its session."""
        return Graph, (self.info, self.data, self._users_file)

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.data + repr(self.info).encode()).digest()[:8]

    def encode(self, words: Words) -> TokenIds | None:
        """Return the `tokens` for `run`, or None if this graph reads none."""
        return words.ids(self._vocabulary, self.info.max_tokens) if self.info.max_tokens else None

    def run(self, features: NDArray[Any], tokens: TokenIds | None = None) -> Floats:
        """Return one number for each row of `features`, whose columns are `info.features`."""
        if not self.info.max_tokens:
            tokens = None
        self._check_inputs(features, tokens)
        lengths = np.zeros(len(features), np.intp) if tokens is None else np.count_nonzero(tokens, axis=1)
        order = np.argsort(lengths, kind="stable")  # Rows of like length go together, to waste little on padding.
        batches = [order[start : start + _ROWS_IN_A_BATCH] for start in range(0, len(order), _ROWS_IN_A_BATCH)]
        result = np.zeros(len(features))
        if not batches:
            return result
        session = self._session

        def run_batch(rows: NDArray[np.intp]) -> None:
            # Rows are repeated to fill the last vector. A part of one is rounded differently, so that a score would
            # otherwise depend on its batch.
            filled = np.resize(rows, len(rows) + -len(rows) % _ROWS_IN_A_VECTOR)
            inputs: dict[str, NDArray[Any]] = {"features": features[filled].astype(np.float32, copy=False)}
            if tokens is not None:
                inputs["tokens"] = tokens[filled, : max(lengths[rows].max(), LEAST_COLUMNS)]
            with self._blaming_the_users_file():
                output = session.run(None, inputs)[0]
            if output.size != len(filled):
                raise self._damaged("it does not give one number for each row")
            result[rows] = output.ravel()[: len(rows)]

        if len(batches) == 1:
            run_batch(batches[0])
        else:
            with ThreadPoolExecutor(min(cores(), _MOST_THREADS)) as threads:
                list(threads.map(run_batch, batches))
        if not np.isfinite(result).all():
            raise self._damaged("it gives numbers that are not finite")
        return result

    def _check_inputs(self, features: NDArray[Any], tokens: TokenIds | None) -> None:
        """Bad inputs are our bug, whichever model they were meant for."""
        if features.shape[1:] != (len(self.info.features),):
            raise ValueError(f"expected {len(self.info.features)} columns of features, got the shape {features.shape}")
        if not np.isfinite(features).all():
            raise ValueError("a feature is not finite")
        if self.info.max_tokens and (tokens is None or len(tokens) != len(features) or tokens.dtype != np.int32):
            raise ValueError("expected int32 tokens for each row of features")

    @cached_property
    def _vocabulary(self) -> Keys:
        return keys_of(self.info.vocabulary)

    @cached_property
    def _session(self) -> Any:
        with self._blaming_the_users_file():
            session = new_session(self.data)
        expected = {"features", "tokens"} if self.info.max_tokens else {"features"}
        if {given.name for given in session.get_inputs()} != expected or not session.get_outputs():
            raise self._damaged("a graph does not take the inputs that the manifest lists")
        return session

    @contextmanager
    def _blaming_the_users_file(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if not (self._users_file and is_runtime_error(error)):
                raise
            if "Available memory" in str(error):
                limit = f"{MAX_GRAPH_MEMORY >> 30} GiB"
                raise BugcastError(f"model {self._users_file} asks for more than {limit} of memory") from None
            raise self._damaged(" ".join(str(error).split())[:_LONGEST_MESSAGE]) from None

    def _damaged(self, cause: str) -> Exception:
        if self._users_file:
            return BugcastError(f"model {self._users_file} is damaged: {cause}")
        return ValueError(f"one of bugcast's own graphs failed: {cause}")
