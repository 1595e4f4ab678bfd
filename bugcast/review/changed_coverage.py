"""What the tests ran of the lines that a change wrote."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from bugcast.java.lexer import code_lines
from bugcast.project.change import Change
from bugcast.project.coverage import CoverageReports, of_method
from bugcast.project.snapshot import Snapshot
from bugcast.project.trace import Trace
from bugcast.results.coverage import Coverage
from bugcast.results.review import Review
from bugcast.scoring.rows import JavaFile

_ENDS_OF_A_STATEMENT = (b";", b"{", b"}")


def with_coverage(
    review: Review, base: Snapshot, change: Change, files: Sequence[JavaFile], given_reports: Sequence[Path]
) -> Review:
    """Add the coverage of the written lines of each file that has any. Code that was only moved is not written."""
    java_paths = change.blobs_after(base.committed.blobs)
    commit = change.head or change.base
    paths = [file.path for file in files]
    reports = CoverageReports.load(base.root, base.settings, given_reports, java_paths, commit, only=paths)
    assert reports, "neither the caller nor the settings name a report"
    coverage = {}
    for file in files:
        if written := _written_lines(change, file.path):
            coverage[file.path] = _of_written_lines(reports, file, change.new_text(file.path), written)
    return structs.replace(review, coverage=coverage, cautions=[*review.cautions, *reports.notes])


def _written_lines(change: Change, path: str) -> list[int]:
    """These lines count from 1."""
    if path not in change.edit_indexes:
        return []
    edit_index = change.edit_indexes[path]
    lines = [line + 1 for line in Trace(edit_index, change.hunks[edit_index], old_keys=[]).written]
    return [line for line in lines if change.is_own_code(path, line, line)]


def _of_written_lines(reports: CoverageReports, file: JavaFile, text: bytes, written: list[int]) -> Coverage:
    coverage = reports.of_file(file.path, file.outline, text)
    if not coverage.is_measured:
        return coverage
    for method in file.methods:
        is_written = any(method.start_line <= line <= method.end_line for line in written)
        # JaCoCo leaves out an empty private constructor, which is nothing to tell of.
        if is_written and method.metrics.operands > 1 and not of_method(coverage, method).is_measured:
            return Coverage("missing", f"the coverage report leaves out {method.name}")
    reported = {*coverage.covered_lines, *coverage.partly_covered_lines, *coverage.missed_lines}
    code = code_lines(text)
    return coverage.of_lines(_line_in_report(line, reported, code) for line in written)


def _line_in_report(line: int, reported: set[int], code: list[bytes]) -> int:
    """The compiler may put all of a wrapped statement on an earlier one of its lines."""
    while line not in reported and line > 1 and not code[line - 2].endswith(_ENDS_OF_A_STATEMENT):
        line -= 1
    return line
