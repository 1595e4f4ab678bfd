"""Sequences of words as arrays of checksums, so that nothing after this has to loop over words in Python."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint32]  # A word's key is its checksum.
TokenIds = NDArray[np.int32]

PADDING, UNKNOWN_WORD, FIRST_KNOWN_WORD = 0, 1, 2
LEAST_COLUMNS = 2  # With a single column, onnxruntime would round a sum differently.


def keys_of(words: Iterable[str]) -> Keys:
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32)


def looked_up(keys: Keys, sorted_keys: Keys, values: NDArray[Any], otherwise: float) -> NDArray[Any]:
    """Return the value of each key, where `values` belong to `sorted_keys`."""
    if not len(sorted_keys):
        return np.full(len(keys), otherwise)
    nearest = np.minimum(sorted_keys.searchsorted(keys), len(sorted_keys) - 1)
    return np.where(sorted_keys[nearest] == keys, values[nearest], otherwise)


@dataclass(frozen=True)
class Words:
    keys: Keys  # Each different word is here once, in order of its key.
    uses: NDArray[np.intp]  # For each word of each sequence, this is its place in `keys`.
    lengths: NDArray[np.intp]  # Each sequence has this many words.

    @classmethod
    def of(cls, sequences: Iterable[Sequence[str]]) -> Self:
        listed = list(sequences)
        keys, uses = np.unique(keys_of(chain.from_iterable(listed)), return_inverse=True)
        return cls(keys, uses, np.fromiter(map(len, listed), np.intp))

    def ids(self, vocabulary: Keys, most: int) -> TokenIds:
        """Return a table with the ids of each sequence's first `most` words, and `PADDING` after them."""
        order = np.argsort(vocabulary)
        id_of_key = looked_up(self.keys, vocabulary[order], order + FIRST_KNOWN_WORD, UNKNOWN_WORD)
        sequence_starts = np.cumsum(self.lengths) - self.lengths
        place_in_sequence = np.arange(len(self.uses)) - np.repeat(sequence_starts, self.lengths)
        columns = min(self.lengths.max(initial=LEAST_COLUMNS), most)
        table = np.full((len(self.lengths), columns), PADDING, np.int32)
        table[np.arange(columns) < self.lengths[:, None]] = id_of_key[self.uses[place_in_sequence < most]]
        return table
