"""Fit a team's own model: small trees that learn where the shipped model is wrong about their code."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from bugcast.model.graph import Graph
from bugcast.support.workers import Workers
from bugcast_training.cross_validation import ScoredTable, compare_with_baselines
from bugcast_training.effort import LARGE_BUDGET, LEAST_FIXES, BootstrapShares
from bugcast_training.examples import Examples, predict_log_rates, select_columns
from bugcast_training.export import graph_sum
from bugcast_training.mining import MethodTable
from bugcast_training.trees import TreeSize, fit_trees

NEW_MODEL = "the new model"
SHIPPED_MODEL = "the shipped model"

_DEFAULT_SIZE = TreeSize(rounds=30, leaves=4, learning_rate=0.05)
_SIZES = (
    _DEFAULT_SIZE,
    TreeSize(rounds=10, leaves=4, learning_rate=0.05),
    TreeSize(rounds=80, leaves=4, learning_rate=0.05),
    TreeSize(rounds=60, leaves=12, learning_rate=0.05),
    TreeSize(rounds=150, leaves=12, learning_rate=0.1),
)
_LEAST_AHEAD = 0.8  # To win, the new model must be ahead in this share of the bootstrap resamples.

# This has the tables of each repository, oldest first.
TablesByRepository = Sequence[Sequence[MethodTable]]


class Correction(NamedTuple):
    graph: Graph  # This is the sum of the base model and the new trees.
    validation: dict[str, Any]  # This says how it did on the last year, in the form that the model file holds.


def fit_correction(repositories: TablesByRepository, base: Graph, workers: Workers) -> Correction:
    """Correct the base model, and test on the last year whether that helps.

    The last year decides nothing but the verdict: the size of the trees is chosen on the year before it. The graph
    that is returned has then learned from every year.
    """
    all_examples = Examples.of(_flattened(repositories), base, with_edits=True)
    earlier_years = _without_last_date(repositories)
    size = _choose_size(earlier_years, base, workers)

    training_tables = _flattened(earlier_years)
    validation: dict[str, Any] = {"fixes": 0, "wins": False}
    if _has_fixes(training_tables):
        candidate = _corrected_graph(Examples.of(training_tables, base, with_edits=True), base, size)
        validation = _validate(candidate, base, _last_dates(repositories))
    validation["size"] = size._asdict()
    return Correction(_corrected_graph(all_examples, base, size), validation)


def _flattened(repositories: TablesByRepository) -> list[MethodTable]:
    return [table for tables in repositories for table in tables]


def _without_last_date(repositories: TablesByRepository) -> TablesByRepository:
    return [tables[:-1] for tables in repositories]


def _last_dates(repositories: TablesByRepository) -> list[MethodTable]:
    return [tables[-1] for tables in repositories if tables]


def _has_fixes(tables: Sequence[MethodTable]) -> bool:
    return any(table.has_fixes for table in tables)


def _corrected_graph(examples: Examples, base: Graph, size: TreeSize) -> Graph:
    """The trees follow the same directions as the base, so adding code to a method still never lowers its risk."""
    trees = fit_trees(examples, base.info.features, size)
    return graph_sum(base, trees)


def _choose_size(repositories: TablesByRepository, base: Graph, workers: Workers) -> TreeSize:
    """Choose the size of trees that does best on the last date, having learned from the dates before it."""
    training_tables = _flattened(_without_last_date(repositories))
    held_out_tables = _last_dates(repositories)
    if not _has_fixes(training_tables) or not _has_fixes(held_out_tables):
        return _DEFAULT_SIZE
    training = Examples.of(training_tables, base, with_edits=True)
    held_out = [Examples.of([table], base) for table in held_out_tables if table.has_fixes]
    job = partial(_held_out_loss, training, held_out, base.info.features)
    losses = list(workers.each("Tuning", job, _SIZES))
    return _SIZES[int(np.argmin(losses))]


def _held_out_loss(training: Examples, held_out: list[Examples], feature_names: list[str], size: TreeSize) -> float:
    """Say how unlikely the trees find the places of the held-out fixes. They are not asked for the number of fixes."""
    trees = fit_trees(training, feature_names, size)
    loss = 0.0
    for date in held_out:
        expected_fixes = date.exposure * np.exp(trees.run(select_columns(date.features, feature_names)))
        expected_shares = expected_fixes / (expected_fixes @ date.sample_weight)
        loss -= float((date.sample_weight * date.soft_labels) @ np.log(expected_shares))
    return loss


def _validate(candidate: Graph, base: Graph, tables: Sequence[MethodTable]) -> dict[str, Any]:
    """Compare the corrected model with the base model, on tables that neither has learned from."""
    comparisons = []
    for table in tables:
        log_rates = {NEW_MODEL: predict_log_rates(candidate, table), SHIPPED_MODEL: predict_log_rates(base, table)}
        comparisons.append(compare_with_baselines(ScoredTable(table, log_rates)))
    shares = BootstrapShares.over_fixes(comparisons)
    is_ahead = shares.resampled[NEW_MODEL][:, LARGE_BUDGET] > shares.resampled[SHIPPED_MODEL][:, LARGE_BUDGET]
    ahead_in = float(is_ahead.mean())
    fix_count = sum(table.later_fixes.fix_count for table in tables)
    return {
        "since": min(table.date for table in tables),
        "fixes": fix_count,
        "shares": shares.records(),
        "ahead_in": round(ahead_in, 3),
        "wins": fix_count >= LEAST_FIXES and ahead_in >= _LEAST_AHEAD,
    }
