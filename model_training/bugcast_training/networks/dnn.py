"""The networks of the DNN-17 paper. Each goes from `features` to one number with no activation."""

from typing import Any

from numpy.typing import NDArray

from bugcast_training.networks import layers as own_layers
from bugcast_training.networks.backend import keras, on_gpu
from bugcast_training.networks.layers import LogScale, Orderings, ops
from bugcast_training.networks.structures import Structure

layers = keras.layers

_LEVELS = 100


def _stacked(columns: int, *stack: Any) -> Any:
    hidden = rows = keras.Input((columns,), name="features")
    for layer in stack:
        hidden = layer(hidden)
    return keras.Model({"features": rows}, hidden)


def dnn(structure: Structure, columns: int, scale_like: NDArray[Any] | None = None) -> Any:
    """With `scale_like`, the network takes raw features and scales them itself, as those rows suggest."""
    # On images this small, a GPU's own convolutions are several times slower than a matrix product.
    convolutions = own_layers if on_gpu() else layers
    shaping, convolution, pooling = {
        "sequence": (layers.Reshape((columns, 1)), convolutions.Conv1D, layers.MaxPooling1D),
        "plain image": (layers.Reshape((1, columns, 1)), convolutions.Conv2D, layers.MaxPooling2D),
        "three orderings": (Orderings(columns), convolutions.Conv2D, layers.MaxPooling2D),
    }[structure.layout]
    inner, outer = structure.activations
    return _stacked(
        columns,
        *([] if scale_like is None else [LogScale(scale_like)]),
        shaping,
        *(convolution(filters, structure.kernel, padding="same", activation=inner) for filters in structure.filters),
        *([pooling(2, padding="same")] if structure.pooling else []),
        layers.Flatten(),
        layers.Dense(structure.dense, outer),
        layers.Dropout(structure.dropout),
        layers.Dense(1),
    )


def cbil(columns: int) -> Any:
    """It was made for tokens, so each scaled metric is cut into levels that stand in for them."""
    return _stacked(
        columns,
        lambda rows: ops.cast(ops.clip(rows, 0, 1) * (_LEVELS - 1), "int32"),
        layers.Embedding(_LEVELS, 30),
        layers.Conv1D(20, 10, padding="same", activation="tanh"),
        layers.MaxPooling1D(2, padding="same"),
        layers.Bidirectional(layers.LSTM(32)),
        layers.Dense(1),
    )


def cnn_1d(columns: int) -> Any:
    return _stacked(
        columns,
        layers.Reshape((columns, 1)),
        *(layers.Conv1D(64, 1, activation="relu") for _ in range(2)),
        layers.MaxPooling1D(1),
        layers.Dropout(0.3),
        layers.Flatten(),
        layers.Dense(64, "relu"),
        layers.Dense(1),
    )


def qiao(columns: int) -> Any:
    return _stacked(
        columns,
        layers.Dense(20, "tanh", kernel_initializer="random_uniform"),
        *(layers.Dense(width, "relu", kernel_initializer="random_normal") for width in (10, 6)),
        layers.Dense(1, kernel_initializer="random_normal"),
    )
