"""All that history says at one commit. Most commits need only a checkpoint, and the few commits made since."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice, takewhile

import numpy as np

from bugcast.history.change_features import NAMES, change_features, changes_code
from bugcast.history.commit_table import CommitTable
from bugcast.history.fixes import FixRule
from bugcast.history.index import History, TooShortError
from bugcast.history.log import Log
from bugcast.history.past import Past
from bugcast.history.versions import Start, Version
from bugcast.support.arrays import Floats
from bugcast.support.packing import pack, unpack

RECENT_CHANGES = 200

_LONGEST_TAIL = 100
_CHECKPOINTS = 8
_LISTED = re.compile(rb"^\W*?([0-9a-f]{40,64})\b", re.MULTILINE)


@dataclass(frozen=True)
class _Checkpoint:
    start: Start
    ignored: list[bytes]
    changes: CommitTable
    recent: Floats


class Timeline:
    history: History
    _saved: bool
    _before: CommitTable | None

    def __init__(self, log: Log, commit: bytes, tree: Mapping[str, bytes], rule: FixRule) -> None:
        self._log, self._commit, self._rule = log, commit, rule
        self._mailmap, self._ignore_revs = tree.get(".mailmap"), tree.get(".git-blame-ignore-revs")
        self._salt = hashlib.sha256(repr((rule.digest, self._mailmap, self._ignore_revs)).encode()).digest()[:8]
        if not self._resume():
            self._read_whole()

    @cached_property
    def changes(self) -> CommitTable:
        commits, ignored = self.history.commits, set(self._ignored)
        if self._before and not commits:
            return self._before
        authors = self._log.repository.real_authors({commit.author for commit in commits}, self._mailmap)
        chances = self._rule.chances(commits, self._log.cache) * [commit.name not in ignored for commit in commits]
        later = CommitTable.of(commits, chances, self._rule.threshold, authors)
        return self._before.followed_by(later) if self._before else later

    def whole_history(self) -> History:
        """From here on, `history` goes back to the first commit."""
        if not self.history.is_whole:
            self._read_whole()
        return self.history

    def pasts(self, paths: Collection[bytes], usual: Callable[[], Iterable[bytes]] | None) -> dict[bytes, Past]:
        """Having read the whole history, it also traces any `usual` files and leaves a checkpoint for later runs."""
        if not self.history.is_whole:
            try:
                return self.history.pasts(paths)
            except TooShortError:
                self._read_whole()
        if self._saved or not usual:
            return self.history.pasts(paths)
        pasts = self.history.pasts({*paths, *usual()})
        start = Start.of(self._commit, len(self.changes), self.history.tree)
        checkpoint = _Checkpoint(start, self._ignored, self.changes, self.recent_changes())
        self._log.cache.put("checkpoint", {self._salt + self._commit: pack(checkpoint)})
        self._log.cache.keep_newest("checkpoint", _CHECKPOINTS)
        self._saved = True
        return pasts

    def recent_changes(self) -> Floats:
        """The features of the latest changes to Java code, newest first."""
        rows = [features for _, features in islice(self.past_changes(), RECENT_CHANGES)]
        return np.concatenate([np.reshape(rows, (-1, len(NAMES))), self._earlier])[:RECENT_CHANGES]

    def past_changes(self) -> Iterable[tuple[int, list[float]]]:
        """Row and features of each commit in `history` that changed Java code, newest first. No merges."""
        commits = self.history.commits
        row_of = {commit.name: row for row, commit in enumerate(commits, len(self.changes) - len(commits))}
        for name, group in groupby(reversed(self.history.versions), lambda version: version.commit.name):
            versions: list[Version] = list(group)[::-1]
            commit, row = versions[0].commit, row_of[name]
            if len(commit.parents) == 1 and changes_code(commit.edits):
                edits = [(version.edit, version.base) for version in versions]
                yield row, change_features(edits, self.changes, row_of.get(commit.parents[0], row - 1))

    def _resume(self) -> bool:
        """A merge needs the files of its other parent, which a checkpoint does not hold."""
        mainline = [names for _, names in self._log.repository.mainline(self._commit, _LONGEST_TAIL)]
        plain = sum(1 for _ in takewhile(lambda names: len(names) == 2, mainline))
        for length, (name, *_) in enumerate(mainline[: plain + 1]):
            for data in self._log.cache.get("checkpoint", [self._salt + name]).values():
                found = unpack(data, _Checkpoint)
                self._ignored, self._earlier = found.ignored, found.recent
                self.history = History(self._log, mainline[:length][::-1], found.ignored, found.start)
                self._before = found.changes
                return True
        return False

    def _read_whole(self) -> None:
        repository = self._log.repository
        ancestry = repository.ancestry(self._commit)
        text = b"".join(repository.blobs(filter(None, [self._ignore_revs])).values())
        listed = set(_LISTED.findall(text.lower().replace(b"#", b"_")))
        self._ignored = [name for name, *_ in ancestry if name in listed]
        self._earlier, self._saved = np.zeros((0, len(NAMES))), False
        self.history = History(self._log, ancestry, self._ignored)
        self._before = None
        vars(self).pop("changes", None)
