"""Asking the risk model about the rows of a feature table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bugcast.model.graph import Graph
from bugcast.model.words import TokenIds
from bugcast.scoring.features import Measurements, RepositoryStats, features, matrix
from bugcast.scoring.rows import Columns, Rows
from bugcast.support.arrays import Floats, Ints

_MOST_LOG_RATE = 30.0


@dataclass(frozen=True)
class Prediction:
    """The model's answer for each row. It says only how the repository's fixes will be spread, and not how many."""

    graph: Graph
    measured: Measurements
    columns: Columns
    inputs: NDArray[np.float32]
    tokens: TokenIds | None
    log_rate: Floats

    @classmethod
    def of(cls, graph: Graph, measured: Measurements, stats: RepositoryStats) -> Self:
        columns = features(measured, stats)
        inputs = matrix(columns, graph.info.features)
        tokens = graph.encode(measured.rows.words)
        log_rate = graph.run(inputs, tokens).clip(-_MOST_LOG_RATE, _MOST_LOG_RATE)
        return cls(graph, measured, columns, inputs, tokens, log_rate)

    @property
    def rows(self) -> Rows:
        return self.measured.rows

    @property
    def feature_names(self) -> list[str]:
        """The names of the columns of `inputs`."""
        return self.graph.info.features

    @cached_property
    def loc(self) -> Floats:
        """The lines to be read in each row. A silenced method has none."""
        is_silenced = np.array([bool(method and method.silenced) for method in self.rows.methods], np.bool_)
        return np.where(is_silenced, 0, self.rows.loc)

    @cached_property
    def file_loc(self) -> Floats:
        return self.rows.file_sums(self.loc)

    def rates(self, scale: float) -> tuple[Floats, Floats]:
        """Return the risk per line of each row, and of each file."""
        rate = np.exp(self.log_rate) * scale
        return rate, self.rows.file_sums(rate * self.loc) / np.maximum(self.file_loc, 1)

    def factors_over(self, rows: Ints, other_inputs: NDArray[np.float32]) -> Floats:
        """Return how many times its risk each of these rows has, over what it would have with other inputs."""
        other_log_rate = self.graph.run(other_inputs, None if self.tokens is None else self.tokens[rows])
        return np.exp(self.log_rate[rows] - other_log_rate)
