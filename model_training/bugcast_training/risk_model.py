"""Fitting everything that a model file holds about risk, and scoring it on projects that it has not seen."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from bugcast.model.feature_names import ALL, COMMENTS, WITHOUT_HISTORY
from bugcast.model.graph import Graph
from bugcast.model.manifest import RISK, RISK_WITHOUT_HISTORY, Levels
from bugcast.support.arrays import Floats
from bugcast.support.workers import Progress
from bugcast_training.effort import LEAST_FIXES, Shares, Trial, by_method
from bugcast_training.examples import Examples, log_rates
from bugcast_training.mining import Table

Fit = Callable[[Examples, Sequence[str]], Graph]

# Comments add nothing that can be measured, and with them a gate could be passed by deleting some.
FEATURES = {
    name: [feature for feature in known if feature not in COMMENTS]
    for name, known in ((RISK, ALL), (RISK_WITHOUT_HISTORY, WITHOUT_HISTORY))
}
BASELINES: dict[str, Callable[[Table], NDArray[Any]]] = {
    "smallest first": lambda table: -table.loc,
    "longest first": lambda table: table.loc,
    "recent changes per line": lambda table: table.column("churn_365"),
    "recent fixes per line": lambda table: table.column("fixing_365"),
}


def fit_graphs(tables: Sequence[Table], fit: Fit) -> dict[str, Graph]:
    examples = Examples.of(tables)
    return {name: fit(examples, features) for name, features in FEATURES.items()}


def fit_levels(tables: Sequence[Table], without_history: Graph) -> Levels:
    fixes = np.array([table.fixes.sum() for table in tables])
    inputs = np.array([(table.recent_fixes, table.lines.sum()) for table in tables])

    def deviance(logs: NDArray[np.float64]) -> float:
        # Counts of fixes swing far more than Poisson's do; this is the negative binomial's loss, with shape 2.
        expected = inputs @ np.exp(logs)
        return float(((fixes + 2) * np.log(expected + 2) - fixes * np.log(expected)).sum())

    per_recent_fix, per_line = np.exp(minimize(deviance, [0.0, -9.0], bounds=[(-5, 3), (-14, -3)]).x)
    fixed = [table for table in tables if table.fixes.any()]
    by_shape = np.median([t.fixes.sum() / (np.exp(log_rates(without_history, t)) @ t.lines) for t in fixed])
    typical = np.median([table.fixes.sum() / table.lines.sum() for table in fixed])
    return Levels(*(float(f"{value:.4g}") for value in (per_recent_fix, per_line, by_shape, typical)))


def project_folds(tables: Sequence[Table], folds: int) -> list[list[str]]:
    """The projects to leave out in each round. Empty if there are too few for that."""
    projects = sorted({table.project for table in tables if table.fixes.any()})
    folds = min(folds, len(projects))
    return [projects[fold::folds] for fold in range(folds)] if folds >= 2 else []


def beside_baselines(table: Table, own: Mapping[str, Floats]) -> Trial:
    priorities = {**own, **{name: rank(table) for name, rank in BASELINES.items()}}
    return Trial(
        table.lines, table.later_fixes, {name: by_method(each, table.is_method) for name, each in priorities.items()}
    )


def over_projects(scored: Sequence[tuple[Table, Mapping[str, Floats]]]) -> Shares | None:
    """The mean over projects of the mean over their dates, beside the baselines. Projects are resampled."""
    shares: dict[str, dict[str, list[Floats]]] = defaultdict(lambda: defaultdict(list))
    for table, own in scored:
        if table.fixes.sum() >= LEAST_FIXES:
            for name, found in beside_baselines(table, own).shares().items():
                shares[name][table.project].append(found)
    means = {name: np.array([np.mean(dates, axis=0) for dates in each.values()]) for name, each in shares.items()}
    return Shares.of(np.ones(len(next(iter(means.values())))), means) if means else None


def left_out_scores(tables: Sequence[Table], fit: Fit, folds: int, progress: Progress) -> dict[str, Any]:
    rounds, scored = project_folds(tables, folds), []
    for done, left_out in enumerate(rounds):
        progress("Scoring on projects left out", done, len(rounds))
        graphs = fit_graphs([table for table in tables if table.project not in left_out], fit)
        scored += [
            (table, {name: log_rates(graph, table) for name, graph in graphs.items()})
            for table in tables
            if table.project in left_out
        ]
    progress("Scoring on projects left out", len(rounds), len(rounds))
    shares = over_projects(scored)
    return {name: shares.record(name) for name in shares.found} if shares else {}
