"""From stored outcomes to figures, with 95% intervals, trivial baselines and significance."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np
from scipy.stats import false_discovery_control, rankdata, wilcoxon

from bugcast_training.studies.measures import measures, resampling
from bugcast_training.studies.runner import Experiment
from bugcast_training.studies.samples import Array
from bugcast_training.studies.trial import Outcome

_DRAWS = 400
_LEAST_DATASETS = 6  # with fewer, Wilcoxon's test cannot reach 0.05


@dataclass
class Result:
    model: str
    experiment: Experiment
    scores: list[Array]  # of each repeat
    flagged: list[Array]
    trivial: bool = False
    extra: dict[str, Any] = field(default_factory=dict)
    drawn: dict[str, Array] = field(default_factory=dict)  # the figure itself, then its bootstrap draws

    @property
    def group(self) -> tuple[str, str]:
        return self.experiment.dataset, self.experiment.protocol

    @cached_property
    def ranks(self) -> list[Array]:
        """Each score's place within its fold, as the models of two folds need not share a scale."""
        ends = np.cumsum([len(job.test) for job in self.experiment.repeats[0]])[:-1]
        return [
            np.concatenate([(rankdata(fold) - 0.5) / len(fold) for fold in np.split(scores, ends)])
            for scores in self.scores
        ]

    def record(self) -> dict[str, Any]:
        test, protocol = self.experiment.test, self.experiment.protocol
        intervals = {name: np.percentile(draws[1:], [2.5, 97.5]).round(4) for name, draws in self.drawn.items()}
        return {
            "model": self.model,
            "dataset": self.experiment.dataset,
            **({"protocol": protocol} if protocol else {}),
            "rows": len(test),
            "faulty": int(test.faulty.sum()),
            "repeats": len(self.scores),
            **{name: round(float(values[0]), 4) for name, values in self.drawn.items()},
            "intervals": {name: ends.tolist() for name, ends in intervals.items()},
            **self.extra,
        }


def grouped(results: Iterable[Result]) -> dict[tuple[str, str], list[Result]]:
    """By data set and protocol, in order."""
    groups: dict[tuple[str, str], list[Result]] = {}
    for result in results:
        groups.setdefault(result.group, []).append(result)
    return groups


def evaluate(experiments: Sequence[Experiment], outcomes: Mapping[bytes, Outcome]) -> list[Result]:
    groups = grouped(_result(experiment, outcomes) for experiment in experiments)
    for results in groups.values():
        first = results[0].experiment
        results += _trivial(first)
        weights = resampling(first.units, _DRAWS)
        for result in results:
            _measure(result, weights)
        _compare(results)
    return [result for results in groups.values() for result in results]


def means(results: Sequence[Result]) -> list[dict[str, Any]]:
    """For each model and protocol, the mean over data sets, and Wilcoxon's test of its AUC against the first's."""
    by_model: dict[tuple[str, str], list[Result]] = {}
    for result in results:
        by_model.setdefault((result.experiment.protocol, result.model), []).append(result)
    reference = {result.group: result for result in reversed(results)}
    rows = []
    for (protocol, model), found in by_model.items():
        row: dict[str, Any] = {"model": model, **({"protocol": protocol} if protocol else {}), "datasets": len(found)}
        for name in found[0].drawn:
            if all(name in each.drawn for each in found):
                row[name] = round(fmean(each.drawn[name][0] for each in found), 4)
        for name in ("train_seconds", "test_seconds") if not found[0].trivial else ():
            row[name] = round(fmean(each.extra[name] for each in found), 3)
        differences = [each.drawn["auc"][0] - reference[each.group].drawn["auc"][0] for each in found]
        if len(found) >= _LEAST_DATASETS and any(differences):
            row["p_auc"] = round(float(wilcoxon(differences).pvalue), 4)
        rows.append(row)
    return rows


def _result(experiment: Experiment, outcomes: Mapping[bytes, Outcome]) -> Result:
    repeats = [[outcomes[job.key] for job in jobs] for jobs in experiment.repeats]
    fits = [outcome for repeat in repeats for outcome in repeat]
    # A network that diverged has predicted nothing.
    scores = [np.nan_to_num(np.concatenate([outcome.chances for outcome in repeat]), nan=0.0) for repeat in repeats]
    extra: dict[str, Any] = {
        "train_seconds": round(fmean(outcome.train_seconds for outcome in fits), 3),
        "test_seconds": round(fmean(outcome.test_seconds for outcome in fits), 3),
        "device": ", ".join(sorted({outcome.device for outcome in fits})),
    }
    if fits[0].chosen:
        extra["chosen"] = [outcome.chosen for outcome in fits]
    return Result(experiment.model, experiment, scores, [chances >= 0.5 for chances in scores], extra=extra)


def _trivial(experiment: Experiment) -> Iterator[Result]:
    """Rules that need no model. Those by size flag the half of the test rows on their side of the median."""
    loc, everything = experiment.test.loc, np.ones(len(experiment.test), bool)
    yield Result("all-buggy", experiment, [everything.astype(float)], [everything], trivial=True)
    if loc is not None:
        yield Result("size-only", experiment, [loc], [loc > np.median(loc)], trivial=True)
        yield Result("smallest-first", experiment, [1 / (1 + loc.clip(0))], [loc <= np.median(loc)], trivial=True)


def _measure(result: Result, weights: Array) -> None:
    test = result.experiment.test
    repeats = [
        measures(test.faulty, *each, test.loc, weights)
        for each in zip(result.scores, result.ranks, result.flagged, strict=True)
    ]
    # A draw takes repeats at random as well as rows, so an interval covers both kinds of chance.
    share = resampling(np.arange(len(repeats)), _DRAWS) / len(repeats)
    result.drawn = {name: (np.array([each[name] for each in repeats]).T * share).sum(axis=1) for name in repeats[0]}


def _compare(results: Sequence[Result]) -> None:
    """A paired bootstrap test of each AUC against the first model's, corrected for the number of comparisons."""
    first, *others = results
    chances = []
    for other in others:
        differences = (other.drawn["auc"] - first.drawn["auc"])[1:]
        chances.append(min(2 * (min((differences <= 0).sum(), (differences >= 0).sum()) + 1) / (_DRAWS + 1), 1))
    for other, chance in zip(others, false_discovery_control(chances), strict=True):
        other.extra |= {"compared_with": first.model, "p_auc": round(float(chance), 4)}
