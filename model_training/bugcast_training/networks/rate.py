"""The papers' networks as risk models: fitted to fixes as a rate, on every kind of row in its true proportion."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from msgspec import structs

from bugcast.model import feature_names
from bugcast.model.graph import Graph
from bugcast.model.manifest import GraphInfo
from bugcast.model.words import Words
from bugcast.support.progress import Progress
from bugcast_training.examples import Examples, select_columns
from bugcast_training.export import check_parity
from bugcast_training.networks.backend import full_precision
from bugcast_training.networks.cnn_mlp import Design, cnn_mlp
from bugcast_training.networks.dnn import dnn
from bugcast_training.networks.embedding import token_ids, vocabulary_of, word2vec
from bugcast_training.networks.fitting import Schedule, fit, fresh_start, predict
from bugcast_training.networks.structures import STRUCTURES
from bugcast_training.networks.to_onnx import to_onnx

# Narrower than the paper's, since it must score a whole repository in a tenth of a second.
_DESIGN = Design(kernel=3, filters=32, dropout=0.1, noise=0.3, l2=0)
_DESIGNS = {"cnn-mlp": _DESIGN, "mlp": replace(_DESIGN, tokens=False)}
_DIMENSIONS = 32
_MOST_TOKENS = 128
_SEED = 0
_LEAST_STEPS = 40  # in an epoch: one team's few rows need smaller batches
_PARITY_ROWS = 4000


@dataclass(frozen=True)
class Fitted:
    graph: Graph
    export_difference: float  # the largest between Keras and the export, on a sample of the examples


def fit_network(network: str, examples: Examples, names: Sequence[str], epochs: int, progress: Progress) -> Fitted:
    """`network` is `cnn-mlp`, `mlp` for the same without tokens, or one of the DNN structures."""
    fresh_start(_SEED)
    features, tokens = select_columns(examples.features, names), [words.split() for words in examples.tokens]
    inputs: dict[str, Any] = {"features": features}
    info = GraphInfo("method", "log_relative_rate", list(names), feature_names.VERSION)
    if design := _DESIGNS.get(network):
        sentences = [words.split() for words in dict.fromkeys(examples.tokens)] if design.tokens else []
        vocabulary = vocabulary_of(sentences)
        model = cnn_mlp(design, word2vec(sentences, vocabulary, _SEED, _DIMENSIONS), features)
        if design.tokens:
            inputs["tokens"] = token_ids(tokens, vocabulary, _MOST_TOKENS)
            info = structs.replace(info, vocabulary=vocabulary, max_tokens=_MOST_TOKENS)
    else:
        model = dnn(STRUCTURES[network], len(names), scale_like=features)
    batch = int(np.clip(2 ** np.floor(np.log2(len(features) / _LEAST_STEPS)), 32, 1024))
    # Poisson's loss with an exposure is the loss of the ratio, weighted by the exposure.
    ratios, weights = examples.soft_labels / examples.exposure, examples.sample_weight * examples.exposure
    label, everything = f"Training {network}", np.arange(len(features))

    def epoch_rows(epoch: int) -> Any:
        progress(label, epoch - 1, epochs)
        return everything

    schedule = Schedule(epochs, batch, learning_rate=0.002, rate=True, annealed=True)
    fit(model, inputs, ratios, weights / weights.mean(), epoch_rows, everything[:0], schedule, _SEED)
    progress(label, epochs, epochs)
    graph, rows = Graph(info, to_onnx(model, len(names))), everything[:: len(features) // _PARITY_ROWS + 1]
    with full_precision():
        model.make_predict_function(force=True)
        outputs = predict(model, inputs, rows, batch)
    exported = graph.run(features[rows], graph.encode(Words.of(tokens[row] for row in rows)))
    return Fitted(graph, check_parity(exported, outputs))
