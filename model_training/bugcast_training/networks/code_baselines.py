"""The networks that CNN-MLP is compared with, in the sizes that its paper gives. Each gives log-odds."""

from typing import Any

from numpy.typing import NDArray

from bugcast_training.networks.backend import keras
from bugcast_training.networks.embedding import TABLE_ROWS
from bugcast_training.networks.layers import (
    AttentionPool,
    GraphConvolution,
    LogScale,
    SubtreeEncoder,
    Tensor,
    WindowedSelfAttention,
    dense_stack,
    is_present,
    ops,
)

layers = keras.layers


def _ids(name: str, *shape: int) -> Tensor:
    return keras.Input((None, *shape), dtype="int32", name=name)


def _model(inputs: list[Tensor], hidden: Tensor) -> Any:
    return keras.Model({each.name: each for each in inputs}, layers.Dense(1)(hidden))


def _both_ways(layer: Any, units: int, steps: Tensor, present: Tensor) -> Tensor:
    return layers.Bidirectional(layer(units, return_sequences=True))(steps, mask=present[..., 0] > 0)


def cnn(training_rows: NDArray[Any]) -> Any:
    """Ten filters of length 5 and ten hidden layers of 100, then the metrics by plain concatenation."""
    ids, rows = _ids("tokens"), keras.Input(training_rows.shape[1:], name="features")
    present = is_present(ids, TABLE_ROWS)
    found = layers.Conv1D(10, 5, padding="same", activation="relu")(layers.Embedding(TABLE_ROWS, 30)(ids) * present)
    semantic = dense_stack(layers.GlobalMaxPooling1D()(found * present), (100,) * 10)
    return _model([ids, rows], layers.Concatenate()([semantic, LogScale(training_rows)(rows)]))


def lstm() -> Any:
    """Sixteen units each way, and self-attention of dimension 16 over a window of 250."""
    ids = _ids("tokens")
    present = is_present(ids, TABLE_ROWS)
    steps = _both_ways(layers.LSTM, 16, layers.Embedding(TABLE_ROWS, 32)(ids), present)
    attended = WindowedSelfAttention(16, 250)(steps, present)
    return _model([ids], ops.sum(attended * present, axis=1) / ops.maximum(ops.sum(present, axis=1), 1))


def sdp_bb(width: int) -> Any:
    """BERT's vectors through two BiLSTM layers of 128, attention, and seven hidden layers."""
    vectors = keras.Input((None, width), name="vectors")
    present = ops.cast(ops.max(ops.abs(vectors), axis=-1, keepdims=True) > 0, "float32")
    steps = _both_ways(layers.LSTM, 128, _both_ways(layers.LSTM, 128, vectors, present), present)
    return _model([vectors], dense_stack(AttentionPool(128)(steps, present), (256, 128, 64, 48, 32, 16, 8)))


def dp_hnn(nodes: int) -> Any:
    """Each statement's subtree is encoded, a BiGRU with attention reads them in order, then five layers of 100."""
    ids, sizes = _ids("statements", nodes), _ids("sizes", nodes)
    statements = SubtreeEncoder()(layers.Dense(100)(layers.Embedding(TABLE_ROWS, 32)(ids)), sizes)
    present = is_present(ids[:, :, 0], TABLE_ROWS)
    steps = _both_ways(layers.GRU, 50, statements, present)
    return _model([ids, sizes], dense_stack(AttentionPool(100)(steps, present), (100,) * 5))


def acgdp(edge_kinds: int) -> Any:
    """Five graph layers of width 249, with dropout 0.361, over syntax, control, data and call edges."""
    ids, edges = _ids("nodes"), _ids("edges", edge_kinds)
    nodes = layers.Embedding(TABLE_ROWS, 249)(ids)
    for _ in range(5):
        nodes = GraphConvolution()(nodes, edges)
    present = is_present(ids, TABLE_ROWS)
    pooled = layers.Concatenate()([AttentionPool(64)(nodes, present), ops.max(ops.relu(nodes) * present, axis=1)])
    return _model([ids, edges], layers.Dropout(0.361)(pooled))
