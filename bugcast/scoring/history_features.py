"""What the past of their lines says about units and files."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bugcast.history.changes import Changes, Ints
from bugcast.model.graph import Floats
from bugcast.scoring.feature_names import HALF_LIVES
from bugcast.scoring.rows import Columns, Rows

YEAR = 365
NEVER = 20_000.0  # days


@dataclass(frozen=True)
class Touches:
    """How many marks each change left on each owner (a row or a file), sorted by owner."""

    owner: Ints
    change: Ints
    marks: Floats

    @classmethod
    def of(cls, rows: Rows, changes: Changes) -> Self:
        none = [np.zeros(0, np.int64)]
        owners = [
            start + file.owners(file.past.rows.astype(np.int64), file.past.marks & 1)
            for start, file in zip(rows.starts, rows.files, strict=False)
        ]
        change = changes.rows(np.concatenate(none + [file.past.marks for file in rows.files]))
        return cls._summed(np.concatenate(none + owners), change, np.ones(len(change)))

    @classmethod
    def _summed(cls, owner: Ints, change: Ints, marks: Floats) -> Self:
        pairs, positions = np.unique(owner << 32 | change, return_inverse=True)
        return cls(pairs >> 32, pairs & 0xFFFFFFFF, np.bincount(positions, marks).astype(np.float64))

    def by_file(self, rows: Rows) -> Self:
        return self._summed(rows.file[self.owner], self.change, self.marks)

    def changes_of(self, owner: int) -> Ints:
        first, end = np.searchsorted(self.owner, [owner, owner + 1])
        return self.change[first:end]


def history_columns(touches: Touches, changes: Changes, loc: Floats) -> Columns:
    """The densities are still totals here: `features` sets them against the repository's."""
    owner, change, marks = touches.owner, touches.change, touches.marks
    age, chance, is_fix = changes.age[change], changes.fix_chance[change], changes.is_fix[change]

    def total(values: Floats) -> Floats:
        return np.bincount(owner, values, len(loc)).astype(np.float64)

    def least(values: Floats, otherwise: float) -> Floats:
        result = np.full(len(loc), otherwise)
        np.minimum.at(result, owner, values)
        return result

    # A change weighs 1, split over its lines, so that a sweeping one says little about any of them.
    share = np.minimum(marks / changes.weight[change], 1)
    decay = {days: 0.5 ** (age / days) for days in HALF_LIVES}
    small = decay[YEAR] / np.sqrt(changes.files[change])
    authors = np.unique(owner << 32 | changes.author[change]) >> 32
    ones = np.ones(len(owner))
    return {
        **{f"churn_{days}": total(share * decay[days]) for days in HALF_LIVES},
        **{f"fixing_{days}": total(share * decay[days] * chance) for days in HALF_LIVES},
        "changes": total(ones),
        "changes_last_year": total(ones * (age <= YEAR)),
        "small_changes": total(small),
        "rewritten": total(marks) / np.maximum(loc, 1),
        "authors": np.bincount(authors, minlength=len(loc)).astype(np.float64),
        "by_newcomers": total(small / np.sqrt(1 + changes.experience[change])),
        "days_since_change": least(age, NEVER) * (total(ones) > 0),  # what has no past is being written now
        "days_since_written": -least(-age, 0.0),
        "mean_age": total(marks * age) / np.maximum(total(marks), 1),
        "fixes": total(ones * is_fix),
        "fixes_last_year": total(ones * is_fix * (age <= YEAR)),
        "small_fixes": total(small * chance),
        "days_since_fix": least(np.where(is_fix, age, NEVER), NEVER),
    }
