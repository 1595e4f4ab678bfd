"""Fit and score the change model, which gives the chance that a change will need a fix."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from bugcast.history.change_features import NAMES, VERSION
from bugcast.model.graph import Graph, chance_of
from bugcast.model.manifest import GraphInfo
from bugcast.support.arrays import Flags, Floats
from bugcast_training.szz import ChangeTable
from bugcast_training.tree_export import REPEATABLE_SETTINGS, export_trees

LEAST_CHANGES = 5000  # With fewer settled changes than this, no change model is fitted.

# More of one of these features never lowers the chance.
_RISING = ("added", "added_to_old", "largest", "spread", "calls", "decisions", "exposure", "mean_fixing", "most_fixing")
_SETTINGS = {
    **REPEATABLE_SETTINGS,
    "objective": "cross_entropy",
    "num_leaves": 15,
    "learning_rate": 0.08,
    "min_data_in_leaf": 100,
    "feature_fraction": 0.4,
    "max_bin": 63,
    "monotone_constraints": [1 if name in _RISING else 0 for name in NAMES],
}
_ROUNDS = 150
_SIZE_STRATA = 10
_CALIBRATION_BINS = 5
_LEAST_FIXED_CHANGES = 10  # A repository with fewer gets no AUC.


class _Predictions(NamedTuple):
    """Each array has a value for each settled change of a repository that the model did not see."""

    chances: Floats
    soft_labels: Floats
    lines_added: NDArray[np.float32]


def fit_change_model(tables: Sequence[ChangeTable]) -> Graph:
    features = np.concatenate([table.features[table.is_settled] for table in tables])
    soft_labels = np.concatenate([table.soft_labels[table.is_settled] for table in tables])
    sample_weight = np.concatenate([_damped_sample_weight(table) for table in tables])
    dataset = lightgbm.Dataset(features, soft_labels, weight=sample_weight / sample_weight.mean())
    booster = lightgbm.train(_SETTINGS, dataset, _ROUNDS)
    return export_trees(GraphInfo("commit", "log_odds", list(NAMES), VERSION), booster, features)


def _damped_sample_weight(table: ChangeTable) -> Floats:
    """Weigh a long history down. It says more than a short one, but must not drown it."""
    settled_count = table.is_settled.sum()
    return np.full(settled_count, (settled_count + 500) ** -0.5)


def predict_chances(graph: Graph, table: ChangeTable) -> Floats:
    return chance_of(graph.run(table.features))


def auc_within_size(needed_fix: Flags, scores: NDArray[Any], size: NDArray[Any]) -> float:
    """Compute the AUC among changes of about the same size, where size alone would score near 0.5."""
    stratum_edges = np.quantile(size, np.arange(1, _SIZE_STRATA) / _SIZE_STRATA)
    stratum_of_change = stratum_edges.searchsorted(size)
    aucs, change_counts = [], []
    for stratum in np.unique(stratum_of_change):
        in_stratum = stratum_of_change == stratum
        has_both_kinds = 0 < needed_fix[in_stratum].mean() < 1
        if has_both_kinds:
            aucs.append(roc_auc_score(needed_fix[in_stratum], scores[in_stratum]))
            change_counts.append(in_stratum.sum())
    return float(np.average(aucs, weights=change_counts))


def cross_validate_change_model(tables: Mapping[str, ChangeTable], folds: int) -> dict[str, Any]:
    """Score the model on our own labels, with whole repositories left out. Return the figures for the model file."""
    if not 2 <= folds <= len(tables):
        return {}
    repositories = list(_left_out_predictions(tables, folds))
    aucs = [_aucs(predictions) for predictions in repositories if _can_be_scored(predictions)]
    if not aucs:
        return {}
    figures: dict[str, Any] = {name: round(fmean(repository[name] for repository in aucs), 3) for name in aucs[0]}
    figures["said_and_seen"] = _calibration(repositories)
    return figures


def _left_out_predictions(tables: Mapping[str, ChangeTable], folds: int) -> Iterator[_Predictions]:
    names = sorted(tables)
    for fold in range(folds):
        left_out = names[fold::folds]
        graph = fit_change_model([tables[name] for name in names if name not in left_out])
        for name in left_out:
            table = tables[name]
            lines_added = table.column("added") + table.column("test_added")
            yield _Predictions(
                chances=predict_chances(graph, table)[table.is_settled],
                soft_labels=table.soft_labels[table.is_settled],
                lines_added=lines_added[table.is_settled],
            )


def _can_be_scored(predictions: _Predictions) -> bool:
    fixed_count = int(np.count_nonzero(predictions.soft_labels))
    return _LEAST_FIXED_CHANGES <= fixed_count < len(predictions.soft_labels)


def _aucs(predictions: _Predictions) -> dict[str, float]:
    needed_fix = predictions.soft_labels > 0
    lines_added = predictions.lines_added
    return {
        "auc": roc_auc_score(needed_fix, predictions.chances),
        "auc_of_lines_added": roc_auc_score(needed_fix, lines_added),
        "auc_within_size": auc_within_size(needed_fix, predictions.chances, lines_added),
        "auc_of_lines_added_within_size": auc_within_size(needed_fix, lines_added, lines_added),
    }


def _calibration(repositories: Sequence[_Predictions]) -> list[list[float]]:
    """Sort the changes into equal bins by their chance, and return each bin's mean chance and mean label."""
    chances = np.concatenate([predictions.chances for predictions in repositories])
    soft_labels = np.concatenate([predictions.soft_labels for predictions in repositories])
    bins = np.array_split(np.argsort(chances), _CALIBRATION_BINS)
    return [[round(float(chances[rows].mean()), 3), round(float(soft_labels[rows].mean()), 3)] for rows in bins]
