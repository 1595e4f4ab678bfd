"""Label the code of a past date: trace the fixes of the following year back to the lines that stood then."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from bugcast.history.commit_table import DAY, CommitTable
from bugcast.history.index import History
from bugcast.history.lines import KEY, Line, writer
from bugcast.history.versions import Tree, Version, file_versions
from bugcast.scoring.rows import JavaFile, Rows
from bugcast.support.arrays import Floats, Ints

HORIZON = 365 * DAY  # A fix counts if it comes within this many seconds of the date.

_LEAST_FIX_CHANCE = 0.02  # A commit that is less likely than this to be a fix is not traced.
_MOST_FILES_OF_A_PURE_FIX = 10  # A fix of more files is mostly something else.


class LaterFixes(Struct, frozen=True):
    """The arrays have one entry for each fix and each row that it changed.

    A fix weighs 1, split evenly over all the lines that it changed. `share` is the part that fell on the row.
    """

    commit_index: Ints
    row: Ints
    share: Floats

    @property
    def fix_count(self) -> int:
        return len(np.unique(self.commit_index))

    def per_row(self, row_count: int) -> Floats:
        """Sum the shares of each row."""
        return np.bincount(self.row, weights=self.share, minlength=row_count).astype(np.float64)


@dataclass(frozen=True)
class Labels:
    """A ranking is judged by `later_fixes`, and a model learns from `soft_labels`.

    A row's soft label is its share of every later commit, weighted by how surely that commit is a fix and no more.
    """

    later_fixes: LaterFixes
    soft_labels: Floats


class EditedCode(NamedTuple):
    """These are the files that one commit changed, just as it left them."""

    commit_index: int
    versions: list[Version]  # There is one for each file of `rows`.
    rows: Rows


class EditLabels(NamedTuple):
    """Each row has its soft label, and the part of it that fell on the lines which the commit wrote."""

    soft_labels: Floats
    on_written_lines: Floats


class _EditedLine(NamedTuple):
    labels: EditLabels  # These are the labels of the commit's rows, which are being added up.
    commit_index: int
    row: int
    row_below: int
    is_written: bool


class _RowsByLine(NamedTuple):
    """Both tables are keyed by a line's `id`. They differ only at the last line of a method."""

    of_line: dict[int, int]
    of_place_below: dict[int, int]


class FixTracer:
    """The tracer replays the whole history once, and can then label any of its cutoffs.

    Within one replay, a line that nobody changed is the same object in every version of its file, and a changed line
    links to the one that it replaced. So the lines that a fix touched lead back to the lines of a cutoff.
    """

    def __init__(
        self,
        history: History,
        commit_table: CommitTable,
        cutoffs: Collection[bytes],
        is_ranked: Callable[[bytes], bool],
        edited: Collection[Version] = (),
    ) -> None:
        """`is_ranked` says of a path whether bugcast ranks that file. The `edited` versions can be labelled too."""
        self._commit_table = commit_table
        self._trees = _trees_at(history, cutoffs)
        at_cutoffs = {version for tree in self._trees.values() for path, version in tree.items() if is_ranked(path)}
        to_label = at_cutoffs.union(edited)
        fix_of_version = _versions_of_possible_fixes(history, commit_table, is_ranked)

        self._lines_of_version: dict[Version, list[Line]] = {}
        self._touched_by_fix: dict[int, list[tuple[Line, bool]]] = defaultdict(list)
        for version, touched, lines in history.replay(to_label.union(fix_of_version)):
            if version in to_label:
                self._lines_of_version[version] = lines
            if version in fix_of_version and touched:
                self._touched_by_fix[fix_of_version[version]] += touched

    def labels(self, cutoff: bytes, known_commits: CommitTable, rows: Rows) -> Labels:
        """Label the rows of one cutoff. `known_commits` is the history up to it."""
        table = self._commit_table
        possible_fixes = self._possible_fixes_after(cutoff, known_commits, rows)
        commit_index = possible_fixes.commit_index
        row = possible_fixes.row
        share = np.where(rows.loc[row] > 0, possible_fixes.share, 0.0)

        is_fix = table.is_fix[commit_index] & (share > 0)
        later_fixes = LaterFixes(commit_index[is_fix], row[is_fix], share[is_fix])

        soft_labels = LaterFixes(commit_index, row, share * self._confidence[commit_index]).per_row(len(rows))
        return Labels(later_fixes, soft_labels)

    def lines_of(self, version: Version) -> list[Line]:
        return self._lines_of_version[version]

    def edit_labels(self, commits: Sequence[EditedCode]) -> list[EditLabels]:
        """Label the code that each commit left with the fixes of the year after it. One pass serves all of them."""
        time = self._commit_table.time
        all_labels = [EditLabels(np.zeros(len(code.rows)), np.zeros(len(code.rows))) for code in commits]
        edited_lines: dict[int, list[_EditedLine]] = defaultdict(list)
        for code, labels in zip(commits, all_labels, strict=True):
            for line_id, edited_line in self._edited_lines(code, labels):
                edited_lines[line_id].append(edited_line)

        for fix, touched in self._touched_by_fix.items():
            commits_in_time = {
                code.commit_index
                for code in commits
                if code.commit_index < fix and time[fix] <= time[code.commit_index] + HORIZON
            }
            if not commits_in_time:
                continue
            share = self._confidence[fix] / len(touched)
            for line, only_inserted_below in touched:
                for edited in _earlier_selves(line, edited_lines, commits_in_time):
                    row = edited.row_below if only_inserted_below else edited.row
                    edited.labels.soft_labels[row] += share
                    if edited.is_written:
                        edited.labels.on_written_lines[row] += share
        return all_labels

    @cached_property
    def _confidence(self) -> Floats:
        """This says for each commit how surely it is a fix and no more."""
        table = self._commit_table
        purity = np.minimum(_MOST_FILES_OF_A_PURE_FIX / table.files, 1)
        return np.asarray(table.fix_chance * purity)

    def _edited_lines(self, code: EditedCode, labels: EditLabels) -> Iterator[tuple[int, _EditedLine]]:
        """Yield each code line that the commit left in its files, after the line's `id`."""
        commit_number = int(self._commit_table.numbers[code.commit_index])
        for first_row, file, version in zip(code.rows.starts, code.rows.files, code.versions, strict=False):
            lines = self.lines_of(version)
            rows, rows_below = _rows_of_lines(file, first_row, len(lines))
            for line, row, row_below in zip(lines, rows, rows_below, strict=True):
                if line[KEY]:
                    is_written = writer(line) == commit_number
                    yield id(line), _EditedLine(labels, code.commit_index, row, row_below, is_written)

    def _possible_fixes_after(self, cutoff: bytes, known_commits: CommitTable, rows: Rows) -> LaterFixes:
        """Find the rows that each traced commit of the following year changed."""
        table = self._commit_table
        is_unknown = ~np.isin(table.numbers, known_commits.numbers)
        is_in_next_year = is_unknown & (table.time <= known_commits.time[-1] + HORIZON)
        rows_by_line = self._rows_by_line(cutoff, rows)

        commit_indexes, changed_rows, shares = [], [], []
        for commit_index, touched in self._touched_by_fix.items():
            if not is_in_next_year[commit_index]:
                continue
            for row, line_count in _lines_touched_per_row(touched, rows_by_line).items():
                commit_indexes.append(commit_index)
                changed_rows.append(row)
                shares.append(line_count / len(touched))
        return LaterFixes(np.array(commit_indexes, np.int64), np.array(changed_rows, np.int64), np.array(shares))

    def _rows_by_line(self, cutoff: bytes, rows: Rows) -> _RowsByLine:
        rows_by_line = _RowsByLine({}, {})
        for first_row, file in zip(rows.starts, rows.files, strict=False):
            version = self._trees[cutoff][os.fsencode(file.path)]
            line_ids = [id(line) for line in self._lines_of_version.get(version, [])]
            rows_of_lines, rows_below_lines = _rows_of_lines(file, first_row, len(line_ids))
            rows_by_line.of_line.update(zip(line_ids, rows_of_lines, strict=True))
            rows_by_line.of_place_below.update(zip(line_ids, rows_below_lines, strict=True))
        return rows_by_line


def _rows_of_lines(file: JavaFile, first_row: int, line_count: int) -> tuple[list[int], list[int]]:
    """Return the row of each line of the file, and the row of the place just below each line."""
    lines = np.arange(line_count)
    rows = first_row + file.method_indexes(lines)
    rows_below = first_row + file.method_indexes(lines, just_below=True)
    return rows.tolist(), rows_below.tolist()


def _earlier_selves(
    line: Line | None, edited_lines: Mapping[int, list[_EditedLine]], commit_indexes: Collection[int]
) -> Iterable[_EditedLine]:
    """Follow a line back, and return what it was after each of these commits, where they changed its file."""
    by_commit: dict[int, _EditedLine] = {}
    while line:
        for edited in edited_lines.get(id(line), ()):
            if edited.commit_index in commit_indexes:
                by_commit.setdefault(edited.commit_index, edited)
        _key, _mark, line = line
    return by_commit.values()


def _trees_at(history: History, cutoffs: Collection[bytes]) -> dict[bytes, Tree]:
    """Return the files of each cutoff as the history's own `Version` objects, since those compare by identity."""
    _, rebuilt_trees = file_versions(history.commits, cutoffs)
    own_versions = {(version.commit.name, version.position): version for version in history.versions}
    return {
        cutoff: {
            path: own_versions[version.commit.name, version.position] for path, version in rebuilt_trees[cutoff].items()
        }
        for cutoff in cutoffs
    }


def _versions_of_possible_fixes(
    history: History, commit_table: CommitTable, is_ranked: Callable[[bytes], bool]
) -> dict[Version, int]:
    """Map each version of a ranked file that a fix may have made to that fix's commit index.

    The commits of a small pull request are one fix, which has the index of their merge.
    """
    commit_names = (commit.name for commit in history.commits)
    fix_of_commit = dict(zip(commit_names, commit_table.change.tolist(), strict=True))
    may_be_fix = commit_table.fix_chance >= min(_LEAST_FIX_CHANCE, commit_table.threshold)
    fix_of_version = {}
    for version in history.versions:
        commit_index = fix_of_commit[version.commit.name]
        path = version.edit.new_path
        if len(version.commit.parents) == 1 and may_be_fix[commit_index] and path and is_ranked(path):
            fix_of_version[version] = commit_index
    return fix_of_version


def _lines_touched_per_row(touched: list[tuple[Line, bool]], rows_by_line: _RowsByLine) -> Counter[int]:
    """Follow each touched line back to the cutoff. A line that was first written after it belongs to no row."""
    line_counts: Counter[int] = Counter()
    line: Line | None
    for line, only_inserted_below in touched:
        row_of = rows_by_line.of_place_below if only_inserted_below else rows_by_line.of_line
        while line and id(line) not in row_of:
            _key, _mark, line = line
        if line:
            line_counts[row_of[id(line)]] += 1
    return line_counts
