"""Aligns lines method by method, where an edit adds, removes or redeclares methods.

A line can then match, or take the place of, only a line of the same method. So a new method takes neither a
neighbour's closing brace nor the lines of a method that stood at its place.
"""

from itertools import count, groupby
from typing import NamedTuple

from bugcast.history.alignment import Span, differences, matching_lines
from bugcast.history.method_spotting import (
    SpottedMethod,
    declared_names,
    may_declare_a_method,
    pair_by_name,
    pair_renamed,
    spot_methods,
)
from bugcast.history.regions import Region
from bugcast.history.spans import differing_code, is_cosmetic, is_whole_blocks

_OUTSIDE_METHODS = 0


class MethodAlignment(NamedTuple):
    """Positions count the lines of code of a region."""

    spans: dict[Region, list[Span]]
    predecessors: dict[Region, dict[int, int]]  # For the positions of a method that moved, this has the old line.
    needs_whole_file: bool  # A method that came or went reaches beyond its region.


def regions_to_align_by_method(plain_spans: dict[Region, list[Span]]) -> list[Region]:
    """Return the regions in which a plain alignment, which gave these spans, may have mixed methods up."""
    redeclaring = {}
    only_gains = only_loses = True
    for region, spans in plain_spans.items():
        for span in spans:
            old = region.old.code[span.old_start : span.old_end]
            new = region.new.code[span.new_start : span.new_end]
            if not may_declare_a_method(old + new):
                continue
            if old and new and declared_names(old) == declared_names(new):
                continue  # Each declaration takes the place of its earlier self.
            redeclaring[region] = True
            only_gains = only_gains and not old and is_whole_blocks(new)
            only_loses = only_loses and not new and is_whole_blocks(old)
    return [] if only_gains or only_loses else list(redeclaring)


def align_by_method(regions: list[Region]) -> MethodAlignment:
    old_methods = {region: spot_methods(region.old.code) for region in regions}
    new_methods = {region: spot_methods(region.new.code) for region in regions}
    earlier = _earlier_selves(old_methods, new_methods)
    region_of = {method: region for region in regions for method in (*old_methods[region], *new_methods[region])}
    numbers = dict(zip(region_of, count(start=2, step=2), strict=False))
    numbers |= {new: numbers[old] for new, old in earlier.items()}
    spans = {}
    predecessors: dict[Region, dict[int, int]] = {}
    for region in regions:
        old_owners = _owners(len(region.old.code), old_methods[region], numbers)
        new_owners = _owners(len(region.new.code), new_methods[region], numbers)
        spans[region] = _differing_by_owner(region, old_owners, new_owners)
        inserted = {
            position
            for span in spans[region]
            if span.old_start == span.old_end
            for position in range(span.new_start, span.new_end)
        }
        predecessors[region] = {}
        for method in new_methods[region]:
            if method in earlier and method.name_line in inserted:
                old = earlier[method]
                predecessors[region] |= _old_lines_of_moved(region_of[old], old, region, method)
    paired = {*earlier, *earlier.values()}
    needs_whole_file = any(method.is_cut_off and method not in paired for method in region_of)
    return MethodAlignment(spans, predecessors, needs_whole_file)


def _earlier_selves(
    old_methods: dict[Region, list[SpottedMethod]], new_methods: dict[Region, list[SpottedMethod]]
) -> dict[SpottedMethod, SpottedMethod]:
    """Pair methods by name within each region, then by name between regions, and last by what a rename kept."""
    earlier: dict[SpottedMethod, SpottedMethod] = {}
    taken: set[SpottedMethod] = set()
    one_by_one = [[region] for region in old_methods]
    for pair, groups in ((pair_by_name, one_by_one), (pair_by_name, [list(old_methods)]), (pair_renamed, one_by_one)):
        for regions in groups:
            old = [method for region in regions for method in old_methods[region] if method not in taken]
            new = [method for region in regions for method in new_methods[region] if method not in earlier]
            if old and new:
                pairs = pair(old, new)
                earlier |= pairs
                taken.update(pairs.values())
    return earlier


def _owners(line_count: int, methods: list[SpottedMethod], numbers: dict[SpottedMethod, int]) -> list[int]:
    """Give each line the number of its method. Annotations get the next, so that a run begins at the name's line."""
    owners = [_OUTSIDE_METHODS] * line_count
    for method in methods:
        owners[method.start : method.name_line] = [numbers[method] + 1] * (method.name_line - method.start)
        owners[method.name_line : method.end] = [numbers[method]] * (method.end - method.name_line)
    return owners


def _differing_by_owner(region: Region, old_owners: list[int], new_owners: list[int]) -> list[Span]:
    old = list(zip(old_owners, region.old.code, strict=True))
    new = list(zip(new_owners, region.new.code, strict=True))
    spans = []
    for span in differing_code(region, old, new):
        if span.old_start == span.old_end or span.new_start == span.new_end or is_cosmetic(region, span):
            spans.append(span)
        else:
            spans += _split_by_owner(span, old_owners, new_owners)
    return spans


def _split_by_owner(span: Span, old_owners: list[int], new_owners: list[int]) -> list[Span]:
    """Split a span so that lines replace only lines of the same owner. The others are removed first, then added."""
    old_runs, old_cuts = _runs(old_owners, span.old_start, span.old_end)
    new_runs, new_cuts = _runs(new_owners, span.new_start, span.new_end)
    end = Span(len(old_runs), len(old_runs), len(new_runs), len(new_runs))
    parts = []
    old_run = new_run = 0
    for unmatched in [*differences(old_runs, new_runs), end]:
        while old_run < unmatched.old_start:
            parts.append(Span(old_cuts[old_run], old_cuts[old_run + 1], new_cuts[new_run], new_cuts[new_run + 1]))
            old_run += 1
            new_run += 1
        old_end = old_cuts[unmatched.old_end]
        new_start = new_cuts[new_run]
        if unmatched.old_end > old_run:
            parts.append(Span(old_cuts[old_run], old_end, new_start, new_start))
        if unmatched.new_end > new_run:
            parts.append(Span(old_end, old_end, new_start, new_cuts[unmatched.new_end]))
        old_run = unmatched.old_end
        new_run = unmatched.new_end
    return parts


def _runs(owners: list[int], start: int, end: int) -> tuple[list[int], list[int]]:
    """Return the owner of each run of lines, and the positions at which the runs begin and end."""
    run_owners = []
    cuts = [start]
    for owner, run in groupby(owners[start:end]):
        run_owners.append(owner)
        cuts.append(cuts[-1] + len(list(run)))
    return run_owners, cuts


def _old_lines_of_moved(old_region: Region, old: SpottedMethod, region: Region, new: SpottedMethod) -> dict[int, int]:
    matches = matching_lines(region.new.code[new.name_line : new.end], old_region.old.code[old.name_line : old.end])
    matches[0] = 0
    return {
        new.name_line + here: old_region.first_line + old_region.old.line_of(old.name_line + there)
        for here, there in matches.items()
    }
