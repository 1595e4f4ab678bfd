"""What a rule for finding bug fixes is, and the rules that a team writes itself.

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
from bugcast.history.messages import Claim, claim_of, pull_request_text, without_squash_prefix
from bugcast.history.tracker import mentioned_keys, read_bug_keys
from bugcast.support.arrays import Floats
from bugcast.support.cache import Cache
from bugcast.support.text import count

_Pattern = Annotated[str, Meta(min_length=1)]

_RULES_VERSION = 1  # Raise this when a commit could be judged differently, so that no cached answer is used.
_COMMIT_HASH = re.compile(r"[0-9a-fA-F]{7,64}")
_DEPENDENCY_BOT = re.compile(r"\b(?:dependabot|renovate(?:[ -]?bot)?|snyk-bot|depfu|scala[ -]steward)\b", re.IGNORECASE)
_CERTAIN = 1.0  # Only a team's own word gives a commit this chance. The learned finder is never quite sure.


class FixSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The `[fixes]` table of the settings file.

    `pattern` and `issues` replace the learned finder. The others amend whichever rule is in use.
    """

    pattern: _Pattern | None = None
    issues: str | None = None
    also_pattern: _Pattern | None = None
    also_commits: tuple[str, ...] = ()
    never_pattern: _Pattern | None = None
    never_commits: tuple[str, ...] = ()

    @property
    def replaces_finder(self) -> bool:
        return bool(self.pattern or self.issues)

    @property
    def amends_rule(self) -> bool:
        return bool(self.also_pattern or self.also_commits or self.never_pattern or self.never_commits)


def fix_settings_problem(settings: FixSettings) -> str | None:
    """Say what is wrong with the settings, if anything is."""
    amending_patterns = {"also_pattern": settings.also_pattern, "never_pattern": settings.never_pattern}
    for key, pattern in {"pattern": settings.pattern, **amending_patterns}.items():
        if pattern is None:
            continue
        try:
            compiled = re.compile(pattern)
        except (re.error, OverflowError) as error:
            return f"`fixes.{key}` is not a regular expression: {error}"
        if "\b" in pattern:
            return rf"`fixes.{key}` holds a backspace: write it in 'single quotes', so that \b is a word boundary"
        if key in amending_patterns and compiled.search("") and compiled.search("any message"):
            return f"`fixes.{key}` matches every message: look for a stray `|`, `*` or `?`"
    for key, hashes in {"also_commits": settings.also_commits, "never_commits": settings.never_commits}.items():
        for text in hashes:
            if not _COMMIT_HASH.fullmatch(text):
                return f"`fixes.{key}` holds {text!r}, which is not a commit's hash of 7 or more hexadecimal digits"
    for added in _hash_prefixes(settings.also_commits):
        for vetoed in _hash_prefixes(settings.never_commits):
            if added.startswith(vetoed) or vetoed.startswith(added):
                return f"commit {added.decode()} is in both `fixes.also_commits` and `fixes.never_commits`"
    return None


class FixRule(Protocol):
    """A way to tell which commits are bug fixes."""

    description: str
    digest: bytes  # Two rules that could give different answers have different digests.
    threshold: float  # A commit whose chance reaches this is a fix.

    def chances(self, commits: Sequence[Commit], cache: Cache) -> Floats:
        """Return the chance that each commit fixes a bug. For a merge, that is the chance for its pull request."""

    def warning(self, fixes: int, commits: int, chances: Floats | None = None) -> str:
        """Say why the rule seems not to suit this history, with the remedy, or return "".

        `fixes` and `commits` count the history's fixes and its commits that changed Java. Given the `chances` of
        all its commits too, this also tells of settings that were meant to add fixes and added none.
        """


def own_message(commit: Commit) -> str:
    """Return what the author wrote. For a merge, that is the title and text of its pull request, or "" if none."""
    if len(commit.parents) > 1:
        return pull_request_text(commit.message)
    return without_squash_prefix(commit.message)


def could_be_fix(commit: Commit) -> bool:
    """Tell whether the commit changes existing production code, and neither its author nor its message rules it out."""
    changes_code = any(edit.hunks and edit.old_path and is_production(edit) for edit in commit.edits)
    if not changes_code or _DEPENDENCY_BOT.search(commit.author):
        return False
    message = own_message(commit)
    return bool(message) and claim_of(message) is not Claim.OTHER_WORK


class TeamFixes:
    """A team's own rule: a commit is a fix if its message matches the pattern or mentions a bug's key."""

    threshold = 0.5

    def __init__(self, settings: FixSettings, root: Path) -> None:
        self._pattern = _compiled(settings.pattern)
        self._bug_keys = read_bug_keys(root / settings.issues) if settings.issues else frozenset()
        self.digest = rule_digest(settings.pattern, sorted(self._bug_keys))
        sources = []
        if settings.pattern:
            sources.append(f"the pattern {settings.pattern}")
        if settings.issues:
            sources.append(f"the bug keys in {settings.issues}")
        self.description = " and ".join(sources)

    def chances(self, commits: Sequence[Commit], cache: Cache) -> Floats:
        return np.array([self._is_fix(commit) for commit in commits], np.float64)

    def warning(self, fixes: int, commits: int, chances: Floats | None = None) -> str:
        if fixes or not commits:
            return ""
        return (
            f"No commit that changed Java matches {self.description}, so the risks rest on no past fixes."
            " Correct [fixes] in .bugcast.toml, or remove it to use the learned fix finder."
        )

    def _is_fix(self, commit: Commit) -> bool:
        if not commit.edits:
            return False
        message = _searched_message(commit)
        if self._pattern and self._pattern.search(message):
            return True
        return not self._bug_keys.isdisjoint(mentioned_keys(message))


class AmendedFixes:
    """Another rule, with the commits that a team adds to it or vetoes.

    A hash overrules a pattern, and `never_pattern` overrules `also_pattern`.
    """

    def __init__(self, rule: FixRule, settings: FixSettings) -> None:
        self._rule = rule
        self._also_pattern = _compiled(settings.also_pattern)
        self._never_pattern = _compiled(settings.never_pattern)
        self._also_commits = _hash_prefixes(settings.also_commits)
        self._never_commits = _hash_prefixes(settings.never_commits)
        self._adding_keys = _keys_in_use(settings, "also_pattern", "also_commits")
        self._vetoing_keys = _keys_in_use(settings, "never_pattern", "never_commits")
        self.threshold = rule.threshold
        self.digest = rule_digest(rule.digest, settings)
        self.description = f"{rule.description}, amended by {' and '.join(self._adding_keys + self._vetoing_keys)}"

    def chances(self, commits: Sequence[Commit], cache: Cache) -> Floats:
        chances = self._rule.chances(commits, cache)
        return np.array([self._amended(commit, chance) for commit, chance in zip(commits, chances, strict=True)])

    def warning(self, fixes: int, commits: int, chances: Floats | None = None) -> str:
        warning = self._rule.warning(fixes, commits)
        if warning and self._vetoing_keys:
            return (
                f"No fix is left among the {count(commits, 'commit')} that changed Java, by {self.description},"
                " so the risks rest on no past fixes. Correct [fixes] in .bugcast.toml."
            )
        added_none = not fixes or (chances is not None and _CERTAIN not in chances)
        if self._adding_keys and commits and added_none:
            return (
                f"No commit that changed Java is made a fix by {' or '.join(self._adding_keys)}."
                " Correct or remove that under [fixes] in .bugcast.toml."
            )
        return warning

    def _amended(self, commit: Commit, chance: float) -> float:
        if not commit.edits:
            return chance
        if commit.name.startswith(self._never_commits):
            return 0.0
        if commit.name.startswith(self._also_commits):
            return _CERTAIN
        message = _searched_message(commit)
        if self._never_pattern and self._never_pattern.search(message):
            return 0.0
        if self._also_pattern and self._also_pattern.search(message):
            return _CERTAIN
        return chance


def _searched_message(commit: Commit) -> str:
    """Return the text that a team's patterns and keys are looked for in. A squash's prefix may hold a bug's key."""
    return own_message(commit) if len(commit.parents) > 1 else commit.message


def _compiled(pattern: str | None) -> re.Pattern[str] | None:
    return re.compile(pattern, re.MULTILINE) if pattern else None


def _hash_prefixes(hashes: Sequence[str]) -> tuple[bytes, ...]:
    return tuple(text.lower().encode() for text in hashes)


def _keys_in_use(settings: FixSettings, *keys: str) -> list[str]:
    return [key for key in keys if getattr(settings, key)]


def rule_digest(*parts: object) -> bytes:
    """Make a rule's digest from all that its answers depend on."""
    return hashlib.sha256(repr((_RULES_VERSION, *parts)).encode()).digest()[:8]
