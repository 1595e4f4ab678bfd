"""Scoring the files on disk, which is how `rank`, `explain` and `status` begin."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from bugcast.api.arguments import AnyPath, as_paths
from bugcast.model.file import find_model
from bugcast.project.disk import DiskTexts
from bugcast.project.scope import Scope
from bugcast.project.snapshot import Snapshot
from bugcast.project.submodules import submodules_with_java
from bugcast.project.texts import Texts
from bugcast.results.report import Report
from bugcast.scoring.scores import Scores
from bugcast.support.errors import os_errors_explained
from bugcast.support.progress import Progress
from bugcast.support.workers import Workers


class Scored(NamedTuple):
    snapshot: Snapshot
    scope: Scope
    scores: Scores
    report: Report  # This says what the scores do not cover.
    texts: Texts
    blobs: dict[str, bytes]  # These are the names under which `texts` has the content of the scored files.
    all_java: Callable[[], list[str]]  # This lists all the Java files of the project, also those outside the scope.


@contextmanager
def scored_on_disk(
    paths: Sequence[AnyPath], model: AnyPath | None, progress: Progress | None
) -> Iterator[tuple[Snapshot, Scores, Report]]:
    """Give the snapshot of HEAD, the scores of the files under these paths, and what those scores do not cover."""
    with score_disk(paths, model, progress) as scored:
        yield scored.snapshot, scored.scores, scored.report


@contextmanager
def score_disk(paths: Sequence[AnyPath], model: AnyPath | None, progress: Progress | None) -> Iterator[Scored]:
    """Score the files under these paths as they are on disk, with the history of HEAD."""
    with os_errors_explained(), Workers(progress) as workers:
        scope = Scope.on_disk(as_paths(paths))
        given_model = find_model(*as_paths([model])) if model else None
        with Snapshot.load(scope.root, scope.root.head(), workers, given_model) as snapshot:
            disk = DiskTexts(scope.root, snapshot.committed)
            everything = cache(lambda: disk.list_files(scope))  # Git has to walk the whole tree for this.
            if not snapshot.has_code_to_compare_with:
                snapshot.compare_with(disk, everything())
            in_scope = list(filter(scope.holds, everything())) if scope.folders else sorted(scope.files)
            files, sources = snapshot.read(disk, in_scope)
            sources.skipped |= submodules_with_java(scope)
            report = snapshot.report(sources.report(scope))
            yield Scored(snapshot, scope, snapshot.score(files), report, disk, sources.blobs, everything)
