"""These are the layers that Keras lacks. They use Keras operations only, so they run on every framework.

Several take `present`, which has the shape [rows, steps, 1] and is 1 for a real step and 0 for padding.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bugcast_training.networks.backend import keras

ops = keras.ops

Tensor = Any
Shape = tuple[int, ...]

_MASKED_SCORE = -1e9  # A softmax gives no weight to a score with this added.
_LEAST_DEVIATION = 1e-2


class LogScale(keras.layers.Layer):  # type: ignore[misc]
    """Take `log(1 + x)`, since counts have long tails, and then standardise by the training rows."""

    def __init__(self, training_features: NDArray[Any]) -> None:
        super().__init__()
        logs = np.log1p(np.maximum(training_features, 0), dtype=np.float64)
        self.mean = self._frozen_weight(logs.mean(axis=0))
        self.deviation = self._frozen_weight(np.maximum(logs.std(axis=0), _LEAST_DEVIATION))

    def _frozen_weight(self, values: NDArray[Any]) -> Tensor:
        """Hold the values as a weight and not as a constant, so that one compiled program serves any data."""
        return self.add_weight(shape=values.shape, initializer=keras.initializers.Constant(values), trainable=False)

    def call(self, features: Tensor) -> Tensor:
        return (ops.log(ops.relu(features) + 1) - self.mean) / self.deviation


class Orderings(keras.layers.Layer):  # type: ignore[misc]
    """Make DNN-17's image of a row, of shape (3, n, 1): as given, reversed, and with only the second half reversed."""

    def __init__(self, column_count: int) -> None:
        super().__init__()
        as_given = np.arange(column_count)
        first_half, second_half = np.split(as_given, [column_count // 2])
        half_reversed = np.concatenate([first_half, second_half[::-1]])
        self.positions = np.stack([as_given, as_given[::-1], half_reversed])[..., None]

    def call(self, features: Tensor) -> Tensor:
        return ops.take(features, self.positions, axis=1)


class _ConvolutionAsProduct:
    """This computes a convolution with "same" padding as one matrix product of shifted copies of the input."""

    def convolution_op(self, inputs: Tensor, kernel: Tensor) -> Tensor:
        kernel_sizes = kernel.shape[:-2]
        image_sizes = inputs.shape[1:-1]
        margins = [((size - 1) // 2, size // 2) for size in kernel_sizes]
        padded = ops.pad(inputs, [(0, 0), *margins, (0, 0)])
        shifted_copies = []
        for shifts in np.ndindex(*kernel_sizes):
            window = [slice(shift, shift + size) for shift, size in zip(shifts, image_sizes, strict=True)]
            shifted_copies.append(padded[:, *window])
        filter_count = kernel.shape[-1]
        return ops.matmul(ops.concatenate(shifted_copies, axis=-1), ops.reshape(kernel, (-1, filter_count)))


class Conv1D(_ConvolutionAsProduct, keras.layers.Conv1D):  # type: ignore[misc]
    """This gives what Keras's layer gives, but is faster on a GPU when the input is tiny."""


class Conv2D(_ConvolutionAsProduct, keras.layers.Conv2D):  # type: ignore[misc]
    """This gives what Keras's layer gives, but is faster on a GPU when the image is tiny."""


class AttentionPool(keras.layers.Layer):  # type: ignore[misc]
    """Take a mean of the steps that are present, with weights that are learned."""

    def __init__(self, units: int) -> None:
        super().__init__()
        self.hidden = keras.layers.Dense(units, "tanh")
        self.score = keras.layers.Dense(1, use_bias=False)

    def build(self, steps_shape: Shape, present_shape: Shape) -> None:
        self.hidden.build(steps_shape)
        self.score.build((*steps_shape[:-1], self.hidden.units))

    def call(self, steps: Tensor, present: Tensor) -> Tensor:
        scores = self.score(self.hidden(steps))
        weights = ops.softmax(scores + (1 - present) * _MASKED_SCORE, axis=1)
        return ops.sum(weights * steps * present, axis=1)


class WindowedSelfAttention(keras.layers.Layer):  # type: ignore[misc]
    """Let each step attend, by additive attention, to the steps within a window around it."""

    def __init__(self, units: int, window: int) -> None:
        super().__init__()
        self.units = units
        self.window = window

    def build(self, steps_shape: Shape, present_shape: Shape) -> None:
        self.query = self.add_weight(shape=(steps_shape[-1], self.units))
        self.key = self.add_weight(shape=(steps_shape[-1], self.units))
        self.bias = self.add_weight(shape=(self.units,), initializer="zeros")
        self.score = self.add_weight(shape=(self.units, 1))

    def call(self, steps: Tensor, present: Tensor) -> Tensor:
        # From here on, axis 1 is the step that attends, and axis 2 is the step attended to.
        queries = ops.matmul(steps, self.query)[:, :, None]
        keys = ops.matmul(steps, self.key)[:, None]
        scores = ops.sum(ops.tanh(queries + keys + self.bias) * self.score[:, 0], axis=-1)

        position = ops.cumsum(ops.ones_like(present), axis=1)
        distance = ops.abs(position - ops.swapaxes(position, 1, 2))
        in_window = ops.cast(distance <= self.window // 2, steps.dtype)
        visible = in_window * ops.swapaxes(present, 1, 2)
        weights = ops.softmax(scores + (1 - visible) * _MASKED_SCORE, axis=-1)
        return ops.matmul(weights, steps * present)


class SubtreeEncoder(keras.layers.Layer):  # type: ignore[misc]
    """Encode each statement recursively: a node is its own vector plus its children's. Then take the maximum."""

    def call(self, vectors: Tensor, sizes: Tensor) -> Tensor:
        # In preorder a node's subtree is the run of `size` nodes that it begins, so the recursion is one product.
        position = ops.cumsum(ops.ones_like(sizes), axis=-1)
        offset_from_root = position[:, :, None, :] - position[:, :, :, None]
        in_subtree = ops.logical_and(offset_from_root >= 0, offset_from_root < sizes[..., None])
        subtree_sums = ops.matmul(ops.cast(in_subtree, vectors.dtype), vectors)
        return ops.max(ops.relu(subtree_sums), axis=2)


class GraphConvolution(keras.layers.Layer):  # type: ignore[misc]
    """Pass messages along and against each kind of edge, weighted by kind, with a residual connection."""

    def build(self, nodes_shape: Shape, edges_shape: Shape) -> None:
        width = nodes_shape[-1]
        kind_count = edges_shape[-1]
        # Each kind of edge has one vector of weights for each of its two directions.
        self.edge_weights = self.add_weight(shape=(kind_count, 2, width), initializer="random_normal")
        self.node_kernel = self.add_weight(shape=(width, width))
        self.message_kernel = self.add_weight(shape=(width, width))
        self.bias = self.add_weight(shape=(width,), initializer="zeros")

    def call(self, nodes: Tensor, edges: Tensor) -> Tensor:
        """`edges[graph, node, kind]` is the node that the edge points to, counted from 1, or 0 if there is no edge."""
        graph_count = ops.shape(nodes)[0]
        nodes_per_graph = ops.shape(nodes)[1]
        width = nodes.shape[-1]
        # The graphs of a batch are laid end to end, as one graph.
        all_nodes = ops.reshape(nodes, (-1, width))
        graph_start = ops.arange(graph_count, dtype="int32")[:, None] * nodes_per_graph
        own_index = graph_start + ops.arange(nodes_per_graph, dtype="int32")[None]

        messages = ops.zeros_like(all_nodes)
        for kind in range(edges.shape[-1]):
            has_edge = edges[..., kind] > 0
            edge_mask = ops.reshape(ops.cast(has_edge, nodes.dtype), (-1, 1))
            # A missing edge points at its own node: pointing them all at one would make a GPU queue to add zeros.
            target = ops.reshape(ops.where(has_edge, graph_start + edges[..., kind] - 1, own_index), (-1,))
            sum_of_sources = ops.segment_sum(all_nodes * edge_mask, target, graph_count * nodes_per_graph)
            source_count = ops.segment_sum(edge_mask, target, graph_count * nodes_per_graph)
            messages += ops.take(all_nodes, target, axis=0) * edge_mask * self.edge_weights[kind, 0]
            messages += sum_of_sources / ops.maximum(source_count, 1) * self.edge_weights[kind, 1]

        update = ops.matmul(all_nodes, self.node_kernel) + ops.matmul(messages, self.message_kernel) + self.bias
        return (nodes + ops.reshape(ops.relu(update), (graph_count, nodes_per_graph, width))) / 2

    def compute_output_shape(self, nodes_shape: Shape, edges_shape: Shape) -> Shape:
        return nodes_shape


def frozen_embedding(table: NDArray[Any]) -> Any:
    """Make a layer that looks ids up in a table, and does not learn."""
    id_count, width = table.shape
    initializer = keras.initializers.Constant(table)
    return keras.layers.Embedding(id_count, width, embeddings_initializer=initializer, trainable=False)


def presence_mask(ids: Tensor, id_count: int) -> Tensor:
    """Give 1 for a token and 0 for padding. It is a lookup, since that is a layer which `to_onnx` can export."""
    table = np.ones((id_count, 1), np.float32)
    table[0] = 0
    return frozen_embedding(table)(ids)


def dense_stack(
    hidden: Tensor, widths: tuple[int, ...], initializer: str = "he_normal", regularizer: Any = None
) -> Tensor:
    """Apply a dense ReLU layer of each width in turn."""
    for width in widths:
        layer = keras.layers.Dense(width, "relu", kernel_initializer=initializer, kernel_regularizer=regularizer)
        hidden = layer(hidden)
    return hidden
