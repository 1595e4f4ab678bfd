"""A summary of a repository's methods, to compare one method with."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bugcast.java.method_metrics import MethodMetrics
from bugcast.scoring.prediction import Prediction

_COMPARED_FEATURES = MethodMetrics._fields
_MOST_VALUES = 1000


@dataclass(frozen=True)
class Peers:
    values: dict[str, NDArray[np.float32]]  # Each feature's values are sorted, and evenly thinned out.
    median: NDArray[np.float32]  # These are the model's inputs for a typical method.

    @classmethod
    def of(cls, prediction: Prediction) -> Self:
        is_method = prediction.rows.is_method
        methods = int(is_method.sum())
        kept = np.linspace(0, methods - 1, min(methods, _MOST_VALUES)).round().astype(int)
        values = {
            name: np.sort(prediction.columns[name][is_method].astype(np.float32))[kept] for name in _COMPARED_FEATURES
        }
        inputs = prediction.inputs
        return cls(values, np.median(inputs[is_method], axis=0) if methods else np.zeros(inputs.shape[1], np.float32))

    def share_below(self, feature: str, value: float) -> float:
        """Return the share of the methods that have less of the feature."""
        values = self.values[feature]
        return int(values.searchsorted(np.float32(value))) / max(len(values), 1)
