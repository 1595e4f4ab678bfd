"""Fit boosted trees that learn fixes as a Poisson rate."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import lightgbm
import numpy as np

from bugcast.model.graph import Graph
from bugcast.support.workers import cores
from bugcast_training.directions import DIRECTIONS
from bugcast_training.examples import Examples, select_columns
from bugcast_training.export import risk_graph_info
from bugcast_training.tree_export import REPEATABLE_SETTINGS, export_trees


class TreeSize(NamedTuple):
    rounds: int
    leaves: int
    learning_rate: float


def fit_trees(
    examples: Examples,
    feature_names: Sequence[str],
    size: TreeSize,
    directions: Mapping[str, int] = DIRECTIONS,
) -> Graph:
    """Fit the log of the factor by which the fixes differ from the exposure, following each feature's direction."""
    inputs = select_columns(examples.features, feature_names)
    dataset = lightgbm.Dataset(
        inputs, examples.soft_labels, weight=examples.sample_weight, init_score=np.log(examples.exposure)
    )
    # A leaf must hold about this many fixes. One team's history would not fill a single leaf of the largest size.
    total_fixes = examples.soft_labels @ examples.sample_weight
    fixes_per_leaf = float(np.clip(total_fixes / 50, 1, 10))
    settings = {
        **REPEATABLE_SETTINGS,
        "objective": "poisson",
        "num_leaves": size.leaves,
        "learning_rate": size.learning_rate,
        "min_data_in_leaf": 5,
        "min_sum_hessian_in_leaf": fixes_per_leaf,
        "lambda_l2": 2 * fixes_per_leaf,
        "feature_fraction": 0.3,
        "max_bin": 63,
        "monotone_constraints": [directions[name] for name in feature_names],
        "num_threads": cores(),
    }
    booster = lightgbm.train(settings, dataset, size.rounds)
    return export_trees(risk_graph_info(feature_names), booster, inputs)
