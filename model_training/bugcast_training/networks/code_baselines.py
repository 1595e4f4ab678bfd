"""Build the networks that CNN-MLP is compared with, in the sizes that its paper gives. Each gives log-odds."""

from typing import Any

from numpy.typing import NDArray

from bugcast_training.networks.backend import keras
from bugcast_training.networks.embedding import ID_COUNT
from bugcast_training.networks.layers import (
    AttentionPool,
    GraphConvolution,
    LogScale,
    SubtreeEncoder,
    Tensor,
    WindowedSelfAttention,
    dense_stack,
    ops,
    presence_mask,
)

layers = keras.layers


def cnn(training_features: NDArray[Any]) -> Any:
    """Read tokens with ten filters of length 5 and ten hidden layers of 100, and then concatenate the metrics."""
    ids = _integer_input("tokens")
    features = keras.Input(training_features.shape[1:], name="features")
    present = presence_mask(ids, ID_COUNT)
    convolution = layers.Conv1D(10, 5, padding="same", activation="relu")
    vectors = layers.Embedding(ID_COUNT, 30)(ids)
    pooled = layers.GlobalMaxPooling1D()(convolution(vectors * present) * present)
    from_tokens = dense_stack(pooled, (100,) * 10)
    from_metrics = LogScale(training_features)(features)
    return _classifier([ids, features], layers.Concatenate()([from_tokens, from_metrics]))


def lstm() -> Any:
    """Read tokens with sixteen LSTM units each way, and self-attention of dimension 16 over a window of 250."""
    ids = _integer_input("tokens")
    present = presence_mask(ids, ID_COUNT)
    vectors = layers.Embedding(ID_COUNT, 32)(ids)
    steps = _bidirectional(layers.LSTM, 16, vectors, present)
    attended = WindowedSelfAttention(16, window=250)(steps, present)
    token_count = ops.maximum(ops.sum(present, axis=1), 1)
    return _classifier([ids], ops.sum(attended * present, axis=1) / token_count)


def sdp_bb(vector_width: int) -> Any:
    """Read BERT's vectors with two BiLSTM layers of 128, attention, and seven hidden layers."""
    vectors = keras.Input((None, vector_width), name="vectors")
    # Padding is a vector of zeros.
    present = ops.cast(ops.max(ops.abs(vectors), axis=-1, keepdims=True) > 0, "float32")
    steps = _bidirectional(layers.LSTM, 128, vectors, present)
    steps = _bidirectional(layers.LSTM, 128, steps, present)
    pooled = AttentionPool(128)(steps, present)
    return _classifier([vectors], dense_stack(pooled, (256, 128, 64, 48, 32, 16, 8)))


def dp_hnn(nodes_per_statement: int) -> Any:
    """Encode each statement's subtree, read those in order with a BiGRU and attention, and add five layers of 100."""
    ids = _integer_input("statements", nodes_per_statement)
    subtree_sizes = _integer_input("sizes", nodes_per_statement)
    projection = layers.Dense(100)
    node_vectors = projection(layers.Embedding(ID_COUNT, 32)(ids))
    statements = SubtreeEncoder()(node_vectors, subtree_sizes)
    root_ids = ids[:, :, 0]
    present = presence_mask(root_ids, ID_COUNT)
    steps = _bidirectional(layers.GRU, 50, statements, present)
    pooled = AttentionPool(100)(steps, present)
    return _classifier([ids, subtree_sizes], dense_stack(pooled, (100,) * 5))


def acgdp(edge_kind_count: int) -> Any:
    """Read syntax, control, data and call edges with five graph layers of width 249, and dropout of 0.361."""
    ids = _integer_input("nodes")
    edges = _integer_input("edges", edge_kind_count)
    nodes = layers.Embedding(ID_COUNT, 249)(ids)
    for _ in range(5):
        nodes = GraphConvolution()(nodes, edges)
    present = presence_mask(ids, ID_COUNT)
    by_attention = AttentionPool(64)(nodes, present)
    by_maximum = ops.max(ops.relu(nodes) * present, axis=1)
    pooled = layers.Concatenate()([by_attention, by_maximum])
    return _classifier([ids, edges], layers.Dropout(0.361)(pooled))


def _integer_input(name: str, *step_shape: int) -> Tensor:
    """Declare an input that is a sequence of any length."""
    return keras.Input((None, *step_shape), dtype="int32", name=name)


def _bidirectional(recurrent_layer: Any, units: int, steps: Tensor, present: Tensor) -> Tensor:
    layer = layers.Bidirectional(recurrent_layer(units, return_sequences=True))
    return layer(steps, mask=present[..., 0] > 0)


def _classifier(inputs: list[Tensor], hidden: Tensor) -> Any:
    """Finish a model with the layer that gives the log-odds."""
    return keras.Model({tensor.name: tensor for tensor in inputs}, layers.Dense(1)(hidden))
