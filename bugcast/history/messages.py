"""What a commit message says outright: that it is a fix or a chore, or that it closes an issue."""

import re

# Each pattern has one group, which is the pull request's title and text.
_PULL_REQUEST_MERGES = (
    re.compile(r"Merge(?:d in \S+ \(| )pull request #\d+.*\n+([\s\S]+)"),  # GitHub and Bitbucket
    re.compile(r"Merged PR \d+: ([\s\S]+)"),  # Azure
    re.compile(r"Merge branch .*\n+([\s\S]+)\nSee merge request"),  # GitLab
    re.compile(r"(?!Merge)(.*\(#\d+\)[\s\S]*)"),  # GitHub, when it is set to use the title as the subject
)

# A conventional commit begins `type(scope)!:`, perhaps after a tracker's key.
_TRACKER_KEY = r"^(?:\W*[A-Z][A-Z0-9]+-\d+\W*)?"
_SCOPE_AND_COLON = r"(?:\([^)]*\))?!?:"
_FIX_TYPE = re.compile(_TRACKER_KEY + r"(?i:(?:bug|hot)?fix)" + _SCOPE_AND_COLON)
_OTHER_TYPE = re.compile(_TRACKER_KEY + r"(?:feat|docs?|tests?|chore|build|ci|style|refactor|perf)" + _SCOPE_AND_COLON)

_CHORE_NOUN = (
    r"(?:typos?|(?:mis)?spellings?|grammar|javadocs?|docs?|documentation|checkstyle|code ?style|indentation|lint|ci"
    r"|licen[sc]e headers?|(?:compiler|deprecation|unchecked) warnings?|(?:build|compile|compilation|tests?)"
    r"(?: (?:errors?|failures?|breaks?|breakage|issues?|cases?))?|warnings?|comments?|formatting|imports?)"
)
_FILLER_WORDS = r"(?:(?:a|an|the|some|few|minor|small|broken|failing|unit|integration|maven|gradle|more) )*"
_END_OF_PHRASE = r"(?:\s*$|[.,:;] |\.$| [(#-]| (?:in|on|for|of|with|after|and|under)\b)"
# The chore must be what is fixed: "Fix the build on JDK 11", but not "Fix build() returning null".
_CHORE = re.compile(
    rf"\btypos?\b|\bflaky\b|\bfix\w*\({_CHORE_NOUN}\)"
    rf"|\b(?:fix\w*|correct\w*):? {_FILLER_WORDS}{_CHORE_NOUN}{_END_OF_PHRASE}",
    re.IGNORECASE,
)

_FIXES_ISSUE = re.compile(r"\bfix(?:e[sd])?:?\s+\[?(?:[\w./-]*#|gh-|\S+/issues/)\d+", re.IGNORECASE)
_FEATURE_VERB = re.compile(r"\W*(?:add|allow|support|implement|introduce|provide|expose|deprecate)", re.IGNORECASE)


def pull_request_text(merge_message: str) -> str:
    """Return the title and text of the pull request that a merge names, or "" if it names none."""
    for pattern in _PULL_REQUEST_MERGES:
        if match := pattern.match(merge_message):
            return match[1].strip()
    return ""


def declares_fix(message: str) -> bool:
    """Tell whether the message is a conventional commit of the type `fix`."""
    return bool(_FIX_TYPE.match(message))


def is_chore(message: str) -> bool:
    """Tell whether the subject declares another type than `fix`, or mends a typo, a test, the build or the like."""
    subject = message.partition("\n")[0]
    return bool(_OTHER_TYPE.match(subject) or _CHORE.search(subject))


def closes_bug(message: str) -> bool:
    """Tell whether the message says "Fixes #12" or the like, and does not begin as a new feature does."""
    return bool(_FIXES_ISSUE.search(message)) and not _FEATURE_VERB.match(message)
