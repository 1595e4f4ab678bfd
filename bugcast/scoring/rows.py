"""Files laid out as the rows that are scored: each unit, and after a file's units, its code that is in none."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bugcast.history.past import NO_PAST, Past
from bugcast.java.outline import Method, Outline
from bugcast.model.words import Keys, Words, keys_of
from bugcast.support.arrays import Floats, Ints, distinct

Columns = dict[str, Floats]


@dataclass(frozen=True)
class JavaFile:
    path: str
    outline: Outline
    past: Past = NO_PAST

    @property
    def package(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def class_name(self) -> str:
        return self.path.rpartition("/")[2].removesuffix(".java")

    def owners(self, lines: Ints, just_below: Ints) -> Ints:
        """The position among the units of each line (from 0), or of the place below it; past the units if in none."""
        methods = self.outline.methods
        starts = np.array([method.start_line - 1 for method in methods], np.int64)
        ends = np.array([*(method.end_line - 1 for method in methods), -1], np.int64)
        nearest = np.searchsorted(starts, lines, side="right") - 1
        return np.where(lines + just_below <= ends[nearest], nearest, len(methods))


class Rows:
    def __init__(self, files: Sequence[JavaFile]) -> None:
        self.files = files
        sizes = np.array([len(file.outline.methods) + 1 for file in files], np.int64)
        self.starts = np.concatenate([[0], np.cumsum(sizes)])
        self.file = np.repeat(np.arange(len(files)), sizes)
        self.methods: list[Method | None] = [method for file in files for method in (*file.outline.methods, None)]
        self.loc = np.array([method.metrics.loc if method else 0 for method in self.methods], np.float64)
        self.loc[self.starts[1:] - 1] = [file.outline.loose_loc for file in files]
        self.is_method = np.array([method is not None for method in self.methods], np.bool_)

    def __len__(self) -> int:
        return len(self.methods)

    @cached_property
    def words(self) -> Words:
        return Words.of(method.tokens.split() if method else () for method in self.methods)

    @cached_property
    def distinct_words(self) -> tuple[Ints, Ints]:
        """Each row that uses a word, and that word's place in `words.keys`."""
        pairs = distinct(np.repeat(np.arange(len(self)), self.words.lengths) << 32 | self.words.uses)
        return pairs >> 32, pairs & 0xFFFFFFFF

    @cached_property
    def name_keys(self) -> Keys:
        return keys_of(method.simple_name if method else "" for method in self.methods)

    def file_sums(self, values: Floats) -> Floats:
        return np.bincount(self.file, values, len(self.files)).astype(np.float64)
