"""What a repository's own history says about names: code that uses those of troubled code is likely to follow it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bugcast.model.words import Keys, keys_of, looked_up
from bugcast.scoring.rows import Columns, Rows
from bugcast.support.arrays import Floats

# Lines of average code that are counted with every word, so that a rare one says little.
_PRIOR_OF_A_WORD, _PRIOR_OF_A_NAME = 200, 50
# A word of fewer methods would only repeat their own past, and renaming one would then lower its risk.
_LEAST_METHODS = 3


@dataclass(frozen=True)
class Lexicon:
    words: Keys
    word_heat: NDArray[np.float32]  # the log of the heat per line of the methods that use it
    word_rarity: NDArray[np.float32]
    names: Keys
    name_heat: NDArray[np.float32]  # the heat per line of the methods that are called so

    @classmethod
    def of(cls, rows: Rows, heat: Floats) -> Self:
        """`heat` is each row's, in lines' worth of the repository's average."""
        (row, word), size = rows.distinct_words, len(rows.words.keys)
        per_line = (np.bincount(word, heat[row], size) + _PRIOR_OF_A_WORD) / (
            np.bincount(word, rows.loc[row], size) + _PRIOR_OF_A_WORD
        )
        methods = np.bincount(word, minlength=size)
        names, name = np.unique(rows.name_keys, return_inverse=True)
        by_name = (np.bincount(name, heat) + _PRIOR_OF_A_NAME) / (np.bincount(name, rows.loc) + _PRIOR_OF_A_NAME)
        word_heat, rarity = np.log(per_line, dtype=np.float32), np.log(len(rows) / methods, dtype=np.float32)
        common, shared = methods >= _LEAST_METHODS, np.bincount(name) >= _LEAST_METHODS
        name_heat = by_name[shared].astype(np.float32)
        return cls(rows.words.keys[common], word_heat[common], rarity[common], names[shared], name_heat)

    def columns(self, rows: Rows) -> Columns:
        (row, word), keys = rows.distinct_words, rows.words.keys
        distinct = np.bincount(row, minlength=len(rows))
        heat = np.bincount(row, looked_up(keys, self.words, self.word_heat, 0)[word], len(rows)) / (distinct + 2)
        rarity = looked_up(keys, self.words, self.word_rarity, self.word_rarity.max(initial=0))
        return {
            "word_heat": np.exp(heat),
            "file_word_heat": np.exp(rows.file_sums(heat * rows.loc) / np.maximum(rows.file_sums(rows.loc), 1))[
                rows.file
            ],
            "word_rarity": np.bincount(row, rarity[word], len(rows)) / np.maximum(distinct, 1),
            "name_heat": looked_up(rows.name_keys, self.names, self.name_heat, 1),
        }

    def hottest(self, words: list[str], least: float) -> list[str]:
        """Those whose methods have at least this many times the average heat, hottest first."""
        heats = looked_up(keys_of(words), self.words, self.word_heat, 0).tolist()
        return [word for heat, word in sorted(zip(heats, words, strict=True), reverse=True) if heat >= np.log(least)]
