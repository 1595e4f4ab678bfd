"""The versions of every file up to one commit, replayed only as far as is needed."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from bugcast.history import lines
from bugcast.history.commits import Commit, Hunk, commit_number
from bugcast.history.lines import Line
from bugcast.history.log import Log
from bugcast.history.past import Past
from bugcast.history.patches import TOO_LARGE
from bugcast.history.versions import Start, Version, file_versions, needed_for
from bugcast.support.errors import BugcastError


class TooShortError(Exception):
    """A history that began at a `Start` was asked for a past that is no longer in the cache."""


class TooLargeError(BugcastError):
    pass


class History:
    def __init__(
        self, log: Log, ancestry: list[list[bytes]], ignored: Collection[bytes] = (), start: Start | None = None
    ) -> None:
        """`ancestry` has parents first. It goes back to the first commit, or to just after `start`."""
        self._log, self._cache, self._ignored = log, log.cache, frozenset(ignored)
        self._salt = hashlib.sha256(b"".join(sorted(ignored))).digest()[:8]
        self.is_whole = start is None
        self.commits = log.commits(ancestry)
        if large := next((commit for commit in self.commits if commit.too_large), None):
            raise TooLargeError(f"commit {large.name[:7].decode()} {TOO_LARGE}")
        head = start.commit if start and not ancestry else ancestry[-1][0]
        self.versions, trees = file_versions(self.commits, [head], start)
        self.tree = trees[head]

    def pasts(self, paths: Iterable[bytes]) -> dict[bytes, Past]:
        """The past of each line of these files at the head."""
        wanted = {path: self.tree[path] for path in paths if path in self.tree}
        found = self._stored(wanted.values())
        if missing := set(wanted.values()).difference(found):
            replayed = self.replay(missing, self._nearest_stored(missing))
            made = {version: Past.of(new) for version, _, new in replayed if version in missing}
            self._cache.put("past", {self._key(version): past.pack() for version, past in made.items()})
            found |= made
            if self.is_whole:
                self._cache.trim("past", [self._key(version) for version in self.tree.values()])
        return {path: found[version] for path, version in wanted.items()}

    def replay(
        self, wanted: Collection[Version], known: Mapping[Version, Past] | None = None
    ) -> Iterator[tuple[Version, list[tuple[Line, bool]] | None, list[Line]]]:
        """In order, each version that leads to a wanted one: the lines that it touched (if wanted), and its own."""
        known = known or {}
        needed = needed_for(wanted, known)
        todo = [version for version in self.versions if version in needed and version not in known]
        if len(todo) < len(needed.difference(known)):
            raise TooShortError
        in_turn = self._log.hunks(list({version.commit.name: version.commit for version in todo}.values()))
        uses_left = Counter(source for version in todo for source in version.inputs)
        state = {version: past.lines() for version, past in known.items()}
        commit: Commit | None = None
        hunks, mark = list[list[Hunk]](), 0
        for done, version in enumerate(todo):
            if not done % 2000:
                self._log.workers.progress("Tracing lines", done, len(todo))
            if version.commit is not commit:
                commit, hunks = version.commit, next(in_turn)
                mark = 0 if commit.name in self._ignored else commit_number(commit.name) << 1
            old, own = state[version.base] if version.base else [], hunks[version.position]
            if not version.edit.new_path:
                new = []
            elif version.branches:
                new = lines.merged(old, own, mark, [state[branch] for branch in version.branches])
            else:
                new = lines.edited(old, own, mark, {edit: state[source] for edit, source in version.sources.items()})
            yield version, list(lines.touched(old, own)) if version in wanted else None, new
            if uses_left[version]:
                state[version] = new
            for source in version.inputs:
                uses_left[source] -= 1
                if not uses_left[source]:
                    del state[source]
        self._log.workers.progress("Tracing lines", len(todo), len(todo))

    def inducers(self, edits: Collection[Version]) -> dict[bytes, Counter[bytes]]:
        """SZZ: for each commit among `edits`, the commits that wrote the code lines it changed, and how many."""
        name_of = {commit_number(commit.name): commit.name for commit in self.commits}
        links: dict[bytes, Counter[bytes]] = {}
        for version, touched, _ in self.replay(edits):
            if touched is not None:
                writers = (lines.writer(line) for line, only_below in touched if not only_below)
                links.setdefault(version.commit.name, Counter()).update(name_of[found] for found in writers if found)
        return links

    def _key(self, version: Version) -> bytes:
        return b"%s%s %d" % (self._salt, version.commit.name, version.position)

    def _stored(self, versions: Iterable[Version]) -> dict[Version, Past]:
        by_key = {self._key(version): version for version in versions}
        return {by_key[key]: Past.unpack(data) for key, data in self._cache.get("past", by_key).items()}

    def _nearest_stored(self, wanted: Collection[Version]) -> dict[Version, Past]:
        """Going back from the wanted versions one step at a time, the first that are in the cache."""
        found: dict[Version, Past] = {}
        seen, step = set(wanted), set(wanted) if self._cache.has("past") else set()
        while step := {source for version in step for source in version.inputs} - seen:
            seen |= step
            found |= self._stored(step)
            step = step.difference(found)
        return found
