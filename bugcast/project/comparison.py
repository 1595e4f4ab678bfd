"""Matching each method of a change to its earlier self. `check` and the editor's hover both ask this."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bugcast.history.commits import line_keys
from bugcast.history.marks import is_below
from bugcast.java.outline import Method
from bugcast.project.change import Change
from bugcast.project.snapshot import Snapshot
from bugcast.project.trace import Trace
from bugcast.results.items import Band, Fix
from bugcast.scoring.rows import JavaFile
from bugcast.support.arrays import Ints, distinct


@dataclass(frozen=True)
class EarlierSelf:
    """What a method was before the change. One that was put together from others was the lines that it took along."""

    risk: float
    loc: int
    band: Band
    is_new: bool
    was_silenced: bool


@dataclass(frozen=True)
class MethodEdit:
    """What a change did to one method."""

    earlier: EarlierSelf
    is_touched: bool
    written_lines: list[int]  # The change wrote these lines (from 0), or removed code just below them.
    replaced_lines: list[int]  # These old lines are gone from it.


class Comparison:
    """The old side of a change, scored with the history of its base, against which new files can be compared."""

    def __init__(self, snapshot: Snapshot, change: Change, paths: Sequence[str]) -> None:
        """`paths` are the new files that will be compared."""
        self._change = change
        edited = {change.edit_indexes[path] for path in paths}
        # Lines may have been moved here from other files.
        moved_from = {source for index in edited for source in change.edits[index].sources}
        moved_from = {index for index in moved_from if not snapshot.selection.seems_left_out(change.old_paths[index])}
        old_blobs = snapshot.committed.blobs
        old_paths = {
            index: change.old_paths[index] for index in edited | moved_from if change.old_paths[index] in old_blobs
        }
        old_texts = snapshot.committed.contents([old_blobs[path] for path in old_paths.values()])
        self._old_keys = {index: line_keys(old_texts.get(old_blobs[path], b"")) for index, path in old_paths.items()}

        self._before = snapshot.score(snapshot.committed_files(sorted(set(old_paths.values()))))
        self._old_rows = self._before.rows
        file_indexes = {file.path: file_index for file_index, file in enumerate(self._before.files)}
        self._old_file_index = {index: file_indexes[path] for index, path in old_paths.items() if path in file_indexes}
        self._row_of_old_line = {
            index: self._old_rows.starts[file_index] + _method_of_each_line(self._before.files[file_index])
            for index, file_index in self._old_file_index.items()
        }

    def of_file(self, file: JavaFile) -> "FileComparison":
        edit_index = self._change.edit_indexes[file.path]
        trace = Trace(edit_index, self._change.hunks[edit_index], self._old_keys.get(edit_index, []))
        keys = line_keys(self._change.new_text(file.path))

        written = _group_by_method(file, trace.written, trace.cut_below)
        replaced = defaultdict(list)
        method_of_line = _method_of_each_line(file).tolist()
        for old_line, new_line in trace.replaced.items():
            replaced[method_of_line[min(new_line, len(method_of_line) - 1)]].append(old_line)

        namesakes = self._rows_by_name(edit_index)
        methods = []
        for index, (method, name) in enumerate(zip(file.methods, _unique_names(file), strict=True)):
            kept_rows = [] if name in namesakes else self._old_rows_of_kept_lines(method, trace, keys)
            earlier, differs = self._earlier_self(method, namesakes.get(name), kept_rows)
            methods.append(MethodEdit(earlier, index in written or differs, written.get(index, []), replaced[index]))
        writes_loose_code = not set(trace.written).isdisjoint(written.get(len(file.methods), ()))
        return FileComparison(methods, writes_loose_code, list(trace.replaced))

    def fixes_of_lines(self, path: str, old_lines: list[int]) -> list[Fix]:
        """Return the past fixes that wrote these old lines of the file, newest first."""
        edit_index = self._change.edit_indexes[path]
        file_index = self._old_file_index.get(edit_index)
        commit_table = self._before.commit_table
        if file_index is None or not commit_table or not old_lines:
            return []
        past = self._before.files[file_index].past
        first, end = past.lines.searchsorted(np.array([min(old_lines), max(old_lines) + 1], np.int32))
        lines, marks = past.lines[first:end], past.marks[first:end]
        wrote_them = np.isin(lines, old_lines) & ~is_below(marks)
        changes = commit_table.changes_of(marks[wrote_them])
        rows = self._row_of_old_line[edit_index][lines[wrote_them]]
        possible_fixes = [
            np.intersect1d(changes[rows == row], self._before.later_changes_to_row(row)) for row in distinct(rows)
        ]
        return list(self._before.fixes_among(distinct(np.concatenate([changes[:0], *possible_fixes]))).values())

    def _rows_by_name(self, edit_index: int) -> dict[tuple[str, int], int]:
        file_index = self._old_file_index.get(edit_index)
        if file_index is None:
            return {}
        names = _unique_names(self._before.files[file_index])
        return dict(zip(names, self._old_rows.method_rows(file_index), strict=True))

    def _old_rows_of_kept_lines(self, method: Method, trace: Trace, keys: list[int]) -> list[int]:
        """For each code line that the method kept or took along, return the old row that it stood in."""
        rows = []
        for line in range(method.start_line - 1, min(method.end_line, len(keys))):
            origin = trace.origins.get(line) if keys[line] else None
            if origin and origin.line < len(self._row_of_old_line.get(origin.edit_index, ())):
                rows.append(int(self._row_of_old_line[origin.edit_index][origin.line]))
        return rows

    def _earlier_self(self, method: Method, namesake: int | None, kept_rows: list[int]) -> tuple[EarlierSelf, bool]:
        """Return what the method was, and whether its code differs from that, whatever the diff says.

        It was the old method of the same name. Failing that, it was the old method of which it kept half the lines or
        more, which was renamed or moved. Failing that, it is new unless half of its lines came from other code.
        """
        before = self._before
        was_silenced = any(old.silenced for row in kept_rows if (old := self._old_rows.methods[row]))
        same_row = self._renamed_from(kept_rows) if namesake is None else namesake
        if same_row is not None:
            old = self._old_rows.method_at(same_row)
            loc = old.metrics.loc
            risk = float(before.rate[same_row]) * loc
            earlier = EarlierSelf(risk, loc, before.band_of_row(same_row), False, was_silenced or old.silenced)
            return earlier, _token_counts(old) != _token_counts(method)
        risk, loc = float(before.rate[kept_rows].sum()), len(kept_rows)
        is_new = 2 * loc < method.metrics.loc
        band = Band.LOW if is_new else before.band_of_rate(risk / loc)
        return EarlierSelf(risk, loc, band, is_new, was_silenced), loc < method.metrics.loc

    def _renamed_from(self, kept_rows: list[int]) -> int | None:
        if not kept_rows:
            return None
        row, kept_lines = Counter(kept_rows).most_common(1)[0]
        old = self._old_rows.methods[row]
        return row if old and 2 * kept_lines >= old.metrics.loc else None


@dataclass(frozen=True)
class FileComparison:
    methods: list[MethodEdit]  # There is one for each method of the new file.
    writes_loose_code: bool
    replaced_lines: list[int]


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


def _unique_names(file: JavaFile) -> Iterator[tuple[str, int]]:
    """Initializers share a name, so each name is given with its number."""
    seen: Counter[str] = Counter()
    for method in file.methods:
        seen[method.name] += 1
        yield method.name, seen[method.name]
