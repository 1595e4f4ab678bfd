"""Plan the experiments of each study."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bugcast.support.errors import BugcastError
from bugcast_training.networks.structures import STRUCTURES
from bugcast_training.studies.protocols import method_groups, model_inputs, safest_protocol, split_into_folds
from bugcast_training.studies.runner import Experiment, Job, Tuning
from bugcast_training.studies.samples import Samples
from bugcast_training.studies.trial import Options


def across_releases(
    train: Samples, test: Samples, models: Sequence[str], repeats: int, seed: int, options: Options
) -> Iterator[Experiment]:
    """Train each model on one release and test it on another, with a new seed for each repeat."""
    for release in (train, test):
        if len(set(release.is_faulty)) < 2:
            raise BugcastError(f"{release.name}: needs both buggy and clean classes")
    if train.digest == test.digest:
        raise BugcastError(
            f"{train.name} and {test.name} are the same data: a model is never tested on what it learned"
        )
    for model in models:
        yield Experiment(
            model=model,
            dataset=f"{train.name}:{test.name}",
            test=test,
            repeats=[[Job(model, train, test, seed + repeat, options)] for repeat in range(repeats)],
            groups=np.arange(len(test)),
        )


class _Variant(NamedTuple):
    """A variant is one way to fit a model, and has a line of its own in the report."""

    name: str
    model: str
    options: Options
    tuning: Tuning | None = None


@dataclass(frozen=True)
class CrossValidation:
    """This says how to cross-validate models on any table."""

    models: Sequence[str]
    protocols: Sequence[str]  # If none is given, each table gets the safest that it allows.
    folds: int
    seed: int
    options: Options
    kernels: Sequence[int] = ()  # Each DNN is also fitted with each of these kernel sizes.
    tuning_attempts: int = 0  # Unless this is 0, each DNN is also tuned.

    def experiments(self, table: Samples) -> Iterator[Experiment]:
        for protocol in self.protocols or [safest_protocol(table)]:
            inputs = model_inputs(table, protocol)
            folds = split_into_folds(inputs, protocol, self.folds, self.seed)
            samples_of_folds = [(inputs.take(fold.train), inputs.take(fold.test)) for fold in folds]
            tested_rows = np.concatenate([fold.test for fold in folds])
            tested = inputs.take(tested_rows)
            groups = method_groups(table)[tested_rows]
            for variant in self._variants(protocol):
                jobs = [
                    Job(variant.model, train, test, self.seed, variant.options, variant.tuning)
                    for train, test in samples_of_folds
                ]
                yield Experiment(variant.name, table.name, tested, repeats=[jobs], groups=groups, protocol=protocol)

    def _variants(self, protocol: str) -> Iterator[_Variant]:
        for model in self.models:
            yield _Variant(model, model, self.options)
            if model not in STRUCTURES:
                continue
            for kernel in dict.fromkeys(self.kernels):
                if kernel != STRUCTURES[model].kernel:
                    yield _Variant(f"{model} kernel {kernel}", model, replace(self.options, changes={"kernel": kernel}))
            if self.tuning_attempts:
                yield _Variant(f"{model} tuned", model, self.options, Tuning(protocol, self.tuning_attempts))
