"""Which commits are bug fixes: the learned finder, or the team's own rule."""

import hashlib
import re
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from bugcast.history.commits import Commit
from bugcast.history.fix_features import REFERENCE, SHAPE, is_production, shape, words
from bugcast.history.tracker import mentioned_keys, read_bug_keys
from bugcast.model.graph import Graph, chance_of
from bugcast.model.words import Words
from bugcast.project.settings import Fixes
from bugcast.support.arrays import Floats
from bugcast.support.cache import Cache

_MERGE_TITLES = re.compile(
    r"Merge(?:d in \S+ \(| )pull request #\d+.*\n+(?P<forge>[\s\S]+)|Merged PR \d+: (?P<azure>[\s\S]+)"
    r"|Merge branch .*\n+(?P<gitlab>[\s\S]+)\nSee merge request|(?!Merge)(?P<plain>.*\(#\d+\)[\s\S]*)"
)
_PREFIX = r"^(?:\W*[A-Z][A-Z0-9]+-\d+\W*)?"
_SAYS_FIX = re.compile(_PREFIX + r"(?i:(?:bug|hot)?fix)(?:\([^)]*\))?!?:")
_SAYS_OTHER = re.compile(_PREFIX + r"(?:feat|docs?|tests?|chore|build|ci|style|refactor|perf)(?:\([^)]*\))?!?:")
_CHORES = (
    r"(?:typos?|(?:mis)?spellings?|grammar|javadocs?|docs?|documentation|checkstyle|code ?style|indentation|lint|ci"
    r"|licen[sc]e headers?|(?:compiler|deprecation|unchecked) warnings?|(?:build|compile|compilation|tests?)"
    r"(?: (?:errors?|failures?|breaks?|breakage|issues?|cases?))?|warnings?|comments?|formatting|imports?)"
)
# The chore must be what is fixed: "Fix the build on JDK 11", but not "Fix build() returning null".
_CHORE = re.compile(
    r"\btypos?\b|\bflaky\b|\bfix\w*\(" + _CHORES + r"\)|\b(?:fix\w*|correct\w*):? "
    r"(?:(?:a|an|the|some|few|minor|small|broken|failing|unit|integration|maven|gradle|more) )*"
    + _CHORES
    + r"(?:\s*$|[.,:;] |\.$| [(#-]| (?:in|on|for|of|with|after|and|under)\b)",
    re.IGNORECASE,
)
_CLOSES = re.compile(r"\bfix(?:e[sd])?:?\s+\[?(?:[\w./-]*#|gh-|\S+/issues/)\d+", re.IGNORECASE)
_FEATURE = re.compile(r"\W*(?:add|allow|support|implement|introduce|provide|expose|deprecate)", re.IGNORECASE)

# Steps in log-odds. Only commits that cite an issue have labels to learn from; the others are more often tidying.
_WITHOUT_REFERENCE, _CLOSES_AN_ISSUE, _DECLARED, _NEVER = -1.0, 1.5, 3.0, -20.0


class FixRule(Protocol):
    description: str
    digest: bytes  # differs if any answer could
    threshold: float

    def chances(self, commits: Sequence[Commit], cache: Cache) -> Floats:
        """For each commit the chance that it fixes a bug; for a merge, that its pull request does."""


def own_message(commit: Commit) -> str:
    """For a merge, the title and text of its pull request, if it has one."""
    if len(commit.parents) < 2:
        return commit.message
    found = _MERGE_TITLES.match(commit.message)
    return found[found.lastgroup or 0].strip() if found else ""


def could_be_fix(commit: Commit) -> bool:
    message = own_message(commit)
    subject = message.partition("\n")[0]
    changes_code = any(edit.hunks and edit.old_path and is_production(edit) for edit in commit.edits)
    return bool(message) and changes_code and not _SAYS_OTHER.match(subject) and not _CHORE.search(subject)


class LearnedFixes:
    description = "the learned fix finder"

    def __init__(self, graph: Graph) -> None:
        self._graph, self.digest = graph, graph.digest
        self.threshold = float(chance_of(graph.info.threshold))

    def chances(self, commits: Sequence[Commit], cache: Cache) -> Floats:
        keys = [self._graph.digest + commit.name for commit in commits]
        known = cache.get("fix", keys)
        new = {key: commit for key, commit in zip(keys, commits, strict=True) if key not in known}
        made = dict(zip(new, (struct.pack("d", odds) for odds in self.log_odds(list(new.values()))), strict=True))
        cache.put("fix", made)
        known |= made
        odds: Floats = np.frombuffer(b"".join(known[key] for key in keys))
        return chance_of(odds)

    def log_odds(self, commits: Sequence[Commit]) -> Floats:
        result = np.full(len(commits), _NEVER)
        if asked := {at: own_message(commit) for at, commit in enumerate(commits) if could_be_fix(commit)}:
            shapes = np.array([shape(message, commits[at].edits) for at, message in asked.items()])
            columns = [SHAPE.index(name) for name in self._graph.info.features]
            learned = self._graph.run(shapes[:, columns], self._graph.encode(Words.of(map(words, asked.values()))))
            result[list(asked)] = list(map(with_habits, asked.values(), learned))
        return result


def with_habits(message: str, learned: float) -> float:
    """Adjust the learned log-odds for what the conventions of a forge say outright."""
    if _SAYS_FIX.match(message):
        return max(learned, _DECLARED)
    if _CLOSES.search(message) and not _FEATURE.match(message):
        return learned + _CLOSES_AN_ISSUE
    return learned if REFERENCE.search(message) else learned + _WITHOUT_REFERENCE


class TeamFixes:
    threshold = 0.5

    def __init__(self, settings: Fixes, root: Path) -> None:
        self._pattern = re.compile(settings.pattern, re.MULTILINE) if settings.pattern else None
        self._keys = read_bug_keys(root / settings.issues) if settings.issues else frozenset()
        self.digest = hashlib.sha256(repr((settings.pattern, sorted(self._keys))).encode()).digest()[:8]
        parts = [
            self._pattern and f"the pattern {settings.pattern}",
            self._keys and f"the bug keys in {settings.issues}",
        ]
        self.description = " and ".join(part for part in parts if isinstance(part, str))

    def chances(self, commits: Sequence[Commit], cache: Cache) -> Floats:
        return np.array([bool(commit.edits) and self._is_fix(commit) for commit in commits], np.float64)

    def _is_fix(self, commit: Commit) -> bool:
        message = own_message(commit)
        return bool(self._pattern and self._pattern.search(message)) or bool(self._keys & mentioned_keys(message))


def fix_rule(settings: Fixes, root: Path, finder: Graph) -> FixRule:
    return TeamFixes(settings, root) if settings.pattern or settings.issues else LearnedFixes(finder)
