"""The anchor: a recent commit, decided by history alone, at which a large repository is calibrated."""

from itertools import takewhile

from bugcast.git.repository import GitError
from bugcast.history.commit_table import DAY
from bugcast.history.log import Log

MOST_EDITS = 150

_PERIOD = 28 * DAY
_USUAL_COMMITS = 100
_MOST_COMMITS = 1000


def anchor_commit(log: Log, commit: bytes) -> bytes:
    """Return the first mainline commit of these four weeks, or a later one after each `MOST_EDITS` edits."""
    try:
        mainline = log.repository.mainline(commit, _USUAL_COMMITS)
        period = mainline[0][0] // _PERIOD
        if mainline[-1][0] // _PERIOD >= period:
            mainline = log.repository.mainline(commit, _MOST_COMMITS)
        in_period = [names for _, names in takewhile(lambda entry: entry[0] // _PERIOD >= period, mainline)]
        commits = log.commits(in_period[::-1])
    except GitError:
        return commit
    anchor, edits = commit, MOST_EDITS
    for later in commits:
        edits += len(later.edits)
        if edits >= MOST_EDITS:
            anchor, edits = later.name, 0
    return anchor
