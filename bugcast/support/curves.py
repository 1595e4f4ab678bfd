"""The curve behind every measure of a ranking: ROC, PofB20, and the share of fixes in the first lines."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def effort_curve(priority: NDArray[Any], cost: NDArray[Any], gain: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the shares of cost spent and of gain found, highest priority first. Ties are read at an even pace.

    `cost` and `gain` may have a leading axis, for several weightings of the same rows.
    """
    order = np.argsort(-priority, kind="stable")
    ranked = priority[order]
    last_of_each_tie = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))

    def running_share(values: NDArray[Any]) -> NDArray[Any]:
        totals = np.cumsum(values[..., order], axis=-1)[..., last_of_each_tie]
        from_zero = np.insert(totals, 0, 0, axis=-1)
        return np.asarray(from_zero / np.maximum(from_zero[..., -1:], 1e-12))

    return running_share(cost), running_share(gain)
