"""What changed since an earlier commit, such as the last release, with the forecast of that time beside today's."""

import os
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bugcast.project.change import Change
from bugcast.project.comparison import Comparison, FileComparison
from bugcast.project.scope import Scope
from bugcast.project.snapshot import Snapshot
from bugcast.results.items import Band
from bugcast.results.review import Verdict
from bugcast.results.views import GroupSince, ItemSince
from bugcast.review.gate import verdict_on
from bugcast.scoring.rows import JavaFile
from bugcast.scoring.scores import Scores
from bugcast.support.text import rounded


class RemovedFile(NamedTuple):
    """A file that was ranked at the earlier commit, and is no longer."""

    file: JavaFile
    risk_before: float
    is_deleted: bool  # Otherwise it is still there, and is now left out or cannot be read.


class Changes:
    """The earlier commit is scored with its own history, and with today's settings and model.

    Attributes:
        loc: The changed lines to read in each of today's rows. A method that has changed counts whole.
        methods: What became of each changed method, by its row.
        files: What became of each changed file, by its index.
    """

    def __init__(self, earlier: Snapshot, change: Change, scores: Scores, scope: Scope) -> None:
        self.earlier = earlier
        self.loc = np.zeros(len(scores.rows))
        self.methods: dict[int, ItemSince] = {}
        self.files: dict[int, ItemSince] = {}
        self.removed: list[RemovedFile] = []
        self._scores = scores
        self._change = change
        self._file_risk_before = np.zeros(len(scores.files))
        self._earlier_index: dict[int, int] = {}  # This maps the index of today's file to that of its earlier self.
        self._before = self._score_earlier_files(scope)
        edited = {index: file for index, file in enumerate(scores.files) if file.path in change.edit_indexes}
        comparison = Comparison(earlier, change, [file.path for file in edited.values()])
        for file_index, compared in comparison.of_files(edited).items():
            self._add_methods(file_index, compared, comparison)
            self._add_file(file_index, compared)

    def of_group(self, file_indexes: Sequence[int], removed: Sequence[RemovedFile]) -> GroupSince:
        changed = [file_index for file_index in file_indexes if file_index in self.files]
        rows = [row for index in changed for row in self._scores.rows.method_rows(index) if row in self.methods]
        risk_before = self._file_risk_before[list(file_indexes)].sum() + sum(file.risk_before for file in removed)
        return GroupSince(
            risk_before=rounded(risk_before),
            changed_risk=rounded(sum(self.files[file_index].changed_risk for file_index in changed)),
            changed_files=len(changed),
            removed_files=sum(file.is_deleted for file in removed),
            changed_methods=len(rows),
            changed_high_methods=sum(self._scores.band_of_row(row) == Band.HIGH for row in rows),
        )

    def _score_earlier_files(self, scope: Scope) -> Scores:
        """Score the files that are in the scope today, or were when they were deleted, and match them to today's."""
        new_paths = {os.fsdecode(edit.old_path): os.fsdecode(edit.new_path) for edit in self._change.edits}
        paths = [path for path in self.earlier.committed.blobs if scope.holds(new_paths.get(path) or path)]
        files, _ = self.earlier.read(self.earlier.committed, paths)
        before = self.earlier.score(files)
        index_today = {
            file.path: index for index, file in enumerate(self._scores.files) if self._scores.file_loc[index]
        }
        for earlier_index, risk in enumerate(before.rows.file_sums(before.risk).tolist()):
            file = files[earlier_index]
            path_today = new_paths.get(file.path, file.path)
            if path_today in index_today:
                self._earlier_index[index_today[path_today]] = earlier_index
                self._file_risk_before[index_today[path_today]] = risk
            elif risk:
                self.removed.append(RemovedFile(file, risk, is_deleted=not path_today))
        return before

    def _add_methods(self, file_index: int, compared: FileComparison, comparison: Comparison) -> None:
        scores = self._scores
        for row, edit in zip(scores.rows.method_rows(file_index), compared.methods, strict=True):
            if edit.is_touched and scores.loc[row]:
                self.loc[row] = scores.loc[row]
                self.methods[row] = ItemSince(
                    verdict=verdict_on(scores.rows.method_at(row), edit.earlier),
                    risk_before=rounded(comparison.risk_before(edit.earlier)),
                    band_before=comparison.band_before(edit.earlier),
                    changed_risk=rounded(scores.risk[row]),
                )

    def _add_file(self, file_index: int, compared: FileComparison) -> None:
        """A file that was only moved, laid out anew or given other comments has not changed."""
        scores = self._scores
        loose_row = scores.rows.loose_row(file_index)
        self.loc[loose_row] = min(compared.loose_lines_written, scores.loc[loose_row])
        rows = [*scores.rows.method_rows(file_index), loose_row]
        edit = self._change.edits[self._change.edit_indexes[scores.files[file_index].path]]
        if not scores.file_loc[file_index] or not (self.loc[rows].any() or edit.removed):
            return
        earlier_index = self._earlier_index.get(file_index)
        verdict: Verdict = "edited"
        if earlier_index is None:
            verdict = "new"
        elif any(self.methods[row].verdict == "worse" for row in rows if row in self.methods):
            verdict = "worse"
        self.files[file_index] = ItemSince(
            verdict=verdict,
            risk_before=rounded(self._file_risk_before[file_index]),
            band_before=None if earlier_index is None else self._before.band_of_file(earlier_index),
            changed_risk=rounded((scores.rate[rows] * self.loc[rows]).sum()),
        )
