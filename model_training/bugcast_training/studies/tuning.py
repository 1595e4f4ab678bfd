"""Optuna over the DNN-17 paper's ranges, inside one training fold."""

from dataclasses import replace
from typing import Any

import optuna
from sklearn.metrics import f1_score

from bugcast_training.studies.protocols import splits
from bugcast_training.studies.trial import Learner, Options, Trial

_INNER_FOLDS = 4


def tuned_options(learner: Learner, trial: Trial, protocol: str, attempts: int) -> Options:
    """The settings with the best weighted F1, which the paper reports, on a part of the training rows."""
    inner, held_out = splits(trial.train, protocol, _INNER_FOLDS, trial.seed)[-1]
    truth = trial.train.faulty[held_out]
    attempt = replace(trial, train=trial.train.take(inner), test=trial.train.take(held_out).unlabelled())

    def options(chosen: dict[str, Any]) -> Options:
        changes = {name: value for name, value in chosen.items() if name != "epochs"}
        return replace(trial.options, epochs=chosen["epochs"], changes={**trial.options.changes, **changes})

    def objective(suggestion: optuna.Trial) -> float:
        suggestion.suggest_int("epochs", *epoch_range(trial.options.epochs), log=True)
        suggestion.suggest_categorical("batch", [32, 64, 128, 256, 512])
        suggestion.suggest_float("learning_rate", 1e-4, 0.1, log=True)
        suggestion.suggest_float("dropout", 0.1, 0.5)
        chances = learner(replace(attempt, options=options(suggestion.params))).chances()
        return float(f1_score(truth, chances >= 0.5, average="weighted"))

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=trial.seed))
    study.optimize(objective, attempts)
    return options(study.best_params)


def epoch_range(epochs: int) -> tuple[int, int]:
    """The paper's 32 to 500 at the default of 100 epochs, and in proportion at any other."""
    return max(epochs * 32 // 100, 1), epochs * 5
