"""What the fix finder sees of a commit: the words of its message and the shape of its diff."""

import os
import re
from collections.abc import Sequence

from bugcast.history.commits import Edit
from bugcast.java.layout import not_production

VERSION = 1  # of the meaning of the words and of SHAPE
SHAPE = (
    *("files", "new_files", "deleted_files", "renamed_files", "added", "removed", "hunks", "guards", "declarations"),
    *("added_per_hunk", "growth", "test_files", "new_test_files", "test_added", "test_removed", "subject_words"),
)

# A key in a tracker, or an issue on a forge. `(#12)` after a subject is a pull request, which every change has.
REFERENCE = re.compile(
    r"\b(?!UTF|SHA|ISO|JDK|RFC|JSR|JEP|KIP)[A-Z][A-Z0-9]+-\d+|(?i:\b(?:fix\w*|close[sd]?|resolve[sd]?|issues?|bugs?|bz)"
    r"(?<!this closes)[: ]*(?:for )?(?:#|gh-)?\d+\b)|/issues/\d+|show_bug\.cgi"
)
_NOISE = re.compile(
    r"^(?:[\w-]+-by|authors?|reviewers?|git-svn-id|change-id|piperorigin-revid):.*|https?://\S+|[A-Z][A-Z0-9]+-\d+"
    r"|(?:contributed|reviewed|patch(?:ed)?) by.*|\(\w[\w ,.]* via [\w ]+\)|^#+ .*",
    re.MULTILINE | re.IGNORECASE,
)
_WORD = re.compile(r"[A-Z]?[a-z]+(?:'t)?|[A-Z]{2,}(?![a-z])")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|e[sd]|e|s)\b")
_BODY_WORDS = 40


def words(message: str) -> list[str]:
    """Stems of the subject, its first word and word pairs, and stems of the start of the body. No names, no keys."""
    subject, _, body = _NOISE.sub(" ", message).strip().partition("\n")
    first, rest = _stems(subject)[:30], _stems(body[:500])[:_BODY_WORDS]
    pairs = [f"{a} {b}" for a, b in zip(["^", *first], first, strict=False)]
    return list(dict.fromkeys([*first, *pairs, *("+" + word for word in rest)]))


def _stems(text: str) -> list[str]:
    return _ENDING.sub("", " ".join(_WORD.findall(text)).lower()).split()


def is_production(edit: Edit) -> bool:
    return not not_production(os.fsdecode(edit.new_path or edit.old_path))


def shape(message: str, edits: Sequence[Edit]) -> list[float]:
    code: list[Edit] = []
    tests: list[Edit] = []
    for edit in edits:
        (code if is_production(edit) else tests).append(edit)
    added, removed = sum(edit.added for edit in code), sum(edit.removed for edit in code)
    hunks = sum(edit.hunks for edit in code)
    return [
        sum(bool(edit.hunks) for edit in code),
        sum(not edit.old_path for edit in code),
        sum(not edit.new_path for edit in code),
        sum(len({edit.old_path, edit.new_path, b""}) == 3 for edit in code),
        added,
        removed,
        hunks,
        sum(edit.guards for edit in code),
        sum(edit.declarations for edit in code),
        added / max(hunks, 1),
        (added - removed) / max(added + removed, 1),
        len(tests),
        sum(not edit.old_path for edit in tests),
        sum(edit.added for edit in tests),
        sum(edit.removed for edit in tests),
        message.partition("\n")[0].count(" "),
    ]
