"""Works out when commits were made, from dates that may be wrong, and without the wall clock.

A commit's time is its committer's date, with these exceptions:
- A date that cannot be right, or that is out of order with the commits around it, gives way to the time of the parent.
- A commit that was committed long after both its author's date and the commits before it was only replayed then, as by
  a rebase or `git am`, and keeps its author's date.
"""

from collections.abc import Sequence

from bugcast.history.alignment import longest_rising
from bugcast.history.branches import branches
from bugcast.history.commits import Commit

DAY = 86400

_YEAR = 365 * DAY
_EARLIEST = 20 * _YEAR  # This is 1990. No Java is older, but a clock that was never set is.
_SLACK = 7 * DAY  # Dates that differ by less than this agree.
_REPLAY_PACE = 3600  # A tool replays commits with less than this many seconds between them.
_LONGEST_UNCONFIRMED_PAUSE = 10 * _YEAR  # After a longer pause, a date is believed once a second commit agrees.
_LONGEST_PAUSE = 40 * _YEAR


def corrected_times(commits: Sequence[Commit], parents: list[list[int]]) -> list[int]:
    """Return the time of each commit, which is never before that of a parent. `commits` has parents first."""
    believed: dict[int, int] = {}
    for merge, newest_first in branches(parents):
        if not newest_first:
            continue
        branch = newest_first[::-1]
        fork_time = believed.get(parents[branch[0]][0], 0) if parents[branch[0]] else 0
        stated = _stated_times([commits[commit_index] for commit_index in branch], fork_time)
        merge_time = None if merge is None else believed.get(merge)
        times = _believed_times(stated, fork_time, merge_time)
        believed |= {branch[position]: time for position, time in times.items()}
        if times and not parents[branch[0]]:
            believed.setdefault(branch[0], min(times.values()))  # A first commit has no parent to take a time from.
    corrected: list[int] = []
    for commit_index, of_commit in enumerate(parents):
        corrected.append(max([believed.get(commit_index, 0), *(corrected[parent] for parent in of_commit)]))
    return corrected


def need_no_correction(commits: Sequence[Commit], start: bytes, start_time: int) -> bool:
    """Say that these commits, which descend from a start with a sound date, keep their dates and change no other."""
    times = {start: start_time} | {commit.name: commit.time for commit in commits}
    pauses = (commit.time - times[parent] for commit in commits for parent in commit.parents)
    in_order = all(0 <= pause <= _LONGEST_UNCONFIRMED_PAUSE for pause in pauses)
    return start_time >= _EARLIEST and in_order and all(map(_dates_agree, commits))


def _dates_agree(commit: Commit) -> bool:
    return commit.time - commit.author_time <= _SLACK


def _stated_times(branch: list[Commit], fork_time: int) -> list[int]:
    """Choose for each commit between its committer's date and its author's."""
    stated: list[int] = []
    before_replay = fork_time  # This is the time of the last commit before those that were committed in one go.
    for position, commit in enumerate(branch):
        if position and abs(commit.time - branch[position - 1].time) > _REPLAY_PACE:
            before_replay = stated[-1]
        if commit.author_time < _EARLIEST:
            stated.append(commit.time)
        elif commit.time < _EARLIEST:
            stated.append(commit.author_time)
        else:
            written = max(commit.author_time, before_replay)
            stated.append(written if commit.time - written > _SLACK else commit.time)
    return stated


def _believed_times(stated: list[int], fork_time: int, merge_time: int | None) -> dict[int, int]:
    """Return the times that can be believed, by position: as many as fit in order between the fork and the merge."""
    possible = [
        position
        for position, time in enumerate(stated)
        if time >= _EARLIEST and (merge_time is None or time <= merge_time + _SLACK)
    ]
    in_order = [possible[choice] for choice in longest_rising([stated[position] for position in possible])]
    believed = {}
    previous = fork_time
    for position in in_order:
        longest_pause = _LONGEST_UNCONFIRMED_PAUSE if position == in_order[-1] else _LONGEST_PAUSE
        if merge_time is None and previous and stated[position] - previous > longest_pause:
            break
        previous = stated[position]
        believed[position] = previous if merge_time is None else min(previous, merge_time)
    # A clock that was only a little ahead still tells the time well enough.
    following = None
    for position in reversed(possible):
        if position in believed:
            following = believed[position]
        elif following is not None and 0 <= stated[position] - following <= _SLACK:
            believed[position] = following
    return believed
