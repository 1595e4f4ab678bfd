"""Reading commits from one stream of `git diff-tree`."""

import re
import secrets
from collections.abc import Iterator, Sequence
from typing import IO
from zlib import crc32

from msgspec import msgpack

from bugcast.history.commits import Commit, Edit, Hunk, code_only, squeezed
from bugcast.history.git import Repository
from bugcast.history.moves import Rewrite, find_moves

_OPTIONS = (
    *("--stdin", "--always", "--root", "-r", "--raw", "-z", "--patch", "--full-index", "--no-abbrev", "--text"),
    *("-U0", "--inter-hunk-context=0", "--ignore-all-space", "--diff-algorithm=myers", "--indent-heuristic"),
    *("-M50%", "-l3000", "--no-ext-diff", "--no-textconv", "--no-color", "--no-notes", "--ignore-submodules=all"),
    *("--encoding=UTF-8", "--format=%ct%x00%an <%ae>%x00%B"),
)
_MESSAGE_BYTES = 2000
_RAW = re.compile(rb"\n?:(\d+) (\d+) (\w+) (\w+) (?:R\d*\0([^\0]*)|\w\d*)\0([^\0]*)\0")
# A patch is matched to its file by blob, as the paths in its header are quoted.
_BLOBS = re.compile(rb"\nindex (\w+)\.\.(\w+)")
_HUNK = re.compile(rb"\n@@-(\d+)(?:,(\d+))?\+\d+(?:,(\d+))?@@[^\n]*")
_GUARDS = (b"if(", b"null", b"throw", b"catch(", b"synchronized")
_DECLARATIONS = (b"public", b"protected", b"private")


def read_commits(repository: Repository, ancestry: Sequence[list[bytes]]) -> list[tuple[bytes, bytes, bytes]]:
    """Name, packed `Commit` and packed hunks of each commit."""
    # diff-tree repeats any line that is not an object name, which gives a separator that no file can hold.
    separator = f"end {secrets.token_hex(16)}\n".encode()
    asked = b"".join(b" ".join(names[:2]) + b"\n" + separator for names in ancestry)
    packed = []
    with repository.stream("diff-tree", *_OPTIONS, "--", "*.java", stdin=asked) as output:
        for record, (name, *parents) in zip(_records(output, separator), ancestry, strict=False):
            commit, hunks = _commit(name, parents, record)
            packed.append((name, msgpack.encode(commit), msgpack.encode(hunks)))
    return packed


def _records(output: IO[bytes], separator: bytes) -> Iterator[bytes]:
    pending = bytearray()
    while block := output.read(1 << 16):
        searched = max(len(pending) - len(separator), 0)
        pending += block
        while (end := pending.find(separator, searched)) >= 0:
            yield bytes(pending[:end])
            del pending[: end + len(separator)]
            searched = 0


def _commit(name: bytes, parents: list[bytes], record: bytes) -> tuple[Commit, list[list[Hunk]]]:
    time, author, message, rest = record.split(b"\0", 3)
    edits, blobs, at = [], [], 0
    while entry := _RAW.match(rest, at):
        old_mode, new_mode, old_blob, new_blob, renamed_from, path = entry.groups()
        old_path = (renamed_from or path) if int(old_mode) else b""
        # A file that turns into a link, or back, is shown as a deletion and an addition.
        if old_mode[:3] != new_mode[:3] and int(old_mode) and int(new_mode):
            edits.append(Edit(old_path, b"", b"", []))
            blobs.append((old_blob, b"0" * len(old_blob)))
            old_path, old_blob = b"", b"0" * len(old_blob)
        edits.append(Edit(old_path, path if int(new_mode) else b"", new_blob, []))
        blobs.append((old_blob, new_blob))
        at = entry.end()
    patches = {found.groups(): patch for patch in rest[at:].split(b"\ndiff --git ") if (found := _BLOBS.search(patch))}
    rewrites = [_rewrites(patches.get(pair, b"")) for pair in blobs]
    if len(parents) < 2:  # what a merge brings in is traced on its branch
        find_moves(rewrites)
    for edit, parts in zip(edits, rewrites, strict=True):
        _count(edit, parts)
    text = message[:_MESSAGE_BYTES].decode(errors="replace").strip()
    commit = Commit(name, parents, int(time or 0), author.decode(errors="replace"), text, edits)
    return commit, [[part.hunk for part in parts] for parts in rewrites]


def _rewrites(patch: bytes) -> list[Rewrite]:
    parts = _HUNK.split(squeezed(patch).replace(b"\n\\Nonewlineatendoffile", b""))
    rewrites = []
    for at in range(1, len(parts), 4):
        start, removed, added = int(parts[at]), int(parts[at + 1] or 1), int(parts[at + 2] or 1)
        lines = code_only([line[1:] for line in parts[at + 3].split(b"\n")[1:]])
        old, new = lines[:removed], lines[removed : removed + added]
        cosmetic = b"".join(old) == b"".join(new)
        rewrites.append(
            Rewrite(Hunk(start - bool(removed), removed, list(map(crc32, new)), cosmetic, {}, []), old, new)
        )
    return rewrites


def _count(edit: Edit, rewrites: list[Rewrite]) -> None:
    real = [part for part in rewrites if not part.hunk.cosmetic]
    for hunk, old, new in real:
        written = len(new) - new.count(b"") - len(hunk.moved_in)
        edit.added += written
        edit.removed += len(old) - old.count(b"") - len(hunk.moved_out)
        edit.weight += written or 1
    edit.hunks = len(real)
    edit.sources = sorted({source for part in real for source, _ in part.hunk.moved_in.values()})
    before = b"".join([line for part in real for line in part.old])
    after = b"".join([line for part in real for line in part.new])
    edit.guards = sum(after.count(word) - before.count(word) for word in _GUARDS)
    edit.declarations = sum(after.count(word) - before.count(word) for word in _DECLARATIONS)
