"""What the commands share: their common options, and setting up a run."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from bugcast.cache import Cache
from bugcast.reports.terminal import progress
from bugcast.work import Work
from bugcast.workspace import Workspace

PATH = click.Path(path_type=Path, readable=False)
FOLDER = click.Path(path_type=Path, exists=True, file_okay=False)

model_option = click.option("--model", type=PATH, metavar="FILE", help="A model file instead of the shipped one.")


@contextmanager
def session(paths: Sequence[Path]) -> Iterator[tuple[Workspace, Cache, Work]]:
    workspace = Workspace.around(paths)
    with progress() as report, Work(report) as work, Cache.of(workspace.repository) as cache:
        yield workspace, cache, work
