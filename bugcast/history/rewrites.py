"""A hunk together with its code, and the counts that are taken from that code."""

from typing import NamedTuple
from zlib import crc32

from bugcast.history.commits import Edit, Hunk
from bugcast.java.lexer import same_tokens

_GUARDS = (b"if(", b"null", b"throw", b"catch(", b"synchronized")
_DECISIONS = (b"if(", b"&&", b"||")
_DECLARATIONS = (b"public", b"protected", b"private")


class Rewrite(NamedTuple):
    """A rewrite is a hunk with the code of its old and new lines. The code of a line that has none is empty."""

    hunk: Hunk
    old: list[bytes]
    new: list[bytes]


def rewrite_of(start: int, old: list[bytes], new: list[bytes]) -> Rewrite:
    return Rewrite(Hunk(start, len(old), list(map(crc32, new)), same_tokens(old, new), {}, []), old, new)


def fill_in_counts(edit: Edit, rewrites: list[Rewrite]) -> None:
    """Count what the rewrites change, into an edit whose counts are still 0."""
    changes = [rewrite for rewrite in rewrites if not rewrite.hunk.cosmetic]
    if not changes:
        return
    moved = 0
    for hunk, old, new in changes:
        written = len(new) - new.count(b"") - len(hunk.moved_in)
        edit.added += written
        edit.removed += len(old) - old.count(b"") - len(hunk.moved_out)
        edit.weight += written or 1
        moved += len(hunk.moved_in)
    edit.hunks = len(changes)
    edit.sources = sorted({source for change in changes for source, _ in change.hunk.moved_in.values()})
    before = b"".join([b"".join(change.old) for change in changes])
    after = b"".join([b"".join(change.new) for change in changes])
    edit.guards = _occurrences(_GUARDS, after) - _occurrences(_GUARDS, before)
    edit.declarations = _occurrences(_DECLARATIONS, after) - _occurrences(_DECLARATIONS, before)
    written_share = edit.added / max(edit.added + moved, 1)
    edit.calls = round(written_share * after.count(b"("))
    edit.decisions = round(written_share * _occurrences(_DECISIONS, after))


def _occurrences(words: tuple[bytes, ...], code: bytes) -> int:
    return sum(map(code.count, words)) if code else 0
