"""What a repository's history says about names. Code that uses the names of troubled code is likely to follow it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bugcast.model.words import Keys, looked_up
from bugcast.scoring.rows import Columns, Rows
from bugcast.support.arrays import Floats

# Each word and each name is counted with this many lines of average code, so that a rare one says little.
_PRIOR_LINES_OF_A_WORD = 200
_PRIOR_LINES_OF_A_NAME = 50
# Each method is counted with this many average words, for the same reason.
_PRIOR_WORDS_OF_A_METHOD = 2
# A word that fewer methods use would only repeat their own past, and renaming one would then lower its risk.
_LEAST_METHODS = 3


@dataclass(frozen=True)
class Lexicon:
    words: Keys
    word_heat: NDArray[np.float32]  # This is the log of the heat per line of the methods that use the word.
    word_rarity: NDArray[np.float32]
    names: Keys
    name_heat: NDArray[np.float32]  # This is the heat per line of the methods that have the name.

    @classmethod
    def of(cls, rows: Rows, heat: Floats) -> Self:
        """`heat` is that of each row, as a number of average lines."""
        row, word = rows.distinct_words
        words = rows.words.keys
        heat_of_word = np.bincount(word, heat[row], len(words)) + _PRIOR_LINES_OF_A_WORD
        lines_of_word = np.bincount(word, rows.loc[row], len(words)) + _PRIOR_LINES_OF_A_WORD
        methods_of_word = np.bincount(word, minlength=len(words))
        is_common_word = methods_of_word >= _LEAST_METHODS

        names, name_of_row = np.unique(rows.name_keys, return_inverse=True)
        heat_of_name = np.bincount(name_of_row, heat) + _PRIOR_LINES_OF_A_NAME
        lines_of_name = np.bincount(name_of_row, rows.loc) + _PRIOR_LINES_OF_A_NAME
        is_common_name = np.bincount(name_of_row) >= _LEAST_METHODS
        return cls(
            words=words[is_common_word],
            word_heat=np.log(heat_of_word / lines_of_word, dtype=np.float32)[is_common_word],
            word_rarity=np.log(len(rows) / methods_of_word, dtype=np.float32)[is_common_word],
            names=names[is_common_name],
            name_heat=(heat_of_name / lines_of_name)[is_common_name].astype(np.float32),
        )

    def columns(self, rows: Rows) -> Columns:
        row, word = rows.distinct_words
        words = rows.words.keys
        words_of_row = np.bincount(row, minlength=len(rows))
        heat = looked_up(words, self.words, self.word_heat, 0)
        rarity = looked_up(words, self.words, self.word_rarity, self.word_rarity.max(initial=0))
        mean_heat = np.bincount(row, heat[word], len(rows)) / (words_of_row + _PRIOR_WORDS_OF_A_METHOD)
        mean_heat_of_file = rows.file_sums(mean_heat * rows.loc) / np.maximum(rows.file_sums(rows.loc), 1)
        mean_heat_of_others = rows.sums_of_others(mean_heat * rows.loc) / np.maximum(rows.sums_of_others(rows.loc), 1)
        heat_above_average = np.maximum(heat[word], 0).astype(np.float64)
        hottest_word = np.zeros(len(rows))
        np.maximum.at(hottest_word, row, heat_above_average)
        total_rarity = np.bincount(row, rarity[word], len(rows)).astype(np.float64)
        return {
            "hottest_word": hottest_word,
            "hot_words": np.bincount(row, heat_above_average, len(rows)).astype(np.float64),
            "rare_words": total_rarity,
            "other_word_heat": np.exp(mean_heat_of_others),
            "word_heat": np.exp(mean_heat),
            "file_word_heat": rows.from_files(np.exp(mean_heat_of_file)),
            "word_rarity": total_rarity / np.maximum(words_of_row, 1),
            "name_heat": looked_up(rows.name_keys, self.names, self.name_heat, 1),
        }
