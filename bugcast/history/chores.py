"""English subjects that tell of a chore: a typo, a test, the build or a dependency's new version."""

import re

# The patterns are compiled on first use, and kept, by `re` itself: most runs judge no new commit.

# No product is about these.
_SURE_CHORE = (
    r"(?:typos?|misspellings?|spelling (?:errors?|mistakes?)|javadocs?|code ?(?:style|smells?)"
    r"|(?:check ?style|spotless|pmd|sonar|findbugs|spotbugs)(?: (?:errors?|issues?|violations?|warnings?))?"
    r"|licen[sc]e headers?|(?:compiler|deprecation|unchecked) warnings?|merge conflicts?"
    r"|(?:unit|integration|flaky|failing|broken) tests?|(?:build|compile|compilation|test) (?:errors?|failures?))"
)
# These are chores unless the author has declared a fix.
_LIKELY_CHORE = (
    r"(?:spellings?|docs?|documentation|lint|ci|warnings?"
    r"|(?:build|compile|compilation|tests?)(?: (?:errors?|failures?|breaks?|breakage|issues?|cases?))?)"
)
# Many products are about these, and tidying them changes no code anyway. They count only if nothing follows.
_POSSIBLE_CHORE = r"(?:comments?|imports?|formatting|indentation|grammar)"
_NAMED_TEST = r"(?:\S+(?-i:Tests?|IT)|\w+ (?:unit |integration )?tests)"

_FIX_VERB = r"\b(?:fix(?:e[sd]|ing|up)?|correct(?:s|ed|ing)?):? "
_FILLERS = r"(?:(?:a|an|the|some|few|minor|small|broken|failing|unused|unit|integration|maven|gradle|more) )*"
_END_OF_SUBJECT = r"(?:[ .]|\(#\d+\))*$"
# The chore must be what is fixed: "Fix the build on JDK 11", but not "Fix build() returning null".
_END_OF_PHRASE = r"(?:\s*$|[.,:;] |\.$| [(#-]| (?:in|on|at|for|of|with|after|and|under)\b)"

_CHORE = (
    r"\btypos?\b|\bflaky\b.*(?:test|\bci\b|\bbuild|(?-i:IT\b))|test.*\bflaky\b"
    rf"|{_FIX_VERB}{_FILLERS}(?:{_SURE_CHORE}|{_LIKELY_CHORE}){_END_OF_PHRASE}"
    rf"|^{_FIX_VERB}{_FILLERS}{_NAMED_TEST}{_END_OF_SUBJECT}"
    rf"|{_FIX_VERB}{_FILLERS}{_POSSIBLE_CHORE}{_END_OF_SUBJECT}"
)
_NOTHING_BUT_CHORE = (
    rf"(?:{_FIX_VERB})?{_FILLERS}(?:"
    rf"{_SURE_CHORE}{_END_OF_PHRASE}"
    rf"|(?:\S+ ){{1,3}}typos?(?: in\b|{_END_OF_SUBJECT})"
    r"|flaky \S*test"
    rf"|(?:{_NAMED_TEST}|{_LIKELY_CHORE}|{_POSSIBLE_CHORE}){_END_OF_SUBJECT})"
)
# A typo that crashes the program is a bug.
_HARM = r"\b(?:crash\w*|npe|nullpointerexception|deadlocks?|typos?\b.* (?:caus(?:e[sd]|ing)|leads? to|broke|breaks))\b"

_DEPENDENCY_UPDATE = (
    r"(?:bump|upgrade) \S+ from v?\d+\.\S+ to v?\d|update (?:dependency|plugin) \S+ to v?\d"
    r"|(?:bump|upgrade|update) (?:the \S+ group\b|(?:all )?(?:non-major )?dependencies\b)"
)


def tells_of_chore(description: str) -> bool:
    """Tell whether a subject that declares no fix mends a typo, a test, the build or the like."""
    if not re.search(_CHORE, description, re.IGNORECASE):
        return False
    return not _tells_of_harm(description)


def is_nothing_but_chore(description: str) -> bool:
    """Tell whether what follows `fix:` leaves no doubt that it is a chore, as "typo in a name" does."""
    if not re.match(_NOTHING_BUT_CHORE, description, re.IGNORECASE):
        return False
    return not _tells_of_harm(description)


def updates_dependency(description: str) -> bool:
    """Tell whether the subject is worded as Dependabot, Renovate and Snyk word theirs."""
    return bool(re.match(_DEPENDENCY_UPDATE, description, re.IGNORECASE))


def _tells_of_harm(description: str) -> bool:
    return bool(re.search(_HARM, description, re.IGNORECASE)) and "test" not in description.lower()
