"""The change model sees a change's diff and the past of its files. It sees no message, author or date."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from bugcast.history.commit_table import DAY, CommitTable
from bugcast.history.commits import Edit
from bugcast.history.fix_features import is_production
from bugcast.history.versions import Version

VERSION = 1  # Raise it when the meaning of a feature changes.
NAMES = (
    *("added", "removed", "hunks", "files", "new_files", "deleted_files", "renamed_files", "folders", "entropy"),
    *("added_to_old", "largest", "guards", "declarations", "added_per_hunk", "growth", "spread"),
    *("test_files", "test_added", "test_removed", "new_test_files", "calls", "decisions"),
    *("mean_size", "mean_changes", "mean_churn", "mean_fixing", "mean_authors"),
    *("most_size", "most_changes", "most_churn", "most_fixing", "most_authors"),
    *("days_idle", "exposure", "repository_fix_share", "repository_pace"),
)

_DAYS_PER_YEAR = 365
_RECENT_COMMITS = 300
_LEAST_WEIGHT = 0.1  # A file that only lost lines still counts in a mean.
_LEAST_FIXING = 0.2  # A file that was never fixed is still exposed.


class _FilePast(NamedTuple):
    size: float = 0.0
    changes: float = 0.0
    churn: float = 0.0  # This counts the changes, each less for its age and for the other files that it changed.
    fixing: float = 0.0  # This is the part of the churn that fixed bugs.
    authors: float = 0.0
    days_idle: float = 0.0


def changes_code(edits: Iterable[Edit]) -> bool:
    return any(edit.hunks for edit in edits)


def change_features(edits: Sequence[tuple[Edit, Version | None]], table: CommitTable, last: int) -> list[float]:
    """Return the features in the order of `NAMES`. Each edit comes with the version that it began from.

    `last` is the index of the commit that the change builds on. Nothing is read of the commits after it.
    """
    production = []
    tests = []
    edited = []  # These production files have changed code, and still exist.
    for edit, base in edits:
        if not is_production(edit):
            tests.append(edit)
            continue
        production.append(edit)
        if edit.hunks and edit.new_path:
            edited.append((edit, base))
    features = {
        "new_files": sum(1 for edit in production if not edit.old_path),
        "deleted_files": sum(1 for edit in production if not edit.new_path),
        "renamed_files": sum(1 for edit in production if edit.is_rename),
        "added_to_old": sum(edit.added for edit, base in edited if base),
        **_diff_features([edit for edit, _ in edited]),
        **_test_features(tests),
        **_past_features(edited, table, int(table.time[last])),
        **_repository_features(table, last),
    }
    return [features[name] for name in NAMES]


def _diff_features(edits: list[Edit]) -> dict[str, float]:
    added = sum(edit.added for edit in edits)
    removed = sum(edit.removed for edit in edits)
    hunks = sum(edit.hunks for edit in edits)
    sizes = [edit.added + edit.removed + 1 for edit in edits]
    total_size = sum(sizes)
    return {
        "added": added,
        "removed": removed,
        "hunks": hunks,
        "files": len(edits),
        "folders": len({edit.new_path.rpartition(b"/")[0] for edit in edits}),
        "entropy": -sum(size / total_size * math.log2(size / total_size) for size in sizes),
        "largest": max((edit.added for edit in edits), default=0),
        "guards": sum(edit.guards for edit in edits),
        "declarations": sum(edit.declarations for edit in edits),
        "added_per_hunk": added / max(hunks, 1),
        "growth": (added - removed) / max(added + removed, 1),
        "spread": sum(math.sqrt(edit.added) for edit in edits),
        "calls": sum(edit.calls for edit in edits),
        "decisions": sum(edit.decisions for edit in edits),
    }


def _test_features(tests: list[Edit]) -> dict[str, float]:
    return {
        "test_files": len(tests),
        "test_added": sum(edit.added for edit in tests),
        "test_removed": sum(edit.removed for edit in tests),
        "new_test_files": sum(1 for edit in tests if not edit.old_path),
    }


def _past_features(edited: list[tuple[Edit, Version | None]], table: CommitTable, now: int) -> dict[str, float]:
    """Sum up the pasts of the files. Each counts by the square root of the lines that were added to it."""
    pasts = [_file_past(base, table, now) for _, base in edited] or [_FilePast()]
    spreads = [math.sqrt(edit.added) for edit, _ in edited] or [0.0]
    weights = [spread + _LEAST_WEIGHT for spread in spreads]

    def weighted_mean(values: list[float]) -> float:
        return sum(weight * value for weight, value in zip(weights, values, strict=True)) / sum(weights)

    features = {
        "days_idle": weighted_mean([past.days_idle for past in pasts]),
        "exposure": sum(spread * (past.fixing + _LEAST_FIXING) for spread, past in zip(spreads, pasts, strict=True)),
    }
    for name in ("size", "changes", "churn", "fixing", "authors"):
        values = [getattr(past, name) for past in pasts]
        features[f"mean_{name}"] = weighted_mean(values)
        features[f"most_{name}"] = max(values)
    return features


def _file_past(version: Version | None, table: CommitTable, now: int) -> _FilePast:
    if not version or not version.recent:
        return _FilePast()
    commit_indexes = list(version.recent)
    years_ago = (now - table.time[commit_indexes]).clip(0) / (_DAYS_PER_YEAR * DAY)
    churn = 0.5**years_ago / table.files[commit_indexes] ** 0.5
    return _FilePast(
        size=version.size,
        changes=len(commit_indexes),
        churn=float(churn.sum()),
        fixing=float(churn @ table.own_chance[commit_indexes]),
        authors=len(set(table.author[commit_indexes].tolist())),
        days_idle=float(years_ago.min() * _DAYS_PER_YEAR),
    )


def _repository_features(table: CommitTable, last: int) -> dict[str, float]:
    now = int(table.time[last])
    recent = np.arange(max(last + 1 - _RECENT_COMMITS, 0), last + 1)
    recent = recent[table.time[recent] <= now]  # An earlier index may belong to a later commit of another branch.
    days = (now - int(table.time[recent].min())) / DAY
    return {
        "repository_fix_share": float(table.own_chance[recent].mean()),
        "repository_pace": len(recent) / (1 + days),
    }
