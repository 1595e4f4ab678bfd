"""Finds the spans of a region's code that differ, and places them as a reader would.

Positions here count only lines of code.
"""

from collections.abc import Hashable, Sequence

from bugcast.history.alignment import Span, differences
from bugcast.history.regions import Region, Side
from bugcast.java.lexer import same_tokens

_LONGEST_SLIDE = 100  # lines
_DEEPEST_BLOCK = 50
_ALL_BUT_BRACES = bytes(range(256)).translate(None, b"{}")


def differing_code(region: Region, old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Span]:
    """Return the spans that differ. `old` and `new` stand for the region's lines of code, and say which may match."""
    if old == new:
        return []
    spans: list[Span] = []
    for span in differences(old, new):
        previous = spans[-1] if spans else Span(0, 0, 0, 0)
        room = min(span.old_start - previous.old_end, _LONGEST_SLIDE)
        reach = _reach_upwards(span, old, new, room)
        if not reach:
            spans.append(span)
        elif spans and span.old_start - reach == previous.old_end:
            spans[-1] = Span(previous.old_start, span.old_end - reach, previous.new_start, span.new_end - reach)
        else:
            spans.append(_slid_to_whole_blocks(region, span, reach))
    if len(spans) > 1 and same_tokens(region.old.code, region.new.code):
        return _joined_until_cosmetic(region, spans)
    return spans


def is_cosmetic(region: Region, span: Span) -> bool:
    return same_tokens(region.old.code[span.old_start : span.old_end], region.new.code[span.new_start : span.new_end])


def is_whole_blocks(code: list[bytes]) -> bool:
    """Say whether the lines end with a statement or a block, and close just the blocks that they open."""
    braces = b"".join(code).translate(None, _ALL_BUT_BRACES)
    for _ in range(_DEEPEST_BLOCK):
        if b"{}" not in braces:
            break
        braces = braces.replace(b"{}", b"")
    return not braces and code[-1].endswith((b";", b"}"))


def split_at_blank_lines(region: Region, span: Span) -> list[Span]:
    """Pair off the old and new groups of lines that comments or blank lines set apart, if they are as many."""
    old_cuts = _group_starts(region.old, span.old_start, span.old_end)
    if not old_cuts:
        return [span]
    new_cuts = _group_starts(region.new, span.new_start, span.new_end)
    if len(old_cuts) != len(new_cuts) or is_cosmetic(region, span):
        return [span]
    old_starts = [span.old_start, *old_cuts]
    new_starts = [span.new_start, *new_cuts]
    return list(map(Span, old_starts, [*old_cuts, span.old_end], new_starts, [*new_cuts, span.new_end]))


def _group_starts(side: Side, start: int, end: int) -> list[int]:
    ends = side.ends
    if end - start < 2 or ends[end] - ends[start + 1] == end - start - 1:
        return []
    return [position for position in range(start + 1, end) if ends[position + 1] - ends[position] > 1]


def _reach_upwards(span: Span, old: Sequence[Hashable], new: Sequence[Hashable], room: int) -> int:
    """Count how far up an insertion or a removal could stand as well, because it ends like the lines above it."""
    if span.old_start == span.old_end:
        lines, start, end = new, span.new_start, span.new_end
    elif span.new_start == span.new_end:
        lines, start, end = old, span.old_start, span.old_end
    else:
        return 0
    reach = 0
    while reach < room and lines[start - reach - 1] == lines[end - reach - 1]:
        reach += 1
    return reach


def _slid_to_whole_blocks(region: Region, span: Span, reach: int) -> Span:
    """Slide a span up until it holds whole statements and blocks, if there is such a place."""
    for distance in range(reach + 1):
        slid = Span(
            span.old_start - distance, span.old_end - distance, span.new_start - distance, span.new_end - distance
        )
        code = region.old.code[slid.old_start : slid.old_end] or region.new.code[slid.new_start : slid.new_end]
        if is_whole_blocks(code):
            return slid
    return span


def _joined_until_cosmetic(region: Region, spans: list[Span]) -> list[Span]:
    """A reformat can make a line such as `}` match the wrong twin. Join the spans around each such match."""
    joined: list[Span] = []
    surplus = 0  # This counts the characters that the open span has gained.
    for span in spans:
        if surplus:
            joined[-1] = Span(joined[-1].old_start, span.old_end, joined[-1].new_start, span.new_end)
        else:
            joined.append(span)
        surplus += _character_count(region.new.code[span.new_start : span.new_end])
        surplus -= _character_count(region.old.code[span.old_start : span.old_end])
    return joined


def _character_count(code: list[bytes]) -> int:
    return len(b"".join(code).replace(b" ", b""))
