"""From a change to its review."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import structs

from bugcast.findings.inspection import findings_of_change
from bugcast.findings.inspector import Inspector
from bugcast.findings.tangled import tangled_methods
from bugcast.project.change import Change
from bugcast.project.comparison import Comparison, FileComparison, MethodEdit
from bugcast.project.scope import Scope
from bugcast.project.snapshot import Snapshot
from bugcast.project.texts import ChangedTexts
from bugcast.results.findings import Finding
from bugcast.results.items import Band, Item
from bugcast.results.review import READ_FIRST_SHARE, ChangedFile, ChangedMethod, Gate, NewlySilenced, Review
from bugcast.review import gate
from bugcast.review.chance import chance_of_fix
from bugcast.review.companions import missing_companions
from bugcast.review.suggestions import suggest_tests
from bugcast.scoring.items import file_item, file_items, method_items
from bugcast.scoring.reasons import MOST_REASONS
from bugcast.scoring.scores import Scores
from bugcast.support.errors import BugcastError
from bugcast.support.text import rounded

MOST_COMMITS_IN_A_CHANGE = 50  # A longer range is taken for a release.

_NO_DIFF = "no diff, so this is the whole file"


def review_change(
    base: Snapshot, change: Change, scope: Scope, fail_on: Band | None, given_reports: Sequence[Path] = ()
) -> Review:
    """Both sides of the change are scored with the history of its base, so its own commits are not its past."""
    texts = ChangedTexts(base.committed, change)
    if not base.has_code_to_compare_with:
        base.compare_with(texts, _edited_paths(change))
        fail_on = None  # A first commit is an import as often as not, and its tangles are not its author's.
    paths = [path for path in _edited_paths(change) if scope.holds(path)] + _named_without_diff(base, change, scope)
    files, sources = base.read(texts, paths, hold_to_commit=True)
    about_fixes = gate.apply_gate(findings_of_change(Inspector(base), change, scope.holds, files), fail_on)
    reviewer = _Reviewer(base, change, base.score(files), fail_on, about_fixes)
    items = _in_reading_order(reviewer.changed_files(), reviewer.trivially_changed)
    findings = sorted([*about_fixes, *reviewer.findings], key=_gravity)
    report = base.report(sources.report(scope, named_files_are_skipped=False))
    is_release = change.commits > MOST_COMMITS_IN_A_CHANGE
    if is_release and change.base:
        advice = (
            f"These {change.commits:,} commits are too many to judge as one change. For the risk of a release,"
            f" by module, run `bugcast rank --since {change.base[:7].decode()}`."
        )
        report = structs.replace(report, cautions=[*report.cautions, advice])
    # What single commits have needed, or have changed together, says nothing of a release.
    timeline = None if base.no_history or is_release else base.timeline
    review = Review(
        subject=change.subject,
        base=change.base.decode() if change.base else None,
        changes_java=bool(change.edits),
        items=items,
        findings=findings,
        change=chance_of_fix(change, timeline, base.model) if timeline and _has_edited_code(items) else None,
        gate=Gate(fail_on, any(finding.fails for finding in findings)) if fail_on else None,
        newly_silenced=list(reviewer.newly_silenced()),
        missing=missing_companions(timeline, change.edits, sources.parsed) if timeline else [],
        tests=suggest_tests(base, change, scope, files, items),
        is_release=is_release,
        **structs.asdict(report),
    )
    if not given_reports and not base.settings.coverage:
        return review
    from bugcast.review.changed_coverage import with_coverage  # Most runs need not wait for this import.

    return with_coverage(review, base, change, files, given_reports)


def _gravity(finding: Finding) -> tuple[bool, bool]:
    """An undone fix leads. Then comes whatever else fails the gate."""
    return finding.rule != "undone-fix", not finding.fails


def _has_edited_code(files: list[ChangedFile]) -> bool:
    return any(file.loc and file.note != _NO_DIFF for file in files)


def _edited_paths(change: Change) -> list[str]:
    return [path for path, index in change.edit_indexes.items() if change.is_own(change.edits[index])]


def _named_without_diff(base: Snapshot, change: Change, scope: Scope) -> list[str]:
    """A file that was asked for by name, and that the change leaves alone, is scored whole."""
    paths = sorted(scope.files - {*change.edit_indexes, *change.old_paths})
    for path in paths:
        if path not in base.committed.blobs and not os.path.lexists(scope.root.path / path):
            raise BugcastError(f"{path}: no such file")
    return paths


def _in_reading_order(files: list[ChangedFile], trivially_changed: set[str]) -> list[ChangedFile]:
    """Put the riskiest first and trivial changes last, and mark those that fill the first part of the reading."""
    lines_left = READ_FIRST_SHARE * sum(file.loc for file in files)
    ordered = []
    for file in sorted(files, key=lambda file: (file.path in trivially_changed, -file.risk_per_loc, file.path)):
        ordered.append(structs.replace(file, read_first=lines_left > 0))
        lines_left -= file.loc
    return ordered


class _Reviewer:
    def __init__(
        self, base: Snapshot, change: Change, scores: Scores, fail_on: Band | None, about_fixes: list[Finding]
    ) -> None:
        self._change = change
        self._scores = scores
        self._rows = scores.rows
        self.trivially_changed: set[str] = set()  # `changed_files` fills this with paths.
        edited = {index: file for index, file in enumerate(scores.files) if file.path in change.edit_indexes}
        self._comparison = Comparison(base, change, [file.path for file in edited.values()])
        self._compared = self._comparison.of_files(edited)
        settings = base.settings
        tangles = self._tangles(settings.encoding, settings.complexity.limit(fail_on))
        self.findings = gate.apply_gate(list(tangles.values()), fail_on)
        self._failing_rows = {row for row, finding in zip(tangles, self.findings, strict=True) if finding.fails}
        self._failing_names = {(finding.path, finding.name) for finding in about_fixes if finding.fails}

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

    def _tangles(self, encoding: str, limit: int) -> dict[int, Finding]:
        """Return the finding of each row that the change made tangled, the most tangled first."""
        findings = {}
        for file_index, compared in self._compared.items():
            file = self._scores.files[file_index]
            for index, finding in tangled_methods(file, compared, self._change.new_text(file.path), encoding, limit):
                method = file.methods[index]
                if self._change.is_own_code(file.path, method.start_line, method.end_line):
                    findings[self._rows.method_rows(file_index)[index]] = finding
        return dict(sorted(findings.items(), key=lambda entry: -self._rows.method_at(entry[0]).metrics.cognitive))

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
        scores = self._scores
        whole = file_item(scores, file_index)
        first_row = self._rows.starts[file_index]
        methods = [self._changed_method(row, item, compared.methods[row - first_row]) for row, item in items.items()]
        methods = _riskiest_first(methods)
        lines_to_read, note = {row: item.loc for row, item in items.items()}, ""
        if not items and compared.loose_lines_written:
            lines_to_read = {self._rows.loose_row(file_index): compared.loose_lines_written}
            note = "changed outside its methods"
        if all(scores.is_trivial_part(row, lines) for row, lines in lines_to_read.items()):
            self.trivially_changed.add(whole.path)
        loc = sum(lines_to_read.values())
        rate = sum(float(scores.rate[row]) * lines for row, lines in lines_to_read.items()) / max(loc, 1)
        touched_part = structs.replace(
            whole,
            loc=loc,
            risk=rounded(rate * loc),
            risk_per_loc=rounded(rate),
            band=max((method.band for method in methods), key=lambda band: band.level, default=Band.LOW),
            reasons=list(dict.fromkeys(reason for method in methods for reason in method.reasons))[:MOST_REASONS],
        )
        return ChangedFile(
            **structs.asdict(touched_part),
            note=note if loc else "no changed code to rank",
            past_fixes=self._comparison.fixes_of_lines(whole.path, compared.replaced_lines),
            methods=methods,
        )

    def _changed_method(self, row: int, item: Item, edit: MethodEdit) -> ChangedMethod:
        method, earlier = self._rows.method_at(row), edit.earlier
        return ChangedMethod(
            **structs.asdict(item),
            verdict=gate.verdict_on(method, earlier),
            risk_before=rounded(self._comparison.risk_before(earlier)),
            band_before=self._comparison.band_before(earlier),
            past_fixes=self._comparison.fixes_of_lines(item.path, edit.replaced_lines),
            fails=row in self._failing_rows or (item.path, item.name) in self._failing_names,
            complexity=method.metrics.cognitive,
            complexity_before=earlier.method.metrics.cognitive if earlier.method else None,
            extracted_from=earlier.extracted_from or None,
            changed_lines=_first_run(edit.written_lines or [item.start_line - 1]),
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
                complexity=self._rows.method_at(row).metrics.cognitive,
                complexity_before=self._rows.method_at(row).metrics.cognitive,
                extracted_from=None,
                changed_lines=(item.start_line, item.start_line),
            )
            for row, item in items.items()
        ]
        return ChangedFile(**structs.asdict(whole), note=_NO_DIFF, past_fixes=[], methods=_riskiest_first(methods))


def _riskiest_first(methods: list[ChangedMethod]) -> list[ChangedMethod]:
    return sorted(methods, key=lambda method: (not method.fails, -method.risk_per_loc, method.start_line))


def _first_run(lines: list[int]) -> tuple[int, int]:
    """Given lines from 0, return the first and the last line of their first unbroken run, from 1."""
    present = set(lines)
    first = last = min(present)
    while last + 1 in present:
        last += 1
    return first + 1, last + 1
