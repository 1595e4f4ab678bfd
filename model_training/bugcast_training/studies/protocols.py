"""Ways to split a table, from the paper's, which leaks, to one that does not."""

import warnings
from dataclasses import replace

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from bugcast.support.errors import BugcastError
from bugcast_training.studies.samples import Array, Samples

Split = tuple[Array, Array]


def safest_protocol(table: Samples) -> str:
    return "time" if "time" in table.texts else "grouped"


def model_inputs(table: Samples, protocol: str) -> Samples:
    """Without constant columns; under the paper's protocol, with the hash and the name, label-encoded."""
    varies = np.ptp(table.metrics, axis=0) > 0
    if not varies.any():
        raise BugcastError(f"{table.name}: every metric is constant")
    metrics, columns = (
        table.metrics[:, varies],
        [name for name, keep in zip(table.columns, varies, strict=True) if keep],
    )
    if protocol == "paper":
        nominal = [name for name in ("hash", "name") if name in table.texts]
        codes = [np.unique(table.texts[name], return_inverse=True)[1] for name in nominal]
        metrics, columns = np.column_stack([*codes, metrics]), [*nominal, *columns]
    return replace(table, metrics=metrics, columns=columns)


def units(table: Samples) -> Array:
    """A number for each method. Where a table has no names, equal rows are taken for one method."""
    return np.unique(table.texts.get("name", table.metrics), axis=0, return_inverse=True)[1].reshape(-1)


def splits(table: Samples, protocol: str, folds: int, seed: int) -> list[Split]:
    if (rarer := min(table.faulty.sum(), (~table.faulty).sum())) < 2:
        raise BugcastError(
            f"{table.name}: needs 2 or more faulty rows and as many clean ones, and has {rarer} of one kind"
        )
    try:
        with warnings.catch_warnings(action="ignore"):  # of a fold without a faulty row: predictions are pooled
            if protocol == "time":
                found = _in_time_order(table, folds)
            elif protocol == "grouped":
                splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=seed)
                found = list(splitter.split(table.metrics, table.faulty, units(table)))
            else:
                found = list(StratifiedKFold(folds, shuffle=True, random_state=seed).split(table.metrics, table.faulty))
    except ValueError as error:
        raise BugcastError(f"{table.name}: cannot be split into {folds} folds: {error}") from None
    usable = [(train, test) for train, test in found if len(test) and len(set(table.faulty[train])) == 2]
    if not usable or len(set(table.faulty[np.concatenate([test for _, test in usable])])) < 2:
        raise BugcastError(f"{table.name}: the `{protocol}` protocol leaves no faulty and clean rows on both sides")
    return usable


def _in_time_order(table: Samples, folds: int) -> list[Split]:
    """Each stretch is predicted from all before it. Rows of one moment stay together."""
    if "time" not in table.texts:
        raise BugcastError(f"{table.name}: the `time` protocol needs a column named Time or Date")
    time = table.texts["time"]
    stretch = np.searchsorted(np.sort(time), time) * (folds + 1) // len(time)
    return [(np.flatnonzero(stretch < fold), np.flatnonzero(stretch == fold)) for fold in range(1, folds + 1)]
