"""Indexing a folder, which is a job for a child process."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bugcast.findings.inspector import Inspector
from bugcast.project.disk import DiskTexts, NoJavaFilesError
from bugcast.project.root import find_root
from bugcast.project.scope import Scope
from bugcast.project.snapshot import Snapshot
from bugcast.support.progress import Progress
from bugcast.support.workers import Workers

_NICENESS_OF_THE_AUDIT = 5


class Index(NamedTuple):
    snapshot: Snapshot  # It is ready to score any text.
    inspector: Inspector | None  # It is None until the commit is audited.


def index_folder(folder: Path, progress: Progress) -> Iterator[Index | None]:
    """Yield an index that can score, and then one that has the findings about fixes too, as those take far longer.

    Yield only None if there is no Java file yet.
    """
    root = find_root(folder)
    with Workers(progress) as workers, Snapshot.load(root, root.head(), workers) as snapshot:
        if not snapshot.has_code_to_compare_with:
            disk = DiskTexts(root, snapshot.committed)
            try:
                snapshot.compare_with(disk, disk.list_files(Scope(root)))
            except NoJavaFilesError:
                yield None
                return
        snapshot.preload()
        yield Index(snapshot, None)

        if hasattr(os, "nice"):  # Windows lacks it.
            os.nice(_NICENESS_OF_THE_AUDIT)
        inspector = Inspector(snapshot)
        inspector.preload()
        yield Index(snapshot, inspector)
