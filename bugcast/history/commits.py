"""What is kept of a commit. It depends on the commit alone, so it is cached for good."""

import time
from zlib import crc32

from msgspec import Struct

_BLANKS = b" \t\r\f\v\0"
_NOT_CODE = (b"//", b"/*", b"*")


class Hunk(Struct, array_like=True, gc=False):
    """`removed` lines from `start` (counted from 0) give way to lines with the keys in `added`."""

    start: int
    removed: int
    added: list[int]
    cosmetic: bool  # the same code in another layout, or with other comments
    moved_in: dict[int, tuple[int, int]]  # position in `added`: the edit and the old line that it came from
    moved_out: list[int]  # old lines that went elsewhere


class Edit(Struct, array_like=True, gc=False):
    """One file's part in a commit. A path is empty where the file does not exist."""

    old_path: bytes
    new_path: bytes
    blob: bytes
    sources: list[int]  # the edits that lines were moved here from
    added: int = 0  # code lines, neither moved nor cosmetic
    removed: int = 0
    hunks: int = 0
    weight: int = 0  # marks left on lines: one for each line written, one for each place that only lost lines
    guards: int = 0  # `if`, `null`, `throw`, `catch` and `synchronized` gained, net
    declarations: int = 0  # `public`, `protected` and `private` gained, net
    calls: int = 0  # opening brackets in the lines added
    decisions: int = 0  # `if`, `&&` and `||` in them


class Commit(Struct, array_like=True, gc=False):
    """Its edits are those against the first parent."""

    name: bytes
    parents: list[bytes]
    time: int
    author: str
    message: str
    edits: list[Edit]
    too_large: bool = False  # to be read

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0].strip()


def day_of(seconds: int) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(seconds))


def commit_number(name: bytes) -> int:
    """A name for a commit that fits an array and on which all processes agree."""
    return int(name[:15], 16)


def squeezed(text: bytes) -> bytes:
    """Without blanks, and with imports and the package turned into comments."""
    return text.replace(b"import ", b"//").replace(b"package ", b"//").translate(None, _BLANKS)


def code_only(squeezed_lines: list[bytes]) -> list[bytes]:
    return [b"" if line.startswith(_NOT_CODE) else line for line in squeezed_lines]


def line_keys(text: bytes) -> list[int]:
    """For each line, a number that stands for its code whatever the spacing: 0 if it has none."""
    lines = squeezed(text.removesuffix(b"\n")).split(b"\n") if text else []
    return list(map(crc32, code_only(lines)))
