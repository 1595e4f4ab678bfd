"""CNN-MLP (Abdu et al. 2024), and its ablations."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bugcast_training.networks.backend import keras
from bugcast_training.networks.layers import LogScale, Tensor, dense_stack, frozen_lookup, is_present


@dataclass(frozen=True)
class Design:
    """The paper's table of sizes is not available, so these are a reconstruction."""

    tokens: bool = True
    metrics: bool = True
    gated: bool = True
    filters: int = 32
    kernel: int = 5
    token_width: int = 16
    metric_widths: tuple[int, ...] = (64, 32)
    merged_width: int = 32
    dropout: float = 0.5
    # A release has a few hundred classes. Without these two, the network ranks them worse than their size does.
    noise: float = 1.0
    l2: float = 0.001


def cnn_mlp(design: Design, vectors: NDArray[np.float32], training_rows: NDArray[Any]) -> Any:
    """From `tokens` and `features` to one number with no activation: log-odds, or the log of a rate."""
    layers, inputs, branches = keras.layers, {}, []
    dense = partial(
        dense_stack, kernel_initializer="glorot_uniform", kernel_regularizer=keras.regularizers.L2(design.l2)
    )
    if design.tokens:
        ids = inputs["tokens"] = keras.Input((None,), dtype="int32", name="tokens")
        found = layers.Conv1D(design.filters, design.kernel, padding="same", activation="relu")(
            frozen_lookup(vectors)(ids)
        )
        # Padding must not win the maximum, or a score would depend on its batch.
        pooled = layers.GlobalMaxPooling1D()(layers.Multiply()([found, is_present(ids, len(vectors))]))
        branches.append(layers.Dropout(design.dropout)(dense(pooled, (design.token_width,))))
    if design.metrics:
        rows = inputs["features"] = keras.Input(training_rows.shape[1:], name="features")
        scaled = layers.GaussianNoise(design.noise)(LogScale(training_rows)(rows))
        branches.append(dense(scaled, design.metric_widths))
    merged = branches[0]
    if len(branches) > 1:
        merged = layers.Concatenate()([_gated(branch) if design.gated else branch for branch in branches])
    hidden = layers.Dropout(design.dropout)(dense(merged, (design.merged_width,)))
    return keras.Model(inputs, layers.Dense(1, kernel_initializer="zeros")(hidden))


def _gated(branch: Tensor) -> Tensor:
    return keras.layers.Multiply()([branch, keras.layers.Dense(branch.shape[-1], "sigmoid")(branch)])
