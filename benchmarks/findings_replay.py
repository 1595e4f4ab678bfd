"""Put one repository's past through the findings about fixes. `findings.py` prints what comes of it."""

import os
import random
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bugcast.findings.code import Code
from bugcast.findings.copies import Copy
from bugcast.findings.inspection import Inspection, findings_of_change
from bugcast.findings.inspector import Inspector
from bugcast.findings.matching import unrepaired_places
from bugcast.findings.missed import Missed
from bugcast.git.repository import Repository
from bugcast.history.alignment import differences
from bugcast.history.commits import Commit
from bugcast.history.fix_features import is_production
from bugcast.java import lexer
from bugcast.project.change import Change, EditedText, change_of_texts, committed_change
from bugcast.project.root import Root
from bugcast.project.snapshot import Snapshot
from bugcast.results.findings import Finding
from bugcast.support.workers import Workers

# The fixes to try are chosen by their subjects, and not by bugcast's own finder, whose misses thus count against it.
_FIX = re.compile(r"\b(?:fix(?:e[sd])?|bug|npe)\b", re.IGNORECASE)
_CHORE = re.compile(
    r"typo|spell|javadoc|\bdocs?\b|comment|\btests?\b|warning|style|format|build|compil|import|findbugs|spotbugs|sonar"
    r"|\bide\b|revert|merge|indent|clean|unused|deprecat",
    re.IGNORECASE,
)
_MOST_LINES_OF_A_SMALL_FIX = 20
_MOST_FILES_OF_A_SMALL_FIX = 3
_LOCAL = re.compile(rb"\n[ \t]+(?:final )?(?:[A-Z][\w.]*(?:<[^=;\n]*>)?|int|long|boolean|byte)(?:\[\])* ([a-z]\w*) =")
_TOKEN = re.compile(rb"""//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\.?\w+\(?|[{,]""", re.DOTALL)


class Reversal(NamedTuple):
    fix: str
    is_known_fix: bool  # bugcast takes the commit for a fix.
    is_named: bool
    is_named_in_disguise: bool


@contextmanager
def opened(folder: Path, revision: str = "HEAD") -> Iterator[Snapshot]:
    repository = Repository.find(folder)
    with (
        Workers(processes=1) as workers,
        Snapshot.load(Root(repository.folder, repository), repository.commit(revision), workers) as snapshot,
    ):
        yield snapshot


def all_commits(snapshot: Snapshot) -> list[Commit]:
    assert snapshot.timeline
    return snapshot.timeline.whole_history().commits


def findings_of(inspector: Inspector, change: Change) -> list[Finding]:
    return findings_of_change(inspector, change, lambda path: True)


def small_fixes(snapshot: Snapshot) -> list[Commit]:
    """Return the small commits that say that they are fixes, in a random order that is the same each time."""
    fixes = []
    for commit in all_commits(snapshot):
        edits = [edit for edit in commit.edits if is_production(edit)]
        says_fix = _FIX.search(commit.subject) and not _CHORE.search(commit.subject)
        is_small = 0 < sum(edit.added + edit.removed for edit in edits) <= _MOST_LINES_OF_A_SMALL_FIX
        only_edits = len(edits) <= _MOST_FILES_OF_A_SMALL_FIX and all(edit.old_path == edit.new_path for edit in edits)
        if says_fix and is_small and only_edits and len(commit.parents) == 1:
            fixes.append(commit)
    random.Random(0).shuffle(fixes)
    return fixes


def texts_of(snapshot: Snapshot, commit: Commit) -> list[EditedText]:
    """Return the production files that a commit edited."""
    repository = snapshot.log.repository
    edits = [edit for edit in commit.edits if is_production(edit)]
    old_blobs = repository.tree(commit.parents[0], *(os.fsdecode(edit.old_path) for edit in edits))
    contents = repository.blobs([*old_blobs.values(), *(edit.blob for edit in edits)])
    paths = [os.fsdecode(edit.new_path) for edit in edits]
    return [
        EditedText(path, path, contents[old_blobs[path]], contents[edit.blob])
        for path, edit in zip(paths, edits, strict=True)
    ]


# Fixes applied in reverse


def reversals(snapshot: Snapshot, most: int) -> Iterator[Reversal]:
    """Take back, at the snapshot's commit, each fix whose reverse patch still applies there."""
    inspector = Inspector(snapshot)
    table = snapshot.commit_table
    assert table
    tried = 0
    for commit in small_fixes(snapshot):
        if tried == most:
            return
        if not (files := _reversed(snapshot, commit)):
            continue
        tried += 1
        change_index = table.change[table.names == commit.name][0]
        name = table.short_name(change_index)
        plain = findings_of(inspector, change_of_texts(snapshot.commit, files))
        disguised = findings_of(inspector, change_of_texts(snapshot.commit, list(map(_disguised, files))))
        is_known_fix = bool(table.is_fix[change_index])
        yield Reversal(commit.name[:7].decode(), is_known_fix, _names(plain, name), _names(disguised, name))


def _names(findings: list[Finding], commit: str) -> bool:
    return any(finding.rule == "undone-fix" and finding.fix and finding.fix.commit == commit for finding in findings)


def _reversed(snapshot: Snapshot, commit: Commit) -> list[EditedText]:
    """Each run of changed lines must still stand, just once, with a line of context on each side."""
    blobs = snapshot.committed.blobs
    if not all(os.fsdecode(edit.new_path) in blobs for edit in commit.edits if is_production(edit)):
        return []
    files = []
    for path, _, old_text, new_text in texts_of(snapshot, commit):
        old, new = (lexer.cleaned(text).splitlines(keepends=True) for text in (old_text, new_text))
        text = today = snapshot.committed.contents([blobs[path]])[blobs[path]]
        for span in _hunks(old, new):
            fixed, unfixed = b"".join(new[span[1]]), b"".join(old[span[0]])
            if text.count(fixed) != 1:
                return []
            text = text.replace(fixed, unfixed)
        files.append(EditedText(path, path, today, text))
    return files


def _hunks(old: list[bytes], new: list[bytes], context: int = 1) -> list[tuple[slice, slice]]:
    """Return the old and the new lines of each run of changes, with their context."""
    hunks: list[tuple[slice, slice]] = []
    for span in differences(old, new):
        old_start, new_start = max(span.old_start - context, 0), max(span.new_start - context, 0)
        if hunks and old_start <= hunks[-1][0].stop:
            old_start, new_start = (lines.start for lines in hunks.pop())
        hunks.append((slice(old_start, span.old_end + context), slice(new_start, span.new_end + context)))
    return hunks


def _disguised(file: EditedText) -> EditedText:
    """Rename the local that is declared nearest to the first edit, and lay the whole file out anew."""
    text = file.new_text
    first_edit = next((span.new_start for span in differences(file.old_text.split(b"\n"), text.split(b"\n"))), 0)
    declarations = sorted(
        _LOCAL.finditer(text), key=lambda declaration: abs(text.count(b"\n", 0, declaration.end()) - first_edit)
    )
    local = declarations[0][1] if declarations else b""

    def laid_out(token: re.Match[bytes]) -> bytes:
        return {local: local + b"Value", b"{": b"\n{", b",": b",\n\t"}.get(token[0], token[0])

    return file._replace(new_text=_TOKEN.sub(laid_out, text).replace(b"\n    ", b"\n\t"))


# Real commits


def mainline_changes(snapshot: Snapshot, most: int) -> Iterator[tuple[Commit, Change]]:
    """Yield the latest mainline commits that changed production code, oldest first."""
    assert snapshot.commit
    repository = snapshot.log.repository
    mainline = {names[0] for _, names in repository.mainline(snapshot.commit)}
    commits = [
        commit
        for commit in all_commits(snapshot)
        if commit.name in mainline
        and commit.parents
        and any(edit.hunks and is_production(edit) for edit in commit.edits)
    ]
    for commit in commits[-most:]:
        yield commit, committed_change(repository, commit.parents[0].decode(), commit.name.decode())


# Fixes that made one edit in several places


class _Place(NamedTuple):
    file: EditedText
    old: slice
    new: slice


class HalfApplied(NamedTuple):
    change: Change  # It makes the edit at `applied` only.
    applied: _Place
    others: list[_Place]

    def is_other_place(self, missed: Missed) -> bool:
        copy, applied = missed.copy, self.applied
        lines = copy.code.lines_of(copy.match.start, copy.match.end)
        growth = (applied.new.stop - applied.new.start) - (applied.old.stop - applied.old.start)
        for place in self.others:
            shift = growth if place.file == applied.file and place.old.start > applied.old.start else 0
            is_near = lines.start - 2 <= place.old.stop + shift and place.old.start + shift <= lines.stop + 2
            if is_near and copy.path == place.file.new_path:
                return True
        return False


def half_applied(snapshot: Snapshot, most: int) -> Iterator[HalfApplied]:
    tried = 0
    for commit in small_fixes(snapshot):
        if tried == most:
            return
        if sum(edit.hunks for edit in commit.edits if is_production(edit)) < 2:
            continue
        if not (places := _places_of_one_edit(texts_of(snapshot, commit))):
            continue
        tried += 1
        first, *others = places
        old, new = first.file.old_text.splitlines(keepends=True), first.file.new_text.splitlines(keepends=True)
        text = b"".join([*old[: first.old.start], *new[first.new], *old[first.old.stop :]])
        yield HalfApplied(change_of_texts(commit.parents[0], [first.file._replace(new_text=text)]), first, others)


def _places_of_one_edit(files: list[EditedText]) -> list[_Place]:
    """Return the places at which the same lines of code gave way to the same others, if there are several."""
    by_edit: dict[tuple[bytes, bytes], list[_Place]] = {}
    for file in files:
        old_code, new_code = lexer.code_lines(file.old_text), lexer.code_lines(file.new_text)
        for old, new in _hunks(file.old_text.splitlines(), file.new_text.splitlines(), context=0):
            edit = b"".join(old_code[old]), b"".join(new_code[new])
            if edit[0] != edit[1] and re.search(rb"\w", b"".join(edit)):
                by_edit.setdefault(edit, []).append(_Place(file, old, new))
    repeated = {edit: places for edit, places in by_edit.items() if len(places) > 1}
    return repeated[max(repeated, key=lambda edit: len(b"".join(edit)))] if repeated else []


def copies_of(snapshot: Snapshot, change: Change) -> list[Missed]:
    """A change's own copies are found without any history, which would take long to read at each commit."""
    assert change.base
    as_if_shallow = replace(snapshot.log.repository, shallow=True)
    base = replace(snapshot.at(change.base), root=replace(snapshot.root, repository=as_if_shallow))
    return Inspection(Inspector(base), change, lambda path: True).copies()


# An audit at a past date


def commit_on(snapshot: Snapshot, day: str) -> bytes:
    options = "--first-parent", "--max-count=1", f"--before={day}T00:00:00Z"
    assert snapshot.commit
    return snapshot.log.repository.run("rev-list", *options, snapshot.commit.decode()).strip()


class Future:
    """The versions that files went on to have after a past commit."""

    def __init__(self, today: Snapshot, past: Snapshot) -> None:
        assert past.commit_table
        known = set(past.commit_table.names.tolist())
        self._repository = today.log.repository
        self._blobs: dict[str, list[bytes]] = {}
        self._codes: dict[str, list[Code]] = {}
        first_path: dict[bytes, bytes] = {}
        for commit in all_commits(today):
            for edit in commit.edits if commit.name not in known else []:
                if edit.old_path and edit.new_path:
                    path = first_path[edit.new_path] = first_path.get(edit.old_path, edit.old_path)
                    if edit.hunks:
                        self._blobs.setdefault(os.fsdecode(path), []).append(edit.blob)

    def makes_same_edit(self, copy: Copy) -> bool:
        """Tell whether a later version has one place more with the repair, and one less without it."""
        if copy.path not in self._codes:
            contents = self._repository.blobs(self._blobs.get(copy.path, []))
            self._codes = {copy.path: list(map(Code, contents.values()))}  # Ask for one file's copies together.
        unrepaired, repaired = _counts(copy, copy.code)
        later_counts = (_counts(copy, code) for code in self._codes[copy.path])
        return any(without < unrepaired and with_it > repaired for without, with_it in later_counts)


def _counts(copy: Copy, code: Code) -> tuple[int, int]:
    def count(places: Iterator[object]) -> int:
        return sum(1 for _ in places)

    with_context = (match for match in unrepaired_places(copy.repair.reversed(), code) if match.evidence >= 2)
    return count(unrepaired_places(copy.repair, code)), count(with_context)
