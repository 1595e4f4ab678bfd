"""Matching each method of a change to its earlier self. `check` and the editor both ask this."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bugcast.history.commits import line_keys
from bugcast.history.marks import is_below
from bugcast.java.outline import Method, outline
from bugcast.project.change import Change
from bugcast.project.snapshot import Snapshot
from bugcast.project.trace import Trace
from bugcast.results.items import Band, Fix
from bugcast.scoring.rows import JavaFile, Rows
from bugcast.scoring.scores import Scores
from bugcast.support.arrays import Ints, distinct
from bugcast.support.errors import BugcastError

_LEAST_LINES_TAKEN = 3  # Fewer lines than this from another method are chance, such as a closing brace.


class Branching(NamedTuple):
    branches: int = 0  # These are `if`, `?:`, `case`, loops, `catch` and `finally`. A longer condition is none.
    complexity: int = 0  # This is cognitive complexity.


@dataclass(frozen=True)
class EarlierSelf:
    """What a method was before the change: an old method, code that was taken out of old methods, or nothing."""

    method: Method | None
    row: int | None  # This is that method's row among the old files.
    kept_rows: list[int]  # Each line that it kept or took along stood in this old row.
    extracted_from: str  # If it is no old method, this names the one that gave it most of its code.
    inherited: Branching  # This is its own old branching, and what the methods that handed it code have lost.
    was_silenced: bool

    @property
    def is_new(self) -> bool:
        return self.method is None and not self.extracted_from


@dataclass(frozen=True)
class MethodEdit:
    """What a change did to one method."""

    earlier: EarlierSelf
    is_touched: bool
    written_lines: list[int]  # The change wrote these lines (from 0), or removed code just below them.
    replaced_lines: list[int]  # These old lines are gone from it.


@dataclass(frozen=True)
class FileComparison:
    methods: list[MethodEdit]  # There is one for each method of the new file.
    loose_lines_written: int
    replaced_lines: list[int]


class Comparison:
    """The old side of a change, against which its new files can be compared."""

    def __init__(self, snapshot: Snapshot, change: Change, paths: Sequence[str]) -> None:
        """`paths` are the new files that will be compared."""
        self._snapshot = snapshot
        self._change = change
        edited = {change.edit_indexes[path] for path in paths}
        # Lines may have been moved here from other files.
        moved_from = {source for index in edited for source in change.edits[index].sources}
        moved_from = {index for index in moved_from if not snapshot.selection.seems_left_out(change.old_paths[index])}
        committed = snapshot.committed
        old_paths = {index: change.old_paths[index] for index in edited | moved_from}
        old_paths = {index: path for index, path in old_paths.items() if path in committed.blobs}
        self._old_texts = committed.texts(old_paths.values())
        self._old_files = snapshot.committed_files(sorted(set(old_paths.values())))
        self._old_rows = Rows(self._old_files)
        file_indexes = {file.path: file_index for file_index, file in enumerate(self._old_files)}
        self._old_file_index = {index: file_indexes[path] for index, path in old_paths.items() if path in file_indexes}
        self._row_of_old_line = {
            index: self._old_rows.starts[file_index] + _method_of_each_line(self._old_files[file_index])
            for index, file_index in self._old_file_index.items()
        }
        self._new_methods: dict[int, list[Method]] = {}

    def namesakes_in(self, file: JavaFile) -> dict[int, Method]:
        """Map the index of each method to the old method of its name. This costs far less than `of_file`."""
        edit_index = self._change.edit_indexes[file.path]
        self._new_methods[edit_index] = file.methods
        return {index: self._old_rows.method_at(row) for index, row in self._namesakes(edit_index).items()}

    def of_file(self, file: JavaFile) -> FileComparison:
        edit_index = self._change.edit_indexes[file.path]
        self._new_methods[edit_index] = file.methods
        old_keys = line_keys(self._old_texts.get(self._change.old_paths[edit_index], b""))
        trace = Trace(edit_index, self._change.hunks[edit_index], old_keys)
        keys = line_keys(self._change.new_text(file.path))

        written = _group_by_method(file, trace.written, trace.cut_below)
        replaced = defaultdict(list)
        method_of_line = _method_of_each_line(file).tolist()
        for old_line, new_line in trace.replaced.items():
            replaced[method_of_line[min(new_line, len(method_of_line) - 1)]].append(old_line)

        namesakes = self._namesakes(edit_index)
        callers = self._callers_that_shrank(file, namesakes)
        methods = []
        for index, method in enumerate(file.methods):
            namesake = namesakes.get(index)
            old = None if namesake is None else self._old_rows.method_at(namesake)
            is_touched = index in written or not old or _token_counts(old) != _token_counts(method)
            kept_rows = self._old_rows_of_kept_lines(method, trace, keys) if is_touched else []
            earlier = self._earlier_self(method, namesake, kept_rows, callers[method.simple_name])
            if not old and index not in written:  # It was only moved here, unless it lost something on the way.
                is_touched = not earlier.method or _token_counts(earlier.method) != _token_counts(method)
            methods.append(MethodEdit(earlier, is_touched, written.get(index, []), replaced[index]))
        loose_lines = set(trace.written).intersection(written.get(len(file.methods), ()))
        return FileComparison(methods, len(loose_lines), list(trace.replaced))

    def of_files(self, files: Mapping[int, JavaFile]) -> dict[int, FileComparison]:
        """Compare many files. One at a time, each comparison could parse the files that come after it again."""
        for file in files.values():
            self._new_methods[self._change.edit_indexes[file.path]] = file.methods
        return {file_index: self.of_file(file) for file_index, file in files.items()}

    def risk_before(self, earlier: EarlierSelf) -> float:
        """Code that was extracted had the risk of the lines that it took along."""
        if earlier.row is not None:
            return float(self._before.rate[earlier.row] * self._old_rows.loc[earlier.row])
        return float(self._before.rate[earlier.kept_rows].sum()) if earlier.extracted_from else 0.0

    def band_before(self, earlier: EarlierSelf) -> Band | None:
        """Code that was extracted had the band of the riskiest method that it came from."""
        if earlier.is_new:
            return None
        rows = set(earlier.kept_rows) if earlier.row is None else {earlier.row}
        return max(map(self._before.band_of_row, rows), key=lambda band: band.level, default=Band.LOW)

    def fixes_of_lines(self, path: str, old_lines: list[int]) -> list[Fix]:
        """Return the past fixes that wrote these old lines of the file, newest first."""
        edit_index = self._change.edit_indexes[path]
        file_index = self._old_file_index.get(edit_index)
        if file_index is None or not old_lines or not (commit_table := self._before.commit_table):
            return []
        past = self._old_files[file_index].past
        first, end = past.lines.searchsorted(np.array([min(old_lines), max(old_lines) + 1], np.int32))
        lines, marks = past.lines[first:end], past.marks[first:end]
        wrote_them = np.isin(lines, old_lines) & ~is_below(marks)
        changes = commit_table.changes_of(marks[wrote_them])
        rows = self._row_of_old_line[edit_index][lines[wrote_them]]
        possible_fixes = [
            np.intersect1d(changes[rows == row], self._before.later_changes_to_row(row)) for row in distinct(rows)
        ]
        return list(self._before.fixes_among(distinct(np.concatenate([changes[:0], *possible_fixes]))).values())

    @cached_property
    def _before(self) -> Scores:
        return self._snapshot.score(self._old_files)

    def _earlier_self(
        self, method: Method, namesake: int | None, kept_rows: list[int], callers: list[int]
    ) -> EarlierSelf:
        """Find what the method was.

        It was the old method of its name. Failing that, it was an old method that is gone, and of which it kept half
        the lines or more. Failing that, it was extracted, if others handed it half its lines or all its branches.
        """
        lines_from = Counter(row for row in kept_rows if self._old_rows.methods[row])
        row = self._renamed_from(lines_from) if namesake is None else namesake
        old = None if row is None else self._old_rows.method_at(row)
        givers = [giver for giver, lines in lines_from.most_common() if lines >= _LEAST_LINES_TAKEN]
        givers = [giver for giver in dict.fromkeys(givers + ([] if old else callers)) if giver != row]
        parts = [self._branching_lost_by(giver) for giver in givers] + [branching_of(old)]
        inherited = Branching(sum(part.branches for part in parts), sum(part.complexity for part in parts))
        took_over = 2 * lines_from.total() >= method.metrics.loc or 0 < method.metrics.cognitive <= inherited.complexity
        extracted_from = self._old_rows.method_at(givers[0]).name if givers and took_over and not old else ""
        sources = [old] if old else map(self._old_rows.method_at, givers)
        return EarlierSelf(old, row, kept_rows, extracted_from, inherited, any(source.silenced for source in sources))

    def _namesakes(self, edit_index: int) -> dict[int, int]:
        """Map the index of each new method to the row of the old method with its name.

        The parameters may differ, as long as that leaves no doubt which old method is meant.
        """
        file_index = self._old_file_index.get(edit_index)
        if file_index is None:
            return {}
        old_methods, new_methods = self._old_files[file_index].methods, self._methods_after(edit_index)
        rows = dict(zip(_numbered_names(old_methods), self._old_rows.method_rows(file_index), strict=True))
        namesakes = {index: rows.pop(name) for index, name in enumerate(_numbered_names(new_methods)) if name in rows}
        old_left, new_left = defaultdict(list), defaultdict(list)
        for row in rows.values():
            old_left[self._old_rows.method_at(row).simple_name].append(row)
        for index, method in enumerate(new_methods):
            if index not in namesakes:
                new_left[method.simple_name].append(index)
        for name, indexes in new_left.items():
            if len(indexes) == len(old_left[name]) == 1:
                namesakes[indexes[0]] = old_left[name][0]
        return namesakes

    @cached_property
    def _successors(self) -> dict[int, Method]:
        """What became of each old row whose method is still there under its name."""
        return {
            row: self._methods_after(edit_index)[index]
            for edit_index in self._old_file_index
            for index, row in self._namesakes(edit_index).items()
        }

    def _methods_after(self, edit_index: int) -> list[Method]:
        """A file that only gave lines away may be outside the scope, and then it has not been parsed yet."""
        if edit_index not in self._new_methods:
            self._new_methods[edit_index] = []
            if path := os.fsdecode(self._change.edits[edit_index].new_path):
                with suppress(BugcastError):
                    parsed = outline(self._change.new_text(path), self._snapshot.settings.encoding)
                    self._new_methods[edit_index] = parsed.methods
        return self._new_methods[edit_index]

    def _callers_that_shrank(self, file: JavaFile, namesakes: dict[int, int]) -> dict[str, list[int]]:
        """Map each word to the old rows of the methods that lost branches and now use it, as they would a helper."""
        callers = defaultdict(list)
        for index, row in namesakes.items():
            new, old = file.methods[index], self._old_rows.method_at(row)
            if new.metrics.cognitive < old.metrics.cognitive:
                for word in set(new.tokens.split()):
                    callers[word].append(row)
        return callers

    def _branching_lost_by(self, row: int) -> Branching:
        before, after = branching_of(self._old_rows.method_at(row)), branching_of(self._successors.get(row))
        return Branching(max(before.branches - after.branches, 0), max(before.complexity - after.complexity, 0))

    def _renamed_from(self, lines_from: Counter[int]) -> int | None:
        for row, kept_lines in lines_from.most_common(1):
            if 2 * kept_lines >= self._old_rows.loc[row] and row not in self._successors:
                return row
        return None

    def _old_rows_of_kept_lines(self, method: Method, trace: Trace, keys: list[int]) -> list[int]:
        """For each code line that the method kept or took along, return the old row that it stood in."""
        rows = []
        for line in range(method.start_line - 1, min(method.end_line, len(keys))):
            origin = trace.origins.get(line) if keys[line] else None
            if origin and origin.line < len(self._row_of_old_line.get(origin.edit_index, ())):
                rows.append(int(self._row_of_old_line[origin.edit_index][origin.line]))
        return rows


def branching_of(method: Method | None) -> Branching:
    if not method:
        return Branching()
    metrics = method.metrics
    return Branching(metrics.branches + metrics.loops + metrics.catches, metrics.cognitive)


def _token_counts(method: Method) -> tuple[int, int]:
    return method.metrics.operators, method.metrics.operands


def _method_of_each_line(file: JavaFile) -> Ints:
    return file.method_indexes(np.arange(file.outline.lines))


def _group_by_method(file: JavaFile, written: list[int], cut_below: list[int]) -> dict[int, list[int]]:
    by_method: dict[int, list[int]] = {}
    for lines, just_below in ((written, False), (cut_below, True)):
        for line, index in zip(lines, file.method_indexes(np.array(lines, np.int64), just_below).tolist(), strict=True):
            by_method.setdefault(index, []).append(line)
    return by_method


def _numbered_names(methods: list[Method]) -> Iterator[tuple[str, int]]:
    """Initializers share a name, so each name is given with its number."""
    seen: Counter[str] = Counter()
    for method in methods:
        seen[method.name] += 1
        yield method.name, seen[method.name]
