"""Put one repository's past commits through the gate. Worker processes run this for `gate.py`."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bugcast.model.file import load_model
from bugcast.model.manifest import FIX
from bugcast.project.change import committed_change
from bugcast.project.scope import Scope
from bugcast.results.items import Band
from bugcast.review.reviewer import review_change
from bugcast.support.arrays import Flags, Floats
from bugcast.support.workers import Workers
from bugcast_training.corpus import PinnedRepository, local_repository
from bugcast_training.replay import open_replay
from bugcast_training.szz import ChangeTable, change_table

MOST_COMMITS = 500


class GateReplay(NamedTuple):
    """Each array has a value for each commit that was replayed, oldest first."""

    is_stopped: Flags
    soft_labels: Floats  # This is the chance that the commit went on to need a fix.
    lines_added: NDArray[np.float32]


def replay_gate(folder: Path) -> GateReplay:
    repository = local_repository(folder)
    with Workers() as workers, open_replay(repository, load_model().graphs[FIX], workers) as replay:
        table = change_table(replay.whole_timeline())
        rows = _rows_to_replay(repository, table)
        is_stopped = []
        for name in table.names[rows].tolist():
            change = committed_change(repository.git, f"{name.decode()}~", name.decode())
            assert change.base
            base = replay.snapshot.at(change.base, is_current=True)
            is_stopped.append(bool(review_change(base, change, Scope(base.root), Band.HIGH).failures))
    return GateReplay(np.array(is_stopped), table.soft_labels[rows], table.column("added")[rows])


def _rows_to_replay(repository: PinnedRepository, table: ChangeTable) -> NDArray[np.intp]:
    """Choose the latest mainline commits that changed production code and whose later fixes are known."""
    mainline = [names[0] for _, names in repository.git.mainline(repository.commit)]
    is_eligible = table.is_settled & (table.column("files") > 0) & np.isin(table.names, mainline)
    newest_first = np.flatnonzero(is_eligible)[:MOST_COMMITS]
    return newest_first[::-1]
