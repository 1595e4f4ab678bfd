"""Run tree-sitter on a text, with guards against text that would take it minutes."""

import re
import time

from tree_sitter import Language, Parser, Tree

from bugcast.support.errors import BugcastError
from bugcast.support.limits import MAX_OPEN_ANGLES, PARSE_SECONDS, PARSE_SECONDS_PER_BYTE

_CHUNK_BYTES = 4096
_ALL_BUT_ANGLES_AND_SEMICOLON = bytes(set(range(256)).difference(b"<>;"))
STRING_OR_COMMENT = re.compile(
    rb"""
      "{3} (?: [^\\] | \\. )*? (?: "{3} | \\? \Z )  # a text block
    | " (?: [^"\\\n] | \\. )*+ "?   # a string
    | // [^\n]*
    | /\* .*? (?: \*/ | \Z )
    """,
    re.DOTALL | re.VERBOSE,
)


def parse(language: Language, source: bytes) -> Tree:
    """Parse the source, or refuse it early if it is one of the texts that take quadratic time and the whole stack."""
    parser = Parser(language)
    if len(source) <= _CHUNK_BYTES:
        return parser.parse(source)
    _check_open_angles(source)
    reader = _TimedReader(source)
    tree = parser.parse(reader.read)
    if reader.is_late:
        raise BugcastError("too tangled to parse: it takes over ten times as long as Java of its size")
    return tree


class _TimedReader:
    """This reader feeds the parser chunk by chunk, and ends the text once the parser has fallen behind schedule."""

    def __init__(self, source: bytes) -> None:
        self.is_late = False
        self._source = source
        self._started = time.thread_time()
        self._furthest_offset = 0

    def read(self, offset: int, _point: object) -> bytes:
        self._furthest_offset = max(self._furthest_offset, offset)
        allowed_seconds = PARSE_SECONDS + PARSE_SECONDS_PER_BYTE * self._furthest_offset
        if time.thread_time() - self._started > allowed_seconds:
            self.is_late = True
        return b"" if self.is_late else self._source[offset : offset + _CHUNK_BYTES]


def _check_open_angles(source: bytes) -> None:
    """Refuse a long run of `<`.

    Each may begin a type or a comparison. At an error the parser weighs all of these readings without asking for
    more text, so the timed reader cannot stop it.
    """
    # The first test is only there to spare ordinary files the slower second one.
    if _has_open_angles(source) and _has_open_angles(STRING_OR_COMMENT.sub(b"", source)):
        raise BugcastError(f"too tangled to parse: a statement has {MAX_OPEN_ANGLES:,} `<` in a row with no `>`")


def _has_open_angles(source: bytes) -> bool:
    without_shifts = source.replace(b"<<", b"")
    angles = without_shifts.translate(None, delete=_ALL_BUT_ANGLES_AND_SEMICOLON)
    return b"<" * MAX_OPEN_ANGLES in angles
