"""Laying files out as the rows of the feature table.

Each method is a row. After a file's methods comes one more row for its loose code, which is all that is in no method.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bugcast.history.past import NO_PAST, Past
from bugcast.java.outline import Method, Outline
from bugcast.model.words import Keys, Words, keys_of
from bugcast.support.arrays import Flags, Floats, Ints, distinct, joined_pairs, split_pairs

Columns = dict[str, Floats]  # Each feature has one value for each row.


@dataclass(frozen=True)
class JavaFile:
    """A parsed file with the past of its lines. This is all that scoring needs to know of it."""

    path: str
    outline: Outline
    past: Past = NO_PAST
    origin: str = ""  # This is its path in the commit that its past comes from. A new file has none.

    @property
    def methods(self) -> list[Method]:
        return self.outline.methods

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def package(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def class_name(self) -> str:
        return self.name.removesuffix(".java")

    def method_indexes(self, lines: Ints, just_below: Ints | Flags | bool = False) -> Ints:
        """Return the index of the method that holds each line (from 0), or the place just below that line.

        Loose code has the index after the last method's.
        """
        starts = np.array([method.start_line - 1 for method in self.methods], np.int64)
        # A line above the first method gets the index -1, and so this last end, which no line is within.
        ends = np.array([*(method.end_line - 1 for method in self.methods), -1], np.int64)
        nearest_above = np.searchsorted(starts, lines, side="right") - 1
        return np.where(lines + just_below <= ends[nearest_above], nearest_above, len(self.methods))


class Rows:
    def __init__(self, files: Sequence[JavaFile]) -> None:
        self.files = files
        rows_of_each_file = np.array([len(file.methods) + 1 for file in files], np.int64)
        self.starts = np.concatenate([[0], np.cumsum(rows_of_each_file)])  # Each file's rows start here.
        self.file_index = np.repeat(np.arange(len(files)), rows_of_each_file)
        self.methods: list[Method | None] = [method for file in files for method in (*file.methods, None)]
        self.is_method = np.array([method is not None for method in self.methods], np.bool_)
        self.loc = np.array([method.metrics.loc if method else 0 for method in self.methods], np.float64)
        self.loc[~self.is_method] = [file.outline.loose_loc for file in files]

    def __len__(self) -> int:
        return len(self.methods)

    def method_rows(self, file_index: int) -> range:
        return range(self.starts[file_index], self.loose_row(file_index))

    def loose_row(self, file_index: int) -> int:
        return int(self.starts[file_index + 1]) - 1

    def method_at(self, row: int) -> Method:
        method = self.methods[row]
        assert method, "this is a row of loose code"
        return method

    def file_at(self, row: int) -> JavaFile:
        return self.files[int(self.file_index[row])]

    def file_sums(self, values: Floats) -> Floats:
        """Add up a value of each row into one for each file."""
        return np.bincount(self.file_index, values, len(self.files)).astype(np.float64)

    def from_files(self, values: Floats | Sequence[float]) -> Floats:
        """Give each row the value of its file."""
        return np.asarray(values, np.float64)[self.file_index]

    def sums_of_others(self, values: Floats) -> Floats:
        """Give each row the sum over all the other rows of its file."""
        return self.from_files(self.file_sums(values)) - values

    @cached_property
    def words(self) -> Words:
        return Words.of(method.tokens.split() if method else () for method in self.methods)

    @cached_property
    def distinct_words(self) -> tuple[Ints, Ints]:
        """Each pair of a row and a word that it uses, with the word given by its place in `words.keys`."""
        row_of_each_use = np.repeat(np.arange(len(self)), self.words.lengths)
        return split_pairs(distinct(joined_pairs(row_of_each_use, self.words.uses)))

    @cached_property
    def simple_names(self) -> list[str]:
        return [method.simple_name if method else "" for method in self.methods]

    @cached_property
    def name_keys(self) -> Keys:
        return keys_of(self.simple_names)
