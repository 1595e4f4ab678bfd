"""CNN-MLP, its ablations and its baselines, each as a `Learner`. Whatever is fitted sees the training release only."""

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
from bugcast_training.networks.cnn_mlp import Design, cnn_mlp
from bugcast_training.networks.embedding import token_ids, vocabulary_of, word2vec
from bugcast_training.networks.fitting import Inputs, Schedule, fit, fresh_start, predict
from bugcast_training.studies.bert import encode
from bugcast_training.studies.code_views import EDGE_KINDS, graph_of, subtrees_of, tokens_of
from bugcast_training.studies.samples import Array
from bugcast_training.studies.trial import Learner, Predictor, Trial

# How much of a file each model reads. The recurrent ones are slow.
_TOKENS = _GRAPH_NODES = 2048
_DBN_TOKENS = 512
_STEPS = 256  # tokens, word pieces or statements
_STATEMENT_NODES = 16
_BATCH = 32
_VALIDATION = 0.2
_LEAST_TO_VALIDATE = 10  # rows of the rarer class


def _undersampled(labels: Array, rows: Array, seed: int) -> Array:
    sampler = RandomUnderSampler(random_state=seed)
    return np.asarray(sampler.fit_resample(rows[:, None], labels[rows])[0][:, 0])


def _network(trial: Trial, build: Callable[[], Any], inputs: Inputs, **settings: Any) -> Predictor:
    """`inputs` holds the training rows and then the test rows."""
    labels, training, validation = trial.train.faulty, np.arange(len(trial.train)), np.zeros(0, int)
    weights = np.ones(len(labels))
    if trial.options.early_stopping and np.bincount(labels).min() >= _LEAST_TO_VALIDATE:
        training, validation = train_test_split(
            training, test_size=_VALIDATION, stratify=labels, random_state=trial.seed
        )
        weights[validation] = 1 / np.bincount(labels)[labels[validation].astype(int)]
    fresh_start(trial.seed)
    model, schedule = build(), Schedule(trial.options.epochs, _BATCH, **settings)

    def epoch_rows(epoch: int) -> Array:
        """Each epoch is balanced, and over the epochs no clean class goes unseen."""
        return _undersampled(labels, training, trial.seed + 1000 * epoch)

    fit(model, inputs, labels, weights, epoch_rows, validation, schedule, trial.seed)
    test_rows = np.arange(len(trial.test)) + len(labels)
    return Predictor(lambda: expit(predict(model, inputs, test_rows, _BATCH)), device_name())


def _sources(trial: Trial) -> list[bytes]:
    return trial.train.sources + trial.test.sources


def _metrics(trial: Trial) -> Array:
    return np.concatenate([trial.train.metrics, trial.test.metrics])


def _numbered(trial: Trial, sequences: Sequence[Sequence[str]], most: int) -> tuple[list[Array], list[str]]:
    """Each sequence as ids, and the vocabulary. A class without source is one unknown word."""
    vocabulary = vocabulary_of(sequences[: len(trial.train)])
    return token_ids([words or [""] for words in sequences], vocabulary, most), vocabulary


def _cnn_mlp(design: Design, trial: Trial) -> Predictor:
    inputs: dict[str, Any] = {"features": _metrics(trial)} if design.metrics else {}
    vectors = np.zeros((0, 0), np.float32)
    if design.tokens:
        sequences = list(map(tokens_of, _sources(trial)))
        inputs["tokens"], vocabulary = _numbered(trial, sequences, _TOKENS)
        vectors = word2vec(sequences[: len(trial.train)], vocabulary, trial.seed)
    return _network(trial, partial(cnn_mlp, design, vectors, trial.train.metrics), inputs)


def _cnn(trial: Trial) -> Predictor:
    ids, _ = _numbered(trial, list(map(tokens_of, _sources(trial))), _TOKENS)
    return _network(
        trial, partial(code_baselines.cnn, trial.train.metrics), {"tokens": ids, "features": _metrics(trial)}
    )


def _lstm(trial: Trial) -> Predictor:
    ids, _ = _numbered(trial, list(map(tokens_of, _sources(trial))), _STEPS)
    return _network(trial, code_baselines.lstm, {"tokens": ids})


def _sdp_bb(trial: Trial) -> Predictor:
    texts = [" ".join(tokens_of(source)[:_STEPS]) for source in _sources(trial)]
    with Cache(trial.store and trial.store / "vectors") as store:
        vectors = encode(trial.options.encoder, texts, _STEPS, store)
    return _network(trial, partial(code_baselines.sdp_bb, vectors[0].shape[1]), {"vectors": vectors})


def _dp_hnn(trial: Trial) -> Predictor:
    files = [subtrees_of(source, _STATEMENT_NODES)[:_STEPS] or [([""], [1])] for source in _sources(trial)]
    vocabulary = vocabulary_of([labels for file in files[: len(trial.train)] for labels, _ in file])
    ids = {label: number for number, label in enumerate(vocabulary, 2)}

    def table(rows: list[list[int]]) -> Array:
        return np.array([row + [0] * (_STATEMENT_NODES - len(row)) for row in rows], np.int32)

    inputs = {
        "statements": [table([[ids.get(label, 1) for label in labels] for labels, _ in file]) for file in files],
        "sizes": [table([sizes for _, sizes in file]) for file in files],
    }
    return _network(
        trial, partial(code_baselines.dp_hnn, _STATEMENT_NODES), inputs, optimizer="adamax", learning_rate=0.002
    )


def _acgdp(trial: Trial) -> Predictor:
    graphs = [graph_of(source)[:_GRAPH_NODES] for source in _sources(trial)]
    ids, _ = _numbered(trial, [[node.label for node in graph] for graph in graphs], _GRAPH_NODES)
    targets = [
        np.array([list(node[2:]) for node in graph] or [[-1] * len(EDGE_KINDS)], np.int32) + 1 for graph in graphs
    ]
    edges = [np.where(each <= len(each), each, 0) for each in targets]
    return _network(trial, partial(code_baselines.acgdp, len(EDGE_KINDS)), {"nodes": ids, "edges": edges})


def _classical(trial: Trial, estimator: Any, rows: Array) -> Predictor:
    kept = _undersampled(trial.train.faulty, np.arange(len(trial.train)), trial.seed)
    estimator.fit(rows[kept], trial.train.faulty[kept])
    return Predictor(lambda: estimator.predict_proba(rows[len(trial.train) :])[:, 1])


def _dbn(trial: Trial) -> Predictor:
    """Ten RBMs of 100, each trained on the one below, under a logistic classifier."""
    ids, _ = _numbered(trial, list(map(tokens_of, _sources(trial))), _DBN_TOKENS)
    rows = np.array([np.pad(each, (0, _DBN_TOKENS - len(each))) for each in ids], np.float64)
    stack = []
    for layer in range(10):
        # Without the rescaling, each layer's output varies less than the last's, and the tenth's not at all.
        machine = BernoulliRBM(100, learning_rate=0.01, n_iter=trial.options.epochs, random_state=trial.seed + layer)
        stack += [MinMaxScaler(clip=True), machine]
    return _classical(trial, make_pipeline(*stack, StandardScaler(), LogisticRegression(C=0.1, max_iter=1000)), rows)


LEARNERS: dict[str, Learner] = {
    "cnn-mlp": partial(_cnn_mlp, Design()),
    "tokens-only": partial(_cnn_mlp, Design(metrics=False)),
    "metrics-only": partial(_cnn_mlp, Design(tokens=False)),
    "concatenation": partial(_cnn_mlp, Design(gated=False)),
    "tr-nb": lambda trial: _classical(trial, GaussianNB(), _metrics(trial)),
    "tr-rf": lambda trial: _classical(trial, RandomForestClassifier(random_state=trial.seed), _metrics(trial)),
    "cnn": _cnn,
    "dbn": _dbn,
    "lstm": _lstm,
    "sdp-bb": _sdp_bb,
    "dp-hnn": _dp_hnn,
    "acgdp": _acgdp,
}
