"""Running many fits. Each is stored as it ends, so a study that was interrupted goes on where it stopped."""

import hashlib
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import msgpack

from bugcast.support.cache import Cache
from bugcast.support.workers import Workers
from bugcast_training.studies.samples import Array, Samples
from bugcast_training.studies.trial import Learner, Options, Outcome, Trial, timed

# Raise it when a change to a model makes stored outcomes wrong.
_VERSION = 1


@dataclass(frozen=True)
class Job:
    model: str
    train: Samples
    test: Samples
    seed: int
    options: Options
    tuning: tuple[str, int] | None = None  # the protocol, and the number of attempts

    @property
    def key(self) -> bytes:
        about = (_VERSION, self.model, self.train.digest, self.test.digest, self.seed, self.options, self.tuning)
        return hashlib.sha256(repr(about).encode()).digest()


@dataclass(frozen=True)
class Experiment:
    """One model on one data set. In each repeat, its jobs together predict `test`."""

    model: str
    dataset: str
    test: Samples
    repeats: list[list[Job]]
    units: Array  # rows with the same number are not independent
    protocol: str = ""


def learners() -> dict[str, Learner]:
    from bugcast_training.studies import code_models, table_models  # these load Keras

    return code_models.LEARNERS | table_models.LEARNERS


def run(experiments: Sequence[Experiment], store: Path, workers: Workers) -> dict[bytes, Outcome]:
    jobs = {job.key: job for experiment in experiments for repeat in experiment.repeats for job in repeat}
    with Cache(store) as cache:
        packed = cache.get("outcome", jobs)
        todo = [(job, store) for key, job in jobs.items() if key not in packed]
        for done in workers.batches("Fitting models", _fit, todo, 1):
            packed |= done
    return {key: msgpack.decode(value, type=Outcome) for key, value in packed.items()}


def _fit(batch: Sequence[tuple[Job, Path]]) -> dict[bytes, bytes]:
    ((job, store),) = batch
    learner, trial = learners()[job.model], Trial(job.train, job.test.unlabelled(), job.seed, job.options, store)
    with warnings.catch_warnings(action="ignore"):  # of iteration limits, which are the papers'
        if job.tuning:
            from bugcast_training.studies.tuning import tuned_options

            trial = replace(trial, options=tuned_options(learner, trial, *job.tuning))
        outcome = timed(learner, trial)
    if job.tuning:
        outcome.chosen = {"epochs": trial.options.epochs, **trial.options.changes}
    done = {job.key: msgpack.encode(outcome)}
    with Cache(store) as cache:
        cache.put("outcome", done)
    return done
