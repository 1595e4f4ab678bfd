"""Turn the bytes of a file into a syntax tree, or into an error that says why there is none."""

import re

from tree_sitter import Node

from bugcast.java.grammar import COMMENTS, Syntax, first_error_line, first_line_index, last_line_index
from bugcast.java.grammar_gaps import parse_java
from bugcast.java.half_typed import mend_half_typed
from bugcast.support.errors import BugcastError
from bugcast.support.limits import MAX_FILE_BYTES

_NOT_CODE = COMMENTS | {"import_declaration", "package_declaration"}
_BLANKS = b" \t\r\f\v"
_LFS_POINTER = re.compile(rb"version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n")
_REPLACEMENT_CHARACTER = "\ufffd"


class Source:
    """A source is one parsed file.

    `error_line` is the first line that the parser could not read, or 0. `is_code` says for each line whether it holds
    more than blanks, comments, imports and the package.
    """

    def __init__(self, data: bytes, encoding: str) -> None:
        text = _decode(data, encoding)
        self.syntax = parse_java(text.encode(errors="replace"))
        self.error_line = first_error_line(self.syntax)
        if self.error_line:
            if _REPLACEMENT_CHARACTER in text:
                raise _wrong_encoding(encoding)
            mended = mend_half_typed(self.syntax)
            self.syntax = mended.syntax
            # The parser notices an open block only far below it. The mending knows better where the fault is.
            fault_lines = [*mended.fault_lines, first_error_line(mended.syntax)]
            self.error_line = min((line for line in fault_lines if line > 0), default=self.error_line)
        self.is_code = _mark_code_lines(self.syntax)

    def loc(self, node: Node) -> int:
        """Count the code lines that the node spans."""
        return sum(self.is_code[first_line_index(node) : last_line_index(node) + 1])

    def line_count(self) -> int:
        """Count all lines. A line break at the very end starts no further line."""
        if self.syntax.source.endswith(b"\n"):
            return len(self.is_code) - 1
        return len(self.is_code)


def _decode(data: bytes, encoding: str) -> str:
    if len(data) > MAX_FILE_BYTES:
        raise BugcastError(f"larger than {MAX_FILE_BYTES // 2**20} MiB")
    if _LFS_POINTER.match(data):
        raise BugcastError("a Git LFS pointer, not Java: the file's text is kept outside git")
    text = data.decode(encoding, errors="replace").replace("\r\n", "\n")
    if "\0" in text:
        raise _wrong_encoding(encoding)
    # git counts lines by LF, so the history of such a file could not be placed on its methods.
    if text.count("\r") > text.count("\n"):
        raise BugcastError("lines end in CR alone: save the file with LF or CRLF")
    return text


def _wrong_encoding(encoding: str) -> BugcastError:
    return BugcastError(f"not readable as {encoding}: set `encoding` in .bugcast.toml")


def _mark_code_lines(syntax: Syntax) -> list[bool]:
    """Cut out all that is not code but for its line breaks, and see which lines have anything left."""
    source = syntax.source
    pieces = []
    copied_until = 0
    for index in syntax.find(_NOT_CODE):
        start, end = syntax.nodes[index].byte_range
        if start < copied_until:
            continue  # This comment stands inside an import, which is already cut out.
        pieces.append(source[copied_until:start])
        pieces.append(b"\n" * source.count(b"\n", start, end))
        copied_until = end
    pieces.append(source[copied_until:])
    code = b"".join(pieces).translate(None, delete=_BLANKS)
    return list(map(bool, code.split(b"\n")))
