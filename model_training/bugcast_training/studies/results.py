"""Turn stored outcomes into figures, with 95% intervals, baselines that need no model, and tests of significance."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np
from scipy.stats import false_discovery_control, rankdata, wilcoxon

from bugcast_training.studies.measures import Prediction, bootstrap_weights, measures
from bugcast_training.studies.runner import Experiment
from bugcast_training.studies.samples import Array
from bugcast_training.studies.trial import FLAG_THRESHOLD, Outcome

_RESAMPLES = 400
_LEAST_DATASETS = 6  # With fewer, Wilcoxon's test cannot reach 0.05.


@dataclass
class Result:
    """A result says how one model, or one baseline, did in an experiment. `evaluate` fills in the figures."""

    model: str
    experiment: Experiment
    predictions: list[Prediction]  # There is one for each repeat.
    is_baseline: bool = False
    details: dict[str, Any] = field(default_factory=dict)  # These go into the record as they are.
    observed: dict[str, float] = field(default_factory=dict)  # This has the value of each measure.
    resampled: dict[str, Array] = field(default_factory=dict)  # This has its values in the bootstrap resamples.

    @property
    def dataset_and_protocol(self) -> tuple[str, str]:
        """Results that agree in this were tested on the same rows, and can be compared."""
        return self.experiment.dataset, self.experiment.protocol

    @cached_property
    def record(self) -> dict[str, Any]:
        """Return the result as the JSON report has it."""
        experiment = self.experiment
        record: dict[str, Any] = {"model": self.model, "dataset": experiment.dataset}
        if experiment.protocol:
            record["protocol"] = experiment.protocol
        record["rows"] = len(experiment.test)
        record["faulty"] = int(experiment.test.is_faulty.sum())
        record["repeats"] = len(self.predictions)
        for measure, value in self.observed.items():
            record[measure] = round(value, 4)
        record["intervals"] = {
            measure: np.percentile(values, [2.5, 97.5]).round(4).tolist() for measure, values in self.resampled.items()
        }
        return record | self.details


def comparable_results(results: Iterable[Result]) -> list[list[Result]]:
    """Group the results by data set and protocol, keeping their order."""
    by_dataset_and_protocol = defaultdict(list)
    for result in results:
        by_dataset_and_protocol[result.dataset_and_protocol].append(result)
    return list(by_dataset_and_protocol.values())


def evaluate(experiments: Sequence[Experiment], outcomes: Mapping[bytes, Outcome]) -> list[Result]:
    """Measure every experiment. The models of each data set and protocol are followed by its baselines."""
    all_results = []
    for model_results in comparable_results(_model_result(experiment, outcomes) for experiment in experiments):
        experiment = model_results[0].experiment
        results = [*model_results, *_baseline_results(experiment)]
        row_weights = bootstrap_weights(experiment.groups, _RESAMPLES)
        for result in results:
            _add_measures(result, row_weights)
        _add_p_values(results)
        all_results += results
    return all_results


def _model_result(experiment: Experiment, outcomes: Mapping[bytes, Outcome]) -> Result:
    predictions = []
    all_outcomes = []
    for jobs in experiment.repeats:
        fold_outcomes = [outcomes[job.key] for job in jobs]
        all_outcomes += fold_outcomes
        # A network that diverged has predicted nothing.
        chances = np.nan_to_num(np.concatenate([outcome.chances for outcome in fold_outcomes]), nan=0.0)
        predictions.append(_prediction(experiment, chances, is_flagged=chances >= FLAG_THRESHOLD))
    details: dict[str, Any] = {
        "train_seconds": round(fmean(outcome.train_seconds for outcome in all_outcomes), 3),
        "test_seconds": round(fmean(outcome.test_seconds for outcome in all_outcomes), 3),
        "device": ", ".join(sorted({outcome.device for outcome in all_outcomes})),
    }
    if all_outcomes[0].chosen:
        details["chosen"] = [outcome.chosen for outcome in all_outcomes]
    return Result(experiment.model, experiment, predictions, details=details)


def _baseline_results(experiment: Experiment) -> Iterator[Result]:
    """Apply the rules that need no model. A rule by size flags the test rows on its side of the median."""

    def baseline(name: str, scores: Array, is_flagged: Array) -> Result:
        return Result(name, experiment, [_prediction(experiment, scores, is_flagged)], is_baseline=True)

    row_count = len(experiment.test)
    yield baseline("all-buggy", np.ones(row_count), is_flagged=np.ones(row_count, bool))
    loc = experiment.test.loc
    if loc is not None:
        yield baseline("size-only", loc, is_flagged=loc > np.median(loc))
        yield baseline("smallest-first", 1 / (1 + loc.clip(0)), is_flagged=loc <= np.median(loc))


def _prediction(experiment: Experiment, scores: Array, is_flagged: Array) -> Prediction:
    """Rank each score within its own fold, as the models of two folds need not share a scale."""
    fold_ends = np.cumsum([len(job.test) for job in experiment.repeats[0]])
    scores_by_fold = np.split(scores, fold_ends[:-1])
    ranks = np.concatenate([(rankdata(fold_scores) - 0.5) / len(fold_scores) for fold_scores in scores_by_fold])
    return Prediction(scores, ranks, is_flagged)


def _add_measures(result: Result, row_weights: Array) -> None:
    test = result.experiment.test
    repeats = [measures(test.is_faulty, prediction, test.loc, row_weights) for prediction in result.predictions]
    # A resample draws repeats at random as well as rows, so an interval covers both kinds of chance.
    repeat_weights = bootstrap_weights(np.arange(len(repeats)), _RESAMPLES) / len(repeats)
    for measure in repeats[0]:
        values_by_repeat = np.array([repeat[measure] for repeat in repeats]).T
        means = (values_by_repeat * repeat_weights).sum(axis=1)
        result.observed[measure] = float(means[0])
        result.resampled[measure] = means[1:]


def _add_p_values(results: Sequence[Result]) -> None:
    """Test each AUC against the first model's by a paired bootstrap, corrected for the number of comparisons."""
    reference, *others = results
    p_values = [_two_sided_p_value(other.resampled["auc"] - reference.resampled["auc"]) for other in others]
    for other, p_value in zip(others, false_discovery_control(p_values), strict=True):
        other.details["compared_with"] = reference.model
        other.details["p_auc"] = round(float(p_value), 4)


def _two_sided_p_value(differences: Array) -> float:
    rarer_side = min(int(np.count_nonzero(differences <= 0)), int(np.count_nonzero(differences >= 0)))
    return min(2 * (rarer_side + 1) / (len(differences) + 1), 1)


def mean_records(results: Sequence[Result]) -> list[dict[str, Any]]:
    """Average each model and protocol over the data sets, and test its AUC against the first model's."""
    reference_aucs = {first.dataset_and_protocol: first.observed["auc"] for first, *_ in comparable_results(results)}
    by_protocol_and_model = defaultdict(list)
    for result in results:
        by_protocol_and_model[result.experiment.protocol, result.model].append(result)
    return [_mean_record(own_results, reference_aucs) for own_results in by_protocol_and_model.values()]


def _mean_record(results: Sequence[Result], reference_aucs: Mapping[tuple[str, str], float]) -> dict[str, Any]:
    """`results` has one model's result on each data set."""
    first = results[0]
    record: dict[str, Any] = {"model": first.model}
    if first.experiment.protocol:
        record["protocol"] = first.experiment.protocol
    record["datasets"] = len(results)
    for measure in first.observed:
        if all(measure in result.observed for result in results):
            record[measure] = round(fmean(result.observed[measure] for result in results), 4)
    if not first.is_baseline:
        for timing in ("train_seconds", "test_seconds"):
            record[timing] = round(fmean(result.details[timing] for result in results), 3)
    differences = [result.observed["auc"] - reference_aucs[result.dataset_and_protocol] for result in results]
    if len(results) >= _LEAST_DATASETS and any(differences):
        record["p_auc"] = round(float(wilcoxon(differences).pvalue), 4)
    return record
