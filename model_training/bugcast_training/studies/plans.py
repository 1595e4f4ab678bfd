"""The experiments of each study."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bugcast.support.errors import BugcastError
from bugcast_training.networks.structures import STRUCTURES
from bugcast_training.studies.protocols import model_inputs, safest_protocol, splits, units
from bugcast_training.studies.runner import Experiment, Job
from bugcast_training.studies.samples import Samples
from bugcast_training.studies.trial import Options


def across_releases(
    train: Samples, test: Samples, models: Sequence[str], repeats: int, seed: int, options: Options
) -> Iterator[Experiment]:
    for release in (train, test):
        if len(set(release.faulty)) < 2:
            raise BugcastError(f"{release.name}: needs both buggy and clean classes")
    if train.digest == test.digest:
        raise BugcastError(
            f"{train.name} and {test.name} are the same data: a model is never tested on what it learned"
        )
    for model in models:
        jobs = [[Job(model, train, test, seed + repeat, options)] for repeat in range(repeats)]
        yield Experiment(model, f"{train.name}:{test.name}", test, jobs, np.arange(len(test)))


def cross_validated(
    table: Samples,
    models: Sequence[str],
    protocols: Sequence[str],
    folds: int,
    seed: int,
    options: Options,
    kernels: Sequence[int] = (),
    attempts: int = 0,
) -> Iterator[Experiment]:
    for protocol in protocols or [safest_protocol(table)]:
        inputs = model_inputs(table, protocol)
        found = splits(inputs, protocol, folds, seed)
        parts = [(inputs.take(train), inputs.take(test)) for train, test in found]
        tested = np.concatenate([test for _, test in found])
        for model in models:
            variants: dict[str, tuple[Options, tuple[str, int] | None]] = {model: (options, None)}
            if model in STRUCTURES:
                for kernel in (size for size in kernels if size != STRUCTURES[model].kernel):
                    variants[f"{model} kernel {kernel}"] = replace(options, changes={"kernel": kernel}), None
                if attempts:
                    variants[f"{model} tuned"] = options, (protocol, attempts)
            for name, (settings, tuning) in variants.items():
                jobs = [Job(model, train, test, seed, settings, tuning) for train, test in parts]
                yield Experiment(name, table.name, inputs.take(tested), [jobs], units(table)[tested], protocol)
