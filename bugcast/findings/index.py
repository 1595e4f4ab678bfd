"""The shapes of all the statements at a commit, in which copies are looked for without reading any file."""

from collections.abc import Sequence
from itertools import filterfalse, islice

import numpy as np

from bugcast.findings.code import KEYWORDS, Code, key_of, parts_of, words_of
from bugcast.findings.repairs import CONTEXT, Repair
from bugcast.project.snapshot import Snapshot
from bugcast.support.arrays import Ints

_CACHE_KIND = "statement keys"
_FILES_IN_A_BATCH = 128
_PADDING = bytes(4 * CONTEXT)  # These keys of 0 stand between files, so that no context reaches into another.


class Index:
    def __init__(self, snapshot: Snapshot) -> None:
        blobs = snapshot.committed.blobs
        self._selection = snapshot.selection
        packed = snapshot.cache.get(_CACHE_KIND, set(blobs.values()))
        uncached = {path: blob for path, blob in blobs.items() if blob not in packed}
        unread = list({blob for path, blob in uncached.items() if not self._selection.left_out_by_path(path, {})})
        contents = list(snapshot.committed.contents(unread).items())
        for batch in snapshot.workers.batches("Indexing code", _packed_keys, contents, _FILES_IN_A_BATCH):
            snapshot.cache.put(_CACHE_KIND, batch)
            packed |= batch
        if len(unread) > _FILES_IN_A_BATCH and snapshot.is_current:
            snapshot.cache.trim(_CACHE_KIND, blobs.values())
        self._paths = list(blobs)
        files = [packed.get(blob, b"") for blob in blobs.values()]
        self._packed_keys = dict(zip(blobs, files, strict=True))
        self._keys = np.frombuffer(_PADDING.join([b"", *files, b""]), np.uint32)
        lengths = np.array([len(file) + len(_PADDING) for file in files], np.int64) // self._keys.itemsize
        self._starts = np.cumsum(lengths) - lengths + CONTEXT
        self._order: Ints | None = None

    def keys_of(self, path: str) -> list[int]:
        return list(np.frombuffer(self._packed_keys[path], np.uint32).tolist())

    def sort(self) -> None:
        """Make each later search take a time that does not grow with the repository. This pays for many searches."""
        if self._order is None:
            self._order = np.argsort(self._keys, kind="stable")
            self._sorted_keys = self._keys[self._order]

    def paths(self, repair: Repair, least_words: float, most: int) -> list[str]:
        """Return so many ranked files that have the shapes of `before`, those with the most of its context first.

        Leave out those in which even the same names would not give so many words in common.
        """
        starts = self._starts_of(repair)
        if not len(starts):
            return []
        seen = words_of(repair.before) | KEYWORDS
        words = np.full(len(starts), len(seen) - len(KEYWORDS))
        for context, first_offset, step in ((repair.above[::-1], -1, -1), (repair.below, len(repair.before), 1)):
            still_matches = np.ones(len(starts), np.bool_)
            for distance, statement in enumerate(context):
                still_matches &= self._keys[starts + first_offset + step * distance] == key_of(statement)
                if not still_matches.any():
                    break
                words[still_matches] += len(words_of([statement]) - seen)
        best_first = np.argsort(-words, kind="stable")[: np.count_nonzero(words >= least_words)]
        files = self._starts.searchsorted(starts[best_first], side="right") - 1
        paths = (self._paths[file] for file in dict.fromkeys(files.tolist()))
        return list(islice(filterfalse(self._selection.seems_left_out, paths), most))

    def _starts_of(self, repair: Repair) -> Ints:
        needed = dict(enumerate(repair.before))
        if not needed:
            needed = dict(enumerate(repair.below[:1])) | dict(enumerate(repair.above[-1:], start=-1))
        if not needed:
            return np.zeros(0, np.int64)
        anchor = max(needed, key=lambda offset: parts_of(needed[offset]).rarity)
        starts = self._positions_of(key_of(needed[anchor])) - anchor
        starts = starts[(starts >= CONTEXT) & (starts + len(repair.before) + CONTEXT <= len(self._keys))]
        for offset, statement in needed.items():
            starts = starts[self._keys[starts + offset] == key_of(statement)]
        return starts

    def _positions_of(self, key: int) -> Ints:
        if self._order is None:
            return np.flatnonzero(self._keys == key)
        wanted = np.uint32(key)
        return self._order[self._sorted_keys.searchsorted(wanted) : self._sorted_keys.searchsorted(wanted, "right")]


def _packed_keys(contents: Sequence[tuple[bytes, bytes]]) -> dict[bytes, bytes]:
    return {blob: np.fromiter(map(key_of, Code(content).statements), np.uint32).tobytes() for blob, content in contents}
