"""The history as a table of changes. A change is a commit, or the commits of a small pull request that fixes a bug."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from bugcast.history.commits import Commit, commit_number, day_of
from bugcast.history.fix_features import is_production
from bugcast.history.fixes import own_message
from bugcast.support.arrays import Floats, Ints

DAY = 86400

_MOST_COMMITS_IN_A_FIX = 10
_LIKELY = 0.5  # the finder's own threshold is lower: it weighs a miss like a false alarm
_CREDIT = re.compile(r"\s*(?:\([^()]* via [^()]*\)|\(?(?:contributed|patch(?:ed)?|reviewed|reported) by\b.*)", re.I)
_TITLE_LENGTH = 72


@dataclass(frozen=True)
class CommitTable:
    """One row for each commit. The row of a fixing pull request's merge stands for the commits of its branch."""

    names: NDArray[np.bytes_]
    numbers: Ints
    time: Ints
    change: Ints  # the row that stands for this commit
    weight: Floats  # marks left on production code
    files: Floats
    own_chance: Floats  # of being a fix, by what was known when it was made
    fix_chance: Floats
    author: Ints
    threshold: float
    titles: dict[int, str]  # of the fixes to tell a person of

    @classmethod
    def of(cls, commits: list[Commit], chances: Floats, threshold: float, authors: Mapping[str, str]) -> Self:
        """`commits` has parents first, and ends with the head."""
        code = [list(filter(is_production, commit.edits)) or commit.edits for commit in commits]
        weight = np.array([sum(edit.weight for edit in edits) for edits in code], np.float64)
        files = np.array([sum(edit.hunks > 0 for edit in edits) for edits in code], np.float64)
        ids = {written: crc32(address.encode()) for written, address in authors.items()}
        author = np.array([ids[commit.author] for commit in commits], np.int64)
        change = np.arange(len(commits))
        fix_chance = np.where([len(commit.parents) < 2 for commit in commits], chances, 0.0)
        for merge, branch in _branches(commits):
            if chances[merge] >= threshold and 0 < len(branch) <= _MOST_COMMITS_IN_A_FIX:
                change[branch] = merge
                fix_chance[merge] = max(chances[merge], chances[branch].max())
                fix_chance[branch] = 0
                weight[merge], author[merge] = weight[branch].sum(), author[branch[0]]
        return cls(
            np.array([commit.name for commit in commits]),
            np.array([commit_number(commit.name) for commit in commits], np.int64),
            np.array([commit.time for commit in commits], np.int64),
            change,
            np.maximum(weight, 1),
            np.maximum(files, 1),
            chances,
            fix_chance,
            author,
            threshold,
            {row: _title(commits[row]) for row in np.flatnonzero(fix_chance >= max(threshold, _LIKELY)).tolist()},
        )

    def followed_by(self, later: Self) -> Self:
        rows = len(self)
        added = vars(later) | {"change": later.change + rows}
        columns: dict[str, Any] = {
            name: np.concatenate([getattr(self, name), added[name]])
            for name in self.__dataclass_fields__
            if isinstance(added[name], np.ndarray)
        }
        titles = self.titles | {row + rows: title for row, title in later.titles.items()}
        return type(self)(**columns, threshold=self.threshold, titles=titles)

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def age(self) -> Floats:
        """Days before the head."""
        return np.asarray(np.maximum(self.time[-1] - self.time, 0) / DAY)

    @cached_property
    def experience(self) -> Floats:
        """The author's earlier commits."""
        order = np.argsort(self.author, kind="stable")
        authors, earlier = self.author[order], np.zeros(len(self))
        earlier[order] = np.arange(len(self)) - np.searchsorted(authors, authors)
        return earlier

    @cached_property
    def is_fix(self) -> NDArray[np.bool_]:
        return self.fix_chance >= self.threshold

    @cached_property
    def is_likely_fix(self) -> NDArray[np.bool_]:
        """The fixes to tell a person of."""
        return self.is_fix & (self.fix_chance >= _LIKELY)

    def likely_fixes(self, rows: Ints) -> Ints:
        """Those among the rows, newest first."""
        fixes = rows[self.is_likely_fix[rows]]
        return fixes[np.lexsort((-fixes, self.age[fixes]))]

    def short_name(self, row: int) -> str:
        return str(self.names[row][:7].decode())

    def day(self, row: int) -> str:
        return day_of(int(self.time[row]))

    def rows(self, marks: Ints) -> Ints:
        """The change that left each mark."""
        numbers, change = self._by_number
        return change[numbers.searchsorted(marks >> 1)]

    @cached_property
    def _by_number(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.numbers)
        return self.numbers[order], self.change[order]


def _title(commit: Commit) -> str:
    """The subject, without the credits that some projects put there."""
    subject = _CREDIT.sub("", (own_message(commit) or commit.message).partition("\n")[0]).strip()
    return subject if len(subject) <= _TITLE_LENGTH else subject[: _TITLE_LENGTH - 3].rstrip() + "..."


def _branches(commits: list[Commit]) -> Iterator[tuple[int, list[int]]]:
    """Each merge, with the commits that it was the first to bring in, less those of merges within the branch."""
    row_of = {commit.name: row for row, commit in enumerate(commits)}
    taken: set[int] = set()
    pending: list[tuple[int | None, int]] = [(None, len(commits) - 1)]
    while pending:
        merge, row = pending.pop()
        branch = []
        while row not in taken:
            taken.add(row)
            first, *others = [row_of[parent] for parent in commits[row].parents if parent in row_of] or [row]
            pending += [(row, other) for other in others]
            if not others:
                branch.append(row)
            row = first
        if merge is not None:
            yield merge, branch
