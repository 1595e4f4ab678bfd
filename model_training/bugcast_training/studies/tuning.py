"""Tune a network with Optuna over the ranges of the DNN-17 paper, inside one training fold."""

from dataclasses import replace
from typing import Any

import optuna
from sklearn.metrics import f1_score

from bugcast_training.studies.protocols import split_into_folds
from bugcast_training.studies.trial import FLAG_THRESHOLD, Learner, Options, Trial

_INNER_FOLDS = 4


def tuned_options(learner: Learner, trial: Trial, protocol: str, attempts: int) -> Options:
    """Find the options with the best weighted F1, which the paper reports, on a held-out part of the training rows."""
    inner_fold = split_into_folds(trial.train, protocol, _INNER_FOLDS, trial.seed)[-1]
    held_out = trial.train.take(inner_fold.test)
    inner_trial = replace(trial, train=trial.train.take(inner_fold.train), test=held_out.unlabelled())

    def weighted_f1(attempt: optuna.Trial) -> float:
        options = _with_settings(trial.options, _suggest_settings(attempt, trial.options.epochs))
        chances = learner(replace(inner_trial, options=options)).chances()
        return float(f1_score(held_out.is_faulty, chances >= FLAG_THRESHOLD, average="weighted"))

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    search = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=trial.seed))
    search.optimize(weighted_f1, n_trials=attempts)
    return _with_settings(trial.options, search.best_params)


def _suggest_settings(attempt: optuna.Trial, usual_epochs: int) -> dict[str, Any]:
    # The paper tries 32 to 500 epochs. That is the range at the default of 100, and any other is in proportion.
    fewest_epochs = max(usual_epochs * 32 // 100, 1)
    most_epochs = usual_epochs * 5
    return {
        "epochs": attempt.suggest_int("epochs", fewest_epochs, most_epochs, log=True),
        "batch": attempt.suggest_categorical("batch", [32, 64, 128, 256, 512]),
        "learning_rate": attempt.suggest_float("learning_rate", 1e-4, 0.1, log=True),
        "dropout": attempt.suggest_float("dropout", 0.1, 0.5),
    }


def _with_settings(options: Options, settings: dict[str, Any]) -> Options:
    changes = {name: value for name, value in settings.items() if name != "epochs"}
    return replace(options, epochs=settings["epochs"], changes={**options.changes, **changes})
