"""A repository's methods, to compare one with."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bugcast.java.method_metrics import MethodMetrics
from bugcast.scoring.rows import Columns

_COMPARED = (*MethodMetrics._fields, "file_loc", "file_users")
_MOST_KEPT = 1000


@dataclass(frozen=True)
class Peers:
    values: dict[str, NDArray[np.float32]]  # of each feature: sorted, and evenly thinned out
    median: NDArray[np.float32]  # of the model's inputs

    @classmethod
    def of(cls, columns: Columns, inputs: NDArray[np.float32], is_method: NDArray[np.bool_]) -> Self:
        methods = int(is_method.sum())
        kept = np.linspace(0, methods - 1, min(methods, _MOST_KEPT)).round().astype(int)
        values = {name: np.sort(columns[name][is_method].astype(np.float32))[kept] for name in _COMPARED}
        return cls(values, np.median(inputs[is_method], axis=0) if methods else np.zeros(inputs.shape[1], np.float32))

    def share_below(self, feature: str, value: float) -> float:
        values = self.values[feature]
        return int(values.searchsorted(np.float32(value))) / max(len(values), 1)
