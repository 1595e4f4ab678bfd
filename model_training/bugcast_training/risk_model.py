"""Fit all that a model file holds about risk: its two graphs, and the levels that turn their rates into fixes."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import minimize

from bugcast.model.feature_names import ALL, COMMENTS, WITHOUT_HISTORY
from bugcast.model.graph import Graph
from bugcast.model.manifest import RISK, RISK_WITHOUT_HISTORY, Levels
from bugcast.support.arrays import Floats
from bugcast.support.progress import Progress, no_progress
from bugcast_training.directions import DIRECTIONS
from bugcast_training.examples import Examples, predict_log_rates
from bugcast_training.export import GraphBuilder, graph_sum, risk_graph_info
from bugcast_training.mining import MethodTable
from bugcast_training.trees import TreeSize, fit_trees

# Such a function fits the graph for code with a history, and the one for code without.
FitGraphs = Callable[[Sequence[MethodTable]], dict[str, Graph]]

# Before anything is learned, a method's total risk is its lines to this power. What is learned can only add to that.
_POWER_OF_LENGTH = 0.3
_TREES_ON_THE_NETWORK = TreeSize(rounds=100, leaves=15, learning_rate=0.06)

BLEND_FEATURES = list(DIRECTIONS)
# Comments add nothing that can be measured, and with them a gate could be passed by deleting some.
NETWORK_FEATURES = [name for name in ALL if name not in COMMENTS]

_NEGATIVE_BINOMIAL_SHAPE = 2


def without_history(feature_names: Sequence[str]) -> list[str]:
    return [name for name in feature_names if name in WITHOUT_HISTORY]


def examples_for(tables: Sequence[MethodTable], feature_names: Sequence[str], base: Graph | None = None) -> Examples:
    """Take the rows from just after a change only if the features can tell that there was one."""
    return Examples.of(tables, base, with_edits=not set(feature_names) <= set(WITHOUT_HISTORY))


def length_graph(feature_names: Sequence[str]) -> Graph:
    """Make the graph that knows only a row's length. The network is fitted on top of it.

    It gives a log-rate, as every risk graph does, and so it is here that the total risk is divided by the lines.
    """
    builder = GraphBuilder(len(feature_names))
    one = builder.constant(np.ones(1, np.float32))
    column = builder.constant(np.array([list(feature_names).index("loc")], np.int64))
    loc = builder.apply("Gather", "features", column, axis=1)
    at_least_one = builder.apply("Add", builder.apply("Relu", builder.apply("Sub", loc, one)), one)
    power = builder.constant(np.array([_POWER_OF_LENGTH - 1], np.float32))
    log_rate = builder.apply("Mul", builder.apply("Log", at_least_one), power)
    return Graph(risk_graph_info(feature_names), builder.finish(log_rate))


def fit_monotone_network(
    tables: Sequence[MethodTable], feature_names: Sequence[str], epochs: int, progress: Progress = no_progress
) -> Graph:
    """Fit the first part of the default model, which is a whole risk graph by itself."""
    from bugcast_training.networks.rate import fit_network  # Keras takes seconds to load.

    length = length_graph(feature_names)
    network = fit_network("monotone", examples_for(tables, feature_names, length), feature_names, epochs, progress)
    return graph_sum(length, network.graph)


def with_trees(base: Graph, tables: Sequence[MethodTable], size: TreeSize = _TREES_ON_THE_NETWORK) -> Graph:
    """Add trees that learn what the base gets wrong."""
    feature_names = base.info.features
    return graph_sum(base, fit_trees(examples_for(tables, feature_names, base), feature_names, size))


def fit_risk_graphs(
    tables: Sequence[MethodTable], network: str | None, epochs: int, progress: Progress
) -> dict[str, Graph]:
    """Fit one graph for code with a history, and one for code without: the blend, or else the network that is named.

    Only the blend guarantees that adding code to a method never lowers its total risk.
    """
    from bugcast_training.networks.rate import fit_network  # Keras takes seconds to load.

    def fit(feature_names: Sequence[str]) -> Graph:
        if network:
            return fit_network(network, examples_for(tables, feature_names), feature_names, epochs, progress).graph
        return with_trees(fit_monotone_network(tables, feature_names, epochs, progress), tables)

    features = NETWORK_FEATURES if network else BLEND_FEATURES
    return {RISK: fit(features), RISK_WITHOUT_HISTORY: fit(without_history(features))}


def fit_levels(tables: Sequence[MethodTable], graph_without_history: Graph) -> Levels:
    """Fit the constants that say how many fixes a repository will get in a year."""
    per_recent_fix, per_line = _fit_yearly_total(tables)
    scales_without_history, fixes_per_line = [], []
    for table in tables:
        if table.has_fixes:
            relative_total = np.exp(predict_log_rates(graph_without_history, table)) @ table.weighted_loc
            scales_without_history.append(table.total_fixes / relative_total)
            fixes_per_line.append(table.total_fixes / table.weighted_loc.sum())
    return Levels(
        per_recent_fix=_to_four_digits(per_recent_fix),
        per_line=_to_four_digits(per_line),
        per_line_without_history=_to_four_digits(np.median(scales_without_history)),
        floor=_to_four_digits(np.median(fixes_per_line)),
    )


def _fit_yearly_total(tables: Sequence[MethodTable]) -> Floats:
    """Return the fixes to expect in a year for each recent fix, and for each line."""
    fixes = np.array([table.total_fixes for table in tables])
    predictors = np.array([(table.recent_fixes, table.weighted_loc.sum()) for table in tables])

    def loss(log_coefficients: Floats) -> float:
        # Counts of fixes swing far more than Poisson's do, so this is the negative binomial's loss.
        shape = _NEGATIVE_BINOMIAL_SHAPE
        expected = predictors @ np.exp(log_coefficients)
        return float(((fixes + shape) * np.log(expected + shape) - fixes * np.log(expected)).sum())

    best = minimize(loss, x0=[0.0, -9.0], bounds=[(-5, 3), (-14, -3)])
    return np.asarray(np.exp(best.x))


def _to_four_digits(value: float) -> float:
    return float(f"{value:.4g}")
