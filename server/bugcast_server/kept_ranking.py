"""The top of a ranking, which follows the files on disk by scoring again only those that changed."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from bugcast.api.on_disk import scored_on_disk
from bugcast.project.change import Change, uncommitted_change
from bugcast.project.disk import DiskTexts
from bugcast.project.scope import Scope
from bugcast.project.snapshot import Snapshot
from bugcast.results.items import Item
from bugcast.results.report import Report
from bugcast.scoring.items import method_items
from bugcast.support.progress import Progress

_SPARE_ITEMS = 200  # These move up when others are mended or deleted.
_MOST_FILES_TO_SCORE = 10  # More would hold up the editor.


class _FileState(NamedTuple):
    """All about an uncommitted file that its scores depend on."""

    blob: bytes
    origin: str
    blobs_of_trading_partners: list[bytes]


_DELETED = _FileState(b"", "", [])


@dataclass
class KeptRanking:
    scope: Scope
    items: list[Item]  # These are all the methods that are riskier per line than `least_rate`, in order.
    least_rate: float  # It is 0 if no method is cut off.
    report: Report
    uncommitted: dict[str, _FileState]  # The items are of these states of the files that differ from the commit.

    def has_top(self, top: int) -> bool:
        return len(self.items) >= top or not self.least_rate

    def follow(self, snapshot: Snapshot, change: Change) -> bool:
        """Take in what differs on disk from the snapshot's commit now. Return False if that is too much work."""
        uncommitted = _states_of_files(change)
        changed = {
            path
            for path in uncommitted.keys() | self.uncommitted.keys()
            if uncommitted.get(path) != self.uncommitted.get(path) and self.scope.holds(path)
        }
        if len(changed) > _MOST_FILES_TO_SCORE:
            return False
        if changed:
            self._score_again(changed, snapshot, change)
        self.uncommitted = uncommitted
        return True

    def _score_again(self, paths: set[str], snapshot: Snapshot, change: Change) -> None:
        disk = DiskTexts(snapshot.root, snapshot.committed)
        disk.known_change = change
        known_to_git = [
            path for path in sorted(paths) if path in change.edit_indexes or path in snapshot.committed.blobs
        ]
        files, sources = snapshot.read(disk, known_to_git)
        scores = snapshot.score(files)
        rows = [row for row in scores.ranked_method_rows(with_trivial=False) if scores.rate[row] > self.least_rate]
        items = [item for item in self.items if item.path not in paths] + method_items(scores, rows)
        self.items = sorted(items, key=lambda item: (-item.risk_per_loc, item.path))

        gaps = sources.report(self.scope)
        skipped = [file for file in self.report.skipped if file.path not in paths] + gaps.skipped
        error_lines = {path: line for path, line in self.report.error_lines.items() if path not in paths}
        self.report = structs.replace(self.report, skipped=skipped, error_lines=error_lines | gaps.error_lines)


def rank_folder(folder: Path, top: int, progress: Progress) -> Iterator[KeptRanking]:
    """Rank every method under the folder. This is a job for a child process."""
    scope = Scope.on_disk([folder])
    repository, head = scope.root.repository, scope.root.head()
    # Git is asked first, so that a file which is saved during the ranking counts as changed afterwards.
    uncommitted = _states_of_files(uncommitted_change(repository, head)) if repository and head else {}
    with scored_on_disk([folder], None, progress) as (_, scores, report):
        rows = scores.ranked_method_rows(with_trivial=False)
        kept_rows = rows[: top + _SPARE_ITEMS]
        least_rate = float(scores.rate[kept_rows[-1]]) if len(rows) > len(kept_rows) else 0.0
        yield KeptRanking(scope, method_items(scores, kept_rows), least_rate, report, uncommitted)


def _states_of_files(change: Change) -> dict[str, _FileState]:
    states = {path: _DELETED for path in change.old_paths if path}
    for edit in change.edits:
        if path := os.fsdecode(edit.new_path):
            partners = [change.edits[index].blob for index in change.trading_partners(path)]
            states[path] = _FileState(edit.blob, change.origin(path), partners)
    return states
