"""Setting up a run on a workspace."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from bugcast.cache import Cache
from bugcast.reports.terminal import progress
from bugcast.work import Work
from bugcast.workspace import Workspace


@contextmanager
def session(paths: Sequence[Path]) -> Iterator[tuple[Workspace, Cache, Work]]:
    workspace = Workspace.around(paths)
    with progress() as report, Work(report) as work, Cache.of(workspace.repository) as cache:
        yield workspace, cache, work
