"""What a rule for finding bug fixes is, and the rule that a team writes itself.

The default rule is the learned fix finder, in `bugcast.model.fix_finder`.
"""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Protocol

import numpy as np
from msgspec import Meta, Struct

from bugcast.history.commits import Commit
from bugcast.history.fix_features import is_production
from bugcast.history.messages import is_chore, pull_request_text
from bugcast.history.tracker import mentioned_keys, read_bug_keys
from bugcast.support.arrays import Floats
from bugcast.support.cache import Cache


class FixSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The `[fixes]` table of the settings file."""

    pattern: Annotated[str, Meta(min_length=1)] | None = None
    issues: str | None = None


class FixRule(Protocol):
    """A way to tell which commits are bug fixes."""

    description: str
    digest: bytes  # Two rules that could give different answers have different digests.
    threshold: float  # A commit whose chance reaches this is a fix.

    def chances(self, commits: Sequence[Commit], cache: Cache) -> Floats:
        """Return the chance that each commit fixes a bug. For a merge, that is the chance for its pull request."""


def own_message(commit: Commit) -> str:
    """Return the commit's message. For a merge, return the title and text of its pull request, or "" if it has none."""
    is_merge = len(commit.parents) > 1
    return pull_request_text(commit.message) if is_merge else commit.message


def could_be_fix(commit: Commit) -> bool:
    """Tell whether the commit changes existing production code, and has a message that does not describe a chore."""
    changes_code = any(edit.hunks and edit.old_path and is_production(edit) for edit in commit.edits)
    if not changes_code:
        return False
    message = own_message(commit)
    return bool(message) and not is_chore(message)


class TeamFixes:
    """A team's own rule: a commit is a fix if its message matches the pattern or mentions a bug's key."""

    threshold = 0.5

    def __init__(self, settings: FixSettings, root: Path) -> None:
        self._pattern = re.compile(settings.pattern, re.MULTILINE) if settings.pattern else None
        self._bug_keys = read_bug_keys(root / settings.issues) if settings.issues else frozenset()
        self.digest = hashlib.sha256(repr((settings.pattern, sorted(self._bug_keys))).encode()).digest()[:8]
        sources = []
        if settings.pattern:
            sources.append(f"the pattern {settings.pattern}")
        if settings.issues:
            sources.append(f"the bug keys in {settings.issues}")
        self.description = " and ".join(sources)

    def chances(self, commits: Sequence[Commit], cache: Cache) -> Floats:
        return np.array([self._is_fix(commit) for commit in commits], np.float64)

    def _is_fix(self, commit: Commit) -> bool:
        if not commit.edits:
            return False
        message = own_message(commit)
        if self._pattern and self._pattern.search(message):
            return True
        return not self._bug_keys.isdisjoint(mentioned_keys(message))
