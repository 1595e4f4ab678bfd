"""The test classes of a repository, indexed by what they mention, so that no test's text is read twice."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from posixpath import join
from zlib import crc32

import numpy as np
from msgspec import Struct, msgpack

from bugcast.java.layout import TEST, not_production
from bugcast.java.mentions import ClassHead, class_head, names_in, words_in
from bugcast.project.parsing import ReadBlobs
from bugcast.support.arrays import Floats
from bugcast.support.cache import Cache
from bugcast.support.text import file_name
from bugcast.support.workers import Workers

_CACHE_KIND = "test summary"
_BUNDLE_KIND = "test summaries"
_BUNDLE_KEY = b"latest"
_MOST_UNBUNDLED = 200
_FILES_IN_A_BATCH = 128
# A test reads such files, and no build runs them.
_SAMPLE_PROJECT = re.compile(r"src/(?:[^/]+/resources|it/.+/src)/")
_SIEVE_SIZE = 1 << 16


class _Summary(Struct, array_like=True, gc=False):
    """The last two fields hold the keys of names or words."""

    head: ClassHead
    names: bytes
    title_words: bytes  # These are the words of the class's own name.


class Mentions:
    """Which test mentions which names, or which words."""

    def __init__(self, packed_keys: list[bytes]) -> None:
        self._keys = np.frombuffer(b"".join(packed_keys), np.uint32)
        self.sizes = np.array(list(map(len, packed_keys)), np.int64) // self._keys.itemsize
        self._ends = np.cumsum(self.sizes)
        self._last_bits = self._keys.astype(np.uint16)

    def among(self, test_index: int, names: Iterable[bytes]) -> list[bytes]:
        """Return those of the names that one test mentions, each once."""
        end = self._ends[test_index]
        keys = set(self._keys[end - self.sizes[test_index] : end].tolist())
        return [name for name in dict.fromkeys(names) if crc32(name) in keys]

    def overlap(self, weights: Mapping[bytes, float]) -> Floats:
        """Add up for each test the weights of the names that it mentions. A name that few tests mention counts more."""
        weight_of_key = {crc32(name): weight for name, weight in weights.items()}
        wanted = np.array(sorted(weight_of_key), np.uint32)
        # A look at the last bits of each key discards nearly all of them, far faster than a search would.
        sieve = np.zeros(_SIEVE_SIZE, np.bool_)
        sieve[wanted.astype(np.uint16)] = True
        positions = np.flatnonzero(sieve[self._last_bits])
        nearest_name = wanted.searchsorted(self._keys[positions])
        is_wanted = wanted.take(nearest_name, mode="clip") == self._keys[positions]
        which_name = nearest_name[is_wanted]
        which_test = self._ends.searchsorted(positions[is_wanted], side="right")
        tests_with_name = np.bincount(which_name, minlength=len(wanted))
        rarity = np.log((len(self.sizes) + 1) / (tests_with_name + 0.5))
        worth = np.array([weight_of_key[key] for key in wanted.tolist()]) * rarity**2
        return np.bincount(which_test, worth[which_name], len(self.sizes)).astype(np.float64)


class Suite:
    """Each list has one entry for each test class. Helpers, which neither have tests nor inherit any, are left out."""

    def __init__(self, blobs: Mapping[str, bytes], read: ReadBlobs, cache: Cache, workers: Workers) -> None:
        """`blobs` has the blob of every Java file."""
        summaries = _summaries({path: blob for path, blob in blobs.items() if is_test_code(path)}, read, cache, workers)
        self._all_heads = {path: summary.head for path, summary in summaries.items()}
        self._children = defaultdict(list)
        for path, head in self._all_heads.items():
            self._children[head.parent].append(path)
        self.paths = sorted(self._with_descendants(path for path, head in self._all_heads.items() if head.has_tests))
        self.indexes = {path: index for index, path in enumerate(self.paths)}
        self.heads = [self._all_heads[path] for path in self.paths]
        self.names = Mentions([summaries[path].names for path in self.paths])
        self.title_words = Mentions([summaries[path].title_words for path in self.paths])

    def shortest_name(self, index: int) -> str:
        """Maven and Gradle take a simple name for every class that has it, Gradle only if it starts with a capital."""
        head = self.heads[index]
        is_unique = sum(other.name == head.name for other in self.heads) == 1
        return head.name if is_unique and head.name[:1].isupper() else head.full_name

    def within(self, weights: Mapping[str, float]) -> Floats:
        """Give each test the largest weight among these folders that hold it."""
        values = np.zeros(len(self.paths))
        for folder, weight in weights.items():
            prefix = join(folder, "")
            inside = [index for index, path in enumerate(self.paths) if path.startswith(prefix)]
            values[inside] = np.maximum(values[inside], weight)
        return values

    def runnable_forms(self, index: int) -> list[int]:
        """Return the test itself or, if it is abstract, the concrete classes that inherit its tests."""
        if not self.heads[index].is_abstract:
            return [index]
        descendants = sorted(self.indexes[path] for path in self._with_descendants([self.paths[index]]))
        return [other for other in descendants if not self.heads[other].is_abstract]

    def _with_descendants(self, paths: Iterable[str]) -> set[str]:
        reached = set(paths)
        pending = list(reached)
        while pending:
            for child in self._children.get(self._all_heads[pending.pop()].name, ()):
                if child not in reached:
                    reached.add(child)
                    pending.append(child)
        return reached


def is_test_code(path: str) -> bool:
    # These two quick answers spare nearly every file of a Maven or Gradle build the slower rules.
    module, _, below_src = f"/{path}".partition("/src/")
    if below_src.startswith("test/java/"):
        return True
    if below_src.startswith("main/") and "test" not in module.lower():
        return False
    return not_production(path) == TEST and not _SAMPLE_PROJECT.search(path)


def class_name(path: str) -> str:
    return file_name(path).removesuffix(".java")


def _summaries(blobs: dict[str, bytes], read: ReadBlobs, cache: Cache, workers: Workers) -> dict[str, _Summary]:
    """Thousands of cached values are slow to fetch one by one, so a recent set of them is also kept as one bundle."""
    keys = {path: blob + os.fsencode(path) for path, blob in blobs.items()}
    bundle = cache.get(_BUNDLE_KIND, [_BUNDLE_KEY]).get(_BUNDLE_KEY)
    known = msgpack.decode(bundle, type=dict[bytes, _Summary]) if bundle else {}
    unbundled = {path: key for path, key in keys.items() if key not in known}

    packed = cache.get(_CACHE_KIND, unbundled.values())
    unread = [path for path, key in unbundled.items() if key not in packed]
    contents = read([blobs[path] for path in unread])
    jobs = [(keys[path], class_name(path), contents[blobs[path]]) for path in unread if blobs[path] in contents]
    for batch in workers.batches("Indexing tests", _summarize, jobs, _FILES_IN_A_BATCH):
        cache.put(_CACHE_KIND, batch)
        packed |= batch
    known |= {key: msgpack.decode(data, type=_Summary) for key, data in packed.items()}

    if len(packed) > _MOST_UNBUNDLED:
        cache.put(
            _BUNDLE_KIND, {_BUNDLE_KEY: msgpack.encode({key: known[key] for key in keys.values() if key in known})}
        )
        cache.trim(_CACHE_KIND, keys.values())
    return {path: known[key] for path, key in keys.items() if key in known}


def _summarize(jobs: Sequence[tuple[bytes, str, bytes]]) -> dict[bytes, bytes]:
    packed = {}
    for key, name, text in jobs:
        summary = _Summary(
            head=class_head(text, name),
            names=_packed_keys(names_in(text)),
            title_words=_packed_keys(words_in(os.fsencode(name))),
        )
        packed[key] = msgpack.encode(summary)
    return packed


def _packed_keys(names: Iterable[bytes]) -> bytes:
    return np.fromiter(map(crc32, names), np.uint32).tobytes()
