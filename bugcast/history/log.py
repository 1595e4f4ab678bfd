"""Gives commits and their hunks: from the cache, or else from git."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec import msgpack

from bugcast.git.repository import Repository
from bugcast.history.commits import Commit, Hunk
from bugcast.history.patches import PackedCommit, read_commits
from bugcast.support.cache import Cache
from bugcast.support.workers import Workers

_COMMIT_DECODER = msgpack.Decoder(Commit)
_HUNKS_DECODER = msgpack.Decoder(list[list[Hunk]])
# A longer job reads fewer versions twice, and shorter ones are spread better over the cores.
_LEAST_COMMITS_PER_JOB = 250
_MOST_COMMITS_PER_JOB = 1000
_JOBS = 16
_COMMITS_HELD = 1000


class Log:
    def __init__(self, repository: Repository, cache: Cache, workers: Workers) -> None:
        self.repository = repository
        self.cache = cache
        self.workers = workers
        self.newly_read = 0  # This counts the commits that were not in the cache.
        self._decoded: dict[bytes, Commit] = {}  # The histories of several commits share these.
        self._paths: dict[bytes, bytes] = {}

    def commits(self, ancestry: Sequence[list[bytes]]) -> list[Commit]:
        """Return these commits. Each entry of `ancestry` is a commit's name, followed by the names of its parents."""
        unknown = [names for names in ancestry if names[0] not in self._decoded]
        for start in range(0, len(unknown), _COMMITS_HELD):
            cached = self.cache.get("commit", (names[0] for names in unknown[start : start + _COMMITS_HELD]))
            for packed in cached.values():
                self._decode(packed)
        for read in self._read([names for names in unknown if names[0] not in self._decoded]):
            self._decode(read.commit)
        return [self._decoded[names[0]] for names in ancestry]

    def named(self, names: Sequence[bytes]) -> list[Commit]:
        """Return these commits, whose parents the caller does not know."""
        distinct_names = list(dict.fromkeys(names))
        parents = self.repository.parents(distinct_names) if names else {}
        commits = {commit.name: commit for commit in self.commits([[name, *parents[name]] for name in distinct_names])}
        return [commits[name] for name in names]

    def hunks(self, commits: Sequence[Commit]) -> Iterator[list[list[Hunk]]]:
        """Yield for each commit the hunks of each of its edits, without holding those of all commits at once."""
        for start in range(0, len(commits), _COMMITS_HELD):
            batch = commits[start : start + _COMMITS_HELD]
            packed = self.cache.get("hunks", (commit.name for commit in batch))
            unread = [[commit.name, *commit.parents] for commit in batch if commit.name not in packed]
            packed |= {read.name: read.hunks for read in self._read(unread)}
            for commit in batch:
                yield _HUNKS_DECODER.decode(packed[commit.name])

    def _decode(self, packed: bytes) -> None:
        """Keep the commit. Each path is held only once, as the paths would otherwise be most of a history's memory."""
        commit = _COMMIT_DECODER.decode(packed)
        for edit in commit.edits:
            edit.old_path = self._paths.setdefault(edit.old_path, edit.old_path)
            edit.new_path = self._paths.setdefault(edit.new_path, edit.new_path)
        self._decoded[commit.name] = commit

    def _read(self, ancestry: list[list[bytes]]) -> Iterator[PackedCommit]:
        """Store each batch as it comes, so that an interrupted run loses little."""
        job = partial(read_commits, self.repository)
        job_size = min(max(len(ancestry) // _JOBS + 1, _LEAST_COMMITS_PER_JOB), _MOST_COMMITS_PER_JOB)
        for batch in self.workers.batches("Reading history", job, ancestry, job_size):
            self.cache.put("hunks", {read.name: read.hunks for read in batch})
            self.cache.put("commit", {read.name: read.commit for read in batch})
            self.newly_read += len(batch)
            yield from batch
        if len(ancestry) > _MOST_COMMITS_PER_JOB:
            self.workers.release()
