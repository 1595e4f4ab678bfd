"""The one scorer: risk as a function of a file's text and of a snapshot."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bugcast.model.file import Model
from bugcast.model.graph import Floats
from bugcast.model.manifest import RISK, RISK_WITHOUT_HISTORY
from bugcast.scoring.bands import Thresholds
from bugcast.scoring.features import Facts, features, matrix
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


class Scorer:
    def __init__(self, snapshot: Snapshot, model: Model, bands: Bands) -> None:
        self.snapshot = snapshot
        self.graph = model.graphs[RISK if snapshot.changes else RISK_WITHOUT_HISTORY]
        levels, rows = model.manifest.levels, snapshot.facts.rows
        inputs, log_rate = self._run(rows, snapshot.columns)
        self._scale = levels.per_line_without_history
        if snapshot.changes and rows.loc.any():
            expected = expected_fixes(levels, recent_fixes(snapshot.changes), rows.loc.sum())
            self._scale = expected / (np.exp(log_rate) * rows.loc).sum()
        self.base = self._scores(snapshot.facts, snapshot.columns, inputs, log_rate)
        floor = levels.floor if bands.floor is None else bands.floor
        loc, units = self.base.loc, rows.is_unit & (self.base.loc > 0)
        file_rate, file_loc = self.base.of_files
        self.thresholds = {
            "method": Thresholds.of(self.base.rate[units], loc[units], bands, floor),
            "file": Thresholds.of(file_rate[file_loc > 0], file_loc[file_loc > 0], bands, floor),
        }

    def score(self, files: Sequence[JavaFile]) -> Scores:
        facts = Facts.of(files, self.snapshot.changes)
        columns = features(facts, self.snapshot.context)
        return self._scores(facts, columns, *self._run(facts.rows, columns))

    def _run(self, rows: Rows, columns: Columns) -> tuple[NDArray[np.float32], Floats]:
        inputs = matrix(columns, self.graph.info.features)
        log_rate = self.graph.run(inputs, rows.tokens if self.graph.info.max_tokens else ())
        return inputs, log_rate.clip(-_MOST_LOG_RATE, _MOST_LOG_RATE)

    def _scores(self, facts: Facts, columns: Columns, inputs: NDArray[np.float32], log_rate: Floats) -> Scores:
        read = np.array([not (unit and unit.silenced) for unit in facts.rows.units], np.bool_)
        return Scores(facts, columns, inputs, log_rate, np.exp(log_rate) * self._scale, facts.rows.loc * read)
