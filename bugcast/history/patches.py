"""Asks git for the changes to Java files: those of many commits in one stream, or those of one pending change."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import IO, NamedTuple

from msgspec import msgpack

from bugcast.git.repository import Repository
from bugcast.history.commits import Commit, Edit, Hunk
from bugcast.history.moves import find_moves
from bugcast.history.rewrites import Rewrite, fill_in_counts, rewrites_in, rewritten_whole
from bugcast.support.errors import BugcastError
from bugcast.support.limits import MAX_BYTES_FOR_MOVES, MAX_COMMIT_BYTES, MAX_FILE_BYTES

TOO_LARGE = f"changes more than {MAX_COMMIT_BYTES >> 20} MiB of Java"

_SETTINGS = ("-c", f"core.bigFileThreshold={MAX_FILE_BYTES}")  # Git calls a larger file binary, without reading it.
_DIFF_OPTIONS = (
    *("-r", "--raw", "-z", "--patch", "--full-index", "--no-abbrev", "-U0", "--inter-hunk-context=0"),
    *("--ignore-all-space", "--diff-algorithm=myers", "--indent-heuristic", "-M50%", "-l3000"),
    *("--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=all"),
)
_LOG_OPTIONS = ("--stdin", "--always", "--root", "--no-notes", "--encoding=UTF-8", "--format=%ct%x00%an <%ae>%x00%B")
_ONLY_JAVA = ("--", "*.java")
_MESSAGE_BYTES = 2000
_BLOCK_BYTES = 1 << 16
_PATHS_AT_ONCE = 200

_NO_FILE_MODE = b"000000"
_LINK_MODE = b"120000"
_RAW_ENTRY = re.compile(rb"\n?:(\d+) (\d+) (\w+) (\w+) (?:R\d*\0([^\0]*)|\w\d*)\0([^\0]*)\0")
# A patch is matched to its file by its blobs, because the paths in its header are quoted.
_INDEX_LINE = re.compile(rb"\nindex (?P<old>\w+)\.\.(?P<new>\w+)[^\n]*(?P<binary>\nBinary)?")


class Diff(NamedTuple):
    edits: list[Edit]
    hunks: list[list[Hunk]]  # There is one list for each edit.
    links: set[bytes]  # These new paths are symbolic links.


class PackedCommit(NamedTuple):
    """A commit and its hunks travel between processes in the form that the cache stores."""

    name: bytes
    commit: bytes
    hunks: bytes


class _Blobs(NamedTuple):
    """These name a file's content before and after an edit. A name is all zeros where the file does not exist."""

    old: bytes
    new: bytes


class _Listing(NamedTuple):
    """Git lists the changed files before it prints their patches."""

    edits: list[Edit]
    blobs: list[_Blobs]
    links: set[bytes]
    end: int  # The patches begin at this offset.


def read_commits(repository: Repository, ancestry: Sequence[list[bytes]]) -> list[PackedCommit]:
    """Read these commits. Each entry of `ancestry` is a commit's name, followed by the names of its parents."""
    # diff-tree repeats any line that is not an object name, which gives a separator that no file can hold.
    separator = f"end {os.urandom(16).hex()}\n".encode()
    question = b"".join(b" ".join([name, *parents[:1]]) + b"\n" + separator for name, *parents in ancestry)
    arguments = (*_SETTINGS, "diff-tree", *_LOG_OPTIONS, *_DIFF_OPTIONS, *_ONLY_JAVA)
    packed = []
    with repository.stream(*arguments, stdin=question) as output:
        for record, (name, *parents) in zip(_records(output, separator), ancestry, strict=False):
            commit, hunks = _parse_commit(repository, name, parents, record)
            packed.append(PackedCommit(name, msgpack.encode(commit), msgpack.encode(hunks)))
    return packed


def read_diff(repository: Repository, *command: str) -> Diff:
    """Read one change. `command` is `diff-tree` or `diff-index`, with what it is to compare."""
    with repository.stream(*_SETTINGS, *command, *_DIFF_OPTIONS, *_ONLY_JAVA) as output:
        printed = output.read(MAX_COMMIT_BYTES + 1)
        if len(printed) > MAX_COMMIT_BYTES:
            raise BugcastError(f"this {TOO_LARGE}")
    return _parse_diff(repository, command, printed, with_moves=True)


def _records(output: IO[bytes], separator: bytes) -> Iterator[bytes | None]:
    """Yield what stands before each separator, or None where that is too large to hold."""
    pending = bytearray()
    is_too_large = False
    while block := output.read(_BLOCK_BYTES):
        already_searched = max(len(pending) - len(separator), 0)
        pending += block
        end = pending.find(separator, already_searched)
        while end >= 0:
            record = None if is_too_large else bytes(memoryview(pending)[:end])
            del pending[: end + len(separator)]
            yield record
            is_too_large = False
            end = pending.find(separator)
        if is_too_large or len(pending) > MAX_COMMIT_BYTES:
            is_too_large = True
            del pending[: -len(separator)]


def _parse_commit(
    repository: Repository, name: bytes, parents: list[bytes], record: bytes | None
) -> tuple[Commit, list[list[Hunk]]]:
    if record is None:
        return Commit(name, parents, time=0, author="<>", message="", edits=[], too_large=True), []
    time, author, message, printed = record.split(b"\0", 3)
    command = ("diff-tree", "--root", "--no-commit-id", *map(bytes.decode, [*parents[:1], name]))
    # What a merge brings in is traced on its branch, so its moves do not matter.
    diff = _parse_diff(repository, command, printed, with_moves=len(parents) < 2)
    commit = Commit(
        name,
        parents,
        time=int(time or 0),
        author=author.decode(errors="replace"),
        message=message[:_MESSAGE_BYTES].decode(errors="replace").strip(),
        edits=diff.edits,
    )
    return commit, diff.hunks


def _parse_diff(repository: Repository, command: Sequence[str], printed: bytes, with_moves: bool) -> Diff:
    listing = _parse_listing(printed)
    patches = _patches(printed, listing.end)
    binary = [
        (edit, blobs)
        for edit, blobs in zip(listing.edits, listing.blobs, strict=True)
        if blobs in patches and patches[blobs] is None
    ]
    binary_readers = _binary_readers(repository, command, binary) if binary else {}

    def rewrites_of(blobs: _Blobs) -> list[Rewrite]:
        if blobs in binary_readers:
            return binary_readers[blobs]()
        return rewrites_in(bytes(patches.get(blobs) or b""))

    # Hold one file's lines at a time, unless all are needed to find moves.
    rewrites_by_edit: Iterable[list[Rewrite]] = map(rewrites_of, listing.blobs)
    if with_moves and len(printed) <= MAX_BYTES_FOR_MOVES:
        rewrites_by_edit = list(rewrites_by_edit)
        find_moves(rewrites_by_edit)
    hunks = []
    for edit, rewrites in zip(listing.edits, rewrites_by_edit, strict=True):
        fill_in_counts(edit, rewrites)
        hunks.append([rewrite.hunk for rewrite in rewrites])
    return Diff(listing.edits, hunks, listing.links)


def _parse_listing(printed: bytes) -> _Listing:
    edits = []
    blobs = []
    links = set()
    offset = 0
    while entry := _RAW_ENTRY.match(printed, offset):
        old_mode, new_mode, old_blob, new_blob, renamed_from, path = entry.groups()
        old_path = b"" if old_mode == _NO_FILE_MODE else renamed_from or path
        new_path = b"" if new_mode == _NO_FILE_MODE else path
        if old_path and new_path and old_mode[:3] != new_mode[:3]:
            # Git shows a file that turns into a link, or back, as a deletion and an addition.
            no_blob = b"0" * len(old_blob)
            edits += [Edit(old_path, b"", b"", []), Edit(b"", new_path, new_blob, [])]
            blobs += [_Blobs(old_blob, no_blob), _Blobs(no_blob, new_blob)]
        else:
            edits.append(Edit(old_path, new_path, new_blob, []))
            blobs.append(_Blobs(old_blob, new_blob))
        if new_mode == _LINK_MODE:
            links.add(path)
        offset = entry.end()
    return _Listing(edits, blobs, links, offset)


def _patches(printed: bytes, start: int) -> dict[_Blobs, memoryview | None]:
    """Return each file's patch, or None for a file that git takes for binary."""
    patches = {}
    view = memoryview(printed)
    while start < len(printed):
        end = printed.find(b"\ndiff --git ", start + 1)
        if end < 0:
            end = len(printed)
        if index_line := _INDEX_LINE.search(printed, start, end):
            blobs = _Blobs(index_line["old"], index_line["new"])
            patches[blobs] = None if index_line["binary"] else view[start:end]
        start = end
    return patches


def _binary_readers(
    repository: Repository, command: Sequence[str], binary: list[tuple[Edit, _Blobs]]
) -> dict[_Blobs, Callable[[], list[Rewrite]]]:
    """Ask again, as text, for files in UTF-16 or with a `-diff` attribute. A version that is too large has no lines."""
    readers: dict[_Blobs, Callable[[], list[Rewrite]]] = {}
    sizes = repository.sizes(blob for _, blobs in binary for blob in blobs)
    paths = []
    for edit, blobs in binary:
        if sizes.get(blobs.new, 0) > MAX_FILE_BYTES:
            readers[blobs] = partial(rewritten_whole, b"")
        elif sizes.get(blobs.old, 0) > MAX_FILE_BYTES:
            readers[blobs] = partial(rewritten_whole, repository.blobs([blobs.new]).get(blobs.new, b""))
        else:
            # Each file takes two places, so that no batch parts the two paths of a rename.
            paths += [os.fsdecode(edit.old_path or edit.new_path), os.fsdecode(edit.new_path or edit.old_path)]
    for start in range(0, len(paths), _PATHS_AT_ONCE):
        batch = paths[start : start + _PATHS_AT_ONCE]
        printed = repository.run("--literal-pathspecs", *command, *_DIFF_OPTIONS, "--text", "--", *batch)
        for blobs, patch in _patches(printed, 0).items():
            readers[blobs] = partial(rewrites_in, bytes(patch or b""))
    return readers
