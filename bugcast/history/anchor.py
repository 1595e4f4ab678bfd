"""Chooses the commit at which the facts about a whole repository are taken, as they hardly move from day to day.

History alone decides on this anchor, whatever the cache holds.
"""

from bugcast.git.repository import GitError
from bugcast.history.commits import Commit
from bugcast.history.dates import DAY, corrected_times
from bugcast.history.log import Log

MOST_EDITS = 150

_PERIOD = 28 * DAY
_USUAL_COMMITS = 100
_MOST_COMMITS = 1000
_WITNESSES = 10  # This many commits before the period show that it does not just seem to begin, by a wrong date.


def anchor_commit(log: Log, commit: bytes) -> bytes:
    """Return the first mainline commit of the four weeks, or a later one each time `MOST_EDITS` files have changed.

    Where history cannot be read, the commit is its own anchor.
    """
    try:
        in_period = _mainline_in_period(log, commit, _USUAL_COMMITS)
        if len(in_period) > _USUAL_COMMITS - _WITNESSES:
            in_period = _mainline_in_period(log, commit, _MOST_COMMITS)
    except GitError:
        return commit
    anchor = in_period[0]
    edits_since = 0
    for later in in_period[1:]:
        edits_since += len(later.edits)
        if edits_since >= MOST_EDITS:
            anchor = later
            edits_since = 0
    return anchor.name


def _mainline_in_period(log: Log, commit: bytes, most: int) -> list[Commit]:
    """Return, oldest first, those of the latest mainline commits that fall in the same four weeks as the last."""
    commits = log.commits([names for _, names in reversed(log.repository.mainline(commit, most))])
    first_parents = [[position - 1] if position else [] for position in range(len(commits))]
    times = corrected_times(commits, first_parents)
    return [commit for commit, time in zip(commits, times, strict=True) if time // _PERIOD == times[-1] // _PERIOD]
