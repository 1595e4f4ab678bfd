"""A mark says that a commit touched a line: it wrote the line, or it changed something just below it.

A large repository has millions of marks, so a mark is one integer: the commit's number, doubled, plus one for "below".
The functions that read a mark take a numpy array of marks as well.
"""

from typing import TypeVar, overload

from bugcast.support.arrays import Flags, Ints

Marks = TypeVar("Marks", int, Ints)

NO_MARK = 0  # A commit that is only followed, such as a reformat, leaves this.
UNCOMMITTED = 1 << 60  # An edit that is not committed yet has this number, which is above that of any commit.


def mark_of(commit_number: int) -> int:
    """Return the mark that a commit leaves on a line that it wrote."""
    return commit_number << 1


def as_below(mark: Marks) -> Marks:
    """Return the same commit's mark for the place just below a line."""
    return mark | 1


def commit_of(mark: Marks) -> Marks:
    """Return the number of the commit that left the mark."""
    return mark >> 1


@overload
def is_below(mark: int) -> bool: ...
@overload
def is_below(mark: Ints) -> Flags: ...
def is_below(mark: int | Ints) -> bool | Flags:
    """Say whether the commit changed something just below the line, and not the line itself."""
    return (mark & 1) == 1
