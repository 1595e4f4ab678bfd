"""`bugcast.explain`."""

import os
from pathlib import Path

from msgspec import structs

from bugcast.api.arguments import AnyPath, as_paths, check_number
from bugcast.api.on_disk import scored_on_disk
from bugcast.history.commit_table import subject_of
from bugcast.history.szz import corrected_commits
from bugcast.project.snapshot import Snapshot
from bugcast.results.explanation import ExplainedFix, Explanation
from bugcast.results.items import Band, Item
from bugcast.results.views import RankedItem
from bugcast.scoring.advice import advice_on
from bugcast.scoring.items import file_item, method_item
from bugcast.scoring.reasons import EVERY_REASON, file_reasons, method_reasons
from bugcast.scoring.scores import Scores
from bugcast.support.arrays import Ints
from bugcast.support.errors import BugcastError, os_errors_explained
from bugcast.support.progress import Progress

_ONLY_FILE = 0  # This is the index of the one file that is scored.


@os_errors_explained()
def explain(
    path: AnyPath, line: int | None = None, *, model: AnyPath | None = None, progress: Progress | None = None
) -> Explanation:
    """Say why a Java file, or one of its methods, has its risk.

    Args:
        path: The file.
        line: Any line of the method, counted from 1. By default, the whole file is explained.
        model: A model file, or "cnn-mlp". By default, the one that the settings name, or else the shipped one.
        progress: Called during long work with what is being done, how many steps are done, and how many there are.

    Raises:
        BugcastError: If the file is not scored, if the line is in no method, or if the settings or the model is bad.
    """
    (file,) = as_paths([path])
    check_number("line", line, least=0)
    if file.is_dir():
        raise BugcastError(f"{file} is a folder: give a file, or use `bugcast rank`")
    with scored_on_disk([file], model, progress) as (snapshot, scores, report):
        if not scores.files:
            raise BugcastError(f"{file} is not scored: {report.skipped[0].reason}")
        if line is None:
            (reasons,) = file_reasons(scores, [_ONLY_FILE], EVERY_REASON)
            item = file_item(scores, _ONLY_FILE, reasons)
            changes, later_changes = scores.changes_to_file(_ONLY_FILE), scores.later_changes_to_file(_ONLY_FILE)
            methods, metrics = _methods_riskiest_first(scores), {}
            advice = ""
        else:
            row = _row_at_line(scores, file, line)
            (reasons,) = method_reasons(scores, [row], EVERY_REASON)
            item = method_item(scores, row, reasons)
            changes, later_changes = scores.changes_to_row(row), scores.later_changes_to_row(row)
            method = scores.rows.method_at(row)
            methods, metrics = [], method.metrics._asdict()
            advice = "" if item.band == Band.LOW else advice_on(scores, row)
        mean_rate = scores.calibration.mean_rate
        return Explanation(
            item=RankedItem(**structs.asdict(item)),
            by="file" if line is None else "method",
            times_average=item.risk_per_loc / mean_rate if mean_rate else 1.0,
            reasons=reasons,
            advice=advice,
            fixes=_fixes(snapshot, scores, changes, later_changes),
            methods=methods,
            metrics=metrics,
            **structs.asdict(report),
        )


def _row_at_line(scores: Scores, path: Path, line: int) -> int:
    for row, method in enumerate(scores.files[_ONLY_FILE].methods):
        if method.start_line <= line <= method.end_line:
            return row
    raise BugcastError(f"{path}: line {line} is in no method; leave the line out to see the file's methods")


def _methods_riskiest_first(scores: Scores) -> list[Item]:
    items = [method_item(scores, row) for row in scores.rows.method_rows(_ONLY_FILE)]
    return sorted(items, key=lambda item: (not item.loc, -item.band.level, -item.risk_per_loc))


def _fixes(snapshot: Snapshot, scores: Scores, changes: Ints, later_changes: Ints) -> list[ExplainedFix]:
    """Return the fixes among the later changes, each with those of all the changes whose lines it corrected."""
    fixes = scores.fixes_among(later_changes)
    if not fixes or not (timeline := snapshot.timeline):
        return []
    table = timeline.commit_table
    corrected = corrected_commits(timeline, os.fsencode(scores.files[_ONLY_FILE].origin), list(fixes))
    commits = snapshot.log.named([bytes(table.names[fix_index]) for fix_index in fixes])
    explained = []
    for (fix_index, fix), fix_commit in zip(fixes.items(), commits, strict=True):
        # A fix may also have corrected other methods of the file, or earlier commits of its own pull request.
        corrected_names = [
            table.short_name(commit)
            for commit in corrected.get(fix_index, ())
            if table.change[commit] in changes and table.change[commit] != fix_index
        ]
        distinct_names = list(dict.fromkeys(corrected_names))
        explained.append(ExplainedFix(fix.commit, fix.day, fix.title, distinct_names, subject_of(fix_commit)))
    return explained
