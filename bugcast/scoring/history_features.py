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

_TYPICAL_FIX_CHANCE = 0.15  # An edit that is not committed yet has no message to judge it by.


def history_columns(touches: Touches, commit_table: CommitTable, loc: Floats) -> Columns:
    """Return the features of each owner. The densities are still totals: `features` sets them against the mean.

    An edit that is not committed yet counts as it will once it is: as a change of this one file, made just now, by
    the author of the latest commit. So does code of which history knows nothing.
    """
    owners = len(loc)
    has_no_past = np.bincount(touches.owner, minlength=owners) == 0
    uncommitted = np.where(has_no_past & (touches.uncommitted == 0), loc, touches.uncommitted)
    edited = np.flatnonzero(uncommitted)

    def with_uncommitted(of_touches: NDArray[Any], if_uncommitted: Any) -> NDArray[Any]:
        return np.concatenate([of_touches, np.broadcast_to(if_uncommitted, len(edited))])

    commits = touches.commit_index
    owner = with_uncommitted(touches.owner, edited)
    marks = with_uncommitted(touches.marks, uncommitted[edited])
    age = with_uncommitted(commit_table.age[commits], 0)
    is_fix = with_uncommitted(commit_table.is_fix[commits] & ~touches.is_creation, False)
    fix_chance = with_uncommitted(
        np.where(touches.is_creation, 0, commit_table.fix_chance[commits]),
        np.where(has_no_past[edited], 0, _TYPICAL_FIX_CHANCE),
    )
    uncommitted_weight = np.maximum(touches.uncommitted_in_file, uncommitted)
    marks_of_change = with_uncommitted(commit_table.weight[commits], uncommitted_weight[edited])
    files_of_change = with_uncommitted(commit_table.files[commits], 1)
    experience = with_uncommitted(commit_table.experience[commits], commit_table.experience[-1] + 1)
    author = with_uncommitted(commit_table.author[commits], commit_table.author[-1])
    owner_of_each_author, _ = split_pairs(distinct(joined_pairs(owner, author)))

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
        "lines_written": total(marks),
        "lines_written_7": total(marks * 0.5 ** (age / 7)),
        "lines_written_90": total(marks * 0.5 ** (age / 90)),
        "days_since_change": least(age),
        "days_since_written": most(age),
        "mean_age": total(marks * age) / np.maximum(total(marks), 1),
        "fixes": total(is_fix),
        "fixes_last_year": total(is_fix & in_last_year),
        "small_fixes": total(recent_and_small * fix_chance),
        "days_since_fix": least(np.where(is_fix, age, NEVER)),
    }
