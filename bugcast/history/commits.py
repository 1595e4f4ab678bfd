"""What bugcast keeps of a commit. It depends on the commit alone, so it is cached for good."""

import time
from zlib import crc32

from msgspec import Struct, field

from bugcast.java.lexer import code_lines


class Hunk(Struct, array_like=True, gc=False):
    """From the old line `start` on, `removed` lines give way to lines with the keys in `added`. Lines count from 0."""

    start: int
    removed: int
    added: list[int]
    cosmetic: bool  # The code is the same, in another layout or with other comments.
    moved_in: dict[int, tuple[int, int]]  # This maps a position in `added` to the edit and the old line it came from.
    moved_out: list[int]  # These old lines went elsewhere.
    # Added lines take over the past of the removed ones in order. These, of a method that moved, name their old line.
    predecessors: dict[int, int] = field(default_factory=dict)

    @property
    def end(self) -> int:
        """This is the first old line after the hunk."""
        return self.start + self.removed


class Edit(Struct, array_like=True, gc=False):
    """An edit is one file's part in a commit. A path is empty where the file does not exist.

    Attributes:
        blob: The name of the new content.
        sources: The positions of the commit's edits from which lines were moved here.
        added, removed: Lines of code that were neither moved nor only laid out anew.
        hunks: Hunks that are not cosmetic.
        weight: Marks left: one for each line written, and one for each place that only lost lines.
        guards: The net gain in `if`, `null`, `throw`, `catch` and `synchronized`.
        declarations: The net gain in `public`, `protected` and `private`.
        calls: Opening parentheses in the added lines.
        decisions: `if`, `&&` and `||` in the added lines.
    """

    old_path: bytes
    new_path: bytes
    blob: bytes
    sources: list[int]
    added: int = 0
    removed: int = 0
    hunks: int = 0
    weight: int = 0
    guards: int = 0
    declarations: int = 0
    calls: int = 0
    decisions: int = 0

    @property
    def is_rename(self) -> bool:
        return bool(self.old_path and self.new_path) and self.old_path != self.new_path


class Commit(Struct, array_like=True, gc=False):
    """A commit's edits are those against its first parent."""

    name: bytes
    parents: list[bytes]
    time: int  # This is the committer's date, which may be wrong. `CommitTable.time` is the one to use.
    author: str
    message: str
    edits: list[Edit]
    too_large: bool = False  # Its patch was too large to read.
    author_time: int = 0
    patch_id: bytes = b""  # Commits that make the same change to code have the same one. Others have none.

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0].strip()

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1


def day_of(seconds: int) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(seconds))


def commit_number(name: bytes) -> int:
    """Return a number for a commit that fits an array and on which all processes agree."""
    return int(name[:15], 16)


def line_keys(text: bytes) -> list[int]:
    """Return for each line a number that stands for its tokens. It is 0 if the line has no code."""
    return list(map(crc32, code_lines(text)))
