"""Labels for changes, by SZZ: a commit needed a fix if a later fix changed lines that it wrote."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bugcast.history.change_features import NAMES
from bugcast.history.commit_table import DAY
from bugcast.history.timeline import Timeline
from bugcast.support.arrays import Floats, Ints

WITHIN_DAYS = 730


@dataclass(frozen=True)
class ChangeTable:
    """The commits that changed Java code, newest first. The columns of `features` are `change_features.NAMES`."""

    names: NDArray[np.bytes_]
    features: NDArray[np.float32]
    fixed: Floats  # the chance that one of the commits that corrected it in time was really a fix
    is_settled: NDArray[np.bool_]  # old enough for that to be known

    def column(self, name: str) -> NDArray[np.float32]:
        return self.features[:, NAMES.index(name)]


def links(timeline: Timeline, is_fix: NDArray[np.bool_]) -> tuple[Ints, Ints]:
    """Pairs of rows: a commit among `is_fix`, and one whose lines it changed."""
    history = timeline.whole_history()
    row_of = {commit.name: row for row, commit in enumerate(history.commits)}
    fixing = {
        version
        for version in history.versions
        if len(version.commit.parents) == 1 and version.edit.new_path and is_fix[row_of[version.commit.name]]
    }
    pairs = [(row_of[fix], row_of[name]) for fix, names in history.inducers(fixing).items() for name in names]
    fixes, inducers = np.array(pairs, np.int64).reshape(-1, 2).T
    return fixes, inducers


def change_table(timeline: Timeline) -> ChangeTable:
    changes = timeline.commit_table
    commit, inducer = links(timeline, changes.is_fix[changes.change])
    # The commits of one pull request are one fix, and do not correct each other.
    fix, inducer = np.unique([changes.change[commit], inducer], axis=1)
    counts = (fix != changes.change[inducer]) & (changes.time[fix] - changes.time[inducer] <= WITHIN_DAYS * DAY)
    unfixed = np.bincount(inducer, counts * np.log1p(-np.minimum(changes.fix_chance[fix], 0.999)), len(changes))
    found = dict(timeline.past_changes())
    rows, features = list(found), np.array(list(found.values()), np.float32).reshape(-1, len(NAMES))
    return ChangeTable(changes.names[rows], features, -np.expm1(unfixed[rows]), changes.age[rows] > WITHIN_DAYS)
