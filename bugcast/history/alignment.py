"""Finds where two lists of lines differ, without git."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Sequence

from msgspec import Struct

# An exact comparison takes a bit of memory for each pair of lines. Longer texts are first cut into pieces.
_MOST_PAIRS = 1 << 24
_MOST_DIFFERENCES = 20_000  # A long piece with more is taken as rewritten whole, which bounds the time.


class Span(Struct, frozen=True, gc=False):
    """The old lines from `old_start` up to `old_end` correspond to the new lines from `new_start` up to `new_end`."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def differences(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Span]:
    """Return the spans that differ, in order. The items are lines, or anything else that can be hashed."""
    if not old or not new:
        return [Span(0, len(old), 0, len(new))] if old or new else []
    if len(old) * len(new) <= _MOST_PAIRS:
        return _differences_from(old, new, 0, 0)
    spans = []
    for piece in _between_landmarks(old, new):
        old_piece = old[piece.old_start : piece.old_end]
        new_piece = new[piece.new_start : piece.new_end]
        spans += _differences_from(old_piece, new_piece, piece.old_start, piece.new_start)
    return spans


def longest_rising(numbers: Sequence[int]) -> list[int]:
    """Return the positions of a longest subsequence that never falls. Of several, it takes the one that ends lowest."""
    # This is patience sorting: pile n holds the ends of the subsequences of length n + 1.
    top_numbers: list[int] = []
    top_positions: list[int] = []
    predecessor: dict[int, int] = {}
    for position, number in enumerate(numbers):
        pile = bisect_right(top_numbers, number)
        if pile:
            predecessor[position] = top_positions[pile - 1]
        top_numbers[pile : pile + 1] = [number]
        top_positions[pile : pile + 1] = [position]
    positions = top_positions[-1:]
    while positions and positions[-1] in predecessor:
        positions.append(predecessor[positions[-1]])
    return positions[::-1]


def matching_lines(keys: Sequence[Hashable], other_keys: Sequence[Hashable]) -> dict[int, int]:
    """For each line that stands in both versions, unchanged or rewritten, return its position in the other."""
    from rapidfuzz.distance import Levenshtein  # It is slow to import, and most runs compare nothing.

    matches: dict[int, int] = {}
    for block in Levenshtein.opcodes(keys, other_keys):
        if block.tag in ("equal", "replace"):
            lines = range(block.src_start, block.src_end)
            other_lines = range(block.dest_start, block.dest_end)
            matches.update(zip(lines, other_lines, strict=True))
    return matches


def _differences_from(old: Sequence[Hashable], new: Sequence[Hashable], old_offset: int, new_offset: int) -> list[Span]:
    import rapidfuzz  # It is slow to import, and most runs compare nothing.

    if len(old) * len(new) <= _MOST_PAIRS:
        steps = rapidfuzz.distance.Indel.editops(old, new)
    elif _are_too_unlike_to_align(old, new):
        return [Span(old_offset, old_offset + len(old), new_offset, new_offset + len(new))]
    else:
        # With a hint, this needs little memory, and time in proportion to the number of differences.
        steps = rapidfuzz.distance.Levenshtein.editops(old, new, score_hint=1)
    spans = []
    old_start = old_offset
    new_start = new_offset
    for equal in steps.as_matching_blocks():  # The last block is an empty one at the end of both lists.
        old_end = old_offset + equal.a
        new_end = new_offset + equal.b
        if old_end > old_start or new_end > new_start:
            spans.append(Span(old_start, old_end, new_start, new_end))
        old_start = old_end + equal.size
        new_start = new_end + equal.size
    return spans


def _are_too_unlike_to_align(old: Sequence[Hashable], new: Sequence[Hashable]) -> bool:
    from rapidfuzz.distance import Levenshtein

    return Levenshtein.distance(old, new, score_cutoff=_MOST_DIFFERENCES, score_hint=1) > _MOST_DIFFERENCES


def _between_landmarks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Span]:
    """Cut both lists at landmarks: the lines that each has just once, as far as they come in the same order."""
    old_counts = Counter(old)
    new_counts = Counter(new)
    old_position = {line: position for position, line in enumerate(old) if old_counts[line] == 1}
    in_new = [position for position, line in enumerate(new) if new_counts[line] == 1 and line in old_position]
    in_old = [old_position[new[position]] for position in in_new]
    landmarks = [(in_old[landmark], in_new[landmark]) for landmark in longest_rising(in_old)]
    pieces = []
    old_start = new_start = 0
    for old_end, new_end in [*landmarks, (len(old), len(new))]:
        if old[old_start:old_end] != new[new_start:new_end]:
            pieces.append(Span(old_start, old_end, new_start, new_end))
        old_start = old_end + 1
        new_start = new_end + 1
    return pieces
