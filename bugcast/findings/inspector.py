"""The one object that holds code against a team's past fixes. `audit`, `check` and the server all ask it."""

import hashlib
from functools import cached_property
from typing import Any

from msgspec import msgpack

from bugcast.findings import wording
from bugcast.findings.code import Code
from bugcast.findings.edits import Blobs, code_of
from bugcast.findings.index import Index
from bugcast.findings.intent import comment_declares
from bugcast.findings.missed import Missed, Search, strongest
from bugcast.findings.past_fixes import PastFixes
from bugcast.findings.places import place_of
from bugcast.findings.strength import LEAST_FOR_A_PAST_FIX
from bugcast.history.past import Past
from bugcast.project.snapshot import Snapshot
from bugcast.results.findings import Finding
from bugcast.scoring.rows import JavaFile

_CACHE_KIND = "fixes that missed a copy"
_AUDITS_KEPT = 8


class Inspector:
    """An inspector belongs to one snapshot, and travels with it to another process."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.blobs = Blobs(snapshot.committed)
        self._codes: dict[str, Code] = {}

    @cached_property
    def fixes(self) -> PastFixes | None:
        """It is None where there is no history."""
        table = self.snapshot.commit_table
        return PastFixes(self.snapshot, table) if table else None

    # The code that past fixes missed

    @cached_property
    def missed(self) -> list[Missed]:
        """These are the places of the commit that are worth reporting, the strongest first."""
        return strongest(self._candidates(), LEAST_FOR_A_PAST_FIX)

    @cached_property
    def missed_by_path(self) -> dict[str, list[Missed]]:
        by_path: dict[str, list[Missed]] = {}
        for missed in self.missed:
            by_path.setdefault(missed.copy.path, []).append(missed)
        return by_path

    def _candidates(self) -> list[Missed]:
        """Return the places that have what a fix corrected elsewhere. Several fixes may name one place."""
        if not self.fixes:
            return []
        snapshot = self.snapshot
        # The cache remembers the few fixes that have missed a copy at this commit, so that only they are tried again.
        key = hashlib.sha256(repr((snapshot.commit, snapshot.fix_rule.digest, snapshot.settings)).encode()).digest()
        if (stored := snapshot.cache.get(_CACHE_KIND, [key]).get(key)) is not None:
            fixes = self.fixes.among(msgpack.decode(stored, type=list[int]))
        else:
            fixes = self.fixes.likely()
            self.index.sort()
            self.blobs.read([blob for path, blob in snapshot.committed.blobs.items() if self.may_be_ranked(path)])
        search = Search(lambda: self.index, self.blobs, self.committed_codes)
        candidates = [
            missed for fix in fixes for missed in search.missed_by_fix(fix) if missed.strength >= LEAST_FOR_A_PAST_FIX
        ]
        with_candidates = {missed.fix.commit_index for missed in candidates if missed.fix}
        snapshot.cache.put(_CACHE_KIND, {key: msgpack.encode(sorted(with_candidates))})
        snapshot.cache.keep_newest(_CACHE_KIND, _AUDITS_KEPT)
        pasts = snapshot.pasts({missed.copy.path for missed in candidates})
        return [missed for missed in candidates if not self._was_seen(missed, pasts[missed.copy.path])]

    def _was_seen(self, missed: Missed, past: Past) -> bool:
        """Tell whether the fix touched the copy's own method. Then this is its own place, or was left on purpose."""
        table, code = self.snapshot.commit_table, missed.copy.code
        assert table and missed.fix
        method = code.method_around(missed.copy.match.start - 1)
        lines = code.lines_of(method.start, method.stop)
        marks = past.marks[past.lines.searchsorted(lines.start) : past.lines.searchsorted(lines.stop)]
        return missed.fix.commit_index in table.changes_of(marks)

    def missed_in(self, texts: list[tuple[JavaFile, bytes]]) -> list[Finding]:
        """Report, the strongest first, those places that these later texts of committed files still have."""
        remaining = []
        for file, content in texts:
            for missed in self.missed_by_path.get(file.origin, []):
                if finding := self._finding(missed, file, content):
                    remaining.append((missed.strength, finding))
        return [finding for _, finding in sorted(remaining, key=lambda entry: -entry[0])]

    def _finding(self, missed: Missed, file: JavaFile, content: bytes) -> Finding | None:
        assert missed.fix and self.fixes
        copy = missed.copy.in_later_text(file.path, code_of(content))
        if not copy or comment_declares(copy.code, copy.match.start, self.fixes.commits_of(missed.fix)):
            return None
        place = place_of(file, copy.code, copy.match)
        if place.is_silenced:
            return None
        fix, original = self.fixes.shown(missed.fix), copy.original()
        return place.finding("missed-copy", wording.missed_by_fix(fix, original), copy.patch(), fix, original)

    # Handing it to another process

    def preload(self) -> None:
        """Work out all that needs the whole repository, so that a copy in another process answers at once."""
        self.snapshot.preload()
        self.index.sort()
        if self.fixes:
            self.fixes.preload([missed.fix for missed in self.missed if missed.fix])

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"blobs": Blobs(self.snapshot.committed), "_codes": {}}

    # The commit's code

    @cached_property
    def index(self) -> Index:
        return Index(self.snapshot)

    def may_be_ranked(self, path: str) -> bool:
        return not self.snapshot.selection.seems_left_out(path)

    def committed_codes(self, paths: list[str]) -> dict[str, Code]:
        unread = [path for path in dict.fromkeys(paths) if path not in self._codes]
        contents = self.blobs.read([self.snapshot.committed.blobs[path] for path in unread])
        for path, content in zip(unread, contents, strict=True):
            self._codes[path] = Code(content, self.index.keys_of(path))
        return {path: self._codes[path] for path in paths}
