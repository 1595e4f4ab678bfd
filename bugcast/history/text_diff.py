"""Turns the old and the new text of files into hunks.

Commits, staged changes and an editor's text all come through here, so an edit has the same hunks before and after it
is committed, with any version of git.
"""

from collections.abc import Iterator

from bugcast.history.alignment import Span
from bugcast.history.commits import Edit, Hunk
from bugcast.history.method_alignment import align_by_method, regions_to_align_by_method
from bugcast.history.moves import find_moves
from bugcast.history.regions import Region, Text, changed_regions
from bugcast.history.rewrites import Rewrite, fill_in_counts, rewrite_of
from bugcast.history.spans import differing_code, split_at_blank_lines
from bugcast.java.lexer import code_lines, same_tokens
from bugcast.support.limits import MAX_BYTES_FOR_MOVES


def diff_texts(edits: list[Edit], texts: list[tuple[bytes, bytes]]) -> list[list[Hunk]]:
    """Return the hunks of each edit, given the old and the new text of its file, and fill in the edits' counts.

    The text of a file that does not exist is empty. Moves are found within the files and between them.
    """
    comparison = Comparison()
    for edit, (old_text, new_text) in zip(edits, texts, strict=True):
        comparison.add(edit, Text(old_text), Text(new_text))
    return comparison.finish()


class Comparison:
    """A comparison takes the files of one change in turn, so that their texts need not all be held at once."""

    def __init__(self, with_moves: bool = True) -> None:
        self.changed_bytes = 0
        self._with_moves = with_moves
        self._hunks: list[list[Hunk]] = []
        self._uncounted: list[tuple[Edit, list[Rewrite]]] = []  # The counts of these edits wait for the moves.

    def add(self, edit: Edit, old_text: Text, new_text: Text) -> list[Rewrite]:
        rewrites = _rewrites_between(old_text, new_text)
        self._hunks.append([rewrite.hunk for rewrite in rewrites])
        self._uncounted.append((edit, rewrites))
        for _, old, new in rewrites:
            self.changed_bytes += sum(map(len, old)) + sum(map(len, new))
        if self.changed_bytes > MAX_BYTES_FOR_MOVES:
            self._with_moves = False
        if not self._with_moves:
            self._count()
        return rewrites

    def finish(self) -> list[list[Hunk]]:
        """Return the hunks of each edit. The edits' counts are then filled in."""
        if self._with_moves:
            find_moves([rewrites for _, rewrites in self._uncounted])
        self._count()
        return self._hunks

    def _count(self) -> None:
        for edit, rewrites in self._uncounted:
            fill_in_counts(edit, rewrites)
        self._uncounted.clear()


def _rewrites_between(old: Text, new: Text) -> list[Rewrite]:
    if old.content == new.content:
        return []
    if not old.content or not new.content:
        return [rewrite_of(0, code_lines(old.content), code_lines(new.content))]
    rewrites, needs_whole_file = _rewrites_in(changed_regions(old, new))
    if needs_whole_file:
        rewrites, _ = _rewrites_in([Region(0, old.content, new.content)])
    return rewrites


def _rewrites_in(regions: list[Region]) -> tuple[list[Rewrite], bool]:
    """Return the rewrites, and whether the regions may have been too narrow to align them well."""
    regions = [region for region in regions if region.old.lines != region.new.lines]
    spans = {region: differing_code(region, region.old.code, region.new.code) for region in regions}
    needs_whole_file = _only_trade_code([region for region in regions if spans[region]])
    predecessors: dict[Region, dict[int, int]] = {}
    redeclaring = regions_to_align_by_method(spans)
    if redeclaring:
        by_method = align_by_method(redeclaring)
        spans |= by_method.spans
        predecessors = by_method.predecessors
        needs_whole_file |= by_method.needs_whole_file
    rewrites: list[Rewrite] = []
    for region in regions:
        rewrites += _rewrites_of(region, spans[region], predecessors.get(region, {}))
    return rewrites, needs_whole_file


def _only_trade_code(regions: list[Region]) -> bool:
    """Say whether the regions gain just what they lose, as when a comment moves past a paragraph of code."""
    if len(regions) < 2 or same_tokens(regions[0].old.code, regions[0].new.code):
        return False
    old = [line for region in regions for line in region.old.code]
    new = [line for region in regions for line in region.new.code]
    return same_tokens(old, new)


def _rewrites_of(region: Region, spans: list[Span], predecessors: dict[int, int]) -> Iterator[Rewrite]:
    """Turn spans of code into hunks of lines. A line of code takes the comments and blank lines above it along."""
    old = region.old
    new = region.new
    old_done = new_done = 0
    for whole_span in spans:
        yield from _changed_comments(region, Span(old_done, whole_span.old_start, new_done, whole_span.new_start))
        for span in split_at_blank_lines(region, whole_span):
            old_start = old.ends[span.old_start]
            new_start = new.ends[span.new_start]
            rewrite = rewrite_of(
                region.first_line + old_start,
                old.lines[old_start : old.ends[span.old_end]],
                new.lines[new_start : new.ends[span.new_end]],
            )
            if predecessors:
                for position in range(span.new_start, span.new_end):
                    if position in predecessors:
                        rewrite.hunk.predecessors[new.line_of(position) - new_start] = predecessors[position]
            yield rewrite
        old_done = whole_span.old_end
        new_done = whole_span.new_end
    yield from _changed_comments(region, Span(old_done, len(old.code), new_done, len(new.code)))
    old_tail = len(old.lines) - old.ends[-1]
    new_tail = len(new.lines) - new.ends[-1]
    if old_tail != new_tail:
        yield _lines_without_code(region.first_line + old.ends[-1], old_tail, new_tail)


def _changed_comments(region: Region, same_code: Span) -> list[Rewrite]:
    """Return a hunk wherever unchanged code has more or fewer comments and blank lines above it than it had."""
    old_ends = region.old.ends[same_code.old_start : same_code.old_end + 1]
    new_ends = region.new.ends[same_code.new_start : same_code.new_end + 1]
    if region.old.lines[old_ends[0] : old_ends[-1]] == region.new.lines[new_ends[0] : new_ends[-1]]:
        return []
    rewrites = []
    for position in range(len(old_ends) - 1):
        old_count = old_ends[position + 1] - old_ends[position] - 1
        new_count = new_ends[position + 1] - new_ends[position] - 1
        if old_count != new_count:
            rewrites.append(_lines_without_code(region.first_line + old_ends[position], old_count, new_count))
    return rewrites


def _lines_without_code(start: int, old_count: int, new_count: int) -> Rewrite:
    return Rewrite(Hunk(start, old_count, [0] * new_count, True, {}, []), [b""] * old_count, [b""] * new_count)
