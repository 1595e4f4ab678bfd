"""The learned fix finder, and the choice between it and a team's own rule."""

import struct
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bugcast.history.commits import Commit
from bugcast.history.fix_features import REFERENCE, SHAPE, shape, words
from bugcast.history.fixes import AmendedFixes, FixRule, FixSettings, TeamFixes, could_be_fix, own_message, rule_digest
from bugcast.history.messages import Claim, claim_of, closes_bug, reads_as_real_fix
from bugcast.model.graph import Graph, chance_of
from bugcast.model.words import Words
from bugcast.support.arrays import Floats
from bugcast.support.cache import Cache
from bugcast.support.text import count

_LONG_HISTORY = 50  # A project with this many commits has surely fixed a bug.

# These are log-odds.
_RULED_OUT = -20.0
_LEAST_FOR_DECLARED_FIX = 3.0
_LEAST_FOR_OTHER_LANGUAGE = 1.0
_STEP_FOR_CLOSED_BUG = 1.5
# Only commits that cite an issue have labels to learn from. The others are more often tidying.
_STEP_FOR_NO_REFERENCE = -1.0


def fix_rule(settings: FixSettings, root: Path, finder: Graph) -> FixRule:
    """Return the team's own rule if the settings give one, and otherwise the learned finder, with any amendments."""
    rule: FixRule = TeamFixes(settings, root) if settings.replaces_finder else LearnedFixes(finder)
    return AmendedFixes(rule, settings) if settings.amends_rule else rule


class LearnedFixes:
    """The default rule, which judges a commit by the words of its message and the shape of its diff."""

    description = "the learned fix finder"

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.digest = rule_digest(graph.digest)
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

    def warning(self, fixes: int, commits: int, chances: Floats | None = None) -> str:
        if fixes or commits < _LONG_HISTORY:
            return ""
        return (
            f"None of the {count(commits, 'commit')} that changed Java reads as a bug fix, so the risks rest on no"
            " past fixes. Say how your fixes are marked, with `pattern` or `issues` under [fixes] in .bugcast.toml."
        )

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
    """Adjust the learned log-odds for what the message says outright."""
    claim = claim_of(message)
    if claim is Claim.DECLARED_FIX:
        return max(learned, _LEAST_FOR_DECLARED_FIX)
    if claim is Claim.FIX_IN_OTHER_LANGUAGE:
        return max(learned, _LEAST_FOR_OTHER_LANGUAGE)
    if closes_bug(message):
        return learned + _STEP_FOR_CLOSED_BUG
    if REFERENCE.search(message) or reads_as_real_fix(message):
        return learned
    return learned + _STEP_FOR_NO_REFERENCE
