"""Compute the papers' measures for many weightings of the rows at once, so that the bootstrap is cheap."""

from typing import NamedTuple

import numpy as np

from bugcast.support.curves import effort_curve
from bugcast_training.studies.samples import Array

POFB_BUDGET = 0.2  # PofB20 is the share of the faulty rows that are met within this share of the lines.


class Prediction(NamedTuple):
    """Each array has a value for each test row."""

    scores: Array
    ranks: Array  # The AUC is computed from these. Unlike scores, they can be compared between folds.
    is_flagged: Array


class Confusion(NamedTuple):
    """Each field has a weighted count for each weighting of the rows."""

    true_positives: Array
    false_negatives: Array
    false_positives: Array
    true_negatives: Array


def bootstrap_weights(groups: Array, resamples: int) -> Array:
    """Return weightings of the rows: first all ones, and then one for each resample, which draws whole groups."""
    distinct_groups, group_of_row = np.unique(groups, return_inverse=True)
    group_count = len(distinct_groups)
    even_chances = np.full(group_count, 1 / group_count)
    times_drawn = np.random.default_rng(0).multinomial(group_count, even_chances, resamples)
    return np.vstack([np.ones(group_count), times_drawn])[:, group_of_row]


def confusion(is_faulty: Array, is_flagged: Array, weights: Array) -> Confusion:
    return Confusion(
        true_positives=weights @ (is_faulty & is_flagged),
        false_negatives=weights @ (is_faulty & ~is_flagged),
        false_positives=weights @ (~is_faulty & is_flagged),
        true_negatives=weights @ (~is_faulty & ~is_flagged),
    )


def measures(is_faulty: Array, prediction: Prediction, loc: Array | None, weights: Array) -> dict[str, Array]:
    """Compute each measure once for each weighting in `weights`. The two that count effort need `loc`."""
    true_positives, false_negatives, false_positives, true_negatives = confusion(
        is_faulty, prediction.is_flagged, weights
    )
    faulty = true_positives + false_negatives
    clean = true_negatives + false_positives
    flagged = true_positives + false_positives
    passed = true_negatives + false_negatives
    total = faulty + clean
    f1_of_faulty = _ratio(2 * true_positives, faulty + flagged)
    f1_of_clean = _ratio(2 * true_negatives, clean + passed)
    covariance = true_positives * true_negatives - false_positives * false_negatives
    values = {
        "f1": f1_of_faulty,
        "auc": _auc(is_faulty, prediction.ranks, weights),
        "mcc": _ratio(covariance, np.sqrt(flagged * faulty * clean * passed)),
        "weighted_f1": (f1_of_faulty * faulty + f1_of_clean * clean) / total,
        "accuracy": (true_positives + true_negatives) / total,
        "precision": _ratio(true_positives, flagged),
        "recall": _ratio(true_positives, faulty),
    }
    if loc is not None:
        values["pofb20"] = _pofb20(is_faulty, prediction.scores, loc, weights)
        values["pofb20_per_line"] = _pofb20(is_faulty, per_line(prediction.scores, loc), loc, weights)
    return values


def per_line(scores: Array, loc: Array) -> Array:
    return np.asarray(scores / np.maximum(loc, 1))


def _auc(is_faulty: Array, ranks: Array, weights: Array) -> Array:
    """Sum the trapezoids under the ROC curve."""
    false_positive_rate, true_positive_rate = effort_curve(ranks, weights * ~is_faulty, weights * is_faulty)
    mean_heights = (true_positive_rate[:, 1:] + true_positive_rate[:, :-1]) / 2
    return np.asarray((np.diff(false_positive_rate) * mean_heights).sum(axis=1))


def _pofb20(is_faulty: Array, priority: Array, loc: Array, weights: Array) -> Array:
    lines_read, faults_met = effort_curve(priority, weights * loc, weights * is_faulty)
    return np.array([np.interp(POFB_BUDGET, read, met) for read, met in zip(lines_read, faults_met, strict=True)])


def _ratio(part: Array, whole: Array) -> Array:
    """Divide, and give 0 where there is nothing to divide by."""
    return np.asarray(part / np.where(whole > 0, whole, 1))
