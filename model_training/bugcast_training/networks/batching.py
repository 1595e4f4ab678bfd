"""Cut rows into batches. Rows of like length go together, and are padded only as far as their batch needs.

Batches come in few shapes, since a framework may compile its program again for each new shape.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bugcast_training.networks.backend import keras

Array = NDArray[Any]
# An input is either one table, or a list that has an array for each row, each of its own length.
Input = Array | list[Array]
Inputs = Mapping[str, Input]

_SMALLEST_SIZE = 32


class Batch(NamedTuple):
    """A short batch is filled up with repeats of its own rows. Only the first `real_count` rows count."""

    rows: Array
    real_count: int
    inputs: dict[str, Array]


def batches(inputs: Inputs, rows: Array, batch_size: int, random: np.random.Generator | None = None) -> Iterator[Batch]:
    """Yield the given rows in batches. With a `random` generator, the batches differ from one call to the next."""
    sort_keys = _lengths(inputs, rows) + 1
    if random:
        # The noise changes which rows meet in a batch.
        sort_keys = sort_keys * random.uniform(0.8, 1.2, len(rows))
    shortest_first = rows[np.argsort(sort_keys, kind="stable")]

    batch_size = min(batch_size, _standard_size(len(rows), growth=2))
    starts = np.arange(0, len(rows), batch_size)
    if random:
        starts = random.permutation(starts)
    for start in starts:
        real_rows = shortest_first[start : start + batch_size]
        filled_rows = np.resize(real_rows, batch_size)
        batch_inputs = {name: _gather(values, filled_rows) for name, values in inputs.items()}
        yield Batch(filled_rows, len(real_rows), batch_inputs)


def _lengths(inputs: Inputs, rows: Array) -> Array:
    """Measure the rows by the first input whose length varies."""
    for values in inputs.values():
        if isinstance(values, list):
            return np.array([len(values[row]) for row in rows])
    return np.ones(len(rows))


def _gather(values: Input, rows: Array) -> Array:
    if isinstance(values, list):
        return _padded([values[row] for row in rows])
    return values[rows].astype(np.float32)


def _padded(sequences: list[Array]) -> Array:
    """Stack sequences into one array, with zeros after the end of each."""
    # JAX takes the longest to compile, so it gets the fewest lengths.
    growth = 4 if keras.backend.backend() == "jax" else 2
    length = _standard_size(max(len(sequence) for sequence in sequences), growth)
    step_shape = sequences[0].shape[1:]
    dtype = np.int32 if sequences[0].dtype.kind == "i" else np.float32
    padded = np.zeros((len(sequences), length, *step_shape), dtype)
    for row, sequence in enumerate(sequences):
        padded[row, : len(sequence)] = sequence
    return padded


def _standard_size(needed: int, growth: int) -> int:
    """Round up to the next of a series of sizes, each `growth` times the last."""
    size = _SMALLEST_SIZE
    while size < needed:
        size *= growth
    return size
