"""Turns one file's patch into its hunks, and counts what they change."""

import re
from typing import NamedTuple
from zlib import crc32

from bugcast.history.commits import Edit, Hunk, code_only, line_keys, squeezed
from bugcast.support.limits import MAX_FILE_BYTES

# The patch has lost its blanks by the time that these are looked for.
_HUNK_HEADER = re.compile(rb"\n@@-(\d+)(?:,(\d+))?\+\d+(?:,(\d+))?@@[^\n]*")
_NO_NEWLINE = b"\n\\Nonewlineatendoffile"

_GUARDS = (b"if(", b"null", b"throw", b"catch(", b"synchronized")
_DECISIONS = (b"if(", b"&&", b"||")
_DECLARATIONS = (b"public", b"protected", b"private")


class Rewrite(NamedTuple):
    """A rewrite is a hunk with the code of its old and new lines. The code of a line that has none is empty."""

    hunk: Hunk
    old: list[bytes]
    new: list[bytes]


def rewrite_of(start: int, old: list[bytes], new: list[bytes]) -> Rewrite:
    is_cosmetic = b"".join(old) == b"".join(new)
    return Rewrite(Hunk(start, len(old), list(map(crc32, new)), is_cosmetic, {}, []), old, new)


def rewrites_in(patch: bytes) -> list[Rewrite]:
    """Read the hunks of a patch that has no lines of context."""
    _file_header, *fields = _HUNK_HEADER.split(squeezed(patch).replace(_NO_NEWLINE, b""))
    rewrites = []
    for position in range(0, len(fields), 4):
        first_line, old_count, new_count, body = fields[position : position + 4]
        removed = int(old_count or 1)
        added = int(new_count or 1)
        # Git counts from 1. Where nothing is removed, it names the line before the hunk.
        start = int(first_line) - 1 if removed else int(first_line)
        lines = code_only([line[1:] for line in body.split(b"\n")[1:]])
        rewrites.append(rewrite_of(start, lines[:removed], lines[removed : removed + added]))
    return rewrites


def rewritten_whole(text: bytes) -> list[Rewrite]:
    """Replace whatever lines there were by those of the text."""
    return [Rewrite(Hunk(0, MAX_FILE_BYTES, line_keys(text), False, {}, []), [], [])]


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
    before = b"".join([line for change in changes for line in change.old])
    after = b"".join([line for change in changes for line in change.new])
    edit.guards = _occurrences(_GUARDS, after) - _occurrences(_GUARDS, before)
    edit.declarations = _occurrences(_DECLARATIONS, after) - _occurrences(_DECLARATIONS, before)
    written_share = edit.added / max(edit.added + moved, 1)
    edit.calls = round(written_share * after.count(b"("))
    edit.decisions = round(written_share * _occurrences(_DECISIONS, after))


def _occurrences(words: tuple[bytes, ...], code: bytes) -> int:
    return sum(map(code.count, words))
