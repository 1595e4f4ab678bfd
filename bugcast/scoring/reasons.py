"""Finding out why a score is what it is.

The features of one topic are put at the repository's median, and the row is scored again. The topics whose removal
lowers the score most are the reasons.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from bugcast.results.explanation import Reason
from bugcast.scoring.facts import Facts
from bugcast.scoring.scores import Scores
from bugcast.scoring.topics import ITS_FILE, TOPICS
from bugcast.support.arrays import Flags, Floats, Ints

MOST_REASONS = 3
EVERY_REASON = len(TOPICS)

_LEAST_FACTOR = 1.03
_ROWS_AT_ONCE = 2048
# A fact about a method's shape is only ever told of a value above the median. The other topics can go either way.
_GOES_EITHER_WAY = np.array([bool(topic.tell_of_file) for topic in TOPICS])


def method_reasons(scores: Scores, rows: Sequence[int], most: int = MOST_REASONS) -> list[list[Reason]]:
    """Return the reasons of each row, strongest first."""
    factors = _factors(scores, np.array(rows, np.int64))
    return [_of_method(Facts(scores, row), of_row, most) for row, of_row in zip(rows, factors, strict=True)]


def file_reasons(scores: Scores, file_indexes: Sequence[int], most: int = MOST_REASONS) -> list[list[Reason]]:
    """Return the reasons of each file, strongest first."""
    starts = scores.rows.starts
    rows_of_files = [np.arange(starts[index], starts[index + 1]) for index in file_indexes]
    factors = _factors(scores, np.concatenate([np.zeros(0, np.int64), *rows_of_files]))
    factors_of_files = np.split(factors, np.cumsum([len(rows) for rows in rows_of_files]))
    return [_of_file(scores, rows, part, most) for rows, part in zip(rows_of_files, factors_of_files, strict=False)]


def _of_method(facts: Facts, factors: Floats, most: int) -> list[Reason]:
    # Two topics may share a name, for the method's own fixes and for its file's. The earlier in `TOPICS` says more.
    topics_by_name: dict[str, list[int]] = {}
    for index in _strongest_first(factors):
        topics_by_name.setdefault(TOPICS[index].name, []).append(index)
    reasons: dict[str, Reason] = {}
    for name, indexes in topics_by_name.items():
        for index in sorted(indexes):
            if text := TOPICS[index].tell(facts):
                _add_unless_told(reasons, name, Reason(text, float(factors[index])))
                break
        if len(reasons) == most:
            break
    return _package_last(reasons)


def _of_file(scores: Scores, rows: Ints, factors: Floats, most: int) -> list[Reason]:
    risk = scores.risk[rows]
    if not risk.any():
        return []
    risk_without_topic = risk[:, None] / factors
    file_factors = risk.sum() / risk_without_topic.sum(axis=0)
    reasons: dict[str, Reason] = {}
    for index in _strongest_first(file_factors):
        topic = TOPICS[index]
        if topic.name in reasons:
            continue
        most_raised_row = int(rows[np.argmax(risk - risk_without_topic[:, index])])
        if text := topic.tell_for_file(Facts(scores, most_raised_row)):
            _add_unless_told(reasons, topic.name, Reason(text, float(file_factors[index])))
        if len(reasons) == most:
            break
    return _package_last(reasons)


def _factors(scores: Scores, rows: Ints) -> Floats:
    """Return, for each row and topic, the factor by which the topic raised the row's risk."""
    prediction, peers = scores.prediction, scores.calibration.peers
    is_in_topic = _features_of_topics(tuple(prediction.feature_names))
    factors = np.ones((len(rows), len(TOPICS)))
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        inputs = prediction.inputs[rows[start : start + _ROWS_AT_ONCE]]
        is_above_median = (inputs > peers.median) @ is_in_topic.T
        is_off_median = (inputs != peers.median) @ is_in_topic.T
        asked, topic = np.nonzero(np.where(_GOES_EITHER_WAY, is_off_median, is_above_median))
        without_topic = np.where(is_in_topic[topic], peers.median, inputs[asked])
        factors[start + asked, topic] = prediction.factors_over(rows[start + asked], without_topic)
    return factors


@cache
def _features_of_topics(features: tuple[str, ...]) -> Flags:
    """Tell, for each topic, which of these features it is about."""
    return np.array([[name in topic.features for name in features] for topic in TOPICS])


def _strongest_first(factors: Floats) -> list[int]:
    order = np.argsort(-factors, kind="stable")
    return [int(index) for index in order[factors[order] >= _LEAST_FACTOR]]


def _add_unless_told(reasons: dict[str, Reason], topic: str, reason: Reason) -> None:
    """Changes that were all fixes are told as fixes, so two topics can give the same sentence."""
    fact = reason.text.removeprefix(ITS_FILE)
    if all(fact != told.text.removeprefix(ITS_FILE) for told in reasons.values()):
        reasons[topic] = reason


def _package_last(reasons: dict[str, Reason]) -> list[Reason]:
    """A fact about the package is the one that a reader can do least about."""
    return [reasons[name] for name in sorted(reasons, key=lambda name: name == "package")]
