"""The rankings that a team gets without a model. Each gives a priority for every row."""

import numpy as np

from bugcast.scoring.features import Facts
from bugcast.support.arrays import Floats
from bugcast_training.effort import by_method

_RECENT_DAYS = 730


def simple_rules(facts: Facts) -> dict[str, Floats]:
    rows, changes, touches = facts.rows, facts.changes, facts.file_touches
    assert changes and touches
    size, age = rows.file_sums(rows.loc), changes.age[touches.change]

    def per_file(values: Floats) -> Floats:
        return np.bincount(touches.owner, values, len(size)).astype(np.float64)

    revisions = per_file(np.where(age <= _RECENT_DAYS, 1.0, 0.0))
    # Lewis et al. (2013): a fix counts by a logistic curve over the repository's life.
    spots = per_file(changes.is_fix[touches.change] / (1 + np.exp(12 * age / max(changes.age.max(), 1))))
    by_file = {
        "smallest first": -size,
        "largest first": size,
        "churn": revisions / np.maximum(size, 1),
        "hotspot": revisions * size,
        "bugspots": spots,
    }
    return {"longest method first": by_method(rows.loc, rows.is_method)} | {
        name: priority[rows.file] for name, priority in by_file.items()
    }
