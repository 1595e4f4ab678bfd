"""Boosted trees that learn fixes as a rate, with lines as exposure."""

from collections.abc import Sequence

import lightgbm
import numpy as np

from bugcast.model.graph import Graph
from bugcast.model.manifest import GraphInfo
from bugcast.scoring import feature_names
from bugcast.work import cores
from bugcast_training.examples import Examples, columns
from bugcast_training.export import GraphBuilder, check_parity
from bugcast_training.tree_export import add_trees

_ROUNDS = 300
_SETTINGS = {
    "objective": "poisson",
    "learning_rate": 0.05,
    "num_leaves": 31,
    "min_data_in_leaf": 5,
    "feature_fraction": 0.3,
    "max_bin": 63,
    "seed": 0,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
# More of these never lowers the risk, so a reason cannot point the wrong way.
_RISING = ("churn", "fixing", "fixes", "changes", "cognitive", "nesting")
_FALLING = ("days_since_change", "days_since_fix")


def fit_trees(examples: Examples, names: Sequence[str]) -> Graph:
    inputs = columns(examples.features, names)
    direction = [any(word in name for word in _RISING) - any(word in name for word in _FALLING) for name in names]
    data = lightgbm.Dataset(inputs, examples.fixes, weight=examples.weight, init_score=np.log(examples.expected))
    # A leaf must hold about this many fixes. One team's history would not fill a single leaf of the largest size.
    leaf = float(np.clip(examples.fixes @ examples.weight / 50, 1, 10))
    settings = {"monotone_constraints": direction, "min_sum_hessian_in_leaf": leaf, "lambda_l2": 2 * leaf}
    booster = lightgbm.train(_SETTINGS | settings | {"num_threads": cores()}, data, _ROUNDS)
    builder = GraphBuilder(len(names))
    info = GraphInfo("method", "log_relative_rate", list(names), feature_names.VERSION)
    graph = Graph(info, builder.finish(add_trees(builder, booster)))
    sample = inputs[:: len(inputs) // 20_000 + 1]
    check_parity(graph.run(sample), np.asarray(booster.predict(sample, raw_score=True)))
    return graph
