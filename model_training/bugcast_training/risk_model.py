"""Fit all that a model file holds about risk: its two graphs, and the levels that turn their rates into fixes."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import minimize

from bugcast.model.feature_names import ALL, COMMENTS, WITHOUT_HISTORY
from bugcast.model.graph import Graph
from bugcast.model.manifest import RISK, RISK_WITHOUT_HISTORY, Levels
from bugcast.support.arrays import Floats
from bugcast_training.examples import Examples, predict_log_rates
from bugcast_training.export import weighted_sum
from bugcast_training.mining import MethodTable

# Such a function fits a graph to the examples, from the features that are named.
FitGraph = Callable[[Examples, Sequence[str]], Graph]

NETWORK_SHARE = 0.5  # The network gives this share of the blend's log-rate, and the trees give the rest.

# Comments add nothing that can be measured, and with them a gate could be passed by deleting some.
GRAPH_FEATURES = {
    RISK: [feature for feature in ALL if feature not in COMMENTS],
    RISK_WITHOUT_HISTORY: [feature for feature in WITHOUT_HISTORY if feature not in COMMENTS],
}

_NEGATIVE_BINOMIAL_SHAPE = 2


def blend(network: Graph, trees: Graph) -> Graph:
    """Join a network and trees as the shipped model does."""
    return weighted_sum([(NETWORK_SHARE, network), (1 - NETWORK_SHARE, trees)])


def fit_risk_graphs(tables: Sequence[MethodTable], fit_graph: FitGraph) -> dict[str, Graph]:
    """Fit one graph for code with a history, and one for code without."""
    examples = Examples.of(tables)
    return {name: fit_graph(examples, features) for name, features in GRAPH_FEATURES.items()}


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
