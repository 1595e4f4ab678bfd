"""Finding out why a score is what it is.

A reason is a fact that is worth telling and that raised the risk. To see whether it did, the features of its topic are
put at the repository's median, and the row is scored again. Evidence is told first: fixes, then changes, then shape.
"""

from collections.abc import Iterator, Sequence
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
_KINDS_IN_ORDER = ("evidence", "shape", "surroundings")


def method_reasons(scores: Scores, rows: Sequence[int], most: int = MOST_REASONS) -> list[list[Reason]]:
    factors = _factors(scores, np.array(rows, np.int64))
    return [_of_method(scores, row, of_row, most) for row, of_row in zip(rows, factors.tolist(), strict=True)]


def file_reasons(scores: Scores, file_indexes: Sequence[int], most: int = MOST_REASONS) -> list[list[Reason]]:
    starts = scores.rows.starts
    rows_of_files = [np.arange(starts[index], starts[index + 1]) for index in file_indexes]
    factors = _factors(scores, np.concatenate([np.zeros(0, np.int64), *rows_of_files]))
    factors_of_files = np.split(factors, np.cumsum([len(rows) for rows in rows_of_files]))
    return [_of_file(scores, rows, part, most) for rows, part in zip(rows_of_files, factors_of_files, strict=False)]


def _of_method(scores: Scores, row: int, factors: list[float], most: int) -> list[Reason]:
    facts = Facts(scores, row)
    candidates = ((index, TOPICS[index].tell(facts)) for index in _in_order_of_telling(factors))
    return _first_distinct(candidates, factors, most)


def _of_file(scores: Scores, rows: Ints, factors: Floats, most: int) -> list[Reason]:
    risk = scores.risk[rows]
    if not risk.any():
        return []
    risk_from_topic = risk[:, None] * (1 - 1 / factors)
    file_factors = (risk.sum() / (risk.sum() - risk_from_topic.sum(axis=0))).tolist()

    def tell(index: int) -> str:
        most_raised_row = int(rows[np.argmax(risk_from_topic[:, index])])
        return TOPICS[index].tell_for_file(Facts(scores, most_raised_row))

    # For a file, its own history is the evidence, whichever of the two topics of that name raised its risk.
    indexes = sorted(_in_order_of_telling(file_factors), key=lambda index: _place_for_a_file(TOPICS[index].name))
    return _first_distinct(((index, tell(index)) for index in indexes), file_factors, most)


def _place_for_a_file(topic_name: str) -> int:
    return {"fixes": 0, "changes": 1}.get(topic_name, 2)


def _in_order_of_telling(factors: list[float]) -> list[int]:
    """Return the topics that raised the risk. Those on shape go by strength, and the others as listed."""

    def place(index: int) -> tuple[int, float]:
        kind = TOPICS[index].kind
        return _KINDS_IN_ORDER.index(kind), -factors[index] if kind == "shape" else index

    return sorted((index for index, factor in enumerate(factors) if factor >= _LEAST_FACTOR), key=place)


def _first_distinct(candidates: Iterator[tuple[int, str]], factors: list[float], most: int) -> list[Reason]:
    """Tell each topic and each fact once. Changes that were all fixes are told as fixes, so two topics can agree."""
    reasons: dict[str, Reason] = {}
    for index, text in candidates:
        fact = text.removeprefix(ITS_FILE)
        if fact and all(fact != told.text.removeprefix(ITS_FILE) for told in reasons.values()):
            reasons.setdefault(TOPICS[index].name, Reason(text, factors[index]))
        if len(reasons) == most:
            break
    return list(reasons.values())


def _factors(scores: Scores, rows: Ints) -> Floats:
    """Return, for each row and topic, the factor by which the topic raised the risk, or 1 if it says nothing."""
    prediction, peers = scores.prediction, scores.calibration.peers
    is_in_topic = _features_of_topics(tuple(prediction.feature_names))
    is_worth_telling = np.zeros((len(rows), len(TOPICS)), np.bool_)
    for index, topic in enumerate(TOPICS):
        if topic.gauge in prediction.columns:
            is_worth_telling[:, index] = prediction.columns[topic.gauge][rows] >= topic.least
    factors = np.ones(is_worth_telling.shape)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        asked, topic_index = np.nonzero(is_worth_telling[start : start + _ROWS_AT_ONCE])
        asked_rows = rows[start + asked]
        without_topic = np.where(is_in_topic[topic_index], peers.median, prediction.inputs[asked_rows])
        factors[start + asked, topic_index] = prediction.factors_over(asked_rows, without_topic)
    return factors


@cache
def _features_of_topics(features: tuple[str, ...]) -> Flags:
    """Tell, for each topic, which of these features it is about."""
    return np.array([[name in topic.features for name in features] for topic in TOPICS])
