"""Telling generated code by its text."""

import re

from bugcast.java.declarations import modifiers
from bugcast.java.grammar import COMMENTS, TYPE_DECLARATIONS, Syntax

_GENERATED_HEADER = re.compile(
    r"@generated\b|(?:auto-?generated|generated)\b.{0,200}?do not (?:edit|modify)"
    r"|do not (?:edit|modify).{0,200}?generated\b|generated (?:by:? ?j(?:avacc|jtree|flex)|from \S+ by antlr)",
    re.DOTALL,
)


def is_generated(syntax: Syntax) -> bool:
    """`@Generated` on the first type, or a generator's notice above the package."""
    in_header = True
    for index in syntax.children(0):
        kind = syntax.kinds[index]
        if kind in TYPE_DECLARATIONS:
            return "@Generated" in modifiers(syntax, index)
        in_header = in_header and kind in COMMENTS
        if (
            in_header
            and "generated" in (text := syntax.text(syntax.nodes[index]).lower())
            and _GENERATED_HEADER.search(text)
        ):
            return True
    return False
