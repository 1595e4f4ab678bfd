"""Cuts a history into its mainline and the branches that were merged into it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bugcast.history.commits import Commit


class Branch(NamedTuple):
    """Commits are given by their index."""

    merge: int | None  # It is None for the mainline.
    commits: list[int]  # The merge was the first to bring these in. They follow first parents, newest first.


def parent_indexes(commits: Sequence[Commit]) -> list[list[int]]:
    """Return the indexes of each commit's parents, as far as those are among the commits."""
    index_of = {commit.name: commit_index for commit_index, commit in enumerate(commits)}
    return [[index_of[parent] for parent in commit.parents if parent in index_of] for commit in commits]


def branches(parents: list[list[int]]) -> Iterator[Branch]:
    """Yield the mainline of the last commit, and then each branch after the one that it was merged into."""
    seen: set[int] = set()
    pending: list[tuple[int | None, int]] = [(None, len(parents) - 1)]  # Each entry is a merge and its branch's tip.
    while pending:
        merge, commit_index = pending.pop()
        commits = []
        while commit_index not in seen:
            seen.add(commit_index)
            commits.append(commit_index)
            if not parents[commit_index]:
                break
            pending += [(commit_index, tip) for tip in parents[commit_index][1:]]
            commit_index = parents[commit_index][0]
        yield Branch(merge, commits)
