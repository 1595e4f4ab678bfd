"""Which changes touched each method or file, by the marks that they left on its lines."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bugcast.history.commit_table import CommitTable
from bugcast.history.marks import UNCOMMITTED, commit_of, is_below
from bugcast.scoring.rows import Rows
from bugcast.support.arrays import Flags, Floats, Ints, joined_pairs, split_pairs


@dataclass(frozen=True)
class Touches:
    """The first four arrays have an entry for each committed change that touched an owner, sorted by owner.

    An owner is a row, or else a file. The last two arrays have an entry for each owner.
    """

    owner: Ints
    commit_index: Ints
    marks: Floats  # The change left this many marks on the owner's lines.
    is_creation: Flags  # The change created the owner, so it is no fix of it, whatever else it fixed.
    uncommitted: Floats  # An edit that is not committed yet left this many marks on the owner,
    uncommitted_in_file: Floats  # and this many on the owner's whole file.

    @classmethod
    def of_rows_and_files(cls, rows: Rows, commit_table: CommitTable) -> tuple[Self, Self]:
        row, marks, is_on_name = _marks_of(rows)
        is_committed = commit_of(marks) != UNCOMMITTED
        uncommitted = np.bincount(row[~is_committed], minlength=len(rows)).astype(np.float64)
        uncommitted_in_file = rows.file_sums(uncommitted)
        row, is_on_name = row[is_committed], is_on_name[is_committed]
        commit_index = commit_table.changes_of(marks[is_committed])

        # A method was created by the first change to the line of its name, and a file by the first change of all.
        creation_of_row = _first_change(row[is_on_name], commit_index[is_on_name], len(rows))
        row, commit_index, row_marks = _summed(row, commit_index, np.ones(len(row)))
        file, file_commit_index, file_marks = _summed(rows.file_index[row], commit_index, row_marks)
        creation_of_file = _first_change(file, file_commit_index, len(rows.files))
        creation_of_row[~rows.is_method] = creation_of_file

        is_creation = commit_index == creation_of_row[row]
        is_file_creation = file_commit_index == creation_of_file[file]
        return (
            cls(row, commit_index, row_marks, is_creation, uncommitted, rows.from_files(uncommitted_in_file)),
            cls(file, file_commit_index, file_marks, is_file_creation, uncommitted_in_file, uncommitted_in_file),
        )

    def changes_of(self, owner: int) -> Ints:
        return self.commit_index[self._entries_of(owner)]

    def later_changes_of(self, owner: int) -> Ints:
        """Leave out the change that created the owner. Only the others can have fixed it."""
        entries = self._entries_of(owner)
        return self.commit_index[entries][~self.is_creation[entries]]

    def _entries_of(self, owner: int) -> slice:
        first, end = np.searchsorted(self.owner, [owner, owner + 1])
        return slice(first, end)


def _marks_of(rows: Rows) -> tuple[Ints, Ints, Flags]:
    """Return, for every mark, its row, the mark itself, and whether it wrote the line of the method's name."""
    no_marks = np.zeros(0, np.int64)
    row_parts, line_parts, mark_parts = [no_marks], [no_marks], [no_marks]
    for first_row, file in zip(rows.starts, rows.files, strict=False):
        lines = file.past.lines.astype(np.int64)
        row_parts.append(first_row + file.method_indexes(lines, is_below(file.past.marks)))
        line_parts.append(lines)
        mark_parts.append(file.past.marks)
    row, line, marks = map(np.concatenate, (row_parts, line_parts, mark_parts))
    line_of_name = np.array([method.name_span[0] if method else -1 for method in rows.methods], np.int64)
    return row, marks, (line == line_of_name[row]) & ~is_below(marks)


def _first_change(owner: Ints, commit_index: Ints, owners: int) -> Ints:
    """An owner with no change gets an index that no commit has."""
    first = np.full(owners, np.iinfo(np.int64).max)
    np.minimum.at(first, owner, commit_index)
    return first


def _summed(owner: Ints, commit_index: Ints, marks: Floats) -> tuple[Ints, Ints, Floats]:
    pairs, pair_of_entry = np.unique(joined_pairs(owner, commit_index), return_inverse=True)
    return *split_pairs(pairs), np.bincount(pair_of_entry, marks).astype(np.float64)
