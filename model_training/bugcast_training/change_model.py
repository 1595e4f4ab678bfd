"""Fitting the change model: the chance that a change will need a fix."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from bugcast.history.change_features import NAMES, VERSION
from bugcast.model.graph import Graph, chance_of
from bugcast.model.manifest import GraphInfo
from bugcast.support.arrays import Floats
from bugcast_training.szz import ChangeTable
from bugcast_training.tree_export import REPEATABLE, trees_graph

LEAST_CHANGES = 5000

_SETTINGS = {"objective": "cross_entropy", "num_leaves": 15, "learning_rate": 0.08, "min_data_in_leaf": 100}
_SETTINGS |= {"feature_fraction": 0.4, "max_bin": 63}
_ROUNDS = 150
_RISING = ("added", "added_to_old", "largest", "spread", "calls", "decisions", "exposure", "mean_fixing", "most_fixing")
_STRATA = 10


def fit_change_model(tables: Sequence[ChangeTable]) -> Graph:
    features = np.concatenate([table.features[table.is_settled] for table in tables])
    labels = np.concatenate([table.fixed[table.is_settled] for table in tables])
    # A long history says more than a short one, but must not drown it.
    weights = np.concatenate([np.full(size, (size + 500) ** -0.5) for size in (t.is_settled.sum() for t in tables)])
    settings = _SETTINGS | REPEATABLE | {"monotone_constraints": [int(name in _RISING) for name in NAMES]}
    booster = lightgbm.train(settings, lightgbm.Dataset(features, labels, weight=weights / weights.mean()), _ROUNDS)
    return trees_graph(GraphInfo("commit", "log_odds", list(NAMES), VERSION), booster, features)


def chances(graph: Graph, table: ChangeTable) -> Floats:
    return chance_of(graph.run(table.features))


def auc_within_size(truth: NDArray[np.bool_], scores: NDArray[Any], size: NDArray[Any]) -> float:
    """Among changes of about one size, where size alone would be near 0.5."""
    stratum = np.quantile(size, np.arange(1, _STRATA) / _STRATA).searchsorted(size)
    groups = [group for each in set(stratum) if 0 < truth[group := stratum == each].mean() < 1]
    return float(np.average([roc_auc_score(truth[g], scores[g]) for g in groups], weights=[g.sum() for g in groups]))


def left_out_scores(tables: Mapping[str, ChangeTable], folds: int) -> dict[str, Any]:
    """On our own labels, with whole projects left out."""
    names, figures, predicted, observed = sorted(tables), [], [], []
    for fold in range(folds if 2 <= folds <= len(names) else 0):
        graph = fit_change_model([tables[name] for name in names if name not in names[fold::folds]])
        for table in map(tables.__getitem__, names[fold::folds]):
            known = table.is_settled
            chance, size = chances(graph, table)[known], (table.column("added") + table.column("test_added"))[known]
            predicted.append(chance)
            observed.append(table.fixed[known])
            if 10 <= (truth := table.fixed[known] > 0).sum() < len(truth):
                aucs = roc_auc_score(truth, chance), roc_auc_score(truth, size)
                figures.append((*aucs, auc_within_size(truth, chance, size), auc_within_size(truth, size, size)))
    if not figures:
        return {}
    labels = "auc", "auc_of_lines_added", "auc_within_size", "auc_of_lines_added_within_size"
    said, seen = np.concatenate(predicted), np.concatenate(observed)
    fifths = np.array_split(np.argsort(said), 5)
    return {
        label: round(fmean(column), 3) for label, column in zip(labels, zip(*figures, strict=True), strict=True)
    } | {"said_and_seen": [[round(float(values[rows].mean()), 3) for values in (said, seen)] for rows in fifths]}
