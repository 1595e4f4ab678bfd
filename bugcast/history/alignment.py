"""Finds where two lists of lines differ, without git."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

# An exact comparison takes a bit of memory for each pair of lines. Longer texts are first cut into pieces.
_MOST_PAIRS = 1 << 24


class Span(NamedTuple):
    """The old lines from `old_start` up to `old_end` correspond to the new lines from `new_start` up to `new_end`."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int

    @property
    def pairs(self) -> int:
        return (self.old_end - self.old_start) * (self.new_end - self.new_start)


def differences(old: list[int], new: list[int]) -> list[Span]:
    """Return the spans that differ, in order. Each line is given as a number, which is equal for equal lines."""
    whole = Span(0, len(old), 0, len(new))
    pieces = [whole] if whole.pairs <= _MOST_PAIRS else _between_landmarks(old, new)
    return [span for piece in pieces for span in _differences_within(piece, old, new)]


def matching_lines(keys: list[int], other_keys: list[int]) -> dict[int, int]:
    """For each line that stands in both versions, unchanged or rewritten, return its position in the other."""
    from rapidfuzz.distance import Levenshtein  # It is slow to import, and most runs compare nothing.

    matches: dict[int, int] = {}
    for block in Levenshtein.opcodes(keys, other_keys):
        if block.tag in ("equal", "replace"):
            lines = range(block.src_start, block.src_end)
            other_lines = range(block.dest_start, block.dest_end)
            matches.update(zip(lines, other_lines, strict=True))
    return matches


def _differences_within(piece: Span, old: list[int], new: list[int]) -> Iterator[Span]:
    from rapidfuzz.distance import Indel, Levenshtein

    old_lines = old[piece.old_start : piece.old_end]
    new_lines = new[piece.new_start : piece.new_end]
    if piece.pairs <= _MOST_PAIRS:
        steps = Indel.editops(old_lines, new_lines)
    else:
        # With a hint, this needs little memory, and time in proportion to the number of differences.
        steps = Levenshtein.editops(old_lines, new_lines, score_hint=1)
    old_start = piece.old_start
    new_start = piece.new_start
    for equal in steps.as_matching_blocks():  # The last block is an empty one at the end of both lists.
        old_end = piece.old_start + equal.a
        new_end = piece.new_start + equal.b
        if old_end > old_start or new_end > new_start:
            yield Span(old_start, old_end, new_start, new_end)
        old_start = old_end + equal.size
        new_start = new_end + equal.size


def _between_landmarks(old: list[int], new: list[int]) -> list[Span]:
    """Cut both lists at landmarks: the lines that each has just once, as far as they come in the same order."""
    old_counts = Counter(old)
    new_counts = Counter(new)
    old_position = {line: position for position, line in enumerate(old) if old_counts[line] == 1}
    new_position = {
        old_position[line]: position
        for position, line in enumerate(new)
        if new_counts[line] == 1 and line in old_position
    }
    pieces = []
    old_start = new_start = 0
    new_position[len(old)] = len(new)  # The end closes the last piece.
    for old_end in _longest_rising(list(new_position)):
        new_end = new_position[old_end]
        if old[old_start:old_end] != new[new_start:new_end]:
            pieces.append(Span(old_start, old_end, new_start, new_end))
        old_start = old_end + 1
        new_start = new_end + 1
    return pieces


def _longest_rising(numbers: list[int]) -> list[int]:
    """Return a longest rising subsequence of distinct numbers, by patience sorting."""
    pile_tops: list[int] = []
    predecessor: dict[int, int] = {}
    for number in numbers:
        pile = bisect_left(pile_tops, number)
        if pile:
            predecessor[number] = pile_tops[pile - 1]
        pile_tops[pile : pile + 1] = [number]
    rising = pile_tops[-1:]
    while rising[-1] in predecessor:
        rising.append(predecessor[rising[-1]])
    return rising[::-1]
