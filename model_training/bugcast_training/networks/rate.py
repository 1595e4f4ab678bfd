"""Fit the papers' networks as risk models. They learn fixes as a Poisson rate, with no rebalancing of the rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs

from bugcast.model.graph import Graph
from bugcast.model.manifest import GraphInfo
from bugcast.model.words import Words
from bugcast.support.progress import Progress
from bugcast_training.directions import DIRECTIONS
from bugcast_training.examples import Examples, select_columns
from bugcast_training.export import check_parity, risk_graph_info
from bugcast_training.networks.backend import full_precision
from bugcast_training.networks.batching import Array, Inputs
from bugcast_training.networks.cnn_mlp import Design, cnn_mlp
from bugcast_training.networks.dnn import dnn
from bugcast_training.networks.embedding import token_ids, vocabulary_of, word2vec
from bugcast_training.networks.fitting import Schedule, TrainingData, fit, poisson_loss, predict, reset_keras
from bugcast_training.networks.monotone import monotone_mlp
from bugcast_training.networks.structures import STRUCTURES
from bugcast_training.networks.to_onnx import to_onnx

# This is narrower than the paper's design, since it must score a whole repository in a tenth of a second.
_DESIGN = Design(kernel=3, filters=32, dropout=0.1, noise=0.3, l2=0)
_EMBEDDING_WIDTH = 32
_MOST_TOKENS = 128
_SEED = 0
_LEARNING_RATE = 0.002
_LEARNING_RATE_OF_MONOTONE = 0.004
_LEAST_STEPS_PER_EPOCH = 40
_MOST_PARITY_ROWS = 4000


@dataclass(frozen=True)
class FittedNetwork:
    graph: Graph
    export_difference: float  # This is the largest difference between Keras and the graph, on a sample of the rows.


class _Network(NamedTuple):
    """A Keras model comes with the inputs that it reads, and with the description of its graph."""

    model: Any
    inputs: Inputs
    info: GraphInfo


def fit_network(
    name: str, examples: Examples, feature_names: Sequence[str], epochs: int, progress: Progress
) -> FittedNetwork:
    """Fit and export a network. `name` is `monotone`, `cnn-mlp` or a DNN structure."""
    reset_keras(_SEED)
    features = select_columns(examples.features, feature_names)
    network = _build(name, features, examples.tokens, risk_graph_info(feature_names))

    # Poisson's loss with an exposure is the loss of the ratio to the exposure, weighted by the exposure.
    ratios = examples.soft_labels / examples.exposure
    sample_weight = examples.sample_weight * examples.exposure
    data = TrainingData(network.inputs, ratios, sample_weight / sample_weight.mean())
    learning_rate = _LEARNING_RATE_OF_MONOTONE if name == "monotone" else _LEARNING_RATE
    schedule = Schedule(epochs, _batch_size(len(examples)), learning_rate, loss=poisson_loss, annealed=True)
    label = f"Training {name}"
    all_rows = np.arange(len(examples))

    def start_epoch(epoch: int) -> Array:
        progress(label, epoch - 1, epochs)
        return all_rows

    fit(network.model, data, schedule, _SEED, rows_of_epoch=start_epoch)
    progress(label, epochs, epochs)

    graph = Graph(network.info, to_onnx(network.model, len(feature_names)))
    sample = all_rows[:: len(examples) // _MOST_PARITY_ROWS + 1]
    with full_precision():
        network.model.make_predict_function(force=True)
        keras_outputs = predict(network.model, network.inputs, sample, schedule.batch_size)
    sample_words = Words.of(examples.tokens[row].split() for row in sample)
    graph_outputs = graph.run(features[sample], graph.encode(sample_words))
    return FittedNetwork(graph, check_parity(graph_outputs, keras_outputs))


def _build(name: str, features: Array, tokens: list[str], info: GraphInfo) -> _Network:
    if name in STRUCTURES:
        model = dnn(STRUCTURES[name], len(info.features), training_features=features)
        return _Network(model, {"features": features}, info)
    if name == "monotone":
        model = monotone_mlp(features, [DIRECTIONS[feature] for feature in info.features])
        return _Network(model, {"features": features}, info)

    # A method that did not change has the same tokens on every date, and counts only once towards the embedding.
    sentences = [text.split() for text in dict.fromkeys(tokens)]
    vocabulary = vocabulary_of(sentences)
    model = cnn_mlp(_DESIGN, features, word2vec(sentences, vocabulary, _SEED, _EMBEDDING_WIDTH))
    ids = token_ids([text.split() for text in tokens], vocabulary, _MOST_TOKENS)
    info = structs.replace(info, vocabulary=vocabulary, max_tokens=_MOST_TOKENS)
    return _Network(model, {"features": features, "tokens": ids}, info)


def _batch_size(row_count: int) -> int:
    """Choose a power of two that leaves enough steps in an epoch. One team's few rows need small batches."""
    power_of_two = 2 ** np.floor(np.log2(row_count / _LEAST_STEPS_PER_EPOCH))
    return int(np.clip(power_of_two, 32, 1024))
