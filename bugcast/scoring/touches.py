"""Which changes touched each method or file, by the marks that they left on its lines."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bugcast.history.commit_table import CommitTable
from bugcast.history.marks import is_below
from bugcast.scoring.rows import Rows
from bugcast.support.arrays import Floats, Ints, joined_pairs, split_pairs


@dataclass(frozen=True)
class Touches:
    """One entry for each change that touched an owner, sorted by owner. An owner is a row, or else a file."""

    owner: Ints
    commit_index: Ints
    marks: Floats  # The change left this many marks on the owner's lines.

    @classmethod
    def of(cls, rows: Rows, commit_table: CommitTable) -> Self:
        owners = [np.zeros(0, np.int64)]
        marks = [np.zeros(0, np.int64)]
        for first_row, file in zip(rows.starts, rows.files, strict=False):
            past = file.past
            owners.append(first_row + file.method_indexes(past.lines.astype(np.int64), is_below(past.marks)))
            marks.append(past.marks)
        commit_indexes = commit_table.changes_of(np.concatenate(marks))
        return cls._summed(np.concatenate(owners), commit_indexes, np.ones(len(commit_indexes)))

    def by_file(self, rows: Rows) -> Self:
        return self._summed(rows.file_index[self.owner], self.commit_index, self.marks)

    def changes_of(self, owner: int) -> Ints:
        first, end = np.searchsorted(self.owner, [owner, owner + 1])
        return self.commit_index[first:end]

    @classmethod
    def _summed(cls, owner: Ints, commit_index: Ints, marks: Floats) -> Self:
        pairs, pair_of_entry = np.unique(joined_pairs(owner, commit_index), return_inverse=True)
        return cls(*split_pairs(pairs), np.bincount(pair_of_entry, marks).astype(np.float64))
