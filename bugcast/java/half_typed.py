"""Mend the two faults of an editor's buffer that swallow the methods below them: conflict markers and open blocks."""

import re

from bugcast.java.grammar import Syntax

_CONFLICT_MARKER = re.compile(rb"^(?:(?:<{7}|\|{7}|>{7})(?: .*)?|={7})$", re.MULTILINE)
_BRACES = frozenset({"{", "}"})


def mend_half_typed(syntax: Syntax) -> Syntax:
    """Parse the text again without conflict markers and with its blocks closed. Every line keeps its number."""
    without_markers = _CONFLICT_MARKER.sub(b"", syntax.source)
    if without_markers != syntax.source:
        syntax = Syntax(without_markers)
    closed = _close_blocks(syntax)
    if closed != syntax.source:
        syntax = Syntax(closed)
    return syntax


def _close_blocks(syntax: Syntax) -> bytes:
    """Put each missing `}` before the first one whose indentation shows that it belongs to an outer block."""
    lines = syntax.source.split(b"\n")
    # The parser makes up "missing" nodes to get past an error. They are not in the text.
    braces = [syntax.nodes[index] for index in syntax.find(_BRACES) if not syntax.nodes[index].is_missing]
    kinds = [brace.type for brace in braces]
    unclosed = kinds.count("{") - kinds.count("}")
    open_indents: list[int] = []
    for brace in braces:
        if unclosed <= 0:
            break
        line_index, column = brace.start_point
        line = lines[line_index]
        indent = len(line) - len(line.lstrip())
        if brace.type == "{":
            open_indents.append(indent)
            continue
        starts_line = column == indent
        while unclosed and starts_line and _closes_outer_block(indent, open_indents):
            line = line[:indent] + b"}" + line[indent:]
            open_indents.pop()
            unclosed -= 1
        lines[line_index] = line
        if open_indents:
            open_indents.pop()
    return b"\n".join(lines) + b"}" * max(unclosed, 0)


def _closes_outer_block(indent: int, open_indents: list[int]) -> bool:
    """Say whether a `}` at this indentation lines up with a block further out than the innermost open one."""
    return len(open_indents) > 1 and open_indents[-1] > indent and indent in open_indents
