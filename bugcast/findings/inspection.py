"""From a change to its findings about fixes: those that it undoes, and the copies of its own edits that it misses."""

import os
from collections.abc import Callable, Collection, Iterator
from functools import cached_property

from bugcast.findings import wording
from bugcast.findings.code import Code
from bugcast.findings.edits import FileEdit, code_of
from bugcast.findings.inspector import Inspector
from bugcast.findings.intent import comment_declares, message_declares
from bugcast.findings.lost_tests import lost_tests
from bugcast.findings.matching import Match
from bugcast.findings.missed import Missed, Search, strongest
from bugcast.findings.past_fixes import PastFix, PastFixes
from bugcast.findings.pasted import pasted_bugs
from bugcast.findings.places import Place, place_of
from bugcast.findings.strength import LEAST_FOR_A_CHANGE, LEAST_FOR_A_PAST_FIX
from bugcast.findings.undone import UndoneFix, undone_fixes
from bugcast.project.change import Change
from bugcast.project.texts import ChangedTexts
from bugcast.results.findings import Finding
from bugcast.scoring.rows import JavaFile
from bugcast.support.text import file_name

# A change that writes and removes more lines of production code is no small edit, and its copies are not looked for.
_MOST_LINES_OF_A_SMALL_CHANGE = 50
_MOST_COPIES_OF_A_CHANGE = 10


def findings_of_change(
    inspector: Inspector, change: Change, is_wanted: Callable[[str], bool], parsed: Collection[JavaFile] = ()
) -> list[Finding]:
    """Inspect the edits to the wanted files. `parsed` has those of the new files that are parsed already."""
    inspection = Inspection(inspector, change, is_wanted, parsed)
    lost = _lost_from_merged_branches(inspector, change, is_wanted)
    if not inspector.snapshot.commit or not inspection.edits:
        return lost
    return [*lost, *(inspection.undone_by_merge() if change.merged else inspection.findings())]


def _lost_from_merged_branches(inspector: Inspector, change: Change, is_wanted: Callable[[str], bool]) -> list[Finding]:
    """Return the fixes that a merge should bring in, and that its resolution drops."""
    findings: list[Finding] = []
    seen: set[bytes] = set()  # Several sides may have had one fix.
    for theirs in change.from_merged_commits():
        assert theirs.base
        branch = Inspector(inspector.snapshot.at(theirs.base))
        if not branch.fixes or not inspector.fixes:
            continue
        incoming = branch.fixes.not_in(inspector.fixes)
        names = {fix.name for fix in incoming} - seen
        file_names = {file_name(file.path) for fix in incoming for file in fix.files}
        fixed = {path for path in theirs.edit_indexes if is_wanted(path) and file_name(path) in file_names}
        inspection = Inspection(branch, theirs, fixed.__contains__)
        lost = [undone for undone in inspection.undone_fixes if undone.fix.name in names]
        seen.update(undone.fix.name for undone in lost)
        findings += inspection.findings_of(lost)
    return findings


class Inspection:
    def __init__(
        self, inspector: Inspector, change: Change, is_wanted: Callable[[str], bool], parsed: Collection[JavaFile] = ()
    ) -> None:
        self._inspector = inspector
        self._snapshot = inspector.snapshot
        self._change = change
        self._is_wanted = is_wanted
        self._files: dict[str, JavaFile | None] = {file.path: file for file in parsed}

    @cached_property
    def edits(self) -> list[FileEdit]:
        """These are the edits that are inspected: those that change the code of a wanted file which may be ranked."""
        change = self._change
        indexes = [
            index
            for path, index in change.edit_indexes.items()
            if not all(hunk.cosmetic for hunk in change.hunks[index])
            if self._is_wanted(path) and (path in self._files or self._inspector.may_be_ranked(path))
        ]
        return self._inspector.blobs.edits_of_change(change, indexes)

    def findings(self) -> list[Finding]:
        """Whoever undoes a fix has no need to hear that its other places could be undone as well."""
        return self.undone() or self.missed()

    # Undone fixes

    def undone(self) -> list[Finding]:
        """Those that are not declared come first."""
        if not (fixes := self._inspector.fixes):
            return []
        undone_names = {undone.fix.name for undone in self.undone_fixes}
        pasted = pasted_bugs(self.edits, fixes, self._search, lambda: self._production_edits)
        pasted = (missed for missed in pasted if missed.fix and missed.fix.name not in undone_names)
        findings = [
            *self.findings_of(self.undone_fixes),
            *self._findings_of_pasted(strongest(pasted, LEAST_FOR_A_PAST_FIX)),
        ]
        return sorted(findings, key=lambda finding: finding.declared)

    def undone_by_merge(self) -> list[Finding]:
        """A fix that a merged branch had, and took out itself, was checked on that branch."""
        repository = self._snapshot.log.repository
        findings = []
        for undone in self.undone_fixes:
            is_shared = any(repository.is_ancestor(undone.fix.name, other) for other in self._change.merged_commits)
            findings += [
                finding
                for finding in self.findings_of([undone])
                if not is_shared or self._change.is_own_code(finding.path, finding.start_line - 1, finding.end_line)
            ]
        return findings

    @cached_property
    def undone_fixes(self) -> list[UndoneFix]:
        fixes, table = self._inspector.fixes, self._snapshot.commit_table
        if not fixes or not table:
            return []
        edits = [edit for edit in self.edits if edit.old_path in self._snapshot.committed.blobs]
        pasts = self._snapshot.pasts([edit.old_path for edit in edits])
        return list(undone_fixes(edits, pasts, fixes, table, lambda: self._production_edits))

    def findings_of(self, undone_fixes: list[UndoneFix]) -> list[Finding]:
        findings = []
        for undone in undone_fixes:
            edit, first = undone.edit, undone.undoings[0]
            if not (place := self._place(edit.path, edit.new, first.match)):
                continue
            fix = self._fixes.shown(undone.fix)
            is_declared = self._is_declared(undone.fix, place, edit.new, first.match)
            tests = lost_tests(self._snapshot.log.repository, self._inspector.blobs, undone.fix.name, self._test_edits)
            repairs = [undoing.repair for undoing in undone.undoings if undoing.file == first.file]
            original = self._inspector.blobs.edit_of_fix(first.file).original(repairs)
            message = wording.undone(fix, undone.is_whole, tests, is_declared)
            findings.append(place.finding("undone-fix", message, undone.patch(), fix, original, is_declared))
        return findings

    def _findings_of_pasted(self, pasted: list[Missed]) -> Iterator[Finding]:
        for missed in pasted:
            copy, past_fix = missed.copy, missed.fix
            if past_fix and (place := self._place(copy.path, copy.code, copy.match)):
                fix, original = self._fixes.shown(past_fix), copy.original()
                is_declared = self._is_declared(past_fix, place, copy.code, copy.match)
                message = wording.pasted(fix, original, is_declared)
                yield place.finding("undone-fix", message, copy.patch(), fix, original, is_declared)

    def _is_declared(self, fix: PastFix, place: Place, code: Code, match: Match) -> bool:
        commits = self._fixes.commits_of(fix)
        return (
            place.is_silenced
            or message_declares(self._change.messages, commits, self._fixes.shown(fix).title)
            or comment_declares(code, match.start, commits)
        )

    @property
    def _fixes(self) -> PastFixes:
        assert self._inspector.fixes, "without history no fix is found"
        return self._inspector.fixes

    # Missed copies

    def missed(self) -> list[Finding]:
        findings = []
        for missed in strongest(self.copies(), LEAST_FOR_A_CHANGE)[:_MOST_COPIES_OF_A_CHANGE]:
            copy = missed.copy
            place = self._place(copy.path, copy.code, copy.match)
            if place and not place.is_silenced and self._file(copy.edit.path):
                original = copy.original()
                findings.append(
                    place.finding("missed-copy", wording.missed_by_change(original), copy.patch(), None, original)
                )
        return findings

    def copies(self) -> list[Missed]:
        """Return the unchanged places, however weak, that have what a small change edits."""
        production = [self._change.edits[index] for index in self._production_indexes]
        if sum(edit.added + edit.removed for edit in production) > _MOST_LINES_OF_A_SMALL_CHANGE:
            return []
        edit_at = {edit.path: edit for edit in self._production_edits}
        return [
            missed
            for missed in self._search.missed_by_change(self.edits)
            if not (missed.copy.path in edit_at and edit_at[missed.copy.path].touches(missed.copy.match))
        ]

    # The code as the change leaves it

    @cached_property
    def _search(self) -> Search:
        return Search(lambda: self._inspector.index, self._inspector.blobs, self._new_codes)

    def _new_codes(self, committed_paths: list[str]) -> dict[str, Code]:
        new_path_of = self._new_path_of
        codes = self._inspector.committed_codes([path for path in committed_paths if path not in new_path_of])
        for path in filter(None, map(new_path_of.get, committed_paths)):
            codes[path] = code_of(self._change.new_text(path))
        return codes

    @cached_property
    def _new_path_of(self) -> dict[str, str]:
        return {os.fsdecode(edit.old_path): os.fsdecode(edit.new_path) for edit in self._change.edits}

    @cached_property
    def _production_indexes(self) -> list[int]:
        return [
            index
            for index, edit in enumerate(self._change.edits)
            if self._inspector.may_be_ranked(os.fsdecode(edit.new_path or edit.old_path))
        ]

    @cached_property
    def _production_edits(self) -> list[FileEdit]:
        known = {edit.path: edit for edit in self.edits}
        edits = self._inspector.blobs.edits_of_change(self._change, self._production_indexes)
        return [known.get(edit.path, edit) for edit in edits]

    @cached_property
    def _test_edits(self) -> list[FileEdit]:
        others = sorted(set(range(len(self._change.edits))).difference(self._production_indexes))
        return self._inspector.blobs.edits_of_change(self._change, others)

    def _place(self, path: str, code: Code, match: Match) -> Place | None:
        """A file that is not ranked has no findings."""
        file = self._file(path)
        return place_of(file, code, match) if file else None

    def _file(self, path: str) -> JavaFile | None:
        if path not in self._files:
            texts = ChangedTexts(self._snapshot.committed, self._change)
            files, _ = self._snapshot.read(texts, [path], hold_to_commit=True)
            self._files[path] = files[0] if files else None
        return self._files[path]
