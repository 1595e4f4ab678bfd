"""Why a score is what it is: put one topic's features at the repository's median, and see how far the score falls."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from bugcast.scoring.scorer import Scorer, Scores
from bugcast.scoring.topics import ITS_FILE, TOPICS, Subject
from bugcast.support.arrays import Floats, Ints

MOST_REASONS = 3

_LEAST_FACTOR = 1.03
_ROWS_AT_ONCE = 2048
_EITHER_WAY = np.array([bool(topic.tell_of_file) for topic in TOPICS])


@dataclass(frozen=True)
class Reason:
    text: str
    factor: float  # the risk, over what it would be if this were typical of the repository


class Explainer:
    def __init__(self, scorer: Scorer) -> None:
        self._scorer, self._graph, self._median = scorer, scorer.graph, scorer.calibration.peers.median
        self._covers = _covers(tuple(self._graph.info.features))

    def of_units(self, scores: Scores, rows: Sequence[int], most: int = MOST_REASONS) -> list[list[Reason]]:
        found = []
        for row, factors in zip(rows, self._factors(scores, np.array(rows, np.int64)), strict=True):
            subject = Subject(self._scorer, scores, row)
            reasons: dict[str, Reason] = {}
            moved = [(TOPICS[number], factors[number], number) for number in _strongest_first(factors)]
            for name in dict.fromkeys(topic.name for topic, _, _ in moved):
                # A unit's own fixes come before its file's in the table, and say more.
                for topic, factor, _ in sorted((each for each in moved if each[0].name == name), key=itemgetter(2)):
                    if text := topic.tell(subject):
                        _add(reasons, name, Reason(text, factor))
                        break
                if len(reasons) == most:
                    break
            found.append(_own_first(reasons))
        return found

    def of_files(self, scores: Scores, files: Sequence[int], most: int = MOST_REASONS) -> list[list[Reason]]:
        starts = scores.rows.starts
        spans = [np.arange(starts[file], starts[file + 1]) for file in files]
        factors = self._factors(scores, np.concatenate([np.zeros(0, np.int64), *spans]))
        parts = np.split(factors, np.cumsum([len(span) for span in spans]))
        return [self._of_file(scores, span, part, most) for span, part in zip(spans, parts, strict=False)]

    def _of_file(self, scores: Scores, rows: Ints, factors: Floats, most: int) -> list[Reason]:
        risk = scores.rate[rows] * scores.loc[rows]
        if not risk.any():
            return []
        without = risk[:, None] / factors
        overall = risk.sum() / without.sum(axis=0)
        reasons: dict[str, Reason] = {}
        for number in _strongest_first(overall):
            topic = TOPICS[number]
            if topic.name in reasons:
                continue
            subject = Subject(self._scorer, scores, int(rows[np.argmax(risk - without[:, number])]))
            if topic.tell_of_file:
                text = topic.tell_of_file(subject)
            else:
                method = scores.rows.methods[subject.row]
                text = f"{method.simple_name}: {fact}" if method and (fact := topic.tell(subject)) else ""
            if text:
                _add(reasons, topic.name, Reason(text, overall[number]))
                if len(reasons) == most:
                    break
        return _own_first(reasons)

    def _factors(self, scores: Scores, rows: Ints) -> Floats:
        """For each row and topic, the factor by which the topic raised the risk."""
        factors = np.ones((len(rows), len(TOPICS)))
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            inputs = scores.inputs[rows[start : start + _ROWS_AT_ONCE]]
            # A fact about shape is only ever told of a value above the median.
            above, apart = ((unusual(inputs, self._median) @ self._covers.T) for unusual in (np.greater, np.not_equal))
            asked, topic = np.nonzero(np.where(_EITHER_WAY, apart, above))
            typical, row = np.where(self._covers[topic], self._median, inputs[asked]), rows[start + asked]
            without = self._graph.run(typical, None if scores.tokens is None else scores.tokens[row])
            factors[start + asked, topic] = np.exp(scores.log_rate[row] - without)
        return factors


@cache
def _covers(features: tuple[str, ...]) -> NDArray[np.bool_]:
    """For each topic, which of the features it is about."""
    return np.array([[name in topic.features for name in features] for topic in TOPICS])


def _add(reasons: dict[str, Reason], topic: str, reason: Reason) -> None:
    """Changes that were all fixes are told as fixes, and only once."""
    if not any(reason.text.removeprefix(ITS_FILE) == told.text.removeprefix(ITS_FILE) for told in reasons.values()):
        reasons[topic] = reason


def _own_first(reasons: dict[str, Reason]) -> list[Reason]:
    """A fact about the package is the least that a reader can act on."""
    return [reasons[name] for name in sorted(reasons, key=lambda name: name == "package")]


def _strongest_first(factors: Floats) -> list[int]:
    order = np.argsort(-factors, kind="stable")
    return [int(number) for number in order[factors[order] >= _LEAST_FACTOR]]
