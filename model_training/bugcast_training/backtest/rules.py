"""Rank code by the simple rules that a team can have without a model."""

import numpy as np

from bugcast.scoring.features import Measurements
from bugcast.support.arrays import Floats
from bugcast_training.effort import methods_first

_RECENT_DAYS = 730
_BUGSPOTS_STEEPNESS = 12


def simple_rules(measured: Measurements) -> dict[str, Floats]:
    """Return the priority that each rule gives each row. A rule for files gives all the rows of a file the same."""
    rows = measured.rows
    commit_table = measured.commit_table
    touches = measured.file_touches
    assert commit_table and touches, "a backtest has history"
    touched_files = touches.owner
    touching_commits = touches.commit_index
    age_of_touch = commit_table.age[touching_commits]

    def sum_per_file(value_of_touch: Floats) -> Floats:
        return np.bincount(touched_files, weights=value_of_touch, minlength=len(rows.files)).astype(np.float64)

    file_loc = rows.file_sums(rows.loc)
    recent_revisions = sum_per_file(np.where(age_of_touch <= _RECENT_DAYS, 1.0, 0.0))
    # In bugspots (Lewis et al. 2013), a fix's weight falls along a logistic curve over the repository's life.
    repository_age = max(commit_table.age.max(), 1)
    recency = 1 / (1 + np.exp(_BUGSPOTS_STEEPNESS * age_of_touch / repository_age))
    bugspots = sum_per_file(np.where(commit_table.is_fix[touching_commits], recency, 0.0))

    file_priorities = {
        "smallest first": -file_loc,
        "largest first": file_loc,
        "churn": recent_revisions / np.maximum(file_loc, 1),
        "hotspot": recent_revisions * file_loc,
        "bugspots": bugspots,
    }
    priorities = {"longest method first": methods_first(rows.loc, rows.is_method)}
    for name, file_priority in file_priorities.items():
        priorities[name] = rows.from_files(file_priority)
    return priorities
