"""Setting up a run on a workspace."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from bugcast.project.workspace import Workspace
from bugcast.reports.terminal import progress
from bugcast.support.cache import Cache
from bugcast.support.workers import Workers


@contextmanager
def session(paths: Sequence[Path]) -> Iterator[tuple[Workspace, Cache, Workers]]:
    workspace = Workspace.around(paths)
    with (
        progress() as report,
        Workers(report) as workers,
        Cache(workspace.repository.cache_folder if workspace.repository else None) as cache,
    ):
        yield workspace, cache, workers
