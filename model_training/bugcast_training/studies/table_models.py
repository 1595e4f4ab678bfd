"""The 17 structures and their 13 baselines, each as a `Learner`. Scaling and oversampling never see a test fold."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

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
from bugcast_training.networks.fitting import Schedule, fit, fresh_start, predict
from bugcast_training.networks.structures import STRUCTURES, Structure
from bugcast_training.studies.samples import Array
from bugcast_training.studies.trial import Learner, Predictor, Trial

_BOOSTING = {"n_estimators": 100, "learning_rate": 0.05, "max_depth": 3}


def _prepared(trial: Trial) -> tuple[Array, Array, Array]:
    """Training rows, their labels, and test rows."""
    scaler = MinMaxScaler().fit(trial.train.metrics)
    sampler = RandomOverSampler(random_state=trial.seed)
    rows, labels = sampler.fit_resample(scaler.transform(trial.train.metrics), trial.train.faulty)
    return rows, labels, scaler.transform(trial.test.metrics)


def _classical(make: Callable[[int], Any], trial: Trial) -> Predictor:
    rows, labels, test = _prepared(trial)
    estimator = make(trial.seed).fit(rows, labels)
    if isinstance(estimator, SVC):  # the side of the margin decides, as in the paper
        return Predictor(lambda: expit(estimator.decision_function(test)))
    return Predictor(lambda: estimator.predict_proba(test)[:, 1])


def _network(trial: Trial, build: Callable[[int], Any], schedule: Schedule, class_weights: bool = False) -> Predictor:
    rows, labels, test = _prepared(trial)
    weights = np.ones(len(labels))
    if class_weights:  # those of the classes before oversampling, on top of it
        weights = (len(trial.train) / 2 / np.bincount(trial.train.faulty))[labels.astype(int)]
    fresh_start(trial.seed)
    model = build(rows.shape[1])
    fit(
        model,
        {"features": rows},
        labels,
        weights,
        lambda _: np.arange(len(rows)),
        np.zeros(0, int),
        schedule,
        trial.seed,
    )
    return Predictor(
        lambda: expit(predict(model, {"features": test}, np.arange(len(test)), schedule.batch)), device_name()
    )


def _structure(structure: Structure, trial: Trial) -> Predictor:
    settings = replace(structure, **trial.options.changes)
    schedule = Schedule(trial.options.epochs, settings.batch, settings.learning_rate, settings.optimizer)
    return _network(trial, partial(dnn.dnn, settings), schedule, settings.class_weights)


def _baseline(build: Callable[[int], Any], trial: Trial) -> Predictor:
    return _network(trial, build, Schedule(trial.options.epochs, batch=256))


def _xgboost(seed: int) -> Any:
    with needs_extra("studies"):
        from xgboost import XGBClassifier

    return XGBClassifier(**_BOOSTING, random_state=seed, n_jobs=1)


_CLASSICAL: dict[str, Callable[[int], Any]] = {
    "mlp": lambda seed: MLPClassifier(max_iter=2000, random_state=seed),
    "knn": lambda _: KNeighborsClassifier(5),
    "nb": lambda _: GaussianNB(var_smoothing=1e-9),
    "dt": lambda seed: DecisionTreeClassifier(max_depth=5, random_state=seed),
    "lr": lambda seed: LogisticRegression(max_iter=1000, random_state=seed),
    "rf": lambda seed: RandomForestClassifier(100, random_state=seed),
    "svm": lambda _: SVC(C=1.0, kernel="rbf", gamma="scale"),
    "gbm": lambda seed: GradientBoostingClassifier(**_BOOSTING, random_state=seed),
    "xgboost": _xgboost,
    "adaboost": lambda seed: AdaBoostClassifier(n_estimators=50, learning_rate=1.0, random_state=seed),
}

LEARNERS: dict[str, Learner] = {
    **{name: partial(_structure, structure) for name, structure in STRUCTURES.items()},
    **{name: partial(_classical, make) for name, make in _CLASSICAL.items()},
    "cbil": partial(_baseline, dnn.cbil),
    "1d-cnn": partial(_baseline, dnn.cnn_1d),
    "qiao": partial(_baseline, dnn.qiao),
}
