"""Commits and their hunks: from the cache, or else from git."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec import msgpack

from bugcast.git.repository import Repository
from bugcast.history.commits import Commit, Hunk
from bugcast.history.patches import read_commits
from bugcast.support.cache import Cache
from bugcast.support.workers import Workers

_COMMIT = msgpack.Decoder(Commit)
_HUNKS = msgpack.Decoder(list[list[Hunk]])
_BATCH = 250
_HELD = 1000


class Log:
    def __init__(self, repository: Repository, cache: Cache, workers: Workers) -> None:
        self.repository, self.cache, self.workers = repository, cache, workers
        self.newly_read = 0

    def commits(self, ancestry: Sequence[list[bytes]]) -> list[Commit]:
        """`ancestry` has the name of each commit, followed by those of its parents."""
        packed = self.cache.get("commit", (names[0] for names in ancestry))
        packed |= {name: commit for name, commit, _ in self._read([each for each in ancestry if each[0] not in packed])}
        return [_COMMIT.decode(packed.pop(names[0])) for names in ancestry]

    def hunks(self, commits: Sequence[Commit]) -> Iterator[list[list[Hunk]]]:
        """For each commit, those of each of its edits. Only a few commits' are held at a time."""
        for start in range(0, len(commits), _HELD):
            held = commits[start : start + _HELD]
            packed = self.cache.get("hunks", (commit.name for commit in held))
            lost = [[commit.name, *commit.parents] for commit in held if commit.name not in packed]
            packed |= {name: hunks for name, _, hunks in self._read(lost)}
            yield from (_HUNKS.decode(packed[commit.name]) for commit in held)

    def _read(self, ancestry: list[list[bytes]]) -> Iterator[tuple[bytes, bytes, bytes]]:
        """Each batch is stored as it comes, so an interrupted run loses little."""
        for batch in self.workers.batches("Reading history", partial(read_commits, self.repository), ancestry, _BATCH):
            self.cache.put("hunks", {name: hunks for name, _, hunks in batch})
            self.cache.put("commit", {name: commit for name, commit, _ in batch})
            self.newly_read += len(batch)
            yield from batch
