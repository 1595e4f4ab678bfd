"""The curve behind every ranking measure: ROC, PofB20, and the share of fixes in the first lines."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def effort_curve(priority: NDArray[Any], cost: NDArray[Any], gain: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The shares of cost spent and of gain found, highest priority first. Ties are read at an even pace.

    `cost` and `gain` may have a leading axis, for several weightings of the same rows.
    """
    order = np.argsort(-priority, kind="stable")
    ranked = priority[order]
    ends = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))
    spent, found = (
        np.insert(np.cumsum(values[..., order], axis=-1)[..., ends], 0, 0, axis=-1) for values in (cost, gain)
    )
    return spent / np.maximum(spent[..., -1:], 1e-12), found / np.maximum(found[..., -1:], 1e-12)
