"""What a model is asked to do, and what it answers."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec import Struct

from bugcast_training.studies.names import ENCODER
from bugcast_training.studies.samples import Array, Samples


@dataclass(frozen=True)
class Options:
    epochs: int
    early_stopping: bool = False
    encoder: str = ENCODER
    changes: Mapping[str, Any] = field(default_factory=dict)  # to the settings of a network


@dataclass(frozen=True)
class Trial:
    """`test` has no labels."""

    train: Samples
    test: Samples
    seed: int
    options: Options
    store: Path | None = None


@dataclass(frozen=True)
class Predictor:
    """A fitted model. `chances` gives, for each test row, the chance that it is faulty."""

    chances: Callable[[], Array]
    device: str = "CPU"


Learner = Callable[[Trial], Predictor]


class Outcome(Struct):
    chances: list[float]
    train_seconds: float
    test_seconds: float
    device: str
    chosen: dict[str, Any] = {}  # by tuning


def timed(learner: Learner, trial: Trial) -> Outcome:
    started = time.perf_counter()
    predictor = learner(trial)
    fitted = time.perf_counter()
    chances = predictor.chances()
    return Outcome(chances.tolist(), fitted - started, time.perf_counter() - fitted, predictor.device)
