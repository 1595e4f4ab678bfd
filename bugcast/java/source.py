"""From the bytes of a file to a syntax tree, or to a message that says why not."""

import re

from bugcast.java.grammar import COMMENTS, Syntax
from bugcast.support.errors import BugcastError
from bugcast.support.limits import MAX_FILE_BYTES

_CONFLICT_MARKER = re.compile(rb"^(?:(?:<{7}|\|{7}|>{7})(?: .*)?|={7})$", re.MULTILINE)
_BRACES = frozenset("{}")
_NOT_CODE = COMMENTS | {"import_declaration", "package_declaration"}


class Source:
    """A parsed file. `partial` says that the parser met something that it could not read."""

    def __init__(self, data: bytes, encoding: str) -> None:
        if len(data) > MAX_FILE_BYTES:
            raise BugcastError(f"larger than {MAX_FILE_BYTES >> 20} MiB")
        text = data.decode(encoding, errors="replace").replace("\r\n", "\n")
        wrong_encoding = BugcastError(f"not readable as {encoding}: set `encoding` in .bugcast.toml")
        if "\0" in text:
            raise wrong_encoding
        # git counts lines by LF, so the history of such a file could not be placed on its methods.
        if text.count("\r") > text.count("\n"):
            raise BugcastError("lines end in CR alone: save the file with LF or CRLF")
        self.syntax = Syntax(text.encode(errors="replace"))
        self.partial = self.syntax.root.has_error
        if self.partial:
            if "\ufffd" in text:
                raise wrong_encoding
            self.syntax = _mended(self.syntax)
        self.is_code = _code_rows(self.syntax)

    def loc(self, first_row: int, last_row: int) -> int:
        return sum(self.is_code[first_row : last_row + 1])


def _code_rows(syntax: Syntax) -> list[bool]:
    """For each row, whether it holds more than blanks, comments, imports and the package."""
    source, pieces, at = syntax.source, [], 0
    for index in syntax.find(_NOT_CODE):
        start, end = syntax.nodes[index].byte_range
        if start >= at:
            pieces += [source[at:start], b"\n" * source.count(b"\n", start, end)]
            at = end
    pieces.append(source[at:])
    return list(map(bool, b"".join(pieces).translate(None, b" \t\r\f\v").split(b"\n")))


def _mended(syntax: Syntax) -> Syntax:
    """Parse again without conflict markers and with open blocks closed, as either swallows the methods below it."""
    source = _CONFLICT_MARKER.sub(b"", syntax.source)
    if source != syntax.source:
        syntax = Syntax(source)
    source = _close_blocks(syntax)
    return syntax if source == syntax.source else Syntax(source)


def _close_blocks(syntax: Syntax) -> bytes:
    """Put each missing `}` before the first one whose indentation shows that it belongs to an outer block."""
    lines = syntax.source.split(b"\n")
    braces = [node for index in syntax.find(_BRACES) if not (node := syntax.nodes[index]).is_missing]
    missing = sum(1 if brace.type == "{" else -1 for brace in braces)
    open_at: list[int] = []
    for brace in braces:
        if missing <= 0:
            break
        row, column = brace.start_point
        indent = len(lines[row]) - len(lines[row].lstrip())
        if brace.type == "{":
            open_at.append(indent)
            continue
        while missing and column == indent and len(open_at) > 1 and open_at[-1] > indent and indent in open_at:
            lines[row] = lines[row][:indent] + b"}" + lines[row][indent:]
            open_at.pop()
            missing -= 1
        del open_at[-1:]
    return b"\n".join(lines) + b"}" * max(missing, 0)
