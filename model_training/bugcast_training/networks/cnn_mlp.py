"""Build CNN-MLP (Abdu et al. 2024), or one of its ablations."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bugcast_training.networks.backend import keras
from bugcast_training.networks.layers import LogScale, Tensor, dense_stack, frozen_embedding, presence_mask

layers = keras.layers


@dataclass(frozen=True)
class Design:
    """A design says which branches the network has, and how large they are.

    The paper's table of sizes is not available, so the defaults are a reconstruction.
    """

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


def cnn_mlp(design: Design, training_features: NDArray[Any], word_vectors: NDArray[np.float32] | None = None) -> Any:
    """Build a model from `tokens` and `features` to one number with no activation: log-odds, or the log of a rate.

    A design that reads tokens needs `word_vectors`.
    """
    inputs = {}
    branches = []
    if design.tokens:
        assert word_vectors is not None
        inputs["tokens"] = keras.Input((None,), dtype="int32", name="tokens")
        branches.append(_token_branch(design, inputs["tokens"], word_vectors))
    if design.metrics:
        inputs["features"] = keras.Input(training_features.shape[1:], name="features")
        branches.append(_metric_branch(design, inputs["features"], training_features))
    hidden = _dense_with_dropout(design, _merge(design, branches), design.merged_width)
    output = layers.Dense(1, kernel_initializer="zeros")(hidden)
    return keras.Model(inputs, output)


def _token_branch(design: Design, ids: Tensor, word_vectors: NDArray[np.float32]) -> Tensor:
    vectors = frozen_embedding(word_vectors)(ids)
    convolved = layers.Conv1D(design.filters, design.kernel, padding="same", activation="relu")(vectors)
    # Padding must not win the maximum, or a score would depend on its batch.
    without_padding = layers.Multiply()([convolved, presence_mask(ids, len(word_vectors))])
    pooled = layers.GlobalMaxPooling1D()(without_padding)
    return _dense_with_dropout(design, pooled, design.token_width)


def _metric_branch(design: Design, features: Tensor, training_features: NDArray[Any]) -> Tensor:
    scaled = LogScale(training_features)(features)
    noisy = layers.GaussianNoise(design.noise)(scaled)
    return _dense(design, noisy, design.metric_widths)


def _merge(design: Design, branches: list[Tensor]) -> Tensor:
    if len(branches) == 1:
        return branches[0]
    if design.gated:
        branches = [_gated(branch) for branch in branches]
    return layers.Concatenate()(branches)


def _gated(branch: Tensor) -> Tensor:
    """Scale each value of a branch by a learned gate between 0 and 1."""
    gate = layers.Dense(branch.shape[-1], "sigmoid")(branch)
    return layers.Multiply()([branch, gate])


def _dense(design: Design, hidden: Tensor, widths: tuple[int, ...]) -> Tensor:
    return dense_stack(hidden, widths, initializer="glorot_uniform", regularizer=keras.regularizers.L2(design.l2))


def _dense_with_dropout(design: Design, hidden: Tensor, width: int) -> Tensor:
    dropout = layers.Dropout(design.dropout)
    return dropout(_dense(design, hidden, (width,)))
