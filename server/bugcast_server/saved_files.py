"""Looking at files on disk often, and so cheaply."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from bugcast.support.limits import MAX_FILE_BYTES

_TEXTS_REMEMBERED = 32


class Stamp(NamedTuple):
    """A file's stamp changes whenever the file is written or replaced."""

    modified: int
    size: int
    inode: int


def stamp_of(file: Path) -> Stamp | None:
    """Return None if there is no such file."""
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return Stamp(status.st_mtime_ns, status.st_size, status.st_ino)


def saved_text(file: Path, encoding: str) -> str:
    """Read the file, unless it is as it was the last time. A file that cannot be read has no text."""
    try:
        return _text_at(file, stamp_of(file), encoding)
    except OSError:
        return ""


def is_saved(text: str, file: Path, encoding: str) -> bool:
    """Tell whether an editor's text is the one on disk.

    The editor may use other line ends, drop the byte order mark or assume another encoding, so only ASCII counts.
    """
    return _ascii_lines(text) == _ascii_lines(saved_text(file, encoding))


@lru_cache(_TEXTS_REMEMBERED)
def _text_at(file: Path, stamp: Stamp | None, encoding: str) -> str:
    with file.open("rb") as stream:
        return stream.read(MAX_FILE_BYTES).decode(encoding, errors="replace")


def _ascii_lines(text: str) -> list[bytes]:
    return text.encode("ascii", errors="ignore").splitlines()
