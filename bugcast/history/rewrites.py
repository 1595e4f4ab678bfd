"""From one file's patch to its hunks, and to the counts of its edit."""

import re
from zlib import crc32

from bugcast.history.commits import Edit, Hunk, code_only, line_keys, squeezed
from bugcast.history.moves import Rewrite
from bugcast.support.limits import MAX_FILE_BYTES

_HUNK = re.compile(rb"\n@@-(\d+)(?:,(\d+))?\+\d+(?:,(\d+))?@@[^\n]*")
_GUARDS = (b"if(", b"null", b"throw", b"catch(", b"synchronized")
_DECISIONS = (b"if(", b"&&", b"||")
_DECLARATIONS = (b"public", b"protected", b"private")


def rewrites_in(patch: bytes) -> list[Rewrite]:
    parts = _HUNK.split(squeezed(patch).replace(b"\n\\Nonewlineatendoffile", b""))
    rewrites = []
    for at in range(1, len(parts), 4):
        start, removed, added = int(parts[at]), int(parts[at + 1] or 1), int(parts[at + 2] or 1)
        lines = code_only([line[1:] for line in parts[at + 3].split(b"\n")[1:]])
        old, new = lines[:removed], lines[removed : removed + added]
        cosmetic = b"".join(old) == b"".join(new)
        rewrites.append(
            Rewrite(Hunk(start - bool(removed), removed, list(map(crc32, new)), cosmetic, {}, []), old, new)
        )
    return rewrites


def rewritten_whole(text: bytes) -> list[Rewrite]:
    """Whatever lines there were give way to these."""
    return [Rewrite(Hunk(0, MAX_FILE_BYTES, line_keys(text), False, {}, []), [], [])]


def count_lines(edit: Edit, rewrites: list[Rewrite]) -> list[Hunk]:
    """Fills in the edit's counts, and gives its hunks."""
    real = [part for part in rewrites if not part.hunk.cosmetic]
    moved = 0
    for hunk, old, new in real:
        written = len(new) - new.count(b"") - len(hunk.moved_in)
        edit.added += written
        edit.removed += len(old) - old.count(b"") - len(hunk.moved_out)
        edit.weight += written or 1
        moved += len(hunk.moved_in)
    if real:
        edit.hunks = len(real)
        edit.sources = sorted({source for part in real for source, _ in part.hunk.moved_in.values()})
        before = b"".join([line for part in real for line in part.old])
        after = b"".join([line for part in real for line in part.new])
        edit.guards = sum(map(after.count, _GUARDS)) - sum(map(before.count, _GUARDS))
        edit.declarations = sum(map(after.count, _DECLARATIONS)) - sum(map(before.count, _DECLARATIONS))
        own = edit.added / max(edit.added + moved, 1)
        edit.calls, edit.decisions = round(own * after.count(b"(")), round(own * sum(map(after.count, _DECISIONS)))
    return [part.hunk for part in rewrites]
