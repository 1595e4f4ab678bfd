"""A trial is what a model is asked to do, and an outcome is what it answers."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec import Struct

from bugcast_training.studies.names import DEFAULT_ENCODER
from bugcast_training.studies.samples import Array, Samples

FLAG_THRESHOLD = 0.5  # A model flags a row as faulty from this chance up.


@dataclass(frozen=True)
class Options:
    """Options say how a model is fitted. Their `repr` is in the key of each stored outcome, so keep their names."""

    epochs: int
    early_stopping: bool = False
    encoder: str = DEFAULT_ENCODER
    changes: Mapping[str, Any] = field(default_factory=dict)  # These replace fields of a network's `Structure`.


@dataclass(frozen=True)
class Trial:
    """A trial asks a model to learn from `train` and to predict `test`, whose labels are blank."""

    train: Samples
    test: Samples
    seed: int
    options: Options
    store: Path | None = None  # A model may cache its work in this folder.


@dataclass(frozen=True)
class Predictor:
    """A predictor is a fitted model. `chances` gives, for each test row, the chance that it is faulty."""

    chances: Callable[[], Array]
    device: str = "CPU"


Learner = Callable[[Trial], Predictor]


class Outcome(Struct):
    """The outcome of a trial is stored under these field names."""

    chances: list[float]
    train_seconds: float
    test_seconds: float
    device: str
    chosen: dict[str, Any] = {}  # These are the settings that tuning chose.


def run_trial(learner: Learner, trial: Trial) -> Outcome:
    """Fit and predict, and time the two apart."""
    started = time.perf_counter()
    predictor = learner(trial)
    fitted = time.perf_counter()
    chances = predictor.chances()
    finished = time.perf_counter()
    return Outcome(
        chances=chances.tolist(),
        train_seconds=fitted - started,
        test_seconds=finished - fitted,
        device=predictor.device,
    )
