"""The versions of every file up to one commit, whose lines are replayed only as far as is needed."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from bugcast.history import lines
from bugcast.history.commits import Hunk, commit_number
from bugcast.history.lines import Line, Touch
from bugcast.history.log import Log
from bugcast.history.marks import NO_MARK, mark_of
from bugcast.history.past import Past
from bugcast.history.patches import TOO_LARGE
from bugcast.history.versions import Start, TooShortError, Version, file_versions, needed_for
from bugcast.support.errors import BugcastError

_VERSIONS_PER_REPORT = 2000


class TooLargeError(BugcastError):
    """A commit of the history is too large to read."""


class Replayed(NamedTuple):
    version: Version
    touched: list[Touch] | None  # These are the old lines that its edit touched, if the version was asked for.
    lines: list[Line]


class History:
    def __init__(
        self, log: Log, ancestry: list[list[bytes]], ignored: Collection[bytes] = (), start: Start | None = None
    ) -> None:
        """`ancestry` has parents first. It goes back to the first commit, or to just after `start`.

        The commits in `ignored` are followed, but leave no marks.
        """
        self._log = log
        self._cache = log.cache
        self._ignored = frozenset(ignored)
        self._key_prefix = hashlib.sha256(b"".join(sorted(ignored))).digest()[:8]
        self.is_whole = start is None
        self.commits = log.commits(ancestry)
        for commit in self.commits:
            if commit.too_large:
                raise TooLargeError(f"commit {commit.name[:7].decode()} {TOO_LARGE}")
        head = start.commit if start and not ancestry else self.commits[-1].name
        self.versions, trees = file_versions(self.commits, [head], start)
        self.tree = trees[head]

    def add_earlier(self, versions: list[Version]) -> None:
        """Let these versions from before the start be replayed too. Each must come after its inputs."""
        self.versions = versions + self.versions
        self.commits = list({version.commit.name: version.commit for version in versions}.values()) + self.commits

    def pasts(self, paths: Iterable[bytes]) -> dict[bytes, Past]:
        """Return the past of each of these files that exists at the head."""
        wanted = {path: self.tree[path] for path in paths if path in self.tree}
        pasts = self._cached_pasts(wanted.values())
        missing = set(wanted.values()).difference(pasts)
        if missing:
            pasts |= self._trace(missing)
        return {path: pasts[version] for path, version in wanted.items()}

    def replay(self, wanted: Collection[Version], known: Mapping[Version, Past] | None = None) -> Iterator[Replayed]:
        """Yield in order each version that leads to a wanted one, beginning after those that are known."""
        known = known or {}
        needed = needed_for(wanted, known)
        to_replay = [version for version in self.versions if version in needed and version not in known]
        if len(to_replay) < len(needed.difference(known)):
            raise TooShortError
        uses_left = Counter(source for version in to_replay for source in version.inputs)
        lines_of = {version: past.chains() for version, past in known.items()}
        for version, hunks in self._with_hunks(to_replay):
            old = lines_of[version.base] if version.base else []
            new = self._lines_after(version, old, hunks, lines_of)
            touched = list(lines.touched(old, hunks)) if version in wanted else None
            yield Replayed(version, touched, new)
            # Hold the lines of a version only until the last version that needs them is made.
            if uses_left[version]:
                lines_of[version] = new
            for source in version.inputs:
                uses_left[source] -= 1
                if not uses_left[source]:
                    del lines_of[source]

    def inducers(self, edits: Collection[Version]) -> dict[bytes, Counter[bytes]]:
        """Apply SZZ: for each commit among `edits`, count the lines that it changed by the commit that wrote them."""
        name_of = {commit_number(commit.name): commit.name for commit in self.commits}
        inducers: dict[bytes, Counter[bytes]] = {}
        for version, touched, _ in self.replay(edits):
            if touched is not None:
                writers = (lines.writer(touch.line) for touch in touched if not touch.is_below)
                counts = inducers.setdefault(version.commit.name, Counter())
                counts.update(name_of[writer] for writer in writers if writer)
        return inducers

    def _with_hunks(self, versions: list[Version]) -> Iterator[tuple[Version, list[Hunk]]]:
        """Yield each version with the hunks of its edit, and report the progress."""
        commits = {version.commit.name: version.commit for version in versions}
        hunks_by_commit = self._log.hunks(list(commits.values()))
        commit = None
        for done, version in enumerate(versions):
            if done % _VERSIONS_PER_REPORT == 0:
                self._log.workers.progress("Tracing lines", done, len(versions))
            if version.commit is not commit:
                commit = version.commit
                hunks_by_edit = next(hunks_by_commit)
            yield version, hunks_by_edit[version.position]
        self._log.workers.progress("Tracing lines", len(versions), len(versions))

    def _lines_after(
        self, version: Version, old: list[Line], hunks: list[Hunk], lines_of: Mapping[Version, list[Line]]
    ) -> list[Line]:
        if not version.edit.new_path:
            return []
        name = version.commit.name
        mark = NO_MARK if name in self._ignored else mark_of(commit_number(name))
        if version.branches:
            return lines.merged(old, hunks, mark, [lines_of[branch] for branch in version.branches])
        return lines.edited(old, hunks, mark, {edit: lines_of[source] for edit, source in version.sources.items()})

    def _trace(self, wanted: set[Version]) -> dict[Version, Past]:
        """Work out the pasts of these versions, and store them."""
        replayed = self.replay(wanted, self._nearest_cached_pasts(wanted))
        pasts = {step.version: Past.of(step.lines) for step in replayed if step.version in wanted}
        self._cache.put("past", {self._cache_key(version): past.pack() for version, past in pasts.items()})
        if self.is_whole:
            self._cache.trim("past", [self._cache_key(version) for version in self.tree.values()])
        return pasts

    def _cache_key(self, version: Version) -> bytes:
        return b"%s%s %d" % (self._key_prefix, version.commit.name, version.position)

    def _cached_pasts(self, versions: Iterable[Version]) -> dict[Version, Past]:
        by_key = {self._cache_key(version): version for version in versions}
        return {by_key[key]: Past.unpack(data) for key, data in self._cache.get("past", by_key).items()}

    def _nearest_cached_pasts(self, wanted: Collection[Version]) -> dict[Version, Past]:
        """Go back from the wanted versions one step at a time, and stop at each version that is in the cache."""
        pasts: dict[Version, Past] = {}
        if not self._cache.has("past"):
            return pasts
        seen = set(wanted)
        frontier = set(wanted)
        while frontier:
            inputs = {source for version in frontier for source in version.inputs} - seen
            seen |= inputs
            pasts |= self._cached_pasts(inputs)
            frontier = inputs.difference(pasts)
        return pasts
