"""Finding the past fixes that a change takes out again, at the places where they were made."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bugcast.findings.code import renamed
from bugcast.findings.edits import FileEdit
from bugcast.findings.matching import Match, unrepaired_places
from bugcast.findings.noise import is_essential
from bugcast.findings.past_fixes import FixedFile, PastFix, PastFixes
from bugcast.findings.patching import patch, replacement
from bugcast.findings.repairs import Repair, context_above, context_below
from bugcast.findings.survival import (
    came_to_use,
    deleted_methods,
    keeps_its_words,
    lives_on,
    only_declares_unused_locals,
    only_suppresses_a_warning,
    stands_in_essence,
    without,
)
from bugcast.history.commit_table import CommitTable
from bugcast.history.messages import says_fix
from bugcast.history.past import Past

_SLACK = 2  # Two alignments of the same code may differ by this many statements.
_MOST_REPAIRS_BESIDE_A_DOUBTFUL_FIX = 3
_MOST_WRITTEN_BESIDE_PART_OF_A_FIX = 30  # statements
_REVERT = re.compile(r"\brevert", re.IGNORECASE)


class Undoing(NamedTuple):
    """One repair of a fix stood in the old code of `edit`, and its new code has at `match` what was there before."""

    file: FixedFile
    repair: Repair
    edit: FileEdit
    as_it_stood: Repair  # This is the repair with the names and the context that it had in the old code.
    match: Match


class _Rest(NamedTuple):
    """The statements that a change writes and takes out, besides undoing a fix."""

    written: list[bytes]
    taken_out: list[bytes]


@dataclass(frozen=True)
class UndoneFix:
    """A fix, with all of it that the change undoes in one file. What matters most comes first."""

    fix: PastFix
    undoings: list[Undoing]
    is_whole: bool  # The change undoes all that the fix did.

    @property
    def edit(self) -> FileEdit:
        return self.undoings[0].edit

    def patch(self) -> str | None:
        edit = self.edit
        replacements = [replacement(one.as_it_stood, edit.old, edit.new, one.match) for one in self.undoings]
        return patch(edit.path, edit.new, replacements, edit.old)


def undone_fixes(
    edits: list[FileEdit],
    pasts: dict[str, Past],
    fixes: PastFixes,
    table: CommitTable,
    whole_change: Callable[[], list[FileEdit]],
) -> Iterator[UndoneFix]:
    """`pasts` has the past of each old file. `whole_change` gives all the edits to which code may have been moved."""
    undoings: dict[int, list[Undoing]] = {}
    fix_at: dict[int, PastFix] = {}
    for edit in edits:
        lines_of_change = _lines_near_repairs(edit, pasts[edit.old_path], table)
        for fix in fixes.among(lines_of_change):
            fix_at[fix.commit_index] = fix
            undoings.setdefault(fix.commit_index, []).extend(_undoings(fix, edit, lines_of_change[fix.commit_index]))
    for commit_index, undone in sorted(undoings.items(), reverse=True):
        if not undone:
            continue
        fix = fix_at[commit_index]
        rest = _rest_of_change(undone, whole_change())
        undone = _that_are_a_loss(fix, undone, rest, whole_change())
        if undone and _is_worth_telling(fix, undone, rest) and _mended_a_bug(fix, fixes.shown(fix).title):
            undone.sort(key=lambda undoing: not is_essential(undoing.repair))
            for path in _paths_to_report(undone):
                in_file = [undoing for undoing in undone if undoing.edit.path == path]
                yield UndoneFix(fix, in_file, is_whole=len(undone) >= len(fix.repairs))


def _that_are_a_loss(fix: PastFix, undone: list[Undoing], rest: _Rest, edits: list[FileEdit]) -> list[Undoing]:
    deleted = deleted_methods(edits, fix.repairs)  # With such a method a feature goes, and not a fix.
    losses = [
        undoing
        for undoing in undone
        if not lives_on(undoing.as_it_stood, undoing.edit, undoing.match.start, rest.written)
        and not stands_in_essence(undoing.as_it_stood, undoing.edit.new, undoing.match.start)
        and not keeps_its_words(undoing.as_it_stood, fix.repairs, undoing.edit)
        and not came_to_use(undoing.repair, deleted)
        and not only_suppresses_a_warning(undoing.repair)
    ]
    if len(losses) >= len(fix.repairs):
        return losses  # If an unused local was all of a fix, then the side effect of its value mattered.
    return [loss for loss in losses if not only_declares_unused_locals(loss.as_it_stood, loss.edit.old)]


def _mended_a_bug(fix: PastFix, title: str) -> bool:
    """Whoever undoes a revert lands some work again, and does not bring back a known bug."""
    return (fix.is_fix or says_fix(title)) and not _REVERT.search(title)


def _is_worth_telling(fix: PastFix, undone: list[Undoing], rest: _Rest) -> bool:
    """A change that takes out part of a fix amid other work has nearly always done that code over."""
    is_all_the_change_does = not rest.written and not rest.taken_out
    is_whole = len(undone) >= len(fix.repairs)
    if not is_whole and len(rest.written) > _MOST_WRITTEN_BESIDE_PART_OF_A_FIX:
        return False
    essential = sum(map(is_essential, fix.repairs))
    essential_undone = sum(is_essential(undoing.repair) for undoing in undone)
    if fix.is_fix and 0 < essential <= essential_undone:
        other_repairs = len(undone[0].edit.repairs) - len(undone)
        return fix.is_likely or is_all_the_change_does or other_repairs <= _MOST_REPAIRS_BESIDE_A_DOUBTFUL_FIX
    return is_all_the_change_does and (is_whole or (fix.is_likely and essential_undone > 0))


def _paths_to_report(undone: list[Undoing]) -> list[str]:
    that_matter = [undoing for undoing in undone if is_essential(undoing.repair)] or undone
    return list(dict.fromkeys(undoing.edit.path for undoing in that_matter))


def _lines_near_repairs(edit: FileEdit, past: Past, table: CommitTable) -> dict[int, set[int]]:
    """Return for each commit index the old lines, at or beside what the edit changes, that this commit touched."""
    is_near = np.zeros(len(past.lines), np.bool_)
    for repair in edit.repairs if len(past.lines) else []:
        lines = edit.old.lines_of(repair.old_start - _SLACK - 1, repair.old_end + _SLACK)
        is_near[past.lines.searchsorted(lines.start) : past.lines.searchsorted(lines.stop)] = True
    lines_of_change: dict[int, set[int]] = {}
    for line, change in zip(past.lines[is_near].tolist(), table.changes_of(past.marks[is_near]).tolist(), strict=True):
        lines_of_change.setdefault(change, set()).add(line)
    return lines_of_change


def _undoings(fix: PastFix, edit: FileEdit, touched_lines: set[int]) -> Iterator[Undoing]:
    taken: set[int] = set()  # A fix may make the same repair at several places.
    for file in fix.files:
        for repair in file.repairs:
            standing = [match for match in _places_in_old_code(repair, edit, touched_lines) if match.start not in taken]
            for stood in sorted(standing, key=lambda match: match.closeness, reverse=True):
                if undoing := _undoing(file, repair, edit, stood):
                    taken.add(stood.start)
                    yield undoing
                    break


def _places_in_old_code(repair: Repair, edit: FileEdit, touched_lines: set[int]) -> Iterator[Match]:
    """Yield the places that the edit changes, that have what the repair wrote, and that its commit did touch."""
    for changed in edit.repairs:
        starts = range(changed.old_start - len(repair.after) - _SLACK, changed.old_end + _SLACK + 1)
        for match in unrepaired_places(repair.reversed(), edit.old, starts):
            lines = edit.old.lines_of(match.start - _SLACK, match.end + 1)
            if not touched_lines.isdisjoint(lines):
                yield match


def _undoing(file: FixedFile, repair: Repair, edit: FileEdit, stood: Match) -> Undoing | None:
    as_it_stood = Repair(
        above=context_above(edit.old, stood.start),
        before=renamed(repair.before, stood.names),
        after=edit.old.statements[stood.start : stood.end],
        below=context_below(edit.old, stood.end),
        old_start=stood.start,
        new_start=stood.start,
    )
    positions = edit.new_position(stood.start)
    starts = range(positions.start - _SLACK, positions.stop + _SLACK)
    matches = [match for match in unrepaired_places(as_it_stood, edit.new, starts) if match.above or match.below]
    if not matches:
        return None
    match = max(matches, key=lambda match: match.closeness)
    # The old code may have had the same beside the repair all along, or the repair may have shifted by a statement.
    old_starts = range(stood.start - _SLACK, stood.end + _SLACK)
    rivals = [
        *unrepaired_places(as_it_stood, edit.old, old_starts),
        *unrepaired_places(as_it_stood.reversed(), edit.new, starts),
    ]
    if any(rival.closeness >= match.closeness for rival in rivals):
        return None
    return Undoing(file, repair, edit, as_it_stood, match)


def _rest_of_change(undone: list[Undoing], edits: list[FileEdit]) -> _Rest:
    """Statements that only have other names, and those that log, do not count."""
    written, taken_out = _net_statements([repair for edit in edits for repair in edit.repairs])
    lost, restored = _net_statements([undoing.as_it_stood for undoing in undone])
    return _Rest(without(written, restored), without(taken_out, lost))


def _net_statements(repairs: list[Repair]) -> _Rest:
    return _Rest(
        written=[statement for repair in repairs for statement in without(repair.after, repair.before)],
        taken_out=[statement for repair in repairs for statement in without(repair.before, repair.after)],
    )
