"""Chooses the commit at which the facts about a whole repository are taken, as they hardly move from day to day.

History alone decides on this anchor, whatever the cache holds.
"""

import numpy as np

from bugcast.git.repository import GitError
from bugcast.history.commit_table import CommitTable
from bugcast.history.commits import Commit, commit_number
from bugcast.history.dates import DAY, corrected_times
from bugcast.history.log import Log

MOST_EDITS = 150

_MOST_DRIFT = 0.025
_PACE_WITHOUT_FIXES = 1
_PERIOD = 28 * DAY
_USUAL_COMMITS = 100
_MOST_COMMITS = 1000
_WITNESSES = 10  # This many commits before the period show that it does not just seem to begin, by a wrong date.


def anchor_commit(log: Log, commit: bytes, commit_table: CommitTable) -> bytes:
    """Return the first mainline commit of the four weeks, or a later one by which the repository had moved on.

    It has moved on once `MOST_EDITS` files have changed, or once its pace of fixes differs by a few percent. So no
    score jumps when the anchor moves. Where history cannot be read, the commit is its own anchor.
    """
    try:
        in_period = _mainline_in_period(log, commit, _USUAL_COMMITS)
        if len(in_period) > _USUAL_COMMITS - _WITNESSES:
            in_period = _mainline_in_period(log, commit, _MOST_COMMITS)
    except GitError:
        return commit
    paces = _paces(commit_table, in_period)
    anchor = 0
    edits_since = 0
    for later in range(1, len(in_period)):
        edits_since += len(in_period[later].edits)
        if edits_since >= MOST_EDITS or abs(paces[later] / paces[anchor] - 1) > _MOST_DRIFT:
            anchor = later
            edits_since = 0
    return in_period[anchor].name


def _paces(commit_table: CommitTable, commits: list[Commit]) -> list[float]:
    indexes = commit_table.indexes_of(np.array([commit_number(commit.name) for commit in commits], np.int64))
    return [commit_table.recent_fixes(index) + _PACE_WITHOUT_FIXES for index in indexes.tolist()]


def _mainline_in_period(log: Log, commit: bytes, most: int) -> list[Commit]:
    """Return, oldest first, those of the latest mainline commits that fall in the same four weeks as the last."""
    commits = log.commits([names for _, names in reversed(log.repository.mainline(commit, most))])
    first_parents = [[position - 1] if position else [] for position in range(len(commits))]
    times = corrected_times(commits, first_parents)
    return [commit for commit, time in zip(commits, times, strict=True) if time // _PERIOD == times[-1] // _PERIOD]
