"""How an author says that a fix is undone, or not repeated, on purpose."""

import re
from collections.abc import Sequence

from bugcast.findings.code import Code
from bugcast.history.tracker import mentioned_keys
from bugcast.java import lexer

_COMMIT_NAME = re.compile(rb"\b[0-9a-f]{7,64}\b")
_END_OF_A_TITLE = re.compile(r"(?: \(#?\d*\)?)?(?:\.\.\.)?$")  # A revert may lack the number of the fix's pull request.


def message_declares(messages: str, commits: Sequence[bytes], title: str) -> bool:
    """Tell whether a message names a fix: by a commit, by the issue in its title, or as a revert of it is worded."""
    return (
        _names_any(messages.encode(errors="replace"), commits)
        or not mentioned_keys(title).isdisjoint(mentioned_keys(messages))
        or f'Revert "{_END_OF_A_TITLE.sub("", title)}' in messages
    )


def comment_declares(code: Code, position: int, commits: Sequence[bytes]) -> bool:
    """Tell whether a comment in or above the method around this statement names one of a fix's commits."""
    method = code.method_around(position)
    start = code.end_of(method.start - 1) if method.start else 0
    line_end = code.text.find(b"\n", code.end_of(method.stop - 1))
    text = code.text[start:line_end] if line_end >= 0 else code.text[start:]
    return _names_any(b" ".join(lexer.comments(text)), commits)


def _names_any(text: bytes, commits: Sequence[bytes]) -> bool:
    named = tuple(_COMMIT_NAME.findall(text.lower()))
    return any(commit.startswith(named) for commit in commits)
