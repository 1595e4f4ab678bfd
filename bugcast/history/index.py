"""The history up to one commit: read from git once for each commit, and replayed only as far as is needed."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial

from msgspec import msgpack

from bugcast.cache import Cache
from bugcast.history import lines
from bugcast.history.commits import Commit, Hunk, commit_number
from bugcast.history.git import Repository
from bugcast.history.lines import Line
from bugcast.history.past import Past
from bugcast.history.patches import read_commits
from bugcast.history.versions import Version, file_versions, needed_for
from bugcast.work import Work

_COMMIT = msgpack.Decoder(Commit)
_HUNKS = msgpack.Decoder(list[list[Hunk]])
_BATCH = 250


class History:
    def __init__(self, repository: Repository, head: bytes, cache: Cache, work: Work, ignore_revs: bytes = b"") -> None:
        self._repository, self._cache, self._work = repository, cache, work
        ancestry = repository.ancestry(head)
        packed = cache.get("commit", (names[0] for names in ancestry))
        self._packed_hunks: dict[bytes, bytes] = {}
        new = [names for names in ancestry if names[0] not in packed]
        packed |= self._read(new)
        self.new_commits = len(new)
        self.commits = [_COMMIT.decode(packed[names[0]]) for names in ancestry]
        listed = set(re.findall(rb"^\W*?([0-9a-f]{40,64})\b", ignore_revs.lower().replace(b"#", b"_"), re.MULTILINE))
        self.ignored = listed.intersection(packed)
        self._salt = hashlib.sha256(b"".join(sorted(self.ignored))).digest()[:8]
        self.versions, trees = file_versions(self.commits, [head])
        self.tree = trees[head]

    def pasts(self, paths: Iterable[bytes]) -> dict[bytes, Past]:
        """The past of each line of these files at the head."""
        wanted = {path: self.tree[path] for path in paths if path in self.tree}
        stored = self._cache.get("past", map(self._key, wanted.values()))
        if missing := {version for version in wanted.values() if self._key(version) not in stored}:
            replayed = self.replay(missing, self._nearest_stored(missing))
            made = {self._key(version): Past.of(new).pack() for version, _, new in replayed if version in missing}
            self._cache.put("past", made)
            stored |= made
            self._cache.trim("past", [self._key(version) for version in self.tree.values()])
        return {path: Past.unpack(stored[self._key(version)]) for path, version in wanted.items()}

    def replay(
        self, wanted: Collection[Version], known: Mapping[Version, Past] | None = None
    ) -> Iterator[tuple[Version, list[tuple[Line, bool]] | None, list[Line]]]:
        """In order, each version that leads to a wanted one: the lines that it touched (if wanted), and its own."""
        known = known or {}
        needed = needed_for(wanted, known)
        todo = [version for version in self.versions if version in needed and version not in known]
        self._load_hunks({version.commit.name: version.commit for version in todo})
        uses_left = Counter(source for version in todo for source in version.inputs)
        state = {version: past.lines() for version, past in known.items()}
        commit, hunks = None, list[list[Hunk]]()
        for done, version in enumerate(todo):
            if not done % 2000:
                self._work.progress("Tracing lines", done, len(todo))
            if version.commit is not commit:
                commit, hunks = version.commit, _HUNKS.decode(self._packed_hunks[version.commit.name])
            old, own = state[version.base] if version.base else [], hunks[version.position]
            mark = 0 if version.commit.name in self.ignored else commit_number(version.commit.name) << 1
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
        self._work.progress("Tracing lines", len(todo), len(todo))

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

    def _nearest_stored(self, wanted: Collection[Version]) -> dict[Version, Past]:
        keys = self._cache.keys("past")
        stored = {version for version in self.versions if self._key(version) in keys} if keys else set()
        nearest = stored.intersection(needed_for(wanted, stored)).difference(wanted)
        found = self._cache.get("past", map(self._key, nearest))
        return {version: Past.unpack(found[key]) for version in nearest if (key := self._key(version)) in found}

    def _load_hunks(self, commits: Mapping[bytes, Commit]) -> None:
        self._packed_hunks |= self._cache.get("hunks", [name for name in commits if name not in self._packed_hunks])
        self._read([[name, *commit.parents] for name, commit in commits.items() if name not in self._packed_hunks])

    def _read(self, ancestry: list[list[bytes]]) -> dict[bytes, bytes]:
        """Ask git. Each batch is stored as it comes, so an interrupted run loses little."""
        packed: dict[bytes, bytes] = {}
        for batch in self._work.batches("Reading history", partial(read_commits, self._repository), ancestry, _BATCH):
            commits, hunks = {name: commit for name, commit, _ in batch}, {name: hunks for name, _, hunks in batch}
            self._cache.put("hunks", hunks)
            self._cache.put("commit", commits)
            self._packed_hunks |= hunks
            packed |= commits
        return packed
