"""All that history says at one commit. Most commits need only a checkpoint, and the few commits made since."""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np

from bugcast.history.change_features import NAMES, change_features, changes_code
from bugcast.history.commit_table import CommitTable
from bugcast.history.commits import Commit
from bugcast.history.dates import need_no_correction
from bugcast.history.fixes import FixRule
from bugcast.history.index import History
from bugcast.history.lineage import Lineage
from bugcast.history.log import Log
from bugcast.history.past import Past
from bugcast.history.versions import Start, TooShortError, Tree, needed_for
from bugcast.support.arrays import Floats
from bugcast.support.packing import pack, unpack

RECENT_CHANGES = 200

_MOST_COMMITS_AFTER_CHECKPOINT = 100
_CHECKPOINTS_KEPT = 8
_LISTED_COMMIT = re.compile(rb"^[^\w#]*?([0-9a-f]{40,64})\b", re.MULTILINE)


@dataclass(frozen=True)
class _Checkpoint:
    start: Start
    ignored: list[bytes]
    commit_table: CommitTable
    recent_changes: Floats


class Timeline:
    history: History  # It holds the commits after the checkpoint, or all of them if there is none.
    _checkpoint: _Checkpoint | None
    _ignored: list[bytes]

    def __init__(self, log: Log, commit: bytes, tree: Mapping[str, bytes], rule: FixRule) -> None:
        """`tree` has the blob of each of the commit's files."""
        self._log = log
        self._commit = commit
        self._rule = rule
        self._mailmap = tree.get(".mailmap")
        self._ignore_revs = tree.get(".git-blame-ignore-revs")
        self._key_prefix = hashlib.sha256(repr((rule.digest, self._mailmap, self._ignore_revs)).encode()).digest()[:8]
        self._commit_table: CommitTable | None = None
        self._is_saved = False
        if not self._resume():
            self._read_whole()

    @property
    def commit_table(self) -> CommitTable:
        if self._commit_table is None:
            self._commit_table = self._make_commit_table()
        return self._commit_table

    @property
    def tree(self) -> Tree:
        """This has the version of each Java file at the commit."""
        return self.history.tree

    @property
    def needs_checkpoint(self) -> bool:
        """A checkpoint is due once the whole history had to be read."""
        return self.history.is_whole and not self._is_saved

    def whole_history(self) -> History:
        """Return the history back to the first commit. From here on, `history` is that one."""
        if not self.history.is_whole:
            self._read_whole()
        return self.history

    def history_of_file(self, path: bytes) -> History:
        """Return a history in which this file's edits can be replayed from its first. It may lack other files."""
        if not self._checkpoint:
            return self.history
        key = self._key_prefix + self._checkpoint.start.commit
        packed = self._log.cache.get("lineage", [key]).get(key)
        if not packed:
            self._save_lineage(key)
            return self.history
        # This copy has versions of its own, which can be given their past without disturbing those in `history`.
        ancestry = [[commit.name, *commit.parents] for commit in self.history.commits]
        history = History(self._log, ancestry, self._ignored, self._checkpoint.start)
        stubs = needed_for([history.tree[path]]).difference(history.versions)
        history.add_earlier(unpack(packed, Lineage).restore(stubs, self._log))
        return history

    def pasts(self, paths: Collection[bytes]) -> dict[bytes, Past]:
        """Return the past of each of these files that exists at the commit."""
        try:
            return self.history.pasts(paths)
        except TooShortError:
            return self.whole_history().pasts(paths)

    def save_checkpoint(self, paths: Iterable[bytes]) -> None:
        """Trace the files that later runs will ask for, and let those runs go on from this commit."""
        self.pasts(list(paths))
        start = Start.of(self._commit, len(self.commit_table), self.tree)
        checkpoint = _Checkpoint(start, self._ignored, self.commit_table, self.recent_changes())
        self._log.cache.put("checkpoint", {self._key_prefix + self._commit: pack(checkpoint)})
        self._log.cache.keep_newest("checkpoint", _CHECKPOINTS_KEPT)
        self._save_lineage(self._key_prefix + self._commit)
        self._is_saved = True

    def recent_changes(self) -> Floats:
        """Return the features of the latest changes to Java code, newest first."""
        latest = [features for _, features in islice(self.past_changes(), RECENT_CHANGES)]
        rows = np.array(latest, np.float64).reshape(-1, len(NAMES))
        if self._checkpoint:
            rows = np.concatenate([rows, self._checkpoint.recent_changes])
        return rows[:RECENT_CHANGES]

    def past_changes(self) -> Iterator[tuple[int, list[float]]]:
        """Yield the index and the features of each commit in `history` that changed Java code, newest first.

        Merges and first commits are left out.
        """
        commits = self.history.commits
        first_index = len(self.commit_table) - len(commits)
        index_of = {commit.name: commit_index for commit_index, commit in enumerate(commits, first_index)}
        for name, newest_first in groupby(reversed(self.history.versions), lambda version: version.commit.name):
            versions = list(newest_first)[::-1]
            commit = versions[0].commit
            if len(commit.parents) == 1 and changes_code(commit.edits):
                edits = [(version.edit, version.base) for version in versions]
                parent_index = index_of.get(commit.parents[0], first_index - 1)
                yield index_of[name], change_features(edits, self.commit_table, parent_index)

    def _save_lineage(self, checkpoint_key: bytes) -> None:
        self._log.cache.put("lineage", {checkpoint_key: pack(Lineage.of(self.whole_history()))})
        self._log.cache.keep_newest("lineage", _CHECKPOINTS_KEPT)

    def _make_commit_table(self) -> CommitTable:
        commits = self.history.commits
        if self._checkpoint and not commits:
            return self._checkpoint.commit_table
        authors = self._log.repository.real_authors({commit.author for commit in commits}, self._mailmap)
        ignored = set(self._ignored)
        is_ignored = [commit.name in ignored for commit in commits]
        chances = np.where(is_ignored, 0.0, self._rule.chances(commits, self._log.cache))
        if not self._checkpoint:
            return CommitTable.of(commits, chances, self._rule.threshold, authors)
        # A stand-in for the checkpoint's commit leads, so that a merge into that commit still has its first parent.
        earlier = self._checkpoint.commit_table
        stand_in = Commit(self._checkpoint.start.commit, [], int(earlier.time[-1]), commits[0].author, "", [])
        later = CommitTable.of([stand_in, *commits], np.insert(chances, 0, 0.0), self._rule.threshold, authors)
        return earlier.followed_by(later)

    def _resume(self) -> bool:
        """Go on from the nearest checkpoint, and say whether there was one."""
        since: list[list[bytes]] = []
        for time, names in self._log.repository.mainline(self._commit, _MOST_COMMITS_AFTER_CHECKPOINT):
            key = self._key_prefix + names[0]
            if packed := self._log.cache.get("checkpoint", [key]).get(key):
                ancestry = self._commits_after(names[0], since[::-1])
                if ancestry is not None:
                    return self._go_on_from(unpack(packed, _Checkpoint), time, ancestry)
            since.append(names)
        return False

    def _commits_after(self, start: bytes, mainline: list[list[bytes]]) -> list[list[bytes]] | None:
        """Return the mainline since a commit with the branches that it merged, or None if they cannot go on from it.

        A branch that forked earlier needs the files of its fork, which that commit's checkpoint does not hold.
        """
        if all(len(parents) == 1 for _, *parents in mainline):
            return mainline
        ancestry = self._log.repository.ancestry(self._commit, after=start)
        known = {start, *(name for name, *_ in ancestry)}
        all_descend = all(parents and known.issuperset(parents) for _, *parents in ancestry)
        return ancestry if all_descend and len(ancestry) <= _MOST_COMMITS_AFTER_CHECKPOINT else None

    def _go_on_from(self, checkpoint: _Checkpoint, committer_time: int, ancestry: list[list[bytes]]) -> bool:
        """Take the checkpoint, unless a date at it or after it is odd: only the whole history can put that right."""
        try:
            history = History(self._log, ancestry, checkpoint.ignored, checkpoint.start)
        except TooShortError:
            return False
        was_corrected = checkpoint.commit_table.time[-1] != committer_time
        are_later_dates_sound = need_no_correction(history.commits, checkpoint.start.commit, committer_time)
        if ancestry and (was_corrected or not are_later_dates_sound):
            return False
        self.history = history
        self._checkpoint = checkpoint
        self._ignored = checkpoint.ignored
        return True

    def _read_whole(self) -> None:
        ancestry = self._log.repository.ancestry(self._commit)
        listed = self._listed_to_ignore()
        self._ignored = [name for name, *_ in ancestry if name in listed]
        self.history = History(self._log, ancestry, self._ignored)
        self._checkpoint = None
        self._commit_table = None

    def _listed_to_ignore(self) -> set[bytes]:
        """Return the commits that `.git-blame-ignore-revs` names."""
        if not self._ignore_revs:
            return set()
        text = self._log.repository.blobs([self._ignore_revs]).get(self._ignore_revs, b"")
        return set(_LISTED_COMMIT.findall(text.lower()))
