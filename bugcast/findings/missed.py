"""Looking through a repository for the copies that an edit did not reach."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bugcast.findings.code import Code
from bugcast.findings.control_flow import suits_the_flow
from bugcast.findings.copies import Copy, copies_in
from bugcast.findings.edits import Blobs, FileEdit
from bugcast.findings.index import Index
from bugcast.findings.matching import unrepaired_places
from bugcast.findings.noise import is_worth_repeating
from bugcast.findings.past_fixes import FixedFile, PastFix
from bugcast.findings.repairs import Repair
from bugcast.findings.strength import FOR_A_CHANGE, FOR_A_PAST_FIX, Circumstances, strength_of

_LEAST_EVIDENCE_FOR_A_FIX = 4
_LEAST_EVIDENCE_FOR_A_CHANGE = 1
_MOST_FILES_FOR_A_CHANGE = 10

_MOST_FILES_READ = 30  # For one repair, no more are read, so that many copies with many fixes do not multiply.
_LEAST_EVIDENCE_OF_STANDING = 3
LEAST_SHARE_OF_METHOD = 0.5  # If less of what was done to a method fits the copy, that method was reworked.
_AS_ALIKE = 0.7  # A place with this share of another's evidence counts as a rival of it.


@dataclass(frozen=True)
class Missed:
    copy: Copy
    fix: PastFix | None  # Without one, it is the change itself that made the edit.
    circumstances: Circumstances

    @cached_property
    def strength(self) -> float:
        return strength_of(self.copy, self.circumstances, FOR_A_PAST_FIX if self.fix else FOR_A_CHANGE)


class _Lead(NamedTuple):
    """One form of a repair, with the files that may have a place for it."""

    form: Repair
    paths: list[str]


def strongest(candidates: Iterable[Missed], least_strength: float) -> list[Missed]:
    """Return the strong ones, the strongest first, without those that the patch of a stronger one mends as well."""
    kept = []
    mended: set[tuple[str, int]] = set()
    for missed in sorted(candidates, key=lambda missed: (-missed.strength, missed.copy.path, missed.copy.match.start)):
        copy = missed.copy
        is_strong = missed.strength >= least_strength and copy.share_of_method >= LEAST_SHARE_OF_METHOD
        if is_strong and (copy.path, copy.match.start) not in mended:
            kept.append(missed)
            mended.update((copy.path, match.start) for _, match in copy.placed_repairs)
    return kept


class Search:
    def __init__(self, index: Callable[[], Index], blobs: Blobs, read: Callable[[list[str]], dict[str, Code]]) -> None:
        """The index is asked for only if needed. `read` gives the code of committed files, by their paths of now."""
        self._index = index
        self._blobs = blobs
        self._read = read

    def missed_by_change(self, edits: list[FileEdit]) -> Iterator[Missed]:
        leads = [
            (edit, self._leads(repair))
            for edit in edits
            for repair in edit.repairs
            if is_worth_repeating(repair) and not _only_makes_way(repair, edit.repairs)
        ]
        self._read([path for _, of_repair in leads for lead in of_repair for path in lead.paths])  # Git is asked once.
        for edit, of_repair in leads:
            copy_at: dict[tuple[str, int], Copy] = {}
            for form, paths in of_repair:
                for path, code in (self._read(paths) | {edit.path: edit.new}).items():
                    for copy in copies_in(path, code, edit, edit.repairs, form, _LEAST_EVIDENCE_FOR_A_CHANGE):
                        copy_at.setdefault((path, copy.match.start), copy)
            copies = list(copy_at.values())
            for copy in copies:
                yield Missed(copy, None, Circumstances(_rivals(copy, copies)))

    def _leads(self, repair: Repair) -> list[_Lead]:
        return [
            _Lead(form, self._index().paths(form, _LEAST_EVIDENCE_FOR_A_CHANGE, _MOST_FILES_FOR_A_CHANGE))
            for form in (repair, *repair.with_one_side())
        ]

    def missed_by_fix(self, fix: PastFix, only: dict[str, Code] | None = None) -> Iterator[Missed]:
        """Look in the whole commit, or in `only` these files."""
        for file in fix.files:
            for repair in file.repairs:
                if only is not None and not _is_in(repair, only):
                    continue
                if not is_worth_repeating(repair) or _only_makes_way(repair, fix.repairs):
                    continue
                files = self._files_like(repair, _LEAST_EVIDENCE_FOR_A_FIX) | (only or {})
                if _is_in(repair, files):
                    yield from (
                        missed
                        for missed in self._missed_by_repair(fix, file, repair, files)
                        if only is None or missed.copy.path in only
                    )

    def _missed_by_repair(
        self, fix: PastFix, file: FixedFile, repair: Repair, files: dict[str, Code]
    ) -> Iterator[Missed]:
        standing = self._standing(repair)
        if not standing:
            return  # It was taken back or done over, so the team no longer holds to it.
        edit = self._blobs.edit_of_fix(file)
        copies = [
            copy
            for path, code in files.items()
            for copy in copies_in(path, code, edit, file.repairs, repair, _LEAST_EVIDENCE_FOR_A_FIX)
        ]
        for copy in copies:
            own_method = copy.path, copy.code.method_around(copy.match.start - 1)
            stands_elsewhere = any(method != own_method for method in standing)
            if stands_elsewhere and not copy.missing_names and suits_the_flow(copy):
                circumstances = Circumstances(_rivals(copy, copies), len(fix.repairs), fix.chance, fix.title)
                yield Missed(copy, fix, circumstances)

    def _standing(self, repair: Repair) -> list[tuple[str, range]]:
        """Return the methods that have the repair now, with the very types and constants that it wrote."""
        return [
            (path, code.method_around(match.start - 1))
            for path, code in self._files_like(repair.reversed(), _LEAST_EVIDENCE_OF_STANDING).items()
            for match in unrepaired_places(repair.reversed(), code)
            if match.evidence >= _LEAST_EVIDENCE_OF_STANDING
        ]

    def _files_like(self, repair: Repair, least_evidence: float) -> dict[str, Code]:
        return self._read(self._index().paths(repair, least_evidence, _MOST_FILES_READ))


def _is_in(repair: Repair, files: dict[str, Code]) -> bool:
    matches = (match for code in files.values() for match in unrepaired_places(repair, code))
    return any(match.evidence >= _LEAST_EVIDENCE_FOR_A_FIX for match in matches)


def _only_makes_way(repair: Repair, repairs: list[Repair]) -> bool:
    """Code that is only deleted was seldom wrong in itself, if the other repairs write some elsewhere."""
    return not repair.added and bool(repair.removed) and any(other.added for other in repairs)


def _rivals(copy: Copy, copies: list[Copy]) -> int:
    return sum(other.match.evidence >= _AS_ALIKE * copy.match.evidence for other in copies)
