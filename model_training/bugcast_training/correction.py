"""A team's own model: small trees that learn where the shipped model is wrong about their code."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from bugcast.model.graph import Graph
from bugcast.support.workers import Workers
from bugcast_training.effort import LEAST_FIXES, Shares
from bugcast_training.examples import Examples, columns, log_rates
from bugcast_training.export import weighted_sum
from bugcast_training.mining import Table
from bugcast_training.risk_model import beside_baselines
from bugcast_training.trees import Size, fit_trees

OURS, SHIPPED = "the new model", "the shipped model"

_SIZES = (Size(30, 4, 0.05), Size(10, 4, 0.05), Size(80, 4, 0.05), Size(60, 12, 0.05), Size(150, 12, 0.1))
_SURE = 0.8  # the share of resamples in which it must be ahead


def fit_correction(dates: Sequence[Sequence[Table]], base: Graph, workers: Workers) -> tuple[Graph, dict[str, Any]]:
    """`dates` has each repository's tables, oldest first. Gives the corrected graph, and how it did on the last year.

    That year decides nothing but the verdict: the size of the trees is chosen on the year before it. The graph that
    is returned has then learned from every year.
    """
    everything = Examples.of([table for tables in dates for table in tables], base)
    earlier, last = _split(dates)
    size, verdict = _tuned(earlier, base, workers), {"fixes": 0, "wins": False}
    if _has_fixes(*earlier) and last:
        corrected = _corrected(Examples.of([table for tables in earlier for table in tables], base), base, size)
        verdict = _verdict(last, {OURS: corrected, SHIPPED: base})
    return _corrected(everything, base, size), verdict | {"size": size._asdict()}


def _split(dates: Sequence[Sequence[Table]]) -> tuple[list[Sequence[Table]], list[Table]]:
    return [tables[:-1] for tables in dates], [tables[-1] for tables in dates if tables]


def _has_fixes(*dates: Sequence[Table]) -> bool:
    return any(table.fixes.any() for tables in dates for table in tables)


def _corrected(examples: Examples, base: Graph, size: Size) -> Graph:
    return weighted_sum([(1, base), (1, fit_trees(examples, base.info.features, size))])


def _tuned(dates: Sequence[Sequence[Table]], base: Graph, workers: Workers) -> Size:
    earlier, last = _split(dates)
    if not (_has_fixes(*earlier) and _has_fixes(last)):
        return _SIZES[0]
    examples = Examples.of([table for tables in earlier for table in tables], base)
    later = [Examples.of([table], base) for table in last if table.fixes.any()]
    return _SIZES[
        int(np.argmin(list(workers.each("Tuning", partial(_loss, examples, later, base.info.features), _SIZES))))
    ]


def _loss(examples: Examples, later: list[Examples], names: list[str], size: Size) -> float:
    """How unlikely the later fixes' places are. Their number is not the trees' to say."""
    trees, loss = fit_trees(examples, names, size), 0.0
    for date in later:
        expected = date.expected * np.exp(trees.run(columns(date.features, names)))
        loss -= float((date.weight * date.fixes) @ np.log(expected / (expected @ date.weight)))
    return loss


def _verdict(tables: Sequence[Table], graphs: dict[str, Graph]) -> dict[str, Any]:
    trials = [beside_baselines(t, {name: log_rates(graph, t) for name, graph in graphs.items()}) for t in tables]
    shares, fixes = Shares.of_fixes(trials), sum(table.later_fixes.fixes for table in tables)
    ahead = float((shares.draws[OURS][:, -1] > shares.draws[SHIPPED][:, -1]).mean())
    return {
        "since": min(table.date for table in tables),
        "fixes": fixes,
        "shares": {name: shares.record(name) for name in shares.found},
        "ahead_in": round(ahead, 3),
        "wins": fixes >= LEAST_FIXES and ahead >= _SURE,
    }
