"""The one scorer: risk as a function of a file's text, its past, and a calibration for its repository."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bugcast.history.commit_table import CommitTable
from bugcast.model.file import Model
from bugcast.model.graph import Graph, TokenIds
from bugcast.model.manifest import RISK, RISK_WITHOUT_HISTORY
from bugcast.project.settings import Bands
from bugcast.scoring.bands import Thresholds
from bugcast.scoring.features import Context, Facts, features, matrix
from bugcast.scoring.level import expected_fixes, recent_fixes
from bugcast.scoring.peers import Peers
from bugcast.scoring.rows import Columns, JavaFile, Rows
from bugcast.support.arrays import Floats

_MOST_LOG_RATE = 30.0


@dataclass(frozen=True)
class Scores:
    facts: Facts
    columns: Columns
    inputs: NDArray[np.float32]
    tokens: TokenIds | None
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
class Calibration:
    """All that scoring one file needs to know of the others."""

    context: Context
    scale: float  # from the model's relative rates to expected fixes
    thresholds: dict[str, Thresholds]  # by `method` and by `file`
    lines: float
    mean_rate: float
    peers: Peers


@dataclass(frozen=True)
class Scorer:
    graph: Graph
    changes: CommitTable | None
    calibration: Calibration

    def score(self, files: Sequence[JavaFile]) -> Scores:
        return _scores(self.graph, Facts.of(files, self.changes), self.calibration.context, self.calibration.scale)

    def band(self, rate: float, by: str = "method") -> str:
        return self.calibration.thresholds[by].band(rate)


def risk_graph(model: Model, changes: CommitTable | None) -> Graph:
    return model.graphs[RISK if changes else RISK_WITHOUT_HISTORY]


def calibrated(facts: Facts, model: Model, bands: Bands) -> tuple[Scorer, Scores]:
    """The scorer for a repository of these files, and their own scores."""
    graph, changes = risk_graph(model, facts.changes), facts.changes
    levels, rows, context = model.manifest.levels, facts.rows, Context.of(facts)
    relative, scale = _scores(graph, facts, context, 1), levels.per_line_without_history
    if changes and rows.loc.any():
        scale = float(expected_fixes(levels, recent_fixes(changes), rows.loc.sum()) / (relative.rate * rows.loc).sum())
    scores = replace(relative, rate=relative.rate * scale)
    floor = levels.floor if bands.floor is None else bands.floor
    methods, (file_rate, file_loc) = rows.is_method & (scores.loc > 0), scores.of_files
    thresholds = {
        "method": Thresholds.of(scores.rate[methods], scores.loc[methods], bands, floor),
        "file": Thresholds.of(file_rate[file_loc > 0], file_loc[file_loc > 0], bands, floor),
    }
    mean_rate = float(np.average(scores.rate, weights=scores.loc)) if scores.loc.any() else 0.0
    peers = Peers.of(scores.columns, scores.inputs, rows.is_method)
    return Scorer(
        graph, changes, Calibration(context, scale, thresholds, float(scores.loc.sum()), mean_rate, peers)
    ), scores


def _scores(graph: Graph, facts: Facts, context: Context, scale: float) -> Scores:
    rows, columns = facts.rows, features(facts, context)
    inputs, tokens = matrix(columns, graph.info.features), graph.encode(rows.words)
    log_rate = graph.run(inputs, tokens).clip(-_MOST_LOG_RATE, _MOST_LOG_RATE)
    read = np.array([not (method and method.silenced) for method in rows.methods], np.bool_)
    return Scores(facts, columns, inputs, tokens, log_rate, np.exp(log_rate) * scale, rows.loc * read)
