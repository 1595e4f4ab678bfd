"""Sequences of words as arrays of checksums, so that nothing after this loops over words in Python."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint32]


def keys_of(words: Iterable[str]) -> Keys:
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32)


def looked_up(keys: Keys, known: Keys, values: NDArray[Any], otherwise: float) -> NDArray[Any]:
    """The value of each key. `known` is sorted."""
    if not len(known):
        return np.full(len(keys), otherwise)
    at = np.minimum(known.searchsorted(keys), len(known) - 1)
    return np.where(known[at] == keys, values[at], otherwise)


@dataclass(frozen=True)
class Words:
    keys: Keys  # each different word once, sorted
    uses: NDArray[np.intp]  # for each word of each sequence, its place in `keys`
    lengths: NDArray[np.intp]

    @classmethod
    def of(cls, sequences: Iterable[Sequence[str]]) -> Self:
        listed = list(sequences)
        keys, uses = np.unique(keys_of(chain.from_iterable(listed)), return_inverse=True)
        return cls(keys, uses, np.fromiter(map(len, listed), np.intp))

    def ids(self, vocabulary: Keys, most: int) -> NDArray[np.int32]:
        """One row for each sequence, padded with 0. A known word counts from 2, and 1 is an unknown one."""
        order = np.argsort(vocabulary)
        known = looked_up(self.keys, vocabulary[order], order + 2, 1)
        position = np.arange(len(self.uses)) - np.repeat(np.cumsum(self.lengths) - self.lengths, self.lengths)
        table = np.zeros((len(self.lengths), min(self.lengths.max(initial=2), most)), np.int32)
        table[np.arange(table.shape[1]) < self.lengths[:, None]] = known[self.uses[position < most]]
        return table
