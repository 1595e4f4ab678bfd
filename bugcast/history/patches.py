"""Reads the changes to Java files: those of many commits at once, or those of one pending change.

Git only lists the changed files and hands over their texts. Its own patches know nothing of Java's tokens, and differ
between its versions.
"""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from msgspec import msgpack

from bugcast.git.repository import GitError, Repository
from bugcast.history.commits import Commit, Edit, Hunk
from bugcast.history.regions import Text
from bugcast.history.text_diff import Comparison
from bugcast.support.errors import BugcastError
from bugcast.support.limits import MAX_COMMIT_BYTES, MAX_FILE_BYTES

TOO_LARGE = f"changes more than {MAX_COMMIT_BYTES >> 20} MiB of Java"

_SETTINGS = ("-c", f"core.bigFileThreshold={MAX_FILE_BYTES}")
_DIFF_OPTIONS = (
    *("-r", "--raw", "-z", "--no-abbrev", "-M50%", "-l3000"),
    *("--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=all"),
)
_LOG_FORMAT = "--format=%ct%x00%at%x00%an <%ae>%x00%B"
_LOG_OPTIONS = ("--stdin", "--always", "--root", "--no-notes", "--encoding=UTF-8", _LOG_FORMAT)
_ONLY_JAVA = ("--", "*.java")
_MESSAGE_BYTES = 2000
_PATCH_ID_BYTES = 8
_MOST_TEXTS_HELD_WHOLE = 1000

_NO_FILE_MODE = b"000000"
_LINK_MODE = b"120000"
_RAW_ENTRY = re.compile(rb"\n?:(\d+) (\d+) (\w+) (\w+) (?:R\d*\0([^\0]*)|\w\d*)\0([^\0]*)\0")


class Diff(NamedTuple):
    edits: list[Edit]
    hunks: list[list[Hunk]]  # There is one list for each edit.
    links: set[bytes]  # These new paths are symbolic links.


class PackedCommit(NamedTuple):
    """A commit and its hunks travel between processes in the form that the cache stores."""

    name: bytes
    commit: bytes
    hunks: bytes


class EditedBlobs(NamedTuple):
    """A blob's name is empty where the file does not exist, and both are if it was only renamed."""

    path: str
    old_blob: bytes
    new_blob: bytes


class _Listing(NamedTuple):
    edits: list[Edit]
    blobs: list[tuple[bytes, bytes]]  # These name each edit's old and new content. A missing file's name is empty.
    links: set[bytes]


def read_commits(repository: Repository, ancestry: Sequence[list[bytes]]) -> list[PackedCommit]:
    """Read these commits. Each entry of `ancestry` is a commit's name, followed by the names of its parents."""
    commits = []
    blobs = []
    for (name, *parents), record in zip(ancestry, _diff_records(repository, ancestry, _LOG_OPTIONS), strict=False):
        time, author_time, author, message, entries = record.split(b"\0", 4)
        listing = _parse_listing(entries)
        blobs += listing.blobs
        commit = Commit(
            name,
            parents,
            time=_seconds(time),
            author=author.decode(errors="replace"),
            message=message[:_MESSAGE_BYTES].decode(errors="replace").strip(),
            edits=listing.edits,
            author_time=_seconds(author_time),
        )
        commits.append(commit)
    packed = []
    with closing(_texts(repository, blobs)) as texts:
        for commit in commits:
            hunks = _compare_files(commit, islice(texts, len(commit.edits)))
            packed.append(PackedCommit(commit.name, msgpack.encode(commit), msgpack.encode(hunks)))
    return packed


def read_diff(repository: Repository, *command: str) -> Diff:
    """Read one change. `command` is `diff-tree` or `diff-index --cached`, with what it is to compare."""
    listing = _parse_listing(repository.run(*_SETTINGS, *command, *_DIFF_OPTIONS, *_ONLY_JAVA))
    comparison = Comparison()
    for edit, (old_text, new_text) in zip(listing.edits, _texts(repository, listing.blobs), strict=True):
        comparison.add(edit, old_text, new_text)
        if comparison.changed_bytes > MAX_COMMIT_BYTES:
            raise BugcastError(f"this {TOO_LARGE}")
    return Diff(listing.edits, comparison.finish(), listing.links)


def read_edited_blobs(repository: Repository, commits: Sequence[bytes]) -> list[list[EditedBlobs]]:
    """Say for each commit which Java files differ from those of its first parent, without reading any of them."""
    parents = repository.parents(commits)
    return _edited_blobs(repository, [[name, *parents[name]] for name in commits])


def read_blobs_between(repository: Repository, pairs: Sequence[tuple[bytes, bytes]]) -> list[list[EditedBlobs]]:
    """Say for each old and new commit which Java files differ, without reading any of them."""
    return _edited_blobs(repository, [[new, old] for old, new in pairs])


def _edited_blobs(repository: Repository, ancestry: Sequence[list[bytes]]) -> list[list[EditedBlobs]]:
    listings = map(_parse_listing, _diff_records(repository, ancestry, ("--stdin", "--root", "--no-commit-id")))
    return [
        [
            EditedBlobs(os.fsdecode(edit.new_path or edit.old_path), old_blob, new_blob)
            for edit, (old_blob, new_blob) in zip(listing.edits, listing.blobs, strict=True)
        ]
        for listing in listings
    ]


def _diff_records(repository: Repository, ancestry: Sequence[list[bytes]], options: Sequence[str]) -> list[bytes]:
    """Return what diff-tree prints for each commit against its first parent."""
    # diff-tree repeats any line that is not an object name, which gives a separator that no message can hold.
    separator = f"end {os.urandom(16).hex()}\n".encode()
    question = b"".join(b" ".join([name, *parents[:1]]) + b"\n" + separator for name, *parents in ancestry)
    printed = repository.run(*_SETTINGS, "diff-tree", *options, *_DIFF_OPTIONS, *_ONLY_JAVA, stdin=question)
    return printed.split(separator)[: len(ancestry)]


def _compare_files(commit: Commit, texts: Iterator[tuple[Text, Text]]) -> list[list[Hunk]]:
    """Return the hunks of each edit, and fill in what the commit's code says: its counts, its size and its patch id."""
    comparison = Comparison(with_moves=not commit.is_merge)  # What a merge brings in is traced on its branch.
    patch = hashlib.sha256()
    for edit, (old_text, new_text) in zip(commit.edits, texts, strict=True):
        if commit.too_large:
            continue  # The texts are still drawn, because those of the next commit come after them.
        file_name = (edit.new_path or edit.old_path).rpartition(b"/")[2]
        for hunk, old, new in comparison.add(edit, old_text, new_text):
            if not hunk.cosmetic:
                patch.update(b"\n".join([file_name, b"".join(old), b"".join(new), b""]))
        commit.too_large = comparison.changed_bytes > MAX_COMMIT_BYTES
    if commit.too_large:
        commit.edits = []
        return []
    hunks = comparison.finish()
    if any(edit.hunks for edit in commit.edits):
        commit.patch_id = patch.digest()[:_PATCH_ID_BYTES]
    return hunks


def _seconds(printed: bytes) -> int:
    """Read a date. Git prints nothing for one that is malformed, and does not limit the size of the others."""
    return min(int(printed), 1 << 37) if printed.isdigit() else 0


def _parse_listing(printed: bytes) -> _Listing:
    listing = _Listing([], [], set())
    offset = 0
    while entry := _RAW_ENTRY.match(printed, offset):
        old_mode, new_mode, old_blob, new_blob, renamed_from, path = entry.groups()
        old_path = b"" if old_mode == _NO_FILE_MODE else renamed_from or path
        new_path = b"" if new_mode == _NO_FILE_MODE else path
        if old_path and new_path and old_mode[:3] != new_mode[:3]:
            # A file that turns into a link, or back, is a deletion and an addition.
            listing.edits.extend([Edit(old_path, b"", b"", []), Edit(b"", new_path, new_blob, [])])
            listing.blobs.extend([(old_blob, b""), (b"", new_blob)])
        else:
            listing.edits.append(Edit(old_path, new_path, new_blob, []))
            if old_blob == new_blob:
                listing.blobs.append((b"", b""))  # Nothing need be read of a file that was only renamed.
            else:
                listing.blobs.append((old_blob if old_path else b"", new_blob if new_path else b""))
        if new_mode == _LINK_MODE:
            listing.links.add(path)
        offset = entry.end()
    return listing


def _texts(repository: Repository, blobs: list[tuple[bytes, bytes]]) -> Generator[tuple[Text, Text], None, None]:
    """Yield the old and the new text for each pair of blobs. Each is read once, and held only until its last use."""
    uses_left = Counter(name for pair in blobs for name in pair if name)
    contents = repository.stream_blobs(list(uses_left))
    held: dict[bytes, Text] = {}

    def text_of(name: bytes) -> Text:
        if not name:
            return Text(b"")
        if name not in held:
            next_name, content = next(contents, (b"", b""))
            if next_name != name:
                raise GitError(f"git: the file version {name.decode()} is missing")
            held[name] = Text(content)
        uses_left[name] -= 1
        return held[name] if uses_left[name] else held.pop(name)

    with closing(contents):
        for old, new in blobs:
            pair = text_of(old), text_of(new)
            yield pair
            if len(held) > _MOST_TEXTS_HELD_WHOLE:
                for text in pair:
                    text.forget_paragraphs()
