"""The past of each line, and how one edit carries it forward.

A line is the tuple `(key, mark, earlier line)`. It is a chain that grows by one link with each commit that touches the
line, and every version of the file in which the line stands unchanged shares it. There are millions of links, and a
plain tuple is several times cheaper to make than a named one.
"""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple, Optional, TypeAlias

from bugcast.history.alignment import matching_lines
from bugcast.history.commits import Hunk
from bugcast.history.marks import NO_MARK, as_below, commit_of, is_below, mark_of

Line: TypeAlias = tuple[int, int, Optional["Line"]]
KEY: Final = 0
MARK: Final = 1

BLANK: Line = (0, NO_MARK, None)  # A line with no code has the key 0, and no past.


class Touch(NamedTuple):
    line: Line
    is_below: bool  # The edit left the line as it was, and inserted code just below it.


def marks(line: Line | None) -> Iterator[int]:
    """Yield the marks on a line, newest first."""
    while line:
        _, mark, line = line
        if mark != NO_MARK:
            yield mark


def writer(line: Line) -> int | None:
    """Return the number of the commit that last wrote the line."""
    for mark in marks(line):
        if not is_below(mark):
            return commit_of(mark)
    return None


def edited(old: list[Line], hunks: list[Hunk], mark: int, sources: dict[int, list[Line]]) -> list[Line]:
    """Return the lines after an edit. `sources` has the old lines of each edit from which lines moved here.

    With `NO_MARK` the edit is only followed, as is right for a reformat.
    """
    new: list[Line] = []
    copied = 0
    for hunk in hunks:
        new += old[copied : hunk.start]
        copied = hunk.end
        replaced = _replaced(old, hunk)
        if hunk.cosmetic:
            new += _laid_out(replaced, hunk.added)
            continue
        predecessors = iter(replaced)
        wrote_code = False
        for position, key in enumerate(hunk.added):
            if not key:
                new.append(BLANK)
            elif position in hunk.moved_in:
                source, old_line = hunk.moved_in[position]
                new.append(sources[source][old_line])
            elif position in hunk.predecessors:
                new.append((key, mark, old[hunk.predecessors[position]]))
                wrote_code = True
            else:
                new.append((key, mark, next(predecessors, None)))
                wrote_code = True
        # Lines that are gone leave their past at the place where they stood.
        left_behind = sorted({as_below(old_mark) for line in predecessors for old_mark in marks(line)})
        if mark != NO_MARK and not wrote_code:
            left_behind.append(as_below(mark))
        if left_behind:
            _mark_last_code_line(new, left_behind)
    return new + old[copied:]


def merged(old: list[Line], hunks: list[Hunk], mark: int, branches: Sequence[list[Line]]) -> list[Line]:
    """Return the lines after a merge. What differs from the first parent comes from a branch, or else is its own."""
    new: list[Line] = []
    changed: list[range] = []
    copied = 0
    for hunk in hunks:
        new += old[copied : hunk.start]
        copied = hunk.end
        changed.append(range(len(new), len(new) + len(hunk.added)))
        predecessors = iter(_replaced(old, hunk))
        new += [(key, mark, next(predecessors, None)) if key else BLANK for key in hunk.added]
    new += old[copied:]
    for branch in reversed(branches):
        _take_from_branch(new, changed, branch)
    return new


def touched(old: list[Line], hunks: list[Hunk]) -> Iterator[Touch]:
    """Yield the lines of code that an edit changes. Where it only inserts, yield the line above."""
    for hunk in hunks:
        if hunk.cosmetic:
            continue
        replaced = _replaced(old, hunk)
        for line in replaced:
            yield Touch(line, is_below=False)
        if not replaced:
            above = _code_line_before(old, hunk.start)
            if above is not None:
                yield Touch(old[above], is_below=True)


def _take_from_branch(new: list[Line], changed: list[range], branch: list[Line]) -> None:
    """Give the changed lines of a merge the past that they have on a branch."""
    matches = matching_lines([line[KEY] for line in new], [line[KEY] for line in branch])
    for positions in changed:
        for position in positions:
            if position not in matches:
                continue
            theirs = branch[matches[position]]
            key, mark, ours = new[position]
            if theirs[KEY] == key:
                new[position] = theirs
            elif key:  # A resolved conflict has the past of both sides.
                new[position] = (key, mark, _joined(ours or (key, NO_MARK, None), [theirs]))
        above = _code_line_before(new, positions.start)
        if above is not None and above in matches:
            theirs = branch[matches[above]]
            if is_below(theirs[MARK]):  # The branch deleted lines here.
                new[above] = _joined(new[above], [theirs])


def _replaced(old: list[Line], hunk: Hunk) -> list[Line]:
    """Return the lines of code that the hunk removes and that do not move elsewhere."""
    lines = old[hunk.start : hunk.end]
    for moved in hunk.moved_out:
        lines[moved - hunk.start] = BLANK
    return [line for line in lines if line[KEY]]


def _laid_out(old: list[Line], keys: list[int]) -> Iterator[Line]:
    """Spread the old lines evenly over the new ones. Lines that are joined keep the past of all."""
    new_count = len(keys) - keys.count(0)
    done = 0
    for key in keys:
        if not key or not old:
            yield (key, NO_MARK, None)
            continue
        start = done * len(old) // new_count
        done += 1
        end = (done * len(old) + new_count - 1) // new_count  # This rounds up.
        first, *others = old[start:end]
        if first[KEY] != key:
            first = (key, NO_MARK, first)
        yield _joined(first, others)


def _joined(line: Line, others: Sequence[Line]) -> Line:
    """Return the line with the past of the others too. Its own writer stays the newest."""
    if not others:
        return line
    missing = {mark for other in others for mark in marks(other)}.difference(marks(line))
    if not missing:
        return line
    own_writer = writer(line)
    for mark in sorted(missing):
        line = (line[KEY], mark, line)
    if own_writer and writer(line) != own_writer:
        line = (line[KEY], mark_of(own_writer), line)
    return line


def _mark_last_code_line(lines: list[Line], new_marks: list[int]) -> None:
    position = _code_line_before(lines, len(lines))
    if position is not None:
        for mark in new_marks:
            lines[position] = (lines[position][KEY], mark, lines[position])


def _code_line_before(lines: list[Line], position: int) -> int | None:
    for earlier in reversed(range(min(position, len(lines)))):
        if lines[earlier][KEY]:
            return earlier
    return None
