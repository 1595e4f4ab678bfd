"""What the change model sees of a change: its diff, and the past of its files. No message, author or date."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from bugcast.history.commit_table import DAY, CommitTable
from bugcast.history.commits import Edit
from bugcast.history.fix_features import is_production
from bugcast.history.versions import Version

VERSION = 1  # of their meaning
NAMES = (
    *("added", "removed", "hunks", "files", "new_files", "deleted_files", "renamed_files", "folders", "entropy"),
    *("added_to_old", "largest", "guards", "declarations", "added_per_hunk", "growth", "spread"),
    *("test_files", "test_added", "test_removed", "new_test_files", "calls", "decisions"),
    *(f"{kind}_{name}" for kind in ("mean", "most") for name in ("size", "changes", "churn", "fixing", "authors")),
    *("days_idle", "exposure", "repository_fix_share", "repository_pace"),
)

_YEAR = 365 * DAY
_LATELY = 300  # commits


def changes_code(edits: Iterable[Edit]) -> bool:
    return any(edit.hunks for edit in edits)


def change_features(edits: Sequence[tuple[Edit, Version | None]], changes: CommitTable, last: int) -> list[float]:
    """Each edit comes with the version that it began from. Nothing is read of the rows after `last`."""
    now, lately = int(changes.time[last]), np.arange(max(last + 1 - _LATELY, 0), last + 1)
    lately = lately[changes.time[lately] <= now]  # an earlier row may be a later commit of another branch
    tests = [edit for edit, _ in edits if not is_production(edit)]
    code = [edit for edit, _ in edits if is_production(edit)]
    edited = [(edit, base) for edit, base in edits if is_production(edit) and edit.hunks and edit.new_path]
    added, removed = sum(edit.added for edit, _ in edited), sum(edit.removed for edit, _ in edited)
    hunks = sum(edit.hunks for edit, _ in edited)
    sizes = [edit.added + edit.removed + 1 for edit, _ in edited]
    total = sum(sizes)
    roots = [math.sqrt(edit.added) for edit, _ in edited]
    pasts = [_past(base, changes, now) for _, base in edited] or [_past(None, changes, now)]
    weights = [root + 0.1 for root in roots] or [1.0]
    *means, idle = (sum(map(float.__mul__, weights, column)) / sum(weights) for column in zip(*pasts, strict=True))
    return [
        added,
        removed,
        hunks,
        len(edited),
        sum(not edit.old_path for edit in code),
        sum(not edit.new_path for edit in code),
        sum(len({edit.old_path, edit.new_path, b""}) == 3 for edit in code),
        len({edit.new_path.rpartition(b"/")[0] for edit, _ in edited}),
        -sum(size / total * math.log2(size / total) for size in sizes),
        sum(edit.added for edit, base in edited if base),
        max((edit.added for edit, _ in edited), default=0),
        sum(edit.guards for edit, _ in edited),
        sum(edit.declarations for edit, _ in edited),
        added / max(hunks, 1),
        (added - removed) / max(added + removed, 1),
        sum(roots),
        len(tests),
        sum(edit.added for edit in tests),
        sum(edit.removed for edit in tests),
        sum(not edit.old_path for edit in tests),
        sum(edit.calls for edit, _ in edited),
        sum(edit.decisions for edit, _ in edited),
        *means,
        *[max(column) for column in zip(*pasts, strict=True)][:-1],
        idle,
        sum(root * (past[3] + 0.2) for root, past in zip(roots, pasts, strict=False)),
        float(changes.own_chance[lately].mean()),
        len(lately) / (1 + (now - int(changes.time[lately].min())) / DAY),
    ]


def _past(version: Version | None, changes: CommitTable, now: int) -> tuple[float, ...]:
    """Size, changes, churn, fixing, authors, and days since the last change."""
    if not version or not (rows := list(version.recent)):
        return (0.0,) * 6
    age = (now - changes.time[rows]).clip(0) / _YEAR
    churn = 0.5**age / changes.files[rows] ** 0.5
    authors = len(set(changes.author[rows].tolist()))
    return version.size, len(rows), churn.sum(), churn @ changes.own_chance[rows], authors, age.min() * 365
