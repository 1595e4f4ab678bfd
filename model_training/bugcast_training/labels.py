"""Labels: where the fixes of the following year landed, traced back to the lines of a snapshot."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from bugcast.history.commit_table import DAY, CommitTable
from bugcast.history.index import History
from bugcast.history.lines import Line
from bugcast.history.versions import Version, file_versions
from bugcast.scoring.rows import Rows
from bugcast.support.arrays import Floats, Ints

HORIZON = 365 * DAY

Counts = Callable[[bytes], bool]

_LEAST_CHANCE = 0.02
_UNTANGLED_FILES = 10  # a fix of more files is mostly something else


@dataclass(frozen=True)
class LaterFixes:
    """Each row that a later fix changed. A fix weighs 1, split over all the lines that it changed."""

    fix: Ints
    row: Ints
    share: Floats

    @property
    def fixes(self) -> int:
        return len(np.unique(self.fix))

    def per_row(self, rows: int) -> Floats:
        return np.bincount(self.row, self.share, rows).astype(np.float64)


class Future:
    """One replay of the whole history, in which the lines of each cutoff and of each later fix are the same objects."""

    def __init__(self, history: History, changes: CommitTable, cutoffs: Collection[bytes], counts: Counts) -> None:
        """`counts` says of a path whether its file is ranked."""
        self._changes = changes
        self._row_of = {commit.name: row for row, commit in enumerate(history.commits)}
        _, trees = file_versions(history.commits, cutoffs)
        same = {(version.commit.name, version.position): version for version in history.versions}
        self._trees = {
            cutoff: {path: same[version.commit.name, version.position] for path, version in trees[cutoff].items()}
            for cutoff in cutoffs
        }
        standing = {version for tree in self._trees.values() for path, version in tree.items() if counts(path)}
        change_of = changes.change.tolist()
        is_near = changes.fix_chance >= min(_LEAST_CHANCE, changes.threshold)
        fixing = {
            version
            for version in history.versions
            if len(version.commit.parents) == 1
            and is_near[change_of[self._row_of[version.commit.name]]]
            and version.edit.new_path
            and counts(version.edit.new_path)
        }
        self._lines: dict[Version, list[Line]] = {}
        self._touched: dict[int, list[tuple[Line, bool]]] = defaultdict(list)
        for version, touched, lines in history.replay(standing | fixing):
            if version in standing:
                self._lines[version] = lines
            if version in fixing and touched:
                self._touched[change_of[self._row_of[version.commit.name]]] += touched

    def labels(self, cutoff: bytes, known: CommitTable, rows: Rows) -> tuple[LaterFixes, Floats]:
        """The fixes; and to learn from, each row's share of every change, by how surely that is a fix and no more."""
        place: dict[int, tuple[int, int]] = {}  # a line's row, and the row of the place just below it
        for start, file in zip(rows.starts, rows.files, strict=False):
            lines = self._lines.get(self._trees[cutoff][os.fsencode(file.path)], [])
            numbers = np.arange(len(lines))
            on, below = ((start + file.owners(numbers, np.full_like(numbers, step))).tolist() for step in (0, 1))
            place.update(zip(map(id, lines), zip(on, below, strict=True), strict=True))
        changes = self._changes
        is_later = ~np.isin(changes.numbers, known.numbers) & (changes.time <= known.time[-1] + HORIZON)
        hits: Counter[tuple[int, int, int]] = Counter()
        for change, touched in self._touched.items():
            line: Line | None
            for line, just_below in touched if is_later[change] else ():
                while line and id(line) not in place:
                    line = line[2]
                if line:
                    hits[change, place[id(line)][just_below], len(touched)] += 1
        fix, row, size = np.array(list(hits), np.int64).reshape(-1, 3).T
        share = np.array(list(hits.values())) / size * (rows.loc[row] > 0)
        sureness = changes.fix_chance[fix] * np.minimum(_UNTANGLED_FILES / changes.files[fix], 1)
        is_fix = changes.is_fix[fix] & (share > 0)
        return LaterFixes(fix[is_fix], row[is_fix], share[is_fix]), LaterFixes(fix, row, share * sureness).per_row(
            len(rows)
        )
