"""Build the networks of the DNN-17 paper. Each goes from `features` to one number with no activation."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from bugcast_training.networks import layers as own_layers
from bugcast_training.networks.backend import keras, on_gpu
from bugcast_training.networks.layers import LogScale, Orderings, Tensor, ops
from bugcast_training.networks.structures import Structure

layers = keras.layers

_CBIL_LEVELS = 100


def dnn(structure: Structure, column_count: int, training_features: NDArray[Any] | None = None) -> Any:
    """Build one of the 17 structures. Given `training_features`, it takes raw features and scales them itself."""
    # On images this small, a GPU's own convolutions are several times slower than a matrix product.
    convolutions = own_layers if on_gpu() else layers
    is_sequence = structure.layout == "sequence"
    convolution = convolutions.Conv1D if is_sequence else convolutions.Conv2D
    pooling = layers.MaxPooling1D if is_sequence else layers.MaxPooling2D

    stack = []
    if training_features is not None:
        stack.append(LogScale(training_features))
    stack.append(_layout_layer(structure, column_count))
    for filters in structure.filters:
        stack.append(
            convolution(filters, structure.kernel, padding="same", activation=structure.convolution_activation)
        )
    if structure.pooling:
        stack.append(pooling(2, padding="same"))
    stack += [
        layers.Flatten(),
        layers.Dense(structure.dense_width, structure.dense_activation),
        layers.Dropout(structure.dropout),
        layers.Dense(1),
    ]
    return _sequential(column_count, stack)


def _layout_layer(structure: Structure, column_count: int) -> Any:
    """Make the layer that lays a row of features out for the convolutions."""
    if structure.layout == "sequence":
        return layers.Reshape((column_count, 1))
    if structure.layout == "plain image":
        return layers.Reshape((1, column_count, 1))
    return Orderings(column_count)


def cbil(column_count: int) -> Any:
    """Build CBIL, a CNN and a BiLSTM. It was made for tokens, so each metric is cut into levels that stand for them."""

    def to_levels(scaled_features: Tensor) -> Tensor:
        return ops.cast(ops.clip(scaled_features, 0, 1) * (_CBIL_LEVELS - 1), "int32")

    stack = [
        to_levels,
        layers.Embedding(_CBIL_LEVELS, 30),
        layers.Conv1D(20, 10, padding="same", activation="tanh"),
        layers.MaxPooling1D(2, padding="same"),
        layers.Bidirectional(layers.LSTM(32)),
        layers.Dense(1),
    ]
    return _sequential(column_count, stack)


def cnn_1d(column_count: int) -> Any:
    """Build the baseline that the paper calls 1D-CNN."""
    stack = [
        layers.Reshape((column_count, 1)),
        layers.Conv1D(64, 1, activation="relu"),
        layers.Conv1D(64, 1, activation="relu"),
        layers.MaxPooling1D(1),
        layers.Dropout(0.3),
        layers.Flatten(),
        layers.Dense(64, "relu"),
        layers.Dense(1),
    ]
    return _sequential(column_count, stack)


def qiao(column_count: int) -> Any:
    """Build the small dense network of Qiao et al., which is another of the paper's baselines."""
    stack = [
        layers.Dense(20, "tanh", kernel_initializer="random_uniform"),
        layers.Dense(10, "relu", kernel_initializer="random_normal"),
        layers.Dense(6, "relu", kernel_initializer="random_normal"),
        layers.Dense(1, kernel_initializer="random_normal"),
    ]
    return _sequential(column_count, stack)


def _sequential(column_count: int, stack: Sequence[Any]) -> Any:
    features = keras.Input((column_count,), name="features")
    hidden = features
    for layer in stack:
        hidden = layer(hidden)
    return keras.Model({"features": features}, hidden)
