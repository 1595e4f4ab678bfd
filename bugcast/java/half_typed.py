"""Mend the two faults of an editor's buffer that swallow the methods below them: conflict markers and open blocks."""

import re
from typing import NamedTuple

from bugcast.java.grammar import Syntax
from bugcast.java.grammar_gaps import parse_java

_CONFLICT_MARKER = re.compile(rb"^(?:(?:<{7}|\|{7}|>{7})(?: .*)?|={7})$", re.MULTILINE)
_BRACES = frozenset({"{", "}"})


class Mended(NamedTuple):
    syntax: Syntax
    fault_lines: list[int]  # Here conflicts begin, or blocks that were never closed.


class _OpenBlock(NamedTuple):
    line: int
    indent: int


def mend_half_typed(syntax: Syntax) -> Mended:
    """Parse the text again without conflict markers and with its blocks closed. Every line keeps its number."""
    marker = _CONFLICT_MARKER.search(syntax.source)
    if marker is None:
        return _close_blocks(syntax)
    marker_line = syntax.source.count(b"\n", 0, marker.start()) + 1
    closed = _close_blocks(parse_java(_CONFLICT_MARKER.sub(b"", syntax.source)))
    return Mended(closed.syntax, [marker_line, *closed.fault_lines])


def _close_blocks(syntax: Syntax) -> Mended:
    """Put each missing `}` before the first one whose indentation shows that it belongs to an outer block."""
    lines = syntax.source.split(b"\n")
    # The parser makes up "missing" nodes to get past an error. They are not in the text.
    braces = [syntax.nodes[index] for index in syntax.find(_BRACES) if not syntax.nodes[index].is_missing]
    kinds = [brace.type for brace in braces]
    unclosed = kinds.count("{") - kinds.count("}")
    if unclosed <= 0:
        return Mended(syntax, [])
    open_blocks: list[_OpenBlock] = []
    fault_lines = []
    for brace in braces:
        if unclosed == 0:
            break
        line_index, column = brace.start_point
        line = lines[line_index]
        indent = len(line) - len(line.lstrip())
        if brace.type == "{":
            open_blocks.append(_OpenBlock(line_index + 1, indent))
            continue
        starts_line = column == indent
        while unclosed and starts_line and _closes_outer_block(indent, open_blocks):
            line = line[:indent] + b"}" + line[indent:]
            fault_lines.append(open_blocks.pop().line)
            unclosed -= 1
        lines[line_index] = line
        if open_blocks:
            open_blocks.pop()
    if unclosed and open_blocks:
        fault_lines.append(open_blocks[-1].line)
    return Mended(parse_java(b"\n".join(lines) + b"}" * unclosed), fault_lines)


def _closes_outer_block(indent: int, open_blocks: list[_OpenBlock]) -> bool:
    """Say whether a `}` at this indentation lines up with a block further out than the innermost open one."""
    if not open_blocks or open_blocks[-1].indent <= indent:
        return False
    return any(block.indent == indent for block in open_blocks)
