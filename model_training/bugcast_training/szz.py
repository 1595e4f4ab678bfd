"""Label changes by SZZ: a commit needed a fix if a later fix changed lines that it wrote."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray

from bugcast.history.change_features import NAMES
from bugcast.history.commit_table import DAY
from bugcast.history.timeline import Timeline
from bugcast.support.arrays import Flags, Floats, Ints

WITHIN_DAYS = 730  # A fix counts against a commit only if it comes within this many days.

_MOST_FIX_CHANCE = 0.999  # This keeps the logarithm of the opposite chance finite.


class ChangeTable(Struct, frozen=True):
    """The table has a row for each commit that changed Java code, newest first.

    A commit's soft label is the chance that at least one of the commits that corrected it in time was really a fix.
    """

    names: NDArray[np.bytes_]
    features: NDArray[np.float32]  # The columns are `change_features.NAMES`.
    soft_labels: Floats = field(name="fixed")  # The cache stores it under this name.
    is_settled: Flags  # A settled commit is old enough for its label to be known.

    def column(self, name: str) -> NDArray[np.float32]:
        return self.features[:, NAMES.index(name)]


class Links(NamedTuple):
    """The arrays hold commit indexes in pairs: a fix, and an inducer, which is a commit whose lines the fix changed."""

    fixes: Ints
    inducers: Ints


def szz_links(timeline: Timeline, is_fix: Flags) -> Links:
    """Link each commit that `is_fix` marks to its inducers."""
    history = timeline.whole_history()
    index_of = {commit.name: commit_index for commit_index, commit in enumerate(history.commits)}
    versions_of_fixes = {
        version
        for version in history.versions
        if len(version.commit.parents) == 1 and version.edit.new_path and is_fix[index_of[version.commit.name]]
    }
    fixes, inducers = [], []
    for fix_name, inducer_names in history.inducers(versions_of_fixes).items():
        for inducer_name in inducer_names:
            fixes.append(index_of[fix_name])
            inducers.append(index_of[inducer_name])
    return Links(np.array(fixes, np.int64), np.array(inducers, np.int64))


def change_table(timeline: Timeline) -> ChangeTable:
    """Compute the features and the label of every commit that changed Java code."""
    commit_table = timeline.commit_table
    soft_labels = _chances_of_being_fixed(timeline)
    features_by_commit = dict(timeline.past_changes())
    commit_indexes = list(features_by_commit)
    return ChangeTable(
        names=commit_table.names[commit_indexes],
        features=np.array(list(features_by_commit.values()), np.float32).reshape(-1, len(NAMES)),
        soft_labels=soft_labels[commit_indexes],
        is_settled=commit_table.age[commit_indexes] > WITHIN_DAYS,
    )


def _chances_of_being_fixed(timeline: Timeline) -> Floats:
    """For each commit, return 1 less the chance that none of the commits that corrected it was really a fix."""
    commit_table = timeline.commit_table
    change_of = commit_table.change
    links = szz_links(timeline, commit_table.is_fix[change_of])
    # The commits of one pull request are one fix, and do not correct each other.
    fixes, inducers = np.unique([change_of[links.fixes], links.inducers], axis=1)
    is_other_change = fixes != change_of[inducers]
    is_in_time = commit_table.time[fixes] - commit_table.time[inducers] <= WITHIN_DAYS * DAY

    log_chance_not_fix = np.log1p(-np.minimum(commit_table.fix_chance[fixes], _MOST_FIX_CHANCE))
    counted = np.where(is_other_change & is_in_time, log_chance_not_fix, 0.0)
    log_chance_unfixed = np.bincount(inducers, weights=counted, minlength=len(commit_table))
    return np.asarray(-np.expm1(log_chance_unfixed))
