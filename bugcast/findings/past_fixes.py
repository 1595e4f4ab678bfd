"""The repairs that the team's fixes made. They depend on the commit alone, so they are cached for good."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from zlib import crc32

import numpy as np
from msgspec import Struct, msgpack

from bugcast.findings.code import Code, key_of, parts_of
from bugcast.findings.noise import is_worth_repeating
from bugcast.findings.repairs import Repair, repairs_between
from bugcast.git.repository import Repository
from bugcast.history.commit_table import CommitTable, title_of
from bugcast.history.patches import read_edited_blobs
from bugcast.java.layout import not_production
from bugcast.project.snapshot import Snapshot
from bugcast.results.items import Fix
from bugcast.support.arrays import Ints

# In a larger fix, most of what changed is not what was wrong.
_MOST_LINES_WRITTEN = 60
_MOST_FILES = 8
_MOST_REPAIRS = 30

_NEAR_MISS = 0.5  # A commit with this share of the chance that makes a fix is one if it says so, and is undone whole.

_FIXES_IN_A_BATCH = 100
_FIXES_IN_A_GROUP = 32
_REPAIRS_KIND = "repairs"
_SIGNATURES_KIND = "signatures of fixes"
_STATEMENTS_IN_A_SIGNATURE = 3


class FixedFile(Struct, array_like=True, frozen=True, gc=False):
    path: str
    old_blob: bytes
    new_blob: bytes
    repairs: list[Repair]


@dataclass(frozen=True)
class PastFix:
    commit_index: int
    name: bytes
    chance: float
    title: str  # It is empty unless the fix is a likely one.
    is_fix: bool  # If not, it only came near to counting as one.
    is_likely: bool  # It is sure enough to be called a fix on less evidence.
    files: list[FixedFile]  # These are the files of production code that it edited.

    @property
    def repairs(self) -> list[Repair]:
        return [repair for file in self.files for repair in file.repairs]


_DECODER = msgpack.Decoder(list[FixedFile])


class PastFixes:
    """The fixes up to a commit that are small enough to learn from."""

    def __init__(self, snapshot: Snapshot, table: CommitTable) -> None:
        self._snapshot = snapshot
        self._table = table
        self._titles = dict(table.titles)
        is_small = (table.weight <= _MOST_LINES_WRITTEN) & (table.files <= _MOST_FILES)
        self.likely_indexes = np.flatnonzero(table.is_likely_fix & is_small)
        self._is_usable = (table.fix_chance >= _NEAR_MISS * table.threshold) & is_small

    def likely(self) -> list[PastFix]:
        return self.among(self.likely_indexes.tolist())

    def among(self, commit_indexes: Collection[int]) -> list[PastFix]:
        """Return those of these commits that are such fixes, newest first."""
        table = self._table
        fixes = sorted({index for index in commit_indexes if self._is_usable[index]}, reverse=True)
        names = table.names[fixes].tolist()
        packed = self._packed_files(names)
        return [
            PastFix(
                commit_index=fix,
                name=name,
                chance=float(table.fix_chance[fix]),
                title=table.titles.get(fix, ""),
                is_fix=bool(table.is_fix[fix]),
                is_likely=bool(table.is_likely_fix[fix]),
                files=_DECODER.decode(packed[name]),
            )
            for fix, name in zip(fixes, names, strict=True)
        ]

    def shown(self, fix: PastFix) -> Fix:
        table, log = self._table, self._snapshot.log
        if fix.commit_index not in self._titles:
            (commit,) = log.commits([[fix.name, *log.repository.parents([fix.name])[fix.name]]])
            self._titles[fix.commit_index] = title_of(commit)
        return Fix(table.short_name(fix.commit_index), table.day(fix.commit_index), self._titles[fix.commit_index])

    def commits_of(self, fix: PastFix) -> list[bytes]:
        """Return the fix's own commit, with its cherry-picked copies and the commits of its pull request."""
        return list(self._table.names[self._table.change == fix.commit_index].tolist())

    def not_in(self, other: "PastFixes") -> list[PastFix]:
        """Return the fixes that another branch lacks."""
        is_shared = np.isin(self._table.numbers, other._table.numbers)
        return self.among(np.flatnonzero(~is_shared).tolist())

    def preload(self, to_be_shown: list[PastFix]) -> None:
        self._signatures  # noqa: B018
        for fix in to_be_shown:
            self.shown(fix)

    def that_may_have_corrected(self, runs: list[list[bytes]]) -> list[PastFix]:
        """Return the likely fixes with a repair whose signature is among the statements of one of these runs."""
        wanted = {signature for run in runs for signature in _signatures_in(run)}
        if not wanted:
            return []
        signatures, owners = self._signatures
        is_wanted = np.fromiter(map(wanted.__contains__, signatures), np.bool_, len(signatures))
        return self.among(owners[is_wanted].tolist())

    @cached_property
    def _signatures(self) -> tuple[list[int], Ints]:
        """These are the signatures of the likely fixes' repairs, and for each the commit index of its fix."""
        cache = self._snapshot.cache
        names = self._table.names[self.likely_indexes].tolist()
        # Every check needs them all, so they are stored in groups. A new fix changes only the last group.
        groups = [names[start : start + _FIXES_IN_A_GROUP] for start in range(0, len(names), _FIXES_IN_A_GROUP)]
        group_at = {hashlib.sha256(b"".join(group)).digest(): group for group in groups}
        packed = cache.get(_SIGNATURES_KIND, group_at)
        unknown = {key: group for key, group in group_at.items() if key not in packed}
        files = self._packed_files([name for group in unknown.values() for name in group])
        computed = {
            key: msgpack.encode([_signatures_of_fix(_DECODER.decode(files[name])) for name in group])
            for key, group in unknown.items()
        }
        cache.put(_SIGNATURES_KIND, computed)
        packed |= computed
        of_fixes = [signatures for key in group_at for signatures in msgpack.decode(packed[key])]
        return list(chain.from_iterable(of_fixes)), np.repeat(self.likely_indexes, list(map(len, of_fixes)))

    def _packed_files(self, names: list[bytes]) -> dict[bytes, bytes]:
        snapshot = self._snapshot
        packed = snapshot.cache.get(_REPAIRS_KIND, names)
        unread = [name for name in names if name not in packed]
        job = partial(_read_fixes, snapshot.log.repository)
        for batch in snapshot.workers.batches("Reading fixes", job, unread, _FIXES_IN_A_BATCH):
            snapshot.cache.put(_REPAIRS_KIND, batch)
            packed |= batch
        return packed


def _read_fixes(repository: Repository, names: Sequence[bytes]) -> dict[bytes, bytes]:
    edits_of_fixes = [
        [edit for edit in edits if edit.old_blob and edit.new_blob and not not_production(edit.path)]
        for edits in read_edited_blobs(repository, names)
    ]
    # Git is much faster when the versions of a file come together.
    by_path = sorted((edit for edits in edits_of_fixes for edit in edits), key=lambda edit: edit.path)
    contents = repository.blobs(blob for edit in by_path for blob in (edit.new_blob, edit.old_blob))
    packed = {}
    for name, edits in zip(names, edits_of_fixes, strict=True):
        files = []
        for path, old_blob, new_blob in edits:
            if repairs := repairs_between(Code(contents.get(old_blob, b"")), Code(contents.get(new_blob, b""))):
                files.append(FixedFile(path, old_blob, new_blob, repairs))
        if sum(len(file.repairs) for file in files) > _MOST_REPAIRS:
            files = []
        packed[name] = msgpack.encode(files)
    return packed


def _signatures_of_fix(files: list[FixedFile]) -> list[int]:
    repairs = (repair for file in files for repair in file.repairs if is_worth_repeating(repair))
    return [signature for repair in repairs for signature in _signature_of(repair)]


def _signature_of(repair: Repair) -> Iterator[int]:
    """A repair's signature stands for the most telling few statements in a row at it. Too short a one has none."""
    reach = _STATEMENTS_IN_A_SIGNATURE - 1
    around = [*repair.above[-reach:], *repair.before, *repair.below[:reach]]
    windows = (around[start : start + _STATEMENTS_IN_A_SIGNATURE] for start in range(max(len(around) - reach, 1)))
    return _signatures_in(max(windows, key=lambda window: sum(parts_of(statement).rarity for statement in window)))


def _signatures_in(statements: list[bytes]) -> Iterator[int]:
    keys = np.array([key_of(statement) for statement in statements], np.uint32)
    for start in range(len(keys) - _STATEMENTS_IN_A_SIGNATURE + 1):
        yield crc32(keys[start : start + _STATEMENTS_IN_A_SIGNATURE].tobytes())
