"""Looking through a repository for the copies that an edit did not reach."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from bugcast.findings.code import Code
from bugcast.findings.copies import Copy, copies_in
from bugcast.findings.edits import Blobs, FileEdit
from bugcast.findings.index import Index
from bugcast.findings.matching import unrepaired_places
from bugcast.findings.noise import is_worth_repeating
from bugcast.findings.past_fixes import PastFix
from bugcast.findings.repairs import Repair
from bugcast.findings.strength import Circumstances, strength_of

LEAST_EVIDENCE = 4

_MOST_FILES_READ = 30  # For one repair, no more are read, so that many copies with many fixes do not multiply.
_LEAST_EVIDENCE_OF_STANDING = 3
_AS_ALIKE = 0.7  # A place with this share of another's evidence counts as a rival of it.


class Missed(NamedTuple):
    copy: Copy
    fix: PastFix | None  # Without one, it is the change itself that made the edit.
    circumstances: Circumstances

    @property
    def strength(self) -> float:
        return strength_of(self.copy, self.circumstances)


def strongest(candidates: Iterable[Missed], least_strength: float) -> list[Missed]:
    """Return the strong ones, the strongest first, without those that the patch of a stronger one mends as well."""
    kept = []
    mended: set[tuple[str, int]] = set()
    for missed in sorted(candidates, key=lambda missed: (-missed.strength, missed.copy.path, missed.copy.match.start)):
        copy = missed.copy
        if missed.strength >= least_strength and (copy.path, copy.match.start) not in mended:
            kept.append(missed)
            mended.update((copy.path, match.start) for _, match in copy.placed_repairs)
    return kept


class Search:
    def __init__(self, index: Callable[[], Index], blobs: Blobs, read: Callable[[list[str]], dict[str, Code]]) -> None:
        """The index is asked for only if needed. `read` gives the code of committed files, by their paths of now."""
        self._index = index
        self._blobs = blobs
        self._read = read

    def missed_by_change(self, edit: FileEdit, repair_count: int) -> Iterator[Missed]:
        """`repair_count` is that of the whole change."""
        for repair in filter(is_worth_repeating, edit.repairs):
            files = self._files_like(repair, LEAST_EVIDENCE) | {edit.path: edit.new}
            copies = [
                copy
                for path, code in files.items()
                for copy in copies_in(path, code, edit, edit.repairs, repair, LEAST_EVIDENCE)
            ]
            for copy in copies:
                yield Missed(copy, None, Circumstances(_rivals(copy, copies), repair_count))

    def missed_by_fix(self, fix: PastFix, only: dict[str, Code] | None = None) -> Iterator[Missed]:
        """Look in the whole commit, or in `only` these files."""
        for file in fix.files:
            for repair in filter(is_worth_repeating, file.repairs):
                if only is not None and not _is_in(repair, only, LEAST_EVIDENCE):
                    continue
                files = self._files_like(repair, LEAST_EVIDENCE) | (only or {})
                if not _is_in(repair, files, LEAST_EVIDENCE):
                    continue
                if not self._still_stands(repair):
                    continue  # It was taken back or done over, so the team no longer holds to it.
                edit = self._blobs.edit_of_fix(file)
                copies = [
                    copy
                    for path, code in files.items()
                    for copy in copies_in(path, code, edit, file.repairs, repair, LEAST_EVIDENCE)
                ]
                for copy in copies:
                    if only is None or copy.path in only:
                        yield Missed(copy, fix, Circumstances(_rivals(copy, copies), len(fix.repairs), fix.chance))

    def _still_stands(self, repair: Repair) -> bool:
        files = self._files_like(repair.reversed(), _LEAST_EVIDENCE_OF_STANDING)
        return _is_in(repair.reversed(), files, _LEAST_EVIDENCE_OF_STANDING)

    def _files_like(self, repair: Repair, least_evidence: float) -> dict[str, Code]:
        return self._read(self._index().paths(repair, least_evidence)[:_MOST_FILES_READ])


def _is_in(repair: Repair, files: dict[str, Code], least_evidence: float) -> bool:
    return any(match.evidence >= least_evidence for code in files.values() for match in unrepaired_places(repair, code))


def _rivals(copy: Copy, copies: list[Copy]) -> int:
    return sum(other.match.evidence >= _AS_ALIKE * copy.match.evidence for other in copies)
