"""The history as a table of changes. A change is a commit, or the commits of a small pull request that fixes a bug."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bugcast.history.commits import Commit, commit_number
from bugcast.history.fix_features import is_production
from bugcast.model.graph import Floats

Ints = NDArray[np.int64]

_DAY = 86400
_MOST_COMMITS_IN_A_FIX = 10


@dataclass(frozen=True)
class Changes:
    """One row for each commit. The row of a fixing pull request's merge stands for the commits of its branch."""

    commits: list[Commit]
    change: Ints  # the row that stands for this commit
    age: Floats  # days before the head
    weight: Floats  # marks left on production code
    files: Floats
    fix_chance: Floats
    is_fix: NDArray[np.bool_]
    author: Ints
    experience: Floats  # the author's earlier commits
    _numbers: Ints
    _order: Ints

    @classmethod
    def of(cls, commits: list[Commit], chances: Floats, threshold: float, authors: Mapping[str, str]) -> Self:
        """`commits` has parents first, and ends with the head."""
        row_of = {commit.name: row for row, commit in enumerate(commits)}
        code = [list(filter(is_production, commit.edits)) or commit.edits for commit in commits]
        weight = np.array([sum(edit.weight for edit in edits) for edits in code], np.float64)
        files = np.array([sum(edit.hunks > 0 for edit in edits) for edits in code], np.float64)
        ids = {name: number for number, name in enumerate(sorted(set(authors.values())))}
        author = np.array([ids[authors[commit.author]] for commit in commits], np.int64)
        change = np.arange(len(commits))
        fix_chance = np.where([len(commit.parents) < 2 for commit in commits], chances, 0.0)
        for merge, branch in _branches(commits, row_of):
            if chances[merge] >= threshold and 0 < len(branch) <= _MOST_COMMITS_IN_A_FIX:
                change[branch] = merge
                fix_chance[merge] = max(chances[merge], chances[branch].max())
                fix_chance[branch] = 0
                weight[merge], author[merge] = weight[branch].sum(), author[branch[0]]
        seen: Counter[int] = Counter()
        experience = np.zeros(len(commits))
        for row, who in enumerate(author.tolist()):
            experience[row] = seen[who]
            seen[who] += 1
        age = np.maximum(commits[-1].time - np.array([commit.time for commit in commits], np.float64), 0) / _DAY
        numbers = np.array([commit_number(commit.name) for commit in commits], np.int64)
        order = np.argsort(numbers)
        sizes = np.maximum(weight, 1), np.maximum(files, 1)
        return cls(
            commits, change, age, *sizes, fix_chance, fix_chance >= threshold, author, experience, numbers[order], order
        )

    @cached_property
    def is_likely_fix(self) -> NDArray[np.bool_]:
        """The fixes to tell a person of. The finder's threshold is lower: it weighs a miss like a false alarm."""
        return self.is_fix & (self.fix_chance >= 0.5)

    def rows(self, marks: Ints) -> Ints:
        """The change that left each mark."""
        return self.change[self._order[np.searchsorted(self._numbers, marks >> 1)]]


def _branches(commits: list[Commit], row_of: Mapping[bytes, int]) -> Iterator[tuple[int, list[int]]]:
    """Each merge, with the commits that it was the first to bring in, less those of merges within the branch."""
    taken: set[int] = set()
    pending: list[tuple[int | None, int]] = [(None, len(commits) - 1)]
    while pending:
        merge, row = pending.pop()
        branch = []
        while row not in taken:
            taken.add(row)
            first, *others = [row_of[parent] for parent in commits[row].parents] or [row]
            pending += [(row, other) for other in others]
            if not others:
                branch.append(row)
            row = first
        if merge is not None:
            yield merge, branch
