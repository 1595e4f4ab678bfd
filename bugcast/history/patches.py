"""Asking git for the changes to Java files: of many commits in one stream, or of one pending change."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import IO, NamedTuple

from msgspec import msgpack

from bugcast.git.repository import Repository
from bugcast.history.commits import Commit, Edit, Hunk
from bugcast.history.moves import Rewrite, find_moves
from bugcast.history.rewrites import count_lines, rewrites_in, rewritten_whole
from bugcast.support.errors import BugcastError
from bugcast.support.limits import MAX_BYTES_FOR_MOVES, MAX_COMMIT_BYTES, MAX_FILE_BYTES

TOO_LARGE = f"changes more than {MAX_COMMIT_BYTES >> 20} MiB of Java"

_CONFIG = ("-c", f"core.bigFileThreshold={MAX_FILE_BYTES}")  # git calls a larger file binary, without reading it
_OPTIONS = (
    *("-r", "--raw", "-z", "--patch", "--full-index", "--no-abbrev", "-U0", "--inter-hunk-context=0"),
    *("--ignore-all-space", "--diff-algorithm=myers", "--indent-heuristic", "-M50%", "-l3000"),
    *("--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=all"),
)
_LOG_OPTIONS = ("--stdin", "--always", "--root", "--no-notes", "--encoding=UTF-8", "--format=%ct%x00%an <%ae>%x00%B")
_JAVA = ("--", "*.java")
_MESSAGE_BYTES = 2000
_PATHS_AT_ONCE = 200
_LINK = b"120000"
_RAW = re.compile(rb"\n?:(\d+) (\d+) (\w+) (\w+) (?:R\d*\0([^\0]*)|\w\d*)\0([^\0]*)\0")
# A patch is matched to its file by blob, as the paths in its header are quoted.
_BLOBS = re.compile(rb"\nindex (\w+)\.\.(\w+)[^\n]*(\nBinary)?")

_Pair = tuple[bytes, bytes]


class Diff(NamedTuple):
    edits: list[Edit]
    hunks: list[list[Hunk]]  # of each edit
    links: set[bytes]  # the new paths that are symbolic links


def read_commits(repository: Repository, ancestry: Sequence[list[bytes]]) -> list[tuple[bytes, bytes, bytes]]:
    """Name, packed `Commit` and packed hunks of each commit."""
    # diff-tree repeats any line that is not an object name, which gives a separator that no file can hold.
    separator = f"end {os.urandom(16).hex()}\n".encode()
    asked = b"".join(b" ".join(names[:2]) + b"\n" + separator for names in ancestry)
    packed = []
    with repository.stream(*_CONFIG, "diff-tree", *_LOG_OPTIONS, *_OPTIONS, *_JAVA, stdin=asked) as output:
        for record, (name, *parents) in zip(_records(output, separator), ancestry, strict=False):
            if record is None:
                commit, hunks = Commit(name, parents, 0, "<>", "", [], too_large=True), list[list[Hunk]]()
            else:
                time, author, message, record = record.split(b"\0", 3)
                command = "diff-tree", "--root", "--no-commit-id", *(each.decode() for each in (*parents[:1], name))
                # What a merge brings in is traced on its branch.
                edits, hunks, _ = _diff(repository, command, record, with_moves=len(parents) < 2)
                text = message[:_MESSAGE_BYTES].decode(errors="replace").strip()
                commit = Commit(name, parents, int(time or 0), author.decode(errors="replace"), text, edits)
            packed.append((name, msgpack.encode(commit), msgpack.encode(hunks)))
    return packed


def read_diff(repository: Repository, *command: str) -> Diff:
    """`command` is `diff-tree` or `diff-index`, with what it is to compare."""
    with repository.stream(*_CONFIG, *command, *_OPTIONS, *_JAVA) as output:
        if len(printed := output.read(MAX_COMMIT_BYTES + 1)) > MAX_COMMIT_BYTES:
            raise BugcastError(f"this {TOO_LARGE}")
    return _diff(repository, command, printed, with_moves=True)


def _records(output: IO[bytes], separator: bytes) -> Iterator[bytes | None]:
    """None for one that is too large."""
    pending, too_large = bytearray(), False
    while block := output.read(1 << 16):
        searched = max(len(pending) - len(separator), 0)
        pending += block
        while (end := pending.find(separator, searched)) >= 0:
            record = None if too_large else bytes(memoryview(pending)[:end])
            del pending[: end + len(separator)]
            yield record
            searched, too_large = 0, False
        if too_large := too_large or len(pending) > MAX_COMMIT_BYTES:
            del pending[: -len(separator)]


def _diff(repository: Repository, command: Sequence[str], printed: bytes, with_moves: bool) -> Diff:
    edits, pairs, links, at = [], [], set(), 0
    while entry := _RAW.match(printed, at):
        old_mode, new_mode, old_blob, new_blob, renamed_from, path = entry.groups()
        old_path = (renamed_from or path) if int(old_mode) else b""
        # A file that turns into a link, or back, is shown as a deletion and an addition.
        if old_mode[:3] != new_mode[:3] and int(old_mode) and int(new_mode):
            edits.append(Edit(old_path, b"", b"", []))
            pairs.append((old_blob, b"0" * len(old_blob)))
            old_path, old_blob = b"", b"0" * len(old_blob)
        edits.append(Edit(old_path, path if int(new_mode) else b"", new_blob, []))
        pairs.append((old_blob, new_blob))
        if new_mode == _LINK:
            links.add(path)
        at = entry.end()
    patches = _patches(printed, at)
    binary = [(edit, pair) for edit, pair in zip(edits, pairs, strict=True) if patches.get(pair, b"") is None]
    as_text = _as_text(repository, command, binary) if binary else {}

    def rewrites(pair: _Pair) -> list[Rewrite]:
        return as_text[pair]() if pair in as_text else rewrites_in(bytes(patches.get(pair) or b""))

    parts: Iterator[list[Rewrite]] = map(rewrites, pairs)  # one file at a time, unless all must be at hand
    if with_moves and len(printed) <= MAX_BYTES_FOR_MOVES:
        find_moves(at_hand := list(parts))
        parts = iter(at_hand)
    return Diff(edits, list(map(count_lines, edits, parts)), links)


def _patches(printed: bytes, at: int) -> dict[_Pair, memoryview | None]:
    """None for a file that git takes for binary."""
    patches, view = {}, memoryview(printed)
    while at < len(printed):
        end = printed.find(b"\ndiff --git ", at + 1) % (len(printed) + 1)
        if found := _BLOBS.search(printed, at, end):
            patches[found[1], found[2]] = None if found[3] else view[at:end]
        at = end
    return patches


def _as_text(
    repository: Repository, command: Sequence[str], binary: list[tuple[Edit, _Pair]]
) -> dict[_Pair, Callable[[], list[Rewrite]]]:
    """UTF-16 and a `-diff` attribute are asked for again as text. A version that is too large has no lines."""
    found: dict[_Pair, Callable[[], list[Rewrite]]] = {}
    sizes, paths = repository.sizes(blob for _, pair in binary for blob in pair), []
    for edit, (old, new) in binary:
        if max(sizes.get(old, 0), sizes.get(new, 0)) <= MAX_FILE_BYTES:
            paths += [os.fsdecode(edit.old_path or edit.new_path), os.fsdecode(edit.new_path or edit.old_path)]
        else:
            text = repository.blobs([new]).get(new, b"") if sizes.get(new, 0) <= MAX_FILE_BYTES else b""
            found[old, new] = partial(rewritten_whole, text)
    for start in range(0, len(paths), _PATHS_AT_ONCE):
        only = paths[start : start + _PATHS_AT_ONCE]
        printed = repository.run("--literal-pathspecs", *command, *_OPTIONS, "--text", "--", *only)
        found |= {pair: partial(rewrites_in, bytes(patch or b"")) for pair, patch in _patches(printed, 0).items()}
    return found
