"""Labels: where the fixes of the following year landed, traced back to the lines of a snapshot."""

import os
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from bugcast.history.changes import Changes
from bugcast.history.fix_features import is_production
from bugcast.history.index import History
from bugcast.history.lines import Line
from bugcast.history.versions import Version, file_versions
from bugcast.model.graph import Floats
from bugcast.scoring.rows import Rows

HORIZON = 365 * 86400


class Future:
    """One replay of the whole history, in which the lines of each cutoff and of each later fix are the same objects."""

    def __init__(self, history: History, changes: Changes, cutoffs: Collection[bytes]) -> None:
        self._changes = changes
        row_of = {commit.name: row for row, commit in enumerate(changes.commits)}
        self._row_of = row_of
        _, trees = file_versions(history.commits, cutoffs)
        same = {(version.commit.name, version.position): version for version in history.versions}
        self._trees = {
            cutoff: {path: same[version.commit.name, version.position] for path, version in trees[cutoff].items()}
            for cutoff in cutoffs
        }
        standing = {version for tree in self._trees.values() for version in tree.values()}
        fixing = {
            version
            for version in history.versions
            if len(version.commit.parents) == 1
            and changes.is_fix[changes.change[row_of[version.commit.name]]]
            and version.edit.new_path
            and is_production(version.edit)
        }
        self._lines: dict[Version, list[Line]] = {}
        self._touched: dict[int, list[tuple[Line, bool]]] = defaultdict(list)
        for version, touched, lines in history.replay(standing | fixing):
            if version in standing:
                self._lines[version] = lines
            if version in fixing and touched:
                self._touched[int(changes.change[row_of[version.commit.name]])] += touched

    def fixes(self, cutoff: bytes, known: Sequence[bytes], rows: Rows) -> tuple[Floats, Floats]:
        """For each row, its share of the fixes; and the same with each fix weighted by how surely it is one.

        `known` are the commits that the snapshot had seen. A fix weighs 1, split over the lines that it changed.
        """
        place: dict[int, tuple[int, int]] = {}  # a line's row, and the row of the place just below it
        for start, file in zip(rows.starts, rows.files, strict=False):
            lines = self._lines[self._trees[cutoff][os.fsencode(file.path)]]
            numbers = np.arange(len(lines))
            on, below = ((start + file.owners(numbers, np.full_like(numbers, step))).tolist() for step in (0, 1))
            place.update(zip(map(id, lines), zip(on, below, strict=True), strict=True))
        commits, seen = self._changes.commits, set(known)
        until = commits[self._row_of[cutoff]].time + HORIZON
        plain, weighted = np.zeros(len(rows)), np.zeros(len(rows))
        for change, touched in self._touched.items():
            if commits[change].name in seen or commits[change].time > until:
                continue
            line: Line | None
            for line, just_below in touched:
                while line and id(line) not in place:
                    line = line[2]
                if line:
                    row = place[id(line)][just_below]
                    plain[row] += 1 / len(touched)
                    weighted[row] += self._changes.fix_chance[change] / len(touched)
        return plain, weighted
