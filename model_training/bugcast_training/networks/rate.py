"""The papers' networks as risk models: fitted to fixes as a rate, on every kind of row in its true proportion."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bugcast.model.graph import Graph, token_ids, vocabulary_ids
from bugcast.model.manifest import GraphInfo
from bugcast.scoring import feature_names
from bugcast.work import Progress
from bugcast_training.examples import Examples, columns
from bugcast_training.export import check_parity
from bugcast_training.networks.backend import full_precision
from bugcast_training.networks.cnn_mlp import Design, cnn_mlp
from bugcast_training.networks.dnn import dnn
from bugcast_training.networks.embedding import vocabulary_of, word2vec
from bugcast_training.networks.fitting import Schedule, fit, fresh_start, predict
from bugcast_training.networks.structures import STRUCTURES
from bugcast_training.networks.to_onnx import to_onnx

_MOST_TOKENS = 128
_SEED = 0
_LEAST_STEPS = 40  # in an epoch: one team's few rows need smaller batches
_PARITY_ROWS = 4000


@dataclass(frozen=True)
class Fitted:
    graph: Graph
    difference: float  # the largest between Keras and the export, on a sample of the examples


def fit_network(network: str, epochs: int, progress: Progress, examples: Examples, names: Sequence[str]) -> Fitted:
    fresh_start(_SEED)
    features = columns(examples.features, names)
    inputs: dict[str, Any] = {"features": features}
    info = GraphInfo("method", "log_relative_rate", list(names), feature_names.VERSION)
    tokens = [words.split() for words in examples.tokens]
    validation = _held_out(examples)
    training = np.flatnonzero(~validation)
    if network == "cnn-mlp":
        sentences = [tokens[row] for row in training]
        vocabulary = vocabulary_of(sentences)
        ids = vocabulary_ids(vocabulary)
        inputs["tokens"] = [token_ids([words], ids, _MOST_TOKENS)[0] for words in tokens]
        model = cnn_mlp(
            Design(dropout=0.2, noise=0.2, l2=1e-5),
            word2vec(sentences, vocabulary, _SEED),
            features[training],
        )
        info = GraphInfo(info.unit, info.output, info.features, info.feature_version, vocabulary, _MOST_TOKENS)
    else:
        model = dnn(STRUCTURES[network], len(names), scale_like=features[training])
    batch = int(np.clip(2 ** np.floor(np.log2(len(training) / _LEAST_STEPS)), 32, 1024))
    # Poisson's loss with an exposure is the loss of the ratio, weighted by the exposure.
    weights = examples.weight * examples.expected
    label, schedule = f"Training {network}", Schedule(epochs, batch, patience=3, rate=True)
    ratios, relative = examples.fixes / examples.expected, weights / weights.mean()

    def epoch_rows(epoch: int) -> Any:
        progress(label, epoch - 1, epochs)
        return training

    fit(model, inputs, ratios, relative, epoch_rows, np.flatnonzero(validation), schedule, _SEED)
    progress(label, epochs, epochs)
    graph = Graph(info, to_onnx(model, len(names)))
    rows = np.arange(0, len(features), len(features) // _PARITY_ROWS + 1)
    with full_precision():
        model.make_predict_function(force=True)
        outputs = predict(model, inputs, rows, batch)
    return Fitted(graph, check_parity(graph.run(features[rows], [tokens[row] for row in rows]), outputs))


def _held_out(examples: Examples) -> Any:
    """For early stopping: whole projects if there are enough, since a method recurs from date to date."""
    projects = np.unique(examples.project)
    if len(projects) >= 5:
        return np.isin(examples.project, projects[2::8])
    return np.arange(len(examples.project)) >= 0.85 * len(examples.project)
