"""Each of the 17 structures and their 13 baselines is a `Learner` here."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from imblearn.over_sampling import RandomOverSampler
from scipy.special import expit
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from bugcast_training.extras import needs_extra
from bugcast_training.networks import dnn
from bugcast_training.networks.backend import device_name
from bugcast_training.networks.fitting import Schedule, TrainingData, fit, predict, reset_keras
from bugcast_training.networks.structures import STRUCTURES, Structure
from bugcast_training.studies.samples import Array
from bugcast_training.studies.trial import Learner, Predictor, Trial

_BOOSTING_SETTINGS = {"n_estimators": 100, "learning_rate": 0.05, "max_depth": 3}
_BASELINE_BATCH_SIZE = 256

# Such a function builds a Keras model for a given number of columns.
_BuildNetwork = Callable[[int], Any]


class _PreparedData(NamedTuple):
    train_features: Array
    train_labels: Array
    test_features: Array


def _prepare(trial: Trial) -> _PreparedData:
    """Scale the metrics and oversample the rarer class. Neither step learns anything from the test rows."""
    scaler = MinMaxScaler().fit(trial.train.metrics)
    sampler = RandomOverSampler(random_state=trial.seed)
    features, labels = sampler.fit_resample(scaler.transform(trial.train.metrics), trial.train.is_faulty)
    return _PreparedData(features, labels, scaler.transform(trial.test.metrics))


def _fit_estimator(make_estimator: Callable[[int], Any], trial: Trial) -> Predictor:
    """Fit a scikit-learn estimator, which `make_estimator` makes from a seed."""
    data = _prepare(trial)
    estimator = make_estimator(trial.seed).fit(data.train_features, data.train_labels)
    if isinstance(estimator, SVC):
        # The side of the margin decides, as in the paper.
        return Predictor(lambda: expit(estimator.decision_function(data.test_features)))
    return Predictor(lambda: estimator.predict_proba(data.test_features)[:, 1])


def _fit_network(trial: Trial, build: _BuildNetwork, schedule: Schedule, class_weights: bool = False) -> Predictor:
    features, labels, test_features = _prepare(trial)
    sample_weight = np.ones(len(labels))
    if class_weights:
        # These balance the classes as they were before oversampling, and are applied on top of it.
        weight_of_class = len(trial.train) / 2 / np.bincount(trial.train.is_faulty)
        sample_weight = weight_of_class[labels.astype(int)]
    reset_keras(trial.seed)
    model = build(features.shape[1])
    data = TrainingData({"features": features}, labels, sample_weight)
    fit(model, data, schedule, trial.seed, rows_of_epoch=lambda _epoch: np.arange(len(labels)))

    def chances() -> Array:
        log_odds = predict(model, {"features": test_features}, np.arange(len(test_features)), schedule.batch_size)
        return np.asarray(expit(log_odds))

    return Predictor(chances, device_name())


def _fit_structure(structure: Structure, trial: Trial) -> Predictor:
    structure = replace(structure, **trial.options.changes)
    schedule = Schedule(trial.options.epochs, structure.batch, structure.learning_rate, structure.optimizer)
    return _fit_network(trial, partial(dnn.dnn, structure), schedule, structure.class_weights)


def _fit_baseline_network(build: _BuildNetwork, trial: Trial) -> Predictor:
    return _fit_network(trial, build, Schedule(trial.options.epochs, _BASELINE_BATCH_SIZE))


def _xgboost(seed: int) -> Any:
    with needs_extra("studies"):
        from xgboost import XGBClassifier

    return XGBClassifier(**_BOOSTING_SETTINGS, random_state=seed, n_jobs=1)


_ESTIMATORS: dict[str, Callable[[int], Any]] = {
    "mlp": lambda seed: MLPClassifier(max_iter=2000, random_state=seed),
    "knn": lambda _seed: KNeighborsClassifier(5),
    "nb": lambda _seed: GaussianNB(var_smoothing=1e-9),
    "dt": lambda seed: DecisionTreeClassifier(max_depth=5, random_state=seed),
    "lr": lambda seed: LogisticRegression(max_iter=1000, random_state=seed),
    "rf": lambda seed: RandomForestClassifier(100, random_state=seed),
    "svm": lambda _seed: SVC(C=1.0, kernel="rbf", gamma="scale"),
    "gbm": lambda seed: GradientBoostingClassifier(**_BOOSTING_SETTINGS, random_state=seed),
    "xgboost": _xgboost,
    "adaboost": lambda seed: AdaBoostClassifier(n_estimators=50, learning_rate=1.0, random_state=seed),
}

LEARNERS: dict[str, Learner] = {
    **{name: partial(_fit_structure, structure) for name, structure in STRUCTURES.items()},
    **{name: partial(_fit_estimator, make_estimator) for name, make_estimator in _ESTIMATORS.items()},
    "cbil": partial(_fit_baseline_network, dnn.cbil),
    "1d-cnn": partial(_fit_baseline_network, dnn.cnn_1d),
    "qiao": partial(_fit_baseline_network, dnn.qiao),
}
