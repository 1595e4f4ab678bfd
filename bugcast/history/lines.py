"""The past of each line, and how one edit carries it forward.

A line is `(key, mark, earlier line)`: a chain that grows by one link with each commit that touches it, and that is
shared by every version of the file in which it stands unchanged. A mark is a commit's number, doubled, plus one if
the commit did not write this line but changed something just below it. Mark 0 says nothing.
"""

from collections.abc import Iterator, Sequence
from typing import Optional, TypeAlias

from bugcast.history.commits import Hunk

Line: TypeAlias = tuple[int, int, Optional["Line"]]

BLANK: Line = (0, 0, None)


def marks(line: Line | None) -> Iterator[int]:
    """Newest first."""
    while line:
        _, mark, line = line
        if mark:
            yield mark


def writer(line: Line) -> int | None:
    """The number of the commit that last wrote the line."""
    return next((mark >> 1 for mark in marks(line) if not mark & 1), None)


def edited(old: list[Line], hunks: list[Hunk], mark: int, sources: dict[int, list[Line]]) -> list[Line]:
    """The lines after an edit. With mark 0 the edit is only followed, as for a reformat."""
    new: list[Line] = []
    at = 0
    for hunk in hunks:
        new += old[at : hunk.start]
        at = hunk.start + hunk.removed
        replaced = _replaced(old, hunk)
        if hunk.cosmetic:
            new += _laid_out(replaced, hunk.added)
            continue
        earlier, wrote = iter(replaced), False
        for position, key in enumerate(hunk.added):
            if not key:
                new.append(BLANK)
            elif position in hunk.moved_in:
                source, line = hunk.moved_in[position]
                new.append(sources[source][line])
            else:
                new.append((key, mark, next(earlier, None)))
                wrote = True
        # Lines that are gone leave their past at the place where they stood.
        left = sorted({past | 1 for line in earlier for past in marks(line)})
        if mark and not wrote:
            left.append(mark | 1)
        if left and (anchor := _code_line_before(new, len(new))) is not None:
            for past in left:
                new[anchor] = (new[anchor][0], past, new[anchor])
    return new + old[at:]


def merged(old: list[Line], hunks: list[Hunk], mark: int, branches: Sequence[list[Line]]) -> list[Line]:
    """The lines after a merge: what differs from the first parent comes from a branch, or else from the merge."""
    new: list[Line] = []
    changed: list[range] = []
    at = 0
    for hunk in hunks:
        new += old[at : hunk.start]
        at = hunk.start + hunk.removed
        changed.append(range(len(new), len(new) + len(hunk.added)))
        earlier = iter(_replaced(old, hunk))
        new += [(key, mark, next(earlier, None)) if key else BLANK for key in hunk.added]
    new += old[at:]
    keys = [line[0] for line in new]
    for branch in reversed(branches):
        theirs = {here: branch[there] for here, there in matching_lines(keys, [line[0] for line in branch]).items()}
        for positions in changed:
            for position in filter(theirs.__contains__, positions):
                key, last, before = new[position]
                if theirs[position][0] == key:
                    new[position] = theirs[position]
                elif key:  # a resolved conflict has the past of both sides
                    new[position] = (key, last, _joined(before or (key, 0, None), [theirs[position]]))
            anchor = _code_line_before(new, positions.start)
            if anchor is not None and anchor in theirs and theirs[anchor][1] & 1:  # the branch deleted lines below it
                new[anchor] = _joined(new[anchor], [theirs[anchor]])
    return new


def touched(old: list[Line], hunks: list[Hunk]) -> Iterator[tuple[Line, bool]]:
    """The code lines that an edit changes; where it only inserts, the line above, flagged."""
    for hunk in hunks:
        if hunk.cosmetic:
            continue
        if replaced := _replaced(old, hunk):
            yield from ((line, False) for line in replaced)
        elif (anchor := _code_line_before(old, hunk.start)) is not None:
            yield old[anchor], True


def matching_lines(keys: list[int], other_keys: list[int]) -> dict[int, int]:
    """For each line that stands in both versions, unchanged or rewritten, its position in the other."""
    from rapidfuzz.distance import Levenshtein  # wanted only for merges and uncommitted edits

    return {
        here: there
        for block in Levenshtein.opcodes(keys, other_keys)
        if block.tag in ("equal", "replace")
        for here, there in zip(
            range(block.src_start, block.src_end), range(block.dest_start, block.dest_end), strict=True
        )
    }


def _replaced(old: list[Line], hunk: Hunk) -> list[Line]:
    lines = old[hunk.start : hunk.start + hunk.removed]
    for moved in hunk.moved_out:
        lines[moved - hunk.start] = BLANK
    return [line for line in lines if line[0]]


def _laid_out(old: list[Line], keys: list[int]) -> Iterator[Line]:
    """Spread the old lines over the new ones. Lines that are joined keep the past of all."""
    count, seen = len(keys) - keys.count(0), 0
    for key in keys:
        if not key or not old:
            yield (key, 0, None)
            continue
        first, *others = old[seen * len(old) // count : -(-(seen + 1) * len(old) // count)]
        seen += 1
        yield _joined(first if first[0] == key else (key, 0, first), others)


def _joined(line: Line, others: Sequence[Line]) -> Line:
    """The line, with the past of the others too. Its own writer stays the newest."""
    if others and (extra := sorted({mark for other in others for mark in marks(other)}.difference(marks(line)))):
        written_by = writer(line)
        for mark in extra:
            line = (line[0], mark, line)
        if written_by and writer(line) != written_by:
            line = (line[0], written_by << 1, line)
    return line


def _code_line_before(lines: list[Line], position: int) -> int | None:
    return next((at for at in range(min(position, len(lines)) - 1, -1, -1) if lines[at][0]), None)
