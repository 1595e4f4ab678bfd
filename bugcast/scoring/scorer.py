"""The one scorer: risk as a function of a file's text and of a snapshot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bugcast.history.changes import Changes
from bugcast.model.file import Model
from bugcast.model.graph import Floats, Graph
from bugcast.model.manifest import RISK, RISK_WITHOUT_HISTORY
from bugcast.scoring.bands import Thresholds
from bugcast.scoring.features import Context, Facts, features, matrix
from bugcast.scoring.level import expected_fixes, recent_fixes
from bugcast.scoring.rows import Columns, JavaFile, Rows
from bugcast.settings import Bands
from bugcast.snapshot import Snapshot

_MOST_LOG_RATE = 30.0


@dataclass(frozen=True)
class Scores:
    facts: Facts
    columns: Columns
    inputs: NDArray[np.float32]
    log_rate: Floats  # as the model gave it
    rate: Floats  # expected fixes in a year, per line
    loc: Floats  # the lines to be read: none of a silenced unit

    @property
    def rows(self) -> Rows:
        return self.facts.rows

    @cached_property
    def of_files(self) -> tuple[Floats, Floats]:
        """Risk per line, and lines."""
        loc = self.rows.file_sums(self.loc)
        return self.rows.file_sums(self.rate * self.loc) / np.maximum(loc, 1), loc


@dataclass(frozen=True)
class Scorer:
    """All that scoring one more file needs to know of a snapshot."""

    graph: Graph
    changes: Changes | None
    context: Context
    scale: float  # from the model's relative rates to expected fixes
    thresholds: dict[str, Thresholds]  # by `method` and by `file`

    def score(self, files: Sequence[JavaFile]) -> Scores:
        facts = Facts.of(files, self.changes)
        return _scores(self.graph, facts, features(facts, self.context), self.scale)


def calibrated(snapshot: Snapshot, model: Model, bands: Bands) -> tuple[Scorer, Scores]:
    """The scorer for a snapshot, and the scores of the snapshot's own files."""
    graph = model.graphs[RISK if snapshot.changes else RISK_WITHOUT_HISTORY]
    levels, rows = model.manifest.levels, snapshot.facts.rows
    relative, scale = _scores(graph, snapshot.facts, snapshot.columns, 1), levels.per_line_without_history
    if snapshot.changes and rows.loc.any():
        scale = (
            expected_fixes(levels, recent_fixes(snapshot.changes), rows.loc.sum()) / (relative.rate * rows.loc).sum()
        )
    base = replace(relative, rate=relative.rate * scale)
    floor = levels.floor if bands.floor is None else bands.floor
    units, (file_rate, file_loc) = rows.is_unit & (base.loc > 0), base.of_files
    thresholds = {
        "method": Thresholds.of(base.rate[units], base.loc[units], bands, floor),
        "file": Thresholds.of(file_rate[file_loc > 0], file_loc[file_loc > 0], bands, floor),
    }
    return Scorer(graph, snapshot.changes, snapshot.context, scale, thresholds), base


def _scores(graph: Graph, facts: Facts, columns: Columns, scale: float) -> Scores:
    rows, inputs = facts.rows, matrix(columns, graph.info.features)
    log_rate = graph.run(inputs, rows.tokens if graph.info.max_tokens else ()).clip(-_MOST_LOG_RATE, _MOST_LOG_RATE)
    read = np.array([not (unit and unit.silenced) for unit in rows.units], np.bool_)
    return Scores(facts, columns, inputs, log_rate, np.exp(log_rate) * scale, rows.loc * read)
