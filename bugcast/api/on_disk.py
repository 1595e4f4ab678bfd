"""Scoring the files on disk, which is how `rank`, `explain` and `status` begin."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bugcast.api.arguments import AnyPath, as_paths
from bugcast.model.file import find_model
from bugcast.project.disk import DiskTexts
from bugcast.project.scope import Scope
from bugcast.project.snapshot import Snapshot
from bugcast.project.submodules import submodules_with_java
from bugcast.results.report import Report
from bugcast.scoring.scores import Scores
from bugcast.support.errors import os_errors_explained
from bugcast.support.progress import Progress
from bugcast.support.workers import Workers


@contextmanager
def scored_on_disk(
    paths: Sequence[AnyPath], model: AnyPath | None, progress: Progress | None
) -> Iterator[tuple[Snapshot, Scores, Report]]:
    """Give the snapshot of HEAD, the scores of the files under these paths, and what those scores do not cover."""
    with os_errors_explained(), Workers(progress) as workers:
        scope = Scope.on_disk(as_paths(paths))
        given_model = find_model(*as_paths([model])) if model else None
        with Snapshot.load(scope.root, scope.root.head(), workers, given_model) as snapshot:
            disk = DiskTexts(scope.root, snapshot.committed)
            everything = disk.list_files(scope)
            if not snapshot.has_code_to_compare_with:
                snapshot.compare_with(disk, everything)
            files, sources = snapshot.read(disk, [path for path in everything if scope.holds(path)])
            sources.skipped |= submodules_with_java(scope)
            yield snapshot, snapshot.score(files), snapshot.report(sources.report(scope))
