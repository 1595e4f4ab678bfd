"""The papers' measures, computed for many reweightings of the rows at once so that the bootstrap is cheap."""

import numpy as np

from bugcast.support.curves import effort_curve
from bugcast_training.studies.samples import Array

BUDGET = 0.2


def resampling(units: Array, draws: int) -> Array:
    """Row weights: first all ones, then bootstrap draws of whole units."""
    numbers = np.unique(units, return_inverse=True)[1]
    count = numbers.max() + 1
    drawn = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), draws)
    return np.vstack([np.ones(count), drawn])[:, numbers]


def measures(
    faulty: Array, scores: Array, ranks: Array, flagged: Array, loc: Array | None, weights: Array
) -> dict[str, Array]:
    """One value of each measure for each row of `weights`. The AUC is that of `ranks`."""
    hits, misses, alarms, rest = (weights @ cell for cell in confusion(faulty, flagged))
    total, positives = weights.sum(axis=1), hits + misses
    f1, f1_clean = _ratio(2 * hits, 2 * hits + misses + alarms), _ratio(2 * rest, 2 * rest + misses + alarms)
    spread = np.sqrt((hits + alarms) * positives * (rest + alarms) * (rest + misses))
    false_rate, true_rate = effort_curve(ranks, weights * ~faulty, weights * faulty)
    found = {
        "f1": f1,
        "auc": (np.diff(false_rate) * (true_rate[:, 1:] + true_rate[:, :-1]) / 2).sum(axis=1),
        "mcc": _ratio(hits * rest - alarms * misses, spread),
        "weighted_f1": (f1 * positives + f1_clean * (total - positives)) / total,
        "accuracy": (hits + rest) / total,
        "precision": _ratio(hits, hits + alarms),
        "recall": _ratio(hits, positives),
    }
    if loc is not None:
        for name, priority in (("pofb20", scores), ("pofb20_per_line", per_line(scores, loc))):
            spent, gained = effort_curve(priority, weights * loc, weights * faulty)
            found[name] = np.array([np.interp(BUDGET, *each) for each in zip(spent, gained, strict=True)])
    return found


def confusion(faulty: Array, flagged: Array) -> tuple[Array, ...]:
    """True positives, false negatives, false positives, true negatives."""
    return faulty & flagged, faulty & ~flagged, ~faulty & flagged, ~faulty & ~flagged


def per_line(scores: Array, loc: Array) -> Array:
    return np.asarray(scores / np.maximum(loc, 1))


def _ratio(part: Array, whole: Array) -> Array:
    return np.asarray(part / np.where(whole > 0, whole, 1))
