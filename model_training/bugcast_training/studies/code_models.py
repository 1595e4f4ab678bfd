"""CNN-MLP, each of its ablations and each of its baselines is a `Learner` here.

A model's inputs hold the training rows and then the test rows. Whatever is fitted, a vocabulary included, sees only
the training rows.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from imblearn.under_sampling import RandomUnderSampler
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import BernoulliRBM
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from bugcast.support.cache import Cache
from bugcast_training.networks import code_baselines
from bugcast_training.networks.backend import device_name
from bugcast_training.networks.batching import Input, Inputs
from bugcast_training.networks.cnn_mlp import Design, cnn_mlp
from bugcast_training.networks.embedding import FIRST_WORD_ID, UNKNOWN_ID, token_ids, vocabulary_of, word2vec
from bugcast_training.networks.fitting import Schedule, TrainingData, fit, predict, reset_keras
from bugcast_training.studies.bert import piece_vectors
from bugcast_training.studies.code_views import EDGE_KINDS, NO_NODE, Node, Subtree, graph_of, subtrees_of, tokens_of
from bugcast_training.studies.samples import Array
from bugcast_training.studies.trial import Learner, Predictor, Trial

# These say how much of a file each model reads.
_MOST_TOKENS = 2048
_MOST_GRAPH_NODES = 2048
_MOST_DBN_TOKENS = 512
_MOST_RECURRENT_STEPS = 256  # The recurrent models are slow. A step is a token, a word piece or a statement.
_MOST_STATEMENT_NODES = 16

_BATCH_SIZE = 32
_VALIDATION_SHARE = 0.2
_LEAST_ROWS_TO_VALIDATE = 10  # Early stopping needs this many rows of the rarer class.
_DBN_LAYERS = 10

# A class without source is read as this one word, which no vocabulary has.
_NO_SOURCE = ""


def _all_sources(trial: Trial) -> list[bytes]:
    return trial.train.sources + trial.test.sources


def _all_metrics(trial: Trial) -> Array:
    return np.concatenate([trial.train.metrics, trial.test.metrics])


def _all_tokens(trial: Trial) -> list[list[str]]:
    return [tokens_of(source) for source in _all_sources(trial)]


def _to_ids(trial: Trial, sequences: Sequence[Sequence[str]], most_words: int) -> list[Array]:
    """Turn the words of every row into ids, by the vocabulary of the training rows."""
    vocabulary = vocabulary_of(sequences[: len(trial.train)])
    return token_ids([words or [_NO_SOURCE] for words in sequences], vocabulary, most_words)


def _undersample(labels: Array, rows: Array, seed: int) -> Array:
    """Keep as many of these rows from the commoner class as there are from the rarer."""
    sampler = RandomUnderSampler(random_state=seed)
    kept_rows, _ = sampler.fit_resample(rows[:, None], labels[rows])
    return np.asarray(kept_rows[:, 0])


def _fit_network(trial: Trial, build: Callable[[], Any], inputs: Inputs, **schedule_settings: Any) -> Predictor:
    labels = trial.train.is_faulty
    training_rows = np.arange(len(labels))
    validation_rows = None
    sample_weight = np.ones(len(labels))
    class_sizes = np.bincount(labels)
    if trial.options.early_stopping and class_sizes.min() >= _LEAST_ROWS_TO_VALIDATE:
        training_rows, validation_rows = train_test_split(
            training_rows, test_size=_VALIDATION_SHARE, stratify=labels, random_state=trial.seed
        )
        # The validation loss gives both classes the same weight, as training does.
        sample_weight[validation_rows] = 1 / class_sizes[labels[validation_rows].astype(int)]

    def balanced_rows(epoch: int) -> Array:
        """Draw new rows for each epoch, so that over the epochs no row of the commoner class goes unseen."""
        return _undersample(labels, training_rows, trial.seed + 1000 * epoch)

    reset_keras(trial.seed)
    model = build()
    schedule = Schedule(trial.options.epochs, _BATCH_SIZE, **schedule_settings)
    fit(model, TrainingData(inputs, labels, sample_weight), schedule, trial.seed, balanced_rows, validation_rows)
    test_rows = len(trial.train) + np.arange(len(trial.test))
    return Predictor(lambda: expit(predict(model, inputs, test_rows, _BATCH_SIZE)), device_name())


def _fit_estimator(trial: Trial, estimator: Any, features: Array) -> Predictor:
    labels = trial.train.is_faulty
    training_rows = _undersample(labels, np.arange(len(labels)), trial.seed)
    estimator.fit(features[training_rows], labels[training_rows])
    test_features = features[len(trial.train) :]
    return Predictor(lambda: estimator.predict_proba(test_features)[:, 1])


def _cnn_mlp(design: Design, trial: Trial) -> Predictor:
    inputs: dict[str, Input] = {}
    word_vectors = None
    if design.metrics:
        inputs["features"] = _all_metrics(trial)
    if design.tokens:
        tokens = _all_tokens(trial)
        inputs["tokens"] = _to_ids(trial, tokens, _MOST_TOKENS)
        training_tokens = tokens[: len(trial.train)]
        word_vectors = word2vec(training_tokens, vocabulary_of(training_tokens), trial.seed)
    return _fit_network(trial, partial(cnn_mlp, design, trial.train.metrics, word_vectors), inputs)


def _naive_bayes(trial: Trial) -> Predictor:
    return _fit_estimator(trial, GaussianNB(), _all_metrics(trial))


def _random_forest(trial: Trial) -> Predictor:
    return _fit_estimator(trial, RandomForestClassifier(random_state=trial.seed), _all_metrics(trial))


def _cnn(trial: Trial) -> Predictor:
    inputs: Inputs = {"tokens": _to_ids(trial, _all_tokens(trial), _MOST_TOKENS), "features": _all_metrics(trial)}
    return _fit_network(trial, partial(code_baselines.cnn, trial.train.metrics), inputs)


def _dbn(trial: Trial) -> Predictor:
    """Fit a deep belief network: ten RBMs of 100, each trained on the one below, under a logistic classifier."""
    ids_of_rows = _to_ids(trial, _all_tokens(trial), _MOST_DBN_TOKENS)
    features = np.array([np.pad(ids, (0, _MOST_DBN_TOKENS - len(ids))) for ids in ids_of_rows], np.float64)
    steps = []
    for layer in range(_DBN_LAYERS):
        # Without the rescaling, each layer's output varies less than the last's, and the tenth's not at all.
        steps.append(MinMaxScaler(clip=True))
        steps.append(
            BernoulliRBM(100, learning_rate=0.01, n_iter=trial.options.epochs, random_state=trial.seed + layer)
        )
    pipeline = make_pipeline(*steps, StandardScaler(), LogisticRegression(C=0.1, max_iter=1000))
    return _fit_estimator(trial, pipeline, features)


def _lstm(trial: Trial) -> Predictor:
    inputs = {"tokens": _to_ids(trial, _all_tokens(trial), _MOST_RECURRENT_STEPS)}
    return _fit_network(trial, code_baselines.lstm, inputs)


def _sdp_bb(trial: Trial) -> Predictor:
    texts = [" ".join(tokens[:_MOST_RECURRENT_STEPS]) for tokens in _all_tokens(trial)]
    with Cache(trial.store / "vectors" if trial.store else None) as store:
        vectors = piece_vectors(trial.options.encoder, texts, _MOST_RECURRENT_STEPS, store)
    vector_width = vectors[0].shape[1]
    return _fit_network(trial, partial(code_baselines.sdp_bb, vector_width), {"vectors": vectors})


def _dp_hnn(trial: Trial) -> Predictor:
    files = []
    for source in _all_sources(trial):
        subtrees = subtrees_of(source, _MOST_STATEMENT_NODES)[:_MOST_RECURRENT_STEPS]
        files.append(subtrees or [Subtree(labels=[_NO_SOURCE], sizes=[1])])
    vocabulary = vocabulary_of([subtree.labels for subtrees in files[: len(trial.train)] for subtree in subtrees])
    id_of_label = {label: label_id for label_id, label in enumerate(vocabulary, FIRST_WORD_ID)}

    inputs: dict[str, list[Array]] = {"statements": [], "sizes": []}
    for subtrees in files:
        ids = [[id_of_label.get(label, UNKNOWN_ID) for label in subtree.labels] for subtree in subtrees]
        inputs["statements"].append(_pad_statements(ids))
        inputs["sizes"].append(_pad_statements([subtree.sizes for subtree in subtrees]))
    build = partial(code_baselines.dp_hnn, _MOST_STATEMENT_NODES)
    return _fit_network(trial, build, inputs, optimizer="adamax", learning_rate=0.002)


def _pad_statements(statements: list[list[int]]) -> Array:
    return np.array([nodes + [0] * (_MOST_STATEMENT_NODES - len(nodes)) for nodes in statements], np.int32)


def _acgdp(trial: Trial) -> Predictor:
    graphs = [graph_of(source)[:_MOST_GRAPH_NODES] for source in _all_sources(trial)]
    labels = [[node.label for node in graph] for graph in graphs]
    inputs = {"nodes": _to_ids(trial, labels, _MOST_GRAPH_NODES), "edges": [_edge_table(graph) for graph in graphs]}
    return _fit_network(trial, partial(code_baselines.acgdp, len(EDGE_KINDS)), inputs)


def _edge_table(graph: list[Node]) -> Array:
    """Give each node's targets as `GraphConvolution` wants them: counted from 1, with 0 for no edge."""
    edges = [node.edges for node in graph] or [(NO_NODE,) * len(EDGE_KINDS)]
    targets = np.array(edges, np.int32) + 1
    # The graph of a long file is cut short, and an edge to a node beyond the cut is dropped.
    return np.where(targets <= len(targets), targets, 0)


LEARNERS: dict[str, Learner] = {
    "cnn-mlp": partial(_cnn_mlp, Design()),
    "tokens-only": partial(_cnn_mlp, Design(metrics=False)),
    "metrics-only": partial(_cnn_mlp, Design(tokens=False)),
    "concatenation": partial(_cnn_mlp, Design(gated=False)),
    "tr-nb": _naive_bayes,
    "tr-rf": _random_forest,
    "cnn": _cnn,
    "dbn": _dbn,
    "lstm": _lstm,
    "sdp-bb": _sdp_bb,
    "dp-hnn": _dp_hnn,
    "acgdp": _acgdp,
}
