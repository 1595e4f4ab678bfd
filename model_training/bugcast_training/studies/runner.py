"""Run many fits. Each is stored as it ends, so a study that was interrupted goes on where it stopped."""

import hashlib
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec import msgpack

from bugcast.support.cache import Cache
from bugcast.support.workers import Workers
from bugcast_training.studies.samples import Array, Samples
from bugcast_training.studies.trial import Learner, Options, Outcome, Trial, run_trial

# Raise this when a change to a model makes stored outcomes wrong.
_VERSION = 1
_CACHE_KIND = "outcome"


class Tuning(NamedTuple):
    protocol: str  # The training rows are split again by this protocol.
    attempts: int


@dataclass(frozen=True)
class Job:
    """A job is one fit of one model."""

    model: str
    train: Samples
    test: Samples
    seed: int
    options: Options
    tuning: Tuning | None = None

    @property
    def key(self) -> bytes:
        """Hash all that the outcome depends on. The outcome is stored under this key."""
        tuning = tuple(self.tuning) if self.tuning else None
        description = (_VERSION, self.model, self.train.digest, self.test.digest, self.seed, self.options, tuning)
        return hashlib.sha256(repr(description).encode()).digest()


@dataclass(frozen=True)
class Experiment:
    """An experiment tries one model on one data set.

    Each repeat has a job for each fold, and their test rows, laid end to end, are the rows of `test`.
    """

    model: str
    dataset: str
    test: Samples
    repeats: list[list[Job]]
    groups: Array  # Test rows with the same number are not independent, so the bootstrap draws them together.
    protocol: str = ""


def learners() -> dict[str, Learner]:
    from bugcast_training.studies import code_models, table_models  # These load Keras.

    return code_models.LEARNERS | table_models.LEARNERS


def run_experiments(experiments: Sequence[Experiment], store: Path, workers: Workers) -> dict[bytes, Outcome]:
    """Return the outcome of every job by its key. Only those that the folder `store` lacks are fitted."""
    jobs = {job.key: job for experiment in experiments for repeat in experiment.repeats for job in repeat}
    with Cache(store) as cache:
        encoded_outcomes = cache.get(_CACHE_KIND, jobs)
        unfinished = [job for key, job in jobs.items() if key not in encoded_outcomes]
        for finished in workers.batches("Fitting models", partial(_run_and_store, store), unfinished, 1):
            encoded_outcomes |= finished
    return {key: msgpack.decode(data, type=Outcome) for key, data in encoded_outcomes.items()}


def _run_and_store(store: Path, jobs: Sequence[Job]) -> dict[bytes, bytes]:
    encoded_outcomes = {job.key: msgpack.encode(_run_job(job, store)) for job in jobs}
    with Cache(store) as cache:
        cache.put(_CACHE_KIND, encoded_outcomes)
    return encoded_outcomes


def _run_job(job: Job, store: Path) -> Outcome:
    learner = learners()[job.model]
    trial = Trial(job.train, job.test.unlabelled(), job.seed, job.options, store)
    # The libraries warn when they reach their iteration limits, but those limits are the papers'.
    with warnings.catch_warnings(action="ignore"):
        if not job.tuning:
            return run_trial(learner, trial)
        from bugcast_training.studies.tuning import tuned_options  # This loads Optuna.

        options = tuned_options(learner, trial, job.tuning.protocol, job.tuning.attempts)
        outcome = run_trial(learner, replace(trial, options=options))
    outcome.chosen = {"epochs": options.epochs, **options.changes}
    return outcome
