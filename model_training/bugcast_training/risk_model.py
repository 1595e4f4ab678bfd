"""Fitting everything that a model file holds about risk, and scoring it on projects that it has not seen."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from bugcast.model.graph import Floats, Graph
from bugcast.model.manifest import RISK, RISK_WITHOUT_HISTORY, Levels
from bugcast.scoring.feature_names import ALL, WITHOUT_HISTORY
from bugcast.work import Progress
from bugcast_training.effort import BASELINES, summary
from bugcast_training.examples import Examples, columns
from bugcast_training.mining import Table

Fit = Callable[[Examples, Sequence[str]], Graph]

_FEATURES = {RISK: ALL, RISK_WITHOUT_HISTORY: WITHOUT_HISTORY}


def fit_graphs(tables: Sequence[Table], fit: Fit) -> dict[str, Graph]:
    examples = Examples.of(tables)
    return {name: fit(examples, features) for name, features in _FEATURES.items()}


def log_rates(graph: Graph, table: Table) -> Floats:
    tokens = [words.split() for words in table.tokens] if graph.info.max_tokens else ()
    return graph.run(columns(table.features, graph.info.features), tokens)


def fit_levels(tables: Sequence[Table], without_history: Graph) -> Levels:
    fixes = np.array([table.fixes.sum() for table in tables])
    inputs = np.array([(table.recent_fixes, table.loc.sum()) for table in tables])

    def deviance(logs: NDArray[np.float64]) -> float:
        # Counts of fixes swing far more than Poisson's do; this is the negative binomial's loss, with shape 2.
        expected = inputs @ np.exp(logs)
        return float(((fixes + 2) * np.log(expected + 2) - fixes * np.log(expected)).sum())

    per_recent_fix, per_line = np.exp(minimize(deviance, [0.0, -9.0], bounds=[(-5, 3), (-14, -3)]).x)
    fixed = [table for table in tables if table.fixes.any()]
    exposure = [(np.exp(log_rates(without_history, table)) * table.loc).sum() for table in fixed]
    by_shape = np.median([table.fixes.sum() / lines for table, lines in zip(fixed, exposure, strict=True)])
    typical = np.median([table.fixes.sum() / table.loc.sum() for table in fixed])
    return Levels(*(float(f"{value:.4g}") for value in (per_recent_fix, per_line, by_shape, typical)))


def left_out_scores(tables: Sequence[Table], fit: Fit, folds: int, progress: Progress) -> dict[str, Any]:
    """Whole projects are left out, a share of them at a time. Empty if there are too few for that."""
    projects = sorted({table.project for table in tables if table.fixes.any()})
    if (folds := min(folds, len(projects))) < 2:
        return {}
    scored: dict[str, list[tuple[Table, Floats]]] = {name: [] for name in _FEATURES}
    for fold in range(folds):
        progress("Scoring on projects left out", fold, folds)
        left_out = projects[fold::folds]
        for name, graph in fit_graphs([table for table in tables if table.project not in left_out], fit).items():
            scored[name] += [(table, log_rates(graph, table)) for table in tables if table.project in left_out]
    progress("Scoring on projects left out", folds, folds)
    baselines = {name: [(table, rank(table)) for table in tables] for name, rank in BASELINES.items()}
    return {name: figures for name, pairs in (scored | baselines).items() if (figures := summary(pairs))}
