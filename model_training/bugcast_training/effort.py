"""How many of the later fixes a reader meets in the first lines of a ranking."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bugcast_training.curves import effort_curve
from bugcast_training.mining import Table

BUDGETS = (0.05, 0.20)
LEAST_FIXES = 10  # a date with fewer says nothing

Ranker = Callable[[Table], NDArray[Any]]

BASELINES: dict[str, Ranker] = {
    "smallest first": lambda table: -table.loc,
    "longest first": lambda table: table.loc,
    "recent changes per line": lambda table: table.column("churn_365"),
    "recent fixes per line": lambda table: table.column("fixing_365"),
}


def caught(table: Table, priority: NDArray[Any]) -> list[float]:
    """For each budget, the share of fixes. Code that is in no method is read last, as no ranking by method holds it."""
    curve = effort_curve(np.where(table.is_unit, priority, -np.inf), table.loc, table.fixes)
    return [float(share) for share in np.interp(BUDGETS, *curve)]


def summary(scored: Sequence[tuple[Table, NDArray[Any]]]) -> Mapping[str, float]:
    """The mean over projects of the mean over their dates."""
    by_project: dict[str, list[list[float]]] = {}
    for table, priority in scored:
        if table.fixes.sum() >= LEAST_FIXES:
            by_project.setdefault(table.project, []).append(caught(table, priority))
    means = [np.mean(shares, axis=0) for shares in by_project.values()]
    return {
        f"in_{budget:.0%}": round(fmean(mean[at] for mean in means), 3) for at, budget in enumerate(BUDGETS) if means
    }
