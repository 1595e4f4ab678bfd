"""Names for the kinds of array that bugcast passes around, and two operations that numpy lacks."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

_HALF = 32  # bits


def distinct(values: Ints) -> Ints:
    """Return each value once, in order. `np.unique` would hash them, which takes several times as long."""
    ordered = np.sort(values)
    return ordered[np.flatnonzero(np.diff(ordered, prepend=-1))]


def joined_pairs(first: Ints, second: Ints) -> Ints:
    """Pack each pair into one number, so that numpy can sort and compare pairs. Both must fit in 32 bits."""
    return first << _HALF | second


def split_pairs(pairs: Ints) -> tuple[Ints, Ints]:
    """Undo `joined_pairs`."""
    return pairs >> _HALF, pairs & ((1 << _HALF) - 1)
