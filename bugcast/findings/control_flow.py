"""Whether an edit makes sense in the flow of the method that has the copy."""

import re

from bugcast.findings.code import return_type, words_of
from bugcast.findings.copies import Copy

_JUMPS = frozenset({b"break", b"continue"})
_TARGETS_OF_A_JUMP = frozenset({b"for", b"while", b"do", b"switch"})


def suits_the_flow(copy: Copy) -> bool:
    return not (_returns_another_type(copy) or _jumps_nowhere(copy) or _guards_too_late(copy))


def _returns_another_type(copy: Copy) -> bool:
    brings_a_return = b"return" in words_of(copy.repair.added) - words_of(copy.repair.removed)
    ours, theirs = return_type(copy.original_method[0]), return_type(copy.method[0])
    return brings_a_return and copy.match.names.get(ours, ours) != theirs


def _jumps_nowhere(copy: Copy) -> bool:
    """Tell whether it brings a `break` or a `continue` to a place that is in no loop or switch."""
    brought = words_of(copy.repair.added)
    return bool(brought & _JUMPS) and _TARGETS_OF_A_JUMP.isdisjoint(brought | words_of(copy.leading_statements))


def _guards_too_late(copy: Copy) -> bool:
    """Tell whether the copy has used a variable by the time that the edit tests it for null, unlike the original."""
    return any(
        _is_used(copy.match.names.get(name, name), copy.leading_statements)
        and not _is_used(name, copy.original_leading_statements)
        for name in copy.repair.guarded
    )


def _is_used(variable: bytes, statements: list[bytes]) -> bool:
    return bool(re.search(rb"(?<![\w$.])%s\." % re.escape(variable), b"".join(statements)))
