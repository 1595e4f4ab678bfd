"""What the past of their lines says about units and files."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bugcast.history.commit_table import CommitTable
from bugcast.model.feature_names import HALF_LIVES
from bugcast.scoring.rows import Columns, Rows
from bugcast.support.arrays import Floats, Ints, distinct

YEAR = 365
NEVER = 20_000.0  # days

_ANY_CHANGE = 0.1  # of a fix, in heat
# Code with no past is being written now, by a change like most.
_TYPICAL_LINES, _TYPICAL_FILES, _TYPICAL_CHANCE, _TYPICAL_EXPERIENCE = 40, 2, 0.15, 100


@dataclass(frozen=True)
class Touches:
    """How many marks each change left on each owner (a row or a file), sorted by owner."""

    owner: Ints
    change: Ints
    marks: Floats

    @classmethod
    def of(cls, rows: Rows, changes: CommitTable) -> Self:
        none = [np.zeros(0, np.int64)]
        owners = [
            start + file.owners(file.past.lines.astype(np.int64), file.past.marks & 1)
            for start, file in zip(rows.starts, rows.files, strict=False)
        ]
        change = changes.changes_of(np.concatenate(none + [file.past.marks for file in rows.files]))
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


def history_columns(touches: Touches, changes: CommitTable, loc: Floats) -> Columns:
    """The densities are still totals here: `features` sets them against the repository's."""
    fresh = np.flatnonzero((np.bincount(touches.owner, minlength=len(loc)) == 0) & (loc > 0))

    def per_touch(of_changes: NDArray[Any], if_fresh: Any) -> NDArray[Any]:
        return np.concatenate([of_changes[touches.change], np.broadcast_to(if_fresh, len(fresh))])

    owner, marks = np.concatenate([touches.owner, fresh]), np.concatenate([touches.marks, loc[fresh]])
    age, is_fix = per_touch(changes.age, 0), per_touch(changes.is_fix, False)
    chance, weight = (
        per_touch(changes.fix_chance, _TYPICAL_CHANCE),
        per_touch(changes.weight, loc[fresh] + _TYPICAL_LINES),
    )

    def total(values: Floats) -> Floats:
        return np.bincount(owner, values, len(loc)).astype(np.float64)

    def least(values: Floats, otherwise: float) -> Floats:
        result = np.full(len(loc), otherwise)
        np.minimum.at(result, owner, values)
        return result

    # A change weighs 1, split over its lines, so that a sweeping one says little about any of them.
    share = np.minimum(marks / weight, 1)
    decay = {days: 0.5 ** (age / days) for days in HALF_LIVES}
    small = decay[YEAR] / np.sqrt(per_touch(changes.files, _TYPICAL_FILES))
    authors = distinct(owner << 32 | per_touch(changes.author, 0)) >> 32
    ones = np.ones(len(owner))
    return {
        **{f"churn_{days}": total(share * decay[days]) for days in HALF_LIVES},
        **{f"fixing_{days}": total(share * decay[days] * chance) for days in HALF_LIVES},
        "writing": total(marks / np.sqrt(weight) * decay[YEAR]),
        "heat": total(share * np.sqrt(decay[YEAR]) * (chance + _ANY_CHANGE)),
        "changes": total(ones),
        "changes_last_year": total(ones * (age <= YEAR)),
        "small_changes": total(small),
        "rewritten": total(marks) / np.maximum(loc, 1),
        "authors": np.bincount(authors, minlength=len(loc)).astype(np.float64),
        "by_newcomers": total(small / np.sqrt(1 + per_touch(changes.experience, _TYPICAL_EXPERIENCE))),
        "days_since_change": least(age, NEVER),
        "days_since_written": -least(-age, 0.0),
        "mean_age": total(marks * age) / np.maximum(total(marks), 1),
        "fixes": total(ones * is_fix),
        "fixes_last_year": total(ones * is_fix * (age <= YEAR)),
        "small_fixes": total(small * chance),
        "days_since_fix": least(np.where(is_fix, age, NEVER), NEVER),
    }
