"""Asking the risk model about the rows of a feature table."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bugcast.model.file import Model
from bugcast.model.graph import Graph
from bugcast.model.words import TokenIds
from bugcast.scoring.features import Measurements, RepositoryStats, features, matrix
from bugcast.scoring.trivial import is_trivial_file, is_trivial_method
from bugcast.support.arrays import Flags, Floats, Ints

_MOST_LOG_RATE = 30.0


class _Part(NamedTuple):
    """One graph's part in the rate."""

    graph: Graph
    weight: float
    tokens: TokenIds | None


class Prediction:
    """The model's answer for each row. It says only how the repository's fixes will be spread, and not how many."""

    def __init__(self, model: Model, measured: Measurements, stats: RepositoryStats, shape_weight: float = 0) -> None:
        """Where history is thin, `shape_weight` times the rate from code shape alone is added to that from history."""
        self.measured = measured
        self.rows = measured.rows
        self.columns = features(measured, stats)
        weighted_graphs = [(model.risk_graph(with_history=bool(measured.commit_table)), 1.0)]
        if shape_weight:
            weighted_graphs.append((model.risk_graph(with_history=False), shape_weight))
        self._parts = [_Part(graph, weight, graph.encode(self.rows.words)) for graph, weight in weighted_graphs]
        self.feature_names = list(dict.fromkeys(name for graph, _ in weighted_graphs for name in graph.info.features))
        self.inputs = matrix(self.columns, self.feature_names)
        self.relative_rate = self._relative_rate(slice(None), self.inputs)

    @cached_property
    def loc(self) -> Floats:
        """The lines to be read in each row. A silenced method has none."""
        is_silenced = np.array([bool(method and method.silenced) for method in self.rows.methods], np.bool_)
        return np.where(is_silenced, 0, self.rows.loc)

    @cached_property
    def file_loc(self) -> Floats:
        return self.rows.file_sums(self.loc)

    @cached_property
    def is_trivial(self) -> Flags:
        """For each row, whether it is never worth a warning. Loose code has no name to put one on."""
        return np.array([not method or is_trivial_method(method) for method in self.rows.methods], np.bool_)

    @cached_property
    def file_is_trivial(self) -> Flags:
        return np.array([is_trivial_file(file) for file in self.rows.files], np.bool_)

    @property
    def relative_total(self) -> float:
        """The relative risk of all the rows, the silenced ones too."""
        return float((self.relative_rate * self.rows.loc).sum())

    def rates(self, scale: float) -> tuple[Floats, Floats]:
        """Return the risk per line of each row, and of each file."""
        rate = self.relative_rate * scale
        return rate, self.rows.file_sums(rate * self.loc) / np.maximum(self.file_loc, 1)

    def factors_over(self, rows: Ints, other_inputs: NDArray[np.float32]) -> Floats:
        """Return how many times its risk each of these rows has, over what it would have with other inputs."""
        factors = self.relative_rate[rows] / self._relative_rate(rows, other_inputs)
        if "loc" in self.feature_names:  # Risk is the rate times the lines, and the other inputs may have fewer.
            column = self.feature_names.index("loc")
            factors *= np.maximum(self.inputs[rows, column], 1) / np.maximum(other_inputs[:, column], 1)
        return factors

    def _relative_rate(self, rows: Ints | slice, inputs: NDArray[np.float32]) -> Floats:
        rate = np.zeros(len(inputs))
        for graph, weight, tokens in self._parts:
            own_inputs = inputs
            if graph.info.features != self.feature_names:
                own_inputs = inputs[:, [self.feature_names.index(name) for name in graph.info.features]]
            log_rate = graph.run(own_inputs, None if tokens is None else tokens[rows])
            rate += weight * np.exp(log_rate.clip(-_MOST_LOG_RATE, _MOST_LOG_RATE))
        return rate
