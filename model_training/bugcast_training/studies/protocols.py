"""Split a table into folds by one of four protocols, from the paper's, which leaks, to one that does not.

- `paper` splits rows at random, and gives the model each row's hash and name as features.
- `random` splits rows at random, so versions of one method can be on both sides.
- `grouped` keeps all the rows of a method on one side.
- `time` predicts each stretch of time from what came before it.
"""

import warnings
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from bugcast.support.errors import BugcastError
from bugcast_training.studies.samples import Array, Samples


class Fold(NamedTuple):
    """A fold lists the rows to train on and the rows to test on."""

    train: Array
    test: Array


def safest_protocol(table: Samples) -> str:
    return "time" if "time" in table.identifiers else "grouped"


def model_inputs(table: Samples, protocol: str) -> Samples:
    """Drop the constant columns. Under the paper's protocol, add the hash and the name, encoded as numbers."""
    varies = np.ptp(table.metrics, axis=0) > 0
    if not varies.any():
        raise BugcastError(f"{table.name}: every metric is constant")
    metrics = table.metrics[:, varies]
    columns = [table.columns[column] for column in np.flatnonzero(varies)]
    if protocol == "paper":
        added_columns = [name for name in ("hash", "name") if name in table.identifiers]
        encoded = [_label_encoded(table.identifiers[name]) for name in added_columns]
        metrics = np.column_stack([*encoded, metrics])
        columns = added_columns + columns
    return replace(table, metrics=metrics, columns=columns)


def method_groups(table: Samples) -> Array:
    """Give the rows of each method one number. Where a table has no names, equal rows are taken for one method."""
    return _label_encoded(table.identifiers.get("name", table.metrics))


def _label_encoded(values: Array) -> Array:
    _, numbers = np.unique(values, axis=0, return_inverse=True)
    return numbers.reshape(-1)


def split_into_folds(table: Samples, protocol: str, fold_count: int, seed: int) -> list[Fold]:
    """Return the folds that have something to test, and both faulty and clean rows to learn from."""
    rarer_count = min(table.is_faulty.sum(), (~table.is_faulty).sum())
    if rarer_count < 2:
        raise BugcastError(
            f"{table.name}: needs 2 or more faulty rows and as many clean ones, and has {rarer_count} of one kind"
        )
    try:
        # scikit-learn warns of a fold without a faulty row, which does no harm here, as predictions are pooled.
        with warnings.catch_warnings(action="ignore"):
            folds = _all_folds(table, protocol, fold_count, seed)
    except ValueError as error:
        raise BugcastError(f"{table.name}: cannot be split into {fold_count} folds: {error}") from None
    usable = [fold for fold in folds if len(fold.test) and _has_both_labels(table, fold.train)]
    if not usable or not _has_both_labels(table, np.concatenate([fold.test for fold in usable])):
        raise BugcastError(f"{table.name}: the `{protocol}` protocol leaves no faulty and clean rows on both sides")
    return usable


def _has_both_labels(table: Samples, rows: Array) -> bool:
    return len(set(table.is_faulty[rows])) == 2


def _all_folds(table: Samples, protocol: str, fold_count: int, seed: int) -> list[Fold]:
    if protocol == "time":
        return _folds_in_time_order(table, fold_count)
    if protocol == "grouped":
        splitter = StratifiedGroupKFold(fold_count, shuffle=True, random_state=seed)
        splits = splitter.split(table.metrics, table.is_faulty, groups=method_groups(table))
    else:
        splitter = StratifiedKFold(fold_count, shuffle=True, random_state=seed)
        splits = splitter.split(table.metrics, table.is_faulty)
    return [Fold(train, test) for train, test in splits]


def _folds_in_time_order(table: Samples, fold_count: int) -> list[Fold]:
    """Cut the rows into stretches of time, and predict each but the first. Rows of one moment stay together."""
    if "time" not in table.identifiers:
        raise BugcastError(f"{table.name}: the `time` protocol needs a column named Time or Date")
    times = table.identifiers["time"]
    earlier_row_count = np.searchsorted(np.sort(times), times)
    stretch_count = fold_count + 1
    stretch_of_row = earlier_row_count * stretch_count // len(times)
    return [
        Fold(train=np.flatnonzero(stretch_of_row < stretch), test=np.flatnonzero(stretch_of_row == stretch))
        for stretch in range(1, stretch_count)
    ]
