"""What the fix finder sees of a commit: the words of its message and the shape of its diff."""

import os
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from bugcast.history.commits import Edit
from bugcast.java.layout import not_production

VERSION = 1  # Raise this when the words or the shape change their meaning.


class Shape(NamedTuple):
    """The shape of a commit. Model files store these names. Only the fields named for tests count test code."""

    files: int
    new_files: int
    deleted_files: int
    renamed_files: int
    added: int
    removed: int
    hunks: int
    guards: int
    declarations: int
    added_per_hunk: float
    growth: float  # This is -1 if lines were only removed, and 1 if they were only added.
    test_files: int
    new_test_files: int
    test_added: int
    test_removed: int
    subject_words: int


SHAPE = Shape._fields

# A reference is a key in a tracker, or an issue on a forge.
# `(#12)` after a subject is none: it is a pull request, which every change has.
REFERENCE = re.compile(
    r"\b(?!UTF|SHA|ISO|JDK|RFC|JSR|JEP|KIP)[A-Z][A-Z0-9]+-\d+"
    r"|(?i:\b(?:fix(?:e[sd]|ing)?|close[sd]?|resolve[sd]?|issues?|bugs?|bz)(?<!this closes)"
    r"[: ]*(?:for )?(?:#|gh-)?\d+\b)"
    r"|/issues/\d+"
    r"|show_bug\.cgi"
)
# Noise is what tells of people or of the project, and not of the change.
_NOISE = re.compile(
    r"^(?:[\w-]+-by|authors?|reviewers?|git-svn-id|change-id|piperorigin-revid):.*"  # trailers
    r"|https?://\S+"
    r"|[A-Z][A-Z0-9]+-\d+"  # keys in a tracker
    r"|(?:contributed|reviewed|patch(?:ed)?) by.*|\(\w[\w ,.]* via [\w ]+\)"  # credits
    r"|^#+ .*",  # the headings of a pull request's template
    re.MULTILINE | re.IGNORECASE,
)
# These only look like "fix": "a fixed rate", "fixed-size", `newFixedThreadPool`, French "fixe", and the FIX protocol.
_NOT_A_FIX = re.compile(
    r"(?<=[a-z])Fixed|Fixed(?=[A-Z])|\b[Ff]ixe\b|\b[Ff]ixed(?=-[a-z])|(?<=[a-z] )FIX(?= ?\d\.\d| [a-z])"
    r"|(?<=[a-z] )fixed(?= (?:size|length|width|rate|delay|window|point|number"
    r"|thread pool|interval|price|fee|seed)s?\b)"
    r"|(?:(?<=\ba )|(?<=\b[Uu]se )|(?<=\b[Aa]dd )|(?<=\bwith ))fixed\b"
)
_WORD = re.compile(r"[A-Z]?[a-z]+(?:'t)?|[A-Z]{2,}(?![a-z])")
_WORD_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|e[sd]|e|s)\b")
_MOST_SUBJECT_WORDS = 30
_MOST_BODY_WORDS = 40
_MOST_BODY_CHARACTERS = 500
_PATHS_REMEMBERED = 65536


def words(message: str) -> list[str]:
    """Return the stems of the subject, their pairs, and the stems at the start of the body, each once.

    The subject's first stem is paired with `^`, and a stem of the body begins with `+`.
    """
    subject, _, body = _NOISE.sub(" ", message).strip().partition("\n")
    subject = _NOT_A_FIX.sub(" ", subject)
    subject_stems = _stems(subject)[:_MOST_SUBJECT_WORDS]
    pairs = [f"{first} {second}" for first, second in pairwise(["^", *subject_stems])]
    body_stems = ["+" + stem for stem in _stems(body[:_MOST_BODY_CHARACTERS])[:_MOST_BODY_WORDS]]
    return list(dict.fromkeys(subject_stems + pairs + body_stems))


def _stems(text: str) -> list[str]:
    lowercase_words = " ".join(_WORD.findall(text)).lower()
    return _WORD_ENDING.sub("", lowercase_words).split()


def is_production(edit: Edit) -> bool:
    """Tell whether the edited file is production code, going by its path."""
    return _is_production_path(edit.new_path or edit.old_path)


@lru_cache(_PATHS_REMEMBERED)
def _is_production_path(path: bytes) -> bool:
    return not not_production(os.fsdecode(path))


def shape(message: str, edits: Sequence[Edit]) -> Shape:
    """Measure a commit's diff, and the length of its subject."""
    code: list[Edit] = []
    tests: list[Edit] = []
    for edit in edits:
        if is_production(edit):
            code.append(edit)
        else:
            tests.append(edit)
    added = sum(edit.added for edit in code)
    removed = sum(edit.removed for edit in code)
    hunks = sum(edit.hunks for edit in code)
    subject = message.partition("\n")[0]
    return Shape(
        files=sum(1 for edit in code if edit.hunks),
        new_files=sum(1 for edit in code if not edit.old_path),
        deleted_files=sum(1 for edit in code if not edit.new_path),
        renamed_files=sum(1 for edit in code if edit.old_path and edit.new_path and edit.old_path != edit.new_path),
        added=added,
        removed=removed,
        hunks=hunks,
        guards=sum(edit.guards for edit in code),
        declarations=sum(edit.declarations for edit in code),
        added_per_hunk=added / max(hunks, 1),
        growth=(added - removed) / max(added + removed, 1),
        test_files=len(tests),
        new_test_files=sum(1 for edit in tests if not edit.old_path),
        test_added=sum(edit.added for edit in tests),
        test_removed=sum(edit.removed for edit in tests),
        subject_words=subject.count(" "),
    )
