"""The layers that Keras lacks, in Keras operations only, so that they run on every framework."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bugcast_training.networks.backend import keras

ops = keras.ops

Tensor = Any

_NEVER = -1e9


class LogScale(keras.layers.Layer):  # type: ignore[misc]
    """Counts have long tails: take `log(1 + x)`, then standardise by the training rows."""

    def __init__(self, training_rows: NDArray[Any]) -> None:
        super().__init__()
        logs = np.log1p(np.maximum(training_rows, 0), dtype=np.float64)
        # Weights rather than constants, so that one compiled program serves any data.
        self.mean, self.spread = (
            self.add_weight(shape=values.shape, initializer=keras.initializers.Constant(values), trainable=False)
            for values in (logs.mean(axis=0), np.maximum(logs.std(axis=0), 1e-2))
        )

    def call(self, rows: Tensor) -> Tensor:
        return (ops.log(ops.relu(rows) + 1) - self.mean) / self.spread


class Orderings(keras.layers.Layer):  # type: ignore[misc]
    """DNN-17's image of a row, (3, n, 1): as given, reversed, and with only the second half reversed."""

    def __init__(self, columns: int) -> None:
        super().__init__()
        given, half = np.arange(columns), columns // 2
        self.positions = np.stack([given, given[::-1], np.concatenate([given[:half], given[half:][::-1]])])[..., None]

    def call(self, rows: Tensor) -> Tensor:
        return ops.take(rows, self.positions, axis=1)


class _ByProduct:
    """A convolution with "same" padding, as one matrix product of shifted copies of the input."""

    def convolution_op(self, inputs: Tensor, kernel: Tensor) -> Tensor:
        sizes, space = kernel.shape[:-2], inputs.shape[1:-1]
        padded = ops.pad(inputs, [(0, 0), *(((size - 1) // 2, size // 2) for size in sizes), (0, 0)])
        windows = (
            [slice(at, at + length) for at, length in zip(shift, space, strict=True)] for shift in np.ndindex(*sizes)
        )
        patches = ops.concatenate([padded[:, *window] for window in windows], axis=-1)
        return ops.matmul(patches, ops.reshape(kernel, (-1, kernel.shape[-1])))


class Conv1D(_ByProduct, keras.layers.Conv1D):  # type: ignore[misc]
    pass


class Conv2D(_ByProduct, keras.layers.Conv2D):  # type: ignore[misc]
    pass


class AttentionPool(keras.layers.Layer):  # type: ignore[misc]
    """A weighted mean of the steps that are present."""

    def __init__(self, units: int) -> None:
        super().__init__()
        self.hidden, self.score = keras.layers.Dense(units, "tanh"), keras.layers.Dense(1, use_bias=False)

    def build(self, steps_shape: tuple[int, ...], present_shape: tuple[int, ...]) -> None:
        self.hidden.build(steps_shape)
        self.score.build((*steps_shape[:-1], self.hidden.units))

    def call(self, steps: Tensor, present: Tensor) -> Tensor:
        weights = ops.softmax(self.score(self.hidden(steps)) + (1 - present) * _NEVER, axis=1)
        return ops.sum(weights * steps * present, axis=1)


class WindowedSelfAttention(keras.layers.Layer):  # type: ignore[misc]
    """Additive attention of each step to those within a window around it."""

    def __init__(self, units: int, width: int) -> None:
        super().__init__()
        self.units, self.width = units, width

    def build(self, steps_shape: tuple[int, ...], present_shape: tuple[int, ...]) -> None:
        self.query, self.key = (self.add_weight(shape=(steps_shape[-1], self.units)) for _ in range(2))
        self.bias = self.add_weight(shape=(self.units,), initializer="zeros")
        self.score = self.add_weight(shape=(self.units, 1))

    def call(self, steps: Tensor, present: Tensor) -> Tensor:
        pairs = ops.tanh(ops.matmul(steps, self.query)[:, :, None] + ops.matmul(steps, self.key)[:, None] + self.bias)
        position = ops.cumsum(ops.ones_like(present), axis=1)
        near = ops.cast(ops.abs(position - ops.swapaxes(position, 1, 2)) <= self.width // 2, steps.dtype)
        scores = ops.sum(pairs * self.score[:, 0], axis=-1) + (1 - near * ops.swapaxes(present, 1, 2)) * _NEVER
        return ops.matmul(ops.softmax(scores, axis=-1), steps * present)


class SubtreeEncoder(keras.layers.Layer):  # type: ignore[misc]
    """A recursive network over each statement: a node is its own vector plus its children's; then the maximum."""

    def call(self, vectors: Tensor, sizes: Tensor) -> Tensor:
        # In preorder a node's subtree is the run of `size` nodes that it begins, so the recursion is one product.
        position = ops.cumsum(ops.ones_like(sizes), axis=-1)
        offset = position[:, :, None, :] - position[:, :, :, None]
        inside = ops.cast(ops.logical_and(offset >= 0, offset < sizes[..., None]), vectors.dtype)
        return ops.max(ops.relu(ops.matmul(inside, vectors)), axis=2)


class GraphConvolution(keras.layers.Layer):  # type: ignore[misc]
    """Messages along and against each kind of edge, weighted by kind, with a residual connection."""

    def build(self, nodes_shape: tuple[int, ...], edges_shape: tuple[int, ...]) -> None:
        width = nodes_shape[-1]
        self.kinds = self.add_weight(shape=(edges_shape[-1], 2, width), initializer="random_normal")
        self.own, self.received = (self.add_weight(shape=(width, width)) for _ in range(2))
        self.bias = self.add_weight(shape=(width,), initializer="zeros")

    def call(self, nodes: Tensor, edges: Tensor) -> Tensor:
        """`edges[graph, node, kind]` is the node that it points to, counted from 1, or 0."""
        graphs, size, width = ops.shape(nodes)[0], ops.shape(nodes)[1], nodes.shape[-1]
        flat = ops.reshape(nodes, (-1, width))
        first = ops.arange(graphs, dtype="int32")[:, None] * size
        own, messages = ops.arange(size, dtype="int32")[None], ops.zeros_like(flat)
        for kind in range(edges.shape[-1]):
            exists = ops.reshape(ops.cast(edges[..., kind] > 0, nodes.dtype), (-1, 1))
            # A missing edge points at its own node: pointing them all at one would make a GPU queue to add zeros.
            target = ops.reshape(ops.where(edges[..., kind] > 0, first + edges[..., kind] - 1, first + own), (-1,))
            sums, counts = (ops.segment_sum(part, target, graphs * size) for part in (flat * exists, exists))
            messages += ops.take(flat, target, axis=0) * exists * self.kinds[kind, 0]
            messages += sums / ops.maximum(counts, 1) * self.kinds[kind, 1]
        update = ops.relu(ops.matmul(flat, self.own) + ops.matmul(messages, self.received) + self.bias)
        return (nodes + ops.reshape(update, (graphs, size, width))) / 2

    def compute_output_shape(self, nodes_shape: tuple[int, ...], edges_shape: tuple[int, ...]) -> tuple[int, ...]:
        return nodes_shape


def frozen_lookup(table: NDArray[Any]) -> Any:
    return keras.layers.Embedding(
        *table.shape, embeddings_initializer=keras.initializers.Constant(table), trainable=False
    )


def is_present(ids: Tensor, words: int) -> Tensor:
    """1 for a token and 0 for padding, with a last axis of one."""
    return frozen_lookup(np.minimum(np.arange(words), 1)[:, None].astype(np.float32))(ids)


def dense_stack(rows: Tensor, widths: tuple[int, ...], **settings: Any) -> Tensor:
    for width in widths:
        rows = keras.layers.Dense(width, "relu", **({"kernel_initializer": "he_normal"} | settings))(rows)
    return rows
