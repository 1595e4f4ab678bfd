"""Files laid out as the rows that are scored: each unit, and after a file's units, its code that is in none."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bugcast.history.changes import Ints
from bugcast.history.past import NO_PAST, Past
from bugcast.java.outline import Outline, Unit
from bugcast.model.graph import Floats
from bugcast.words import Keys, Words, keys_of

Columns = dict[str, Floats]


def distinct(values: Ints) -> Ints:
    """Sorted. `np.unique` would hash them, which takes several times as long."""
    ordered = np.sort(values)
    return ordered[np.flatnonzero(np.diff(ordered, prepend=-1))]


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
        units = self.outline.units
        starts = np.array([unit.start_line - 1 for unit in units], np.int64)
        ends = np.array([*(unit.end_line - 1 for unit in units), -1], np.int64)
        nearest = np.searchsorted(starts, lines, side="right") - 1
        return np.where(lines + just_below <= ends[nearest], nearest, len(units))


class Rows:
    def __init__(self, files: Sequence[JavaFile]) -> None:
        self.files = files
        sizes = np.array([len(file.outline.units) + 1 for file in files], np.int64)
        self.starts = np.concatenate([[0], np.cumsum(sizes)])
        self.file = np.repeat(np.arange(len(files)), sizes)
        self.units: list[Unit | None] = [unit for file in files for unit in (*file.outline.units, None)]
        self.loc = np.array([unit.metrics.loc if unit else 0 for unit in self.units], np.float64)
        self.loc[self.starts[1:] - 1] = [file.outline.loose_loc for file in files]
        self.is_unit = np.array([unit is not None for unit in self.units], np.bool_)

    def __len__(self) -> int:
        return len(self.units)

    @cached_property
    def words(self) -> Words:
        return Words.of(unit.tokens.split() if unit else () for unit in self.units)

    @cached_property
    def distinct_words(self) -> tuple[Ints, Ints]:
        """Each row that uses a word, and that word's place in `words.keys`."""
        pairs = distinct(np.repeat(np.arange(len(self)), self.words.lengths) << 32 | self.words.uses)
        return pairs >> 32, pairs & 0xFFFFFFFF

    @cached_property
    def name_keys(self) -> Keys:
        return keys_of(unit.simple_name if unit else "" for unit in self.units)

    def file_sums(self, values: Floats) -> Floats:
        return np.bincount(self.file, values, len(self.files)).astype(np.float64)
