"""The risk in code that no test ran."""

from collections.abc import Sequence

import numpy as np

from bugcast.project.coverage import of_method
from bugcast.results.coverage import Coverage
from bugcast.results.views import GroupCoverage, ItemCoverage
from bugcast.scoring.rows import JavaFile
from bugcast.scoring.scores import Scores
from bugcast.support.text import count, rounded


class Untested:
    """`risk` has, for each row, its risk times the share of its lines and branches that no test ran."""

    def __init__(self, scores: Scores, of_files: Sequence[Coverage]) -> None:
        self._of_files = of_files
        self._of_rows: list[Coverage] = []
        for file, coverage in zip(scores.files, self._of_files, strict=True):
            self._of_rows += [of_method(coverage, method) for method in file.methods]
            self._of_rows.append(_of_loose_code(coverage, file))
        self.risk = scores.risk * np.array([coverage.untested_share for coverage in self._of_rows])
        is_measured = np.array([coverage.is_measured for coverage in self._of_rows], np.bool_)
        self._file_risk = scores.rows.file_sums(self.risk)
        self._unmeasured_file_risk = scores.rows.file_sums(np.where(is_measured, 0, self.risk))
        self._file_indexes = np.flatnonzero(scores.file_loc).tolist()

    def of_row(self, row: int) -> ItemCoverage:
        return _of_item(self._of_rows[row], self.risk[row])

    def of_file(self, file_index: int) -> ItemCoverage:
        return _of_item(self._of_files[file_index], self._file_risk[file_index])

    def of_group(self, file_indexes: Sequence[int]) -> GroupCoverage:
        of_files = [self._of_files[file_index] for file_index in file_indexes]
        return GroupCoverage(
            untested_risk=rounded(self._file_risk[list(file_indexes)].sum()),
            unmeasured_risk=rounded(self._unmeasured_file_risk[list(file_indexes)].sum()),
            unmeasured_files=sum(not coverage.is_measured for coverage in of_files),
            lines_run=sum(coverage.lines_run for coverage in of_files),
            lines_to_run=sum(coverage.lines_to_run for coverage in of_files),
        )

    @property
    def notes(self) -> list[str]:
        """Sentences about the files that were not measured."""
        statuses = [self._of_files[file_index].status for file_index in self._file_indexes]
        causes = {
            "missing": "No coverage report has",
            "outdated": "The coverage reports do not fit the present text of",
            "ambiguous": "The coverage reports may mean another file of the same name for",
        }
        return [
            f"{cause} {count(statuses.count(status), 'file')}; such code counts as untested."
            for status, cause in causes.items()
            if status in statuses
        ]


def _of_loose_code(coverage: Coverage, file: JavaFile) -> Coverage:
    lines = set(range(1, file.outline.lines + 1))
    for method in file.methods:
        lines.difference_update(range(method.start_line, method.end_line + 1))
    return coverage.of_lines(lines)


def _of_item(coverage: Coverage, untested_risk: float) -> ItemCoverage:
    missed_lines = set(coverage.missed_lines)
    return ItemCoverage(
        status=coverage.status,
        note=coverage.note,
        untested_risk=rounded(untested_risk),
        lines_run=coverage.lines_run,
        lines_to_run=coverage.lines_to_run,
        missed_lines=coverage.missed_lines,
        missed_branch_lines=[
            branches.line for branches in coverage.branches if branches.missed and branches.line not in missed_lines
        ],
    )
