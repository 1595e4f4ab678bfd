"""Finding code that a change writes anew just as it stood before a fix corrected it."""

from collections.abc import Callable, Iterator

from bugcast.findings.copies import Copy
from bugcast.findings.edits import FileEdit
from bugcast.findings.matching import unrepaired_places
from bugcast.findings.missed import Missed, Search
from bugcast.findings.past_fixes import PastFixes

# This fails the gate, so it takes more than a copy that is only reported.
_LEAST_EVIDENCE = 6
_LEAST_LIKENESS = 0.6
_NEIGHBOURS = 2


def pasted_bugs(
    edits: list[FileEdit], fixes: PastFixes, search: Search, whole_change: Callable[[], list[FileEdit]]
) -> Iterator[Missed]:
    """`whole_change` gives all the edits from which the code may only have been moved."""
    for edit in edits:
        written = [
            edit.new.statements[max(repair.new_start - _NEIGHBOURS, 0) : repair.new_end + _NEIGHBOURS]
            for repair in edit.repairs
            if repair.after
        ]
        for fix in fixes.that_may_have_corrected(written):
            for missed in search.missed_by_fix(fix, only={edit.path: edit.new}):
                copy = missed.copy
                is_sure = copy.match.evidence >= _LEAST_EVIDENCE and copy.likeness >= _LEAST_LIKENESS
                if is_sure and _is_mostly_written(copy, edit) and not _was_moved(copy, whole_change()):
                    yield missed


def _is_mostly_written(copy: Copy, edit: FileEdit) -> bool:
    matched = range(copy.match.start - copy.match.above, copy.match.end + copy.match.below)
    written = sum(
        len(range(max(repair.new_start, matched.start), min(repair.new_end, matched.stop))) for repair in edit.repairs
    )
    return 2 * written > len(matched)


def _was_moved(copy: Copy, edits: list[FileEdit]) -> bool:
    """Tell whether the change leaves no more such places than there were."""
    before = sum(1 for edit in edits for _ in unrepaired_places(copy.repair, edit.old))
    after = sum(1 for edit in edits for _ in unrepaired_places(copy.repair, edit.new))
    return after <= before
