"""The learned fix finder, and the choice between it and a team's own rule."""

import struct
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bugcast.history.commits import Commit
from bugcast.history.fix_features import REFERENCE, SHAPE, shape, words
from bugcast.history.fixes import FixRule, FixSettings, TeamFixes, could_be_fix, own_message
from bugcast.history.messages import closes_bug, declares_fix
from bugcast.model.graph import Graph, chance_of
from bugcast.model.words import Words
from bugcast.support.arrays import Floats
from bugcast.support.cache import Cache

# These are log-odds.
_RULED_OUT = -20.0
_LEAST_FOR_DECLARED_FIX = 3.0
_STEP_FOR_CLOSED_BUG = 1.5
# Only commits that cite an issue have labels to learn from. The others are more often tidying.
_STEP_FOR_NO_REFERENCE = -1.0


def fix_rule(settings: FixSettings, root: Path, finder: Graph) -> FixRule:
    """Return the team's own rule if the settings give one, and otherwise the learned finder."""
    if settings.pattern or settings.issues:
        return TeamFixes(settings, root)
    return LearnedFixes(finder)


class LearnedFixes:
    """The default rule, which judges a commit by the words of its message and the shape of its diff."""

    description = "the learned fix finder"

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.digest = graph.digest
        self.threshold = float(chance_of(graph.info.threshold))

    def chances(self, commits: Sequence[Commit], cache: Cache) -> Floats:
        keys = [self.digest + commit.name for commit in commits]
        cached = cache.get("fix", keys)
        new_commits = {key: commit for key, commit in zip(keys, commits, strict=True) if key not in cached}
        new_odds = self.log_odds(list(new_commits.values()))
        computed = {key: struct.pack("d", odds) for key, odds in zip(new_commits, new_odds, strict=True)}
        cache.put("fix", computed)
        packed_odds = cached | computed
        log_odds: Floats = np.frombuffer(b"".join(packed_odds[key] for key in keys))
        return chance_of(log_odds)

    def log_odds(self, commits: Sequence[Commit]) -> Floats:
        """Return the log-odds that each commit fixes a bug, without the cache."""
        result = np.full(len(commits), _RULED_OUT)
        candidates = [index for index, commit in enumerate(commits) if could_be_fix(commit)]
        if candidates:
            result[candidates] = self._judge([commits[index] for index in candidates])
        return result

    def _judge(self, commits: Sequence[Commit]) -> list[float]:
        messages = [own_message(commit) for commit in commits]
        shapes = np.array([shape(message, commit.edits) for message, commit in zip(messages, commits, strict=True)])
        columns = [SHAPE.index(name) for name in self._graph.info.features]
        tokens = self._graph.encode(Words.of(words(message) for message in messages))
        learned = self._graph.run(shapes[:, columns], tokens)
        return [with_habits(message, odds) for message, odds in zip(messages, learned, strict=True)]


def with_habits(message: str, learned: float) -> float:
    """Adjust the learned log-odds for what the conventions of a forge say outright."""
    if declares_fix(message):
        return max(learned, _LEAST_FOR_DECLARED_FIX)
    if closes_bug(message):
        return learned + _STEP_FOR_CLOSED_BUG
    if REFERENCE.search(message):
        return learned
    return learned + _STEP_FOR_NO_REFERENCE
