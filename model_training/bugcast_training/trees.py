"""Boosted trees that learn fixes as a rate, with lines as exposure."""

from collections.abc import Sequence
from typing import NamedTuple

import lightgbm
import numpy as np

from bugcast.model import feature_names
from bugcast.model.graph import Graph
from bugcast.model.manifest import GraphInfo
from bugcast.support.workers import cores
from bugcast_training.examples import Examples, columns
from bugcast_training.tree_export import REPEATABLE, trees_graph

_SETTINGS = {"objective": "poisson", "min_data_in_leaf": 5, "feature_fraction": 0.3, "max_bin": 63}
# More of these never lowers what the trees give.
_RISING = ("churn", "fixing", "fixes", "changes", "cognitive", "nesting", "heat", "writing")
_FALLING = ("days_since_change", "days_since_fix")


class Size(NamedTuple):
    rounds: int
    leaves: int
    learning_rate: float


FULL = Size(150, 31, 0.08)


def fit_trees(examples: Examples, names: Sequence[str], size: Size = FULL) -> Graph:
    inputs = columns(examples.features, names)
    direction = [any(word in name for word in _RISING) - any(word in name for word in _FALLING) for name in names]
    data = lightgbm.Dataset(inputs, examples.fixes, weight=examples.weight, init_score=np.log(examples.expected))
    # A leaf must hold about this many fixes. One team's history would not fill a single leaf of the largest size.
    leaf = float(np.clip(examples.fixes @ examples.weight / 50, 1, 10))
    settings = {"monotone_constraints": direction, "min_sum_hessian_in_leaf": leaf, "lambda_l2": 2 * leaf}
    settings |= {"num_leaves": size.leaves, "learning_rate": size.learning_rate, "num_threads": cores()}
    booster = lightgbm.train(_SETTINGS | REPEATABLE | settings, data, size.rounds)
    return trees_graph(GraphInfo("method", "log_relative_rate", list(names), feature_names.VERSION), booster, inputs)
