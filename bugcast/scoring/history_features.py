"""The features that come from the past of a method's or a file's lines."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bugcast.history.commit_table import CommitTable
from bugcast.model.feature_names import HALF_LIVES
from bugcast.scoring.rows import Columns
from bugcast.scoring.touches import Touches
from bugcast.support.arrays import Floats, distinct, joined_pairs, split_pairs

YEAR = 365  # days
NEVER = 20_000.0  # This many days ago stands for something that has not happened.

_HEAT_HALF_LIFE = 2 * YEAR
_HEAT_OF_ANY_CHANGE = 0.1  # A sure fix adds 1 to this.

# Code with no past is being written now, by a change like most.
_TYPICAL_LINES = 40
_TYPICAL_FILES = 2
_TYPICAL_FIX_CHANCE = 0.15
_TYPICAL_EXPERIENCE = 100


def history_columns(touches: Touches, commit_table: CommitTable, loc: Floats) -> Columns:
    """Return the features of each owner. The densities are still totals: `features` sets them against the mean."""
    owners = len(loc)
    new_owners = np.flatnonzero((np.bincount(touches.owner, minlength=owners) == 0) & (loc > 0))

    def of_each_touch(column: NDArray[Any], if_new: Any) -> NDArray[Any]:
        return np.concatenate([column[touches.commit_index], np.broadcast_to(if_new, len(new_owners))])

    owner = np.concatenate([touches.owner, new_owners])
    marks = np.concatenate([touches.marks, loc[new_owners]])
    age = of_each_touch(commit_table.age, 0)
    is_fix = of_each_touch(commit_table.is_fix, False)
    fix_chance = of_each_touch(commit_table.fix_chance, _TYPICAL_FIX_CHANCE)
    marks_of_change = of_each_touch(commit_table.weight, loc[new_owners] + _TYPICAL_LINES)
    files_of_change = of_each_touch(commit_table.files, _TYPICAL_FILES)
    experience = of_each_touch(commit_table.experience, _TYPICAL_EXPERIENCE)
    owner_of_each_author, _ = split_pairs(distinct(joined_pairs(owner, of_each_touch(commit_table.author, 0))))

    def total(values: NDArray[Any]) -> Floats:
        return np.bincount(owner, values, owners).astype(np.float64)

    def least(values: Floats) -> Floats:
        result = np.full(owners, NEVER)
        np.minimum.at(result, owner, values)
        return result

    def most(values: Floats) -> Floats:
        result = np.zeros(owners)
        np.maximum.at(result, owner, values)
        return result

    # A change weighs 1, split over its lines, so that a sweeping change says little about any of them.
    share = np.minimum(marks / marks_of_change, 1)
    decay = {half_life: 0.5 ** (age / half_life) for half_life in (*HALF_LIVES, _HEAT_HALF_LIFE)}
    recent_and_small = decay[YEAR] / np.sqrt(files_of_change)
    in_last_year = age <= YEAR
    return {
        **{f"churn_{half_life}": total(share * decay[half_life]) for half_life in HALF_LIVES},
        **{f"fixing_{half_life}": total(share * decay[half_life] * fix_chance) for half_life in HALF_LIVES},
        "writing": total(marks / np.sqrt(marks_of_change) * decay[YEAR]),
        "heat": total(share * decay[_HEAT_HALF_LIFE] * (fix_chance + _HEAT_OF_ANY_CHANGE)),
        "changes": total(np.ones(len(owner))),
        "changes_last_year": total(in_last_year),
        "small_changes": total(recent_and_small),
        "rewritten": total(marks) / np.maximum(loc, 1),
        "authors": np.bincount(owner_of_each_author, minlength=owners).astype(np.float64),
        "by_newcomers": total(recent_and_small / np.sqrt(1 + experience)),
        "days_since_change": least(age),
        "days_since_written": most(age),
        "mean_age": total(marks * age) / np.maximum(total(marks), 1),
        "fixes": total(is_fix),
        "fixes_last_year": total(is_fix & in_last_year),
        "small_fixes": total(recent_and_small * fix_chance),
        "days_since_fix": least(np.where(is_fix, age, NEVER)),
    }
