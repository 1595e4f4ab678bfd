"""From a change to its review."""

import os
from collections.abc import Iterator

from msgspec import structs

from bugcast.project.change import Change
from bugcast.project.comparison import Comparison, FileComparison
from bugcast.project.scope import Scope
from bugcast.project.snapshot import Snapshot
from bugcast.project.texts import ChangedTexts
from bugcast.results.items import Band, Item
from bugcast.results.review import READ_FIRST_SHARE, ChangedFile, ChangedMethod, Gate, NewlySilenced, Review
from bugcast.review import gate
from bugcast.review.chance import chance_of_fix
from bugcast.review.companions import missing_companions
from bugcast.scoring.items import file_item, file_items, method_items
from bugcast.scoring.reasons import MOST_REASONS
from bugcast.scoring.scores import Scores
from bugcast.support.errors import BugcastError
from bugcast.support.text import rounded


def review_change(base: Snapshot, change: Change, scope: Scope, fail_on: Band | None) -> Review:
    """Both sides of the change are scored with the history of its base, so its own commits are not its past."""
    texts = ChangedTexts(base.committed, change)
    if not base.has_code_to_compare_with:
        base.compare_with(texts, _edited_paths(change))
        fail_on = None  # There are no thresholds yet to hold the change to.
    paths = [path for path in _edited_paths(change) if scope.holds(path)] + _named_without_diff(base, change, scope)
    files, sources = base.read(texts, paths, hold_to_commit=True)
    reviewer = _Reviewer(base, change, base.score(files), fail_on)
    items = _in_reading_order(reviewer.changed_files())
    timeline = None if base.no_history else base.timeline
    return Review(
        subject=change.subject,
        base=change.base.decode() if change.base else None,
        changes_java=bool(change.edits),
        items=items,
        change=chance_of_fix(change, timeline, base.model) if timeline else None,
        gate=Gate(fail_on, any(method.fails for item in items for method in item.methods)) if fail_on else None,
        newly_silenced=list(reviewer.newly_silenced()),
        missing=missing_companions(timeline, change.edits, sources.parsed) if timeline else [],
        **structs.asdict(base.report(sources.report(scope, named_files_are_skipped=False))),
    )


def _edited_paths(change: Change) -> list[str]:
    return [path for path, index in change.edit_indexes.items() if change.is_own(change.edits[index])]


def _named_without_diff(base: Snapshot, change: Change, scope: Scope) -> list[str]:
    """A file that was asked for by name, and that the change leaves alone, is scored whole."""
    paths = sorted(scope.files - {*change.edit_indexes, *change.old_paths})
    for path in paths:
        if path not in base.committed.blobs and not os.path.lexists(scope.root.path / path):
            raise BugcastError(f"{path}: no such file")
    return paths


def _in_reading_order(files: list[ChangedFile]) -> list[ChangedFile]:
    """Put the riskiest first, and mark those that it takes to spend the first part of the reading."""
    lines_left = READ_FIRST_SHARE * sum(file.loc for file in files)
    ordered = []
    for file in sorted(files, key=lambda file: (-file.risk_per_loc, file.path)):
        ordered.append(structs.replace(file, read_first=lines_left > 0))
        lines_left -= file.loc
    return ordered


class _Reviewer:
    def __init__(self, base: Snapshot, change: Change, scores: Scores, fail_on: Band | None) -> None:
        self._change = change
        self._scores = scores
        self._rows = scores.rows
        self._fail_on = fail_on
        edited = {index: file for index, file in enumerate(scores.files) if file.path in change.edit_indexes}
        self._comparison = Comparison(base, change, [file.path for file in edited.values()])
        self._compared = {index: self._comparison.of_file(file) for index, file in edited.items()}

    def changed_files(self) -> list[ChangedFile]:
        rows_of_files = [self._rows_to_read(file_index) for file_index in range(len(self._scores.files))]
        all_rows = [row for rows in rows_of_files for row in rows]
        item_of_row = dict(zip(all_rows, method_items(self._scores, all_rows), strict=True))
        files = []
        for file_index, rows in enumerate(rows_of_files):
            items = {row: item_of_row[row] for row in rows}
            if compared := self._compared.get(file_index):
                files.append(self._edited_file(file_index, compared, items))
            else:
                files.append(self._whole_file(file_index, items))
        return files

    def newly_silenced(self) -> Iterator[NewlySilenced]:
        for file_index, compared in self._compared.items():
            file = self._scores.files[file_index]
            for method, edit in zip(file.methods, compared.methods, strict=True):
                is_newly_silenced = method.silenced and not edit.earlier.was_silenced
                # The comment is usually on the line above the method.
                if is_newly_silenced and self._change.is_own_code(file.path, method.start_line - 1, method.end_line):
                    yield NewlySilenced(file.path, method.name, method.start_line)

    def _rows_to_read(self, file_index: int) -> list[int]:
        """Return the rows of the methods that the change touches. In a file with no diff, that is all of them."""
        file, compared = self._scores.files[file_index], self._compared.get(file_index)
        rows = []
        for index, (row, method) in enumerate(zip(self._rows.method_rows(file_index), file.methods, strict=True)):
            is_touched = compared is None or (
                compared.methods[index].is_touched
                and self._change.is_own_code(file.path, method.start_line, method.end_line)
            )
            if is_touched and not method.silenced:
                rows.append(row)
        return rows

    def _edited_file(self, file_index: int, compared: FileComparison, items: dict[int, Item]) -> ChangedFile:
        scores, change = self._scores, self._change
        whole = file_item(scores, file_index)
        is_busy = gate.busy_lines_of(change.new_text(whole.path))
        methods = []
        for row, item in items.items():
            edit = compared.methods[row - self._rows.starts[file_index]]
            busy_lines = sum(is_busy[item.start_line - 1 : item.end_line])
            verdict, fails = gate.judge(scores, row, edit.earlier, busy_lines, self._fail_on)
            methods.append(
                ChangedMethod(
                    **structs.asdict(item),
                    verdict=verdict,
                    risk_before=rounded(edit.earlier.risk),
                    band_before=None if edit.earlier.is_new else edit.earlier.band,
                    past_fixes=self._comparison.fixes_of_lines(whole.path, edit.replaced_lines),
                    fails=fails,
                    changed_lines=_first_run(edit.written_lines or [item.start_line - 1]),
                )
            )
        methods = _riskiest_first(methods)

        rows, note = list(items), ""
        if not rows and compared.writes_loose_code:
            rows, note = [self._rows.loose_row(file_index)], "changed outside its methods"
        loc = int(scores.loc[rows].sum())
        rate = float(scores.rate[rows] @ scores.loc[rows]) / max(loc, 1)
        touched_part = structs.replace(
            whole,
            loc=loc,
            risk=rounded(rate * loc),
            risk_per_loc=rounded(rate),
            band=scores.band_of_rate(rate),
            reasons=list(dict.fromkeys(reason for method in methods for reason in method.reasons))[:MOST_REASONS],
        )
        return ChangedFile(
            **structs.asdict(touched_part),
            note=note if loc else "no changed code to rank",
            past_fixes=self._comparison.fixes_of_lines(whole.path, compared.replaced_lines),
            methods=methods,
        )

    def _whole_file(self, file_index: int, items: dict[int, Item]) -> ChangedFile:
        (whole,) = file_items(self._scores, [file_index])
        methods = [
            ChangedMethod(
                **structs.asdict(item),
                verdict="unchanged",
                risk_before=item.risk,
                band_before=item.band,
                past_fixes=[],
                fails=False,
                changed_lines=(item.start_line, item.start_line),
            )
            for item in items.values()
        ]
        note = "no diff, so this is the whole file"
        return ChangedFile(**structs.asdict(whole), note=note, past_fixes=[], methods=_riskiest_first(methods))


def _riskiest_first(methods: list[ChangedMethod]) -> list[ChangedMethod]:
    return sorted(methods, key=lambda method: (not method.fails, -method.risk_per_loc, method.start_line))


def _first_run(lines: list[int]) -> tuple[int, int]:
    """Given lines from 0, return the first and the last line of their first unbroken run, from 1."""
    present = set(lines)
    first = last = min(present)
    while last + 1 in present:
        last += 1
    return first + 1, last + 1
