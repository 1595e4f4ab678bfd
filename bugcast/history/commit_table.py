"""The history as a table of commits, which says of each what change it belongs to and whether that is a fix.

A change is one commit with its cherry-picked copies, or all the commits of a small pull request that fixes a bug.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from bugcast.history.branches import branches, parent_indexes
from bugcast.history.commits import Commit, Edit, commit_number, day_of
from bugcast.history.copies import originals
from bugcast.history.dates import DAY, corrected_times
from bugcast.history.fix_features import is_production
from bugcast.history.fixes import own_message
from bugcast.history.marks import commit_of
from bugcast.support.arrays import Flags, Floats, Ints

__all__ = ["DAY", "CommitTable", "subject_of", "title_of"]

_MOST_COMMITS_IN_A_FIX = 10
_LIKELY = 0.5  # The finder's own threshold is lower, because it weighs a miss like a false alarm.
_CREDIT = re.compile(r"\s*(?:\([^()]* via [^()]*\)|\(?(?:contributed|patch(?:ed)?|reviewed|reported) by\b.*)", re.I)
_TITLE_LENGTH = 72
_HALF_LIFE_OF_A_FIX = 180  # days


@dataclass(frozen=True)
class CommitTable:
    """Each array has one entry for each commit, parents first. A commit's place in them is its commit index.

    Attributes:
        numbers: The numbers by which marks name the commits.
        time: When it was made, in seconds, with wrong dates corrected. It is never before the time of a parent.
        change: The index of the commit that stands for this one's change: itself, the commit that it is a copy of, or
            the merge of a fixing branch.
        weight: How many marks it left on production code.
        files: In how many production files it changed code.
        changes_code: Whether it changed any Java code. A merge did not.
        own_chance: The chance that it is a fix, by what was known when it was made.
        fix_chance: The same, but 0 where another commit stands for it.
        author: A number for its author.
        threshold: The chance from which a commit counts as a fix.
        titles: The subject of each likely fix, by commit index.
    """

    names: NDArray[np.bytes_]
    numbers: Ints
    time: Ints
    change: Ints
    weight: Floats
    files: Floats
    changes_code: Flags
    own_chance: Floats
    fix_chance: Floats
    author: Ints
    threshold: float
    titles: dict[int, str]

    @classmethod
    def of(cls, commits: list[Commit], chances: Floats, threshold: float, authors: Mapping[str, str]) -> Self:
        """`commits` has parents first, and ends with the head. `authors` has the real address of each author."""
        counted_edits = [_counted_edits(commit) for commit in commits]
        weight = np.array([sum(edit.weight for edit in edits) for edits in counted_edits], np.float64)
        files = np.array([sum(1 for edit in edits if edit.hunks) for edits in counted_edits], np.float64)
        author_numbers = {author: crc32(address.encode()) for author, address in authors.items()}
        author = np.array([author_numbers[commit.author] for commit in commits], np.int64)
        change = np.arange(len(commits))
        is_merge = np.array([commit.is_merge for commit in commits], np.bool_)
        fix_chance = np.where(is_merge, 0.0, chances)
        parents = parent_indexes(commits)
        original_of = originals(commits, parents)
        for merge, brought_in in branches(parents):
            if merge is None:
                continue
            branch = [index for index in brought_in if not commits[index].is_merge and index not in original_of]
            if chances[merge] >= threshold and 0 < len(branch) <= _MOST_COMMITS_IN_A_FIX:
                change[branch] = merge
                fix_chance[merge] = max(chances[merge], chances[branch].max())
                fix_chance[branch] = 0
                weight[merge] = weight[branch].sum()
                author[merge] = author[branch[0]]
        for copy, original in original_of.items():
            change[copy] = change[original]
            fix_chance[change[copy]] = max(fix_chance[change[copy]], fix_chance[copy])
            fix_chance[copy] = 0
        likely_fixes = np.flatnonzero(fix_chance >= max(threshold, _LIKELY)).tolist()
        return cls(
            names=np.array([commit.name for commit in commits]),
            numbers=np.array([commit_number(commit.name) for commit in commits], np.int64),
            time=np.array(corrected_times(commits, parents), np.int64),
            change=change,
            weight=np.maximum(weight, 1),
            files=np.maximum(files, 1),
            changes_code=(files > 0) & ~is_merge,
            own_chance=chances,
            fix_chance=fix_chance,
            author=author,
            threshold=threshold,
            titles={fix: title_of(commits[fix]) for fix in likely_fixes},
        )

    def followed_by(self, later: Self) -> Self:
        """Return one table of these commits and those that came after them. `later` begins with the last of these."""
        shift = len(self) - 1
        return type(self)(
            names=np.concatenate([self.names, later.names[1:]]),
            numbers=np.concatenate([self.numbers, later.numbers[1:]]),
            time=np.concatenate([self.time, later.time[1:]]),
            change=np.concatenate([self.change, later.change[1:] + shift]),
            weight=np.concatenate([self.weight, later.weight[1:]]),
            files=np.concatenate([self.files, later.files[1:]]),
            changes_code=np.concatenate([self.changes_code, later.changes_code[1:]]),
            own_chance=np.concatenate([self.own_chance, later.own_chance[1:]]),
            fix_chance=np.concatenate([self.fix_chance, later.fix_chance[1:]]),
            author=np.concatenate([self.author, later.author[1:]]),
            threshold=self.threshold,
            titles=self.titles | {fix + shift: title for fix, title in later.titles.items() if fix},
        )

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def age(self) -> Floats:
        """This says how many days before the head each commit was made."""
        return np.asarray((self.time[-1] - self.time) / DAY)

    @cached_property
    def experience(self) -> Floats:
        """This counts for each commit the earlier commits of its author."""
        by_author = np.argsort(self.author, kind="stable")
        sorted_authors = self.author[by_author]
        first_of_author = np.searchsorted(sorted_authors, sorted_authors)
        earlier_commits = np.zeros(len(self))
        earlier_commits[by_author] = np.arange(len(self)) - first_of_author
        return earlier_commits

    @cached_property
    def is_fix(self) -> Flags:
        return self.fix_chance >= self.threshold

    @cached_property
    def is_likely_fix(self) -> Flags:
        """These fixes are sure enough to tell a person of."""
        return self.is_fix & (self.fix_chance >= _LIKELY)

    def likely_fixes(self, commit_indexes: Ints) -> Ints:
        """Return the likely fixes among these commits, newest first."""
        fixes = commit_indexes[self.is_likely_fix[commit_indexes]]
        return fixes[np.lexsort((-fixes, self.age[fixes]))]

    def short_name(self, commit_index: int) -> str:
        return str(self.names[commit_index][:7].decode())

    def day(self, commit_index: int) -> str:
        return day_of(int(self.time[commit_index]))

    def recent_fixes(self, last_index: int | None = None) -> float:
        """Count the fixes up to a commit, by default the head, with the older ones counting less."""
        last_index = len(self) - 1 if last_index is None else last_index
        fixes = np.flatnonzero(self.is_fix)
        fixes = fixes[fixes <= last_index]
        days_before = (self.time[last_index] - self.time[fixes]).clip(0) / DAY
        return float((0.5 ** (days_before / _HALF_LIFE_OF_A_FIX)).sum())

    def changes_of(self, marks: Ints) -> Ints:
        """Return the commit index of the change that left each mark."""
        return self.change[self.indexes_of(commit_of(marks))]

    def indexes_of(self, numbers: Ints) -> Ints:
        sorted_numbers, indexes = self._indexes_by_number
        return indexes[sorted_numbers.searchsorted(numbers)]

    @cached_property
    def _indexes_by_number(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.numbers)
        return self.numbers[order], order


def _counted_edits(commit: Commit) -> list[Edit]:
    """A commit is measured by its production code, unless it has none."""
    return list(filter(is_production, commit.edits)) or commit.edits


def subject_of(commit: Commit) -> str:
    """Return the subject, without the credits that some projects put there."""
    message = own_message(commit) or commit.message
    return _CREDIT.sub("", message.partition("\n")[0]).strip()


def title_of(commit: Commit) -> str:
    """Return the subject, cut short if it is long."""
    subject = subject_of(commit)
    if len(subject) <= _TITLE_LENGTH:
        return subject
    return subject[: _TITLE_LENGTH - len("...")].rstrip() + "..."
