"""Build a dense network whose output follows the direction of each feature, whatever it learns.

The weights from a feature have that feature's sign, all later weights are positive, and every activation rises.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bugcast_training.networks.backend import keras
from bugcast_training.networks.layers import LogScale, Tensor, ops

layers = keras.layers

_WIDTHS = (64, 32)
_NOISE = 0.15
_LARGEST_FIRST_WEIGHT = 0.05


class _Signs(keras.constraints.Constraint):  # type: ignore[misc]
    """After each step of training, set to 0 every weight whose sign is against the direction of its feature."""

    def __init__(self, directions: Sequence[int]) -> None:
        self.directions = np.array(directions, np.float32)[:, None]

    def __call__(self, kernel: Tensor) -> Tensor:
        return ops.where(kernel * self.directions < 0, ops.zeros_like(kernel), kernel)


def monotone_mlp(training_features: NDArray[Any], directions: Sequence[int]) -> Any:
    """Build a model from `features` to one number. A feature's direction is 1, -1, or 0 where it is free."""
    features = keras.Input(training_features.shape[1:], name="features")
    scaled = layers.GaussianNoise(_NOISE)(LogScale(training_features)(features))
    signs = _Signs(directions)
    positive = keras.constraints.NonNeg()
    small = keras.initializers.RandomUniform(0, _LARGEST_FIRST_WEIGHT)
    first_width, second_width = _WIDTHS

    spread = keras.initializers.RandomNormal(stddev=1)
    hidden = layers.Dense(first_width, "tanh", bias_initializer=spread, kernel_constraint=signs)(scaled)
    hidden = layers.Dense(second_width, "tanh", kernel_initializer=small, kernel_constraint=positive)(hidden)
    curved = layers.Dense(1, kernel_initializer=small, kernel_constraint=positive)(hidden)
    # The activations level off. This straight path lets the output go on rising with a method's size.
    straight = layers.Dense(1, kernel_initializer="zeros", kernel_constraint=signs)(scaled)
    return keras.Model({"features": features}, layers.Add()([curved, straight]))
