"""What a commit message says outright: that it is a fix, that it is other work, or neither."""

import re
from enum import Enum, auto
from functools import lru_cache

from bugcast.history import chores, languages
from bugcast.history.subjects import Subject, read_subject

# Each pattern has one group, which is the pull request's title and text. A squash can be worded as a merge is.
_SQUASHES = (
    re.compile(r"Merge pull request #\d+.*\n+([\s\S]+)"),  # GitHub
    re.compile(r"Merged in \S+ \(pull request #\d+.*\n+([\s\S]+)"),  # Bitbucket Cloud
    re.compile(r"Pull request #\d+: ([\s\S]+)"),  # Bitbucket Data Center
    re.compile(r"Merged PR \d+: ([\s\S]+)"),  # Azure
)
_MERGES = (
    *_SQUASHES,
    re.compile(r"Merge branch .*\n+([\s\S]+)\nSee merge request"),  # GitLab
    re.compile(r"(?!Merge)(.*\(#\d+\)[\s\S]*)"),  # GitHub, when it is set to use the title as the subject
)

_FIX_LABEL = re.compile(r"(?:bug|hot)?[ -]?fix(?:e[sd])?|(?:fix:? ?)?bug")
_FIX_GITMOJIS = {"🐛", ":bug:", "🚑", ":ambulance:", "🩹", ":adhesive_bandage:"}
_OTHER_GITMOJIS = {
    *("✨", ":sparkles:", "♻", ":recycle:", "🎨", ":art:", "📝", ":memo:", "✅", ":white_check_mark:"),
    *("⬆", ":arrow_up:", "✏", ":pencil2:", "💚", ":green_heart:", "🚨", ":rotating_light:", "⚡", ":zap:"),
}
# These are the other types of Conventional Commits.
_OTHER_TYPES = {"feat", "doc", "docs", "test", "tests", "chore", "build", "ci", "style", "refactor", "perf"}
# Teams use these loosely, so a subject that goes on to say "fix" or "crash" may still be one.
_OTHER_LABELS = {
    *("feat", "feature", "enhancement", "improve", "improvement", "optimize", "optimization"),
    *("refactor", "refactoring", "cleanup", "chore", "doc", "docs"),
}
# With one of these as its scope, a fix is not a fix of the product.
_CHORE_LABELS = {"doc", "docs", "javadoc", "typo", "typos", "test", "tests", "build", "ci", "lint", "checkstyle"}
_DEPENDENCY_LABELS = {"deps", "deps-dev", "snyk"}

_FIX_WORD = re.compile(r"\b(?:(?:bug)?fix(?:e[sd])?|bugs?|npe|crash(?:es)?|deadlock|leak)\b", re.IGNORECASE)
_FIXES_ISSUE = re.compile(r"\bfix(?:e[sd])?:?\s+\[?(?:[\w./-]*#|gh-|\S+/issues/)\d+", re.IGNORECASE)
_FIX_VERB = re.compile(r"fix(?:e[sd])? ", re.IGNORECASE)
_FAULT_OR_PULL_REQUEST = re.compile(
    r"\b(?:bugs?|npe|crash(?:es)?|deadlock|leak|regression|wrong|incorrect)\b|exception\b|\(#\d+\)$", re.IGNORECASE
)
_FEATURE_VERB = re.compile(r"\W*(?:add|allow|support|implement|introduce|provide|expose|deprecate)", re.IGNORECASE)


class Claim(Enum):
    """What a subject says of its commit."""

    DECLARED_FIX = auto()  # It is labelled as a fix, as by `fix:`, `[Bug]` or a gitmoji.
    FIX_IN_OTHER_LANGUAGE = auto()
    OTHER_WORK = auto()  # It is a feature, tidying or a chore.
    NOTHING = auto()


def pull_request_text(merge_message: str) -> str:
    """Return the title and text of the pull request that a merge names, or "" if it names none."""
    return _first_group(_MERGES, merge_message)


def without_squash_prefix(message: str) -> str:
    """Return the message without what a forge puts before the title of a squashed pull request."""
    return _first_group(_SQUASHES, message) or message


def closes_bug(message: str) -> bool:
    """Tell whether the message says "Fixes #12" or the like, and does not begin as a new feature does."""
    return bool(_FIXES_ISSUE.search(message)) and not _FEATURE_VERB.match(message)


def reads_as_real_fix(message: str) -> bool:
    """Tell whether the subject begins with "Fix", and either names a fault or is the title of a pull request.

    Other subjects that begin so are often small corrections of work in progress.
    """
    description = read_subject(message).description
    return bool(_FIX_VERB.match(description) and _FAULT_OR_PULL_REQUEST.search(description))


def says_fix(subject: str) -> bool:
    return bool(_FIX_WORD.search(subject))


def claim_of(message: str) -> Claim:
    """Tell what the subject of a message says of its commit."""
    return _claim_of_line(message.partition("\n")[0])


@lru_cache(maxsize=50_000)  # The finder asks twice: to choose its candidates, and to weigh them.
def _claim_of_line(first_line: str) -> Claim:
    subject = read_subject(first_line)
    if not _DEPENDENCY_LABELS.isdisjoint(subject.labels) or chores.updates_dependency(subject.description):
        return Claim.OTHER_WORK
    if _declares_fix(subject):
        return Claim.OTHER_WORK if _declared_fix_is_chore(subject) else Claim.DECLARED_FIX
    if _declares_other_work(subject) or chores.tells_of_chore(subject.description):
        return Claim.OTHER_WORK
    if languages.tells_of_fix(subject.description):
        return Claim.FIX_IN_OTHER_LANGUAGE
    if languages.tells_of_other_work(subject.description):
        return Claim.OTHER_WORK
    return Claim.NOTHING


def _declares_fix(subject: Subject) -> bool:
    if any(_FIX_LABEL.fullmatch(label) or languages.tells_of_fix(label) for label in subject.labels):
        return True
    return not _FIX_GITMOJIS.isdisjoint(subject.gitmojis) and _OTHER_TYPES.isdisjoint(subject.types)


def _declared_fix_is_chore(subject: Subject) -> bool:
    """Take the author's word for a fix, unless the rest leaves no doubt that the product was not at fault."""
    return (
        not _CHORE_LABELS.isdisjoint(subject.labels)
        or chores.is_nothing_but_chore(subject.description)
        or languages.names_only_chore(subject.description)
    )


def _declares_other_work(subject: Subject) -> bool:
    if not _OTHER_TYPES.isdisjoint(subject.types) or not _OTHER_GITMOJIS.isdisjoint(subject.gitmojis):
        return True
    if _OTHER_LABELS.isdisjoint(subject.labels):
        return False
    return not _FIX_WORD.search(subject.description) and not languages.tells_of_fix(subject.description)


def _first_group(patterns: tuple[re.Pattern[str], ...], message: str) -> str:
    for pattern in patterns:
        if match := pattern.match(message):
            return match[1].strip()
    return ""
