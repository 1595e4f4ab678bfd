"""All that scoring needs from one file's text, small enough to cache."""

import re

from msgspec import Struct
from tree_sitter import Node

from bugcast.java.declarations import CONSTRUCTORS, Declaration, declarations, modifiers
from bugcast.java.generated import is_generated
from bugcast.java.grammar import COMMENTS, Syntax
from bugcast.java.method_metrics import MethodMetrics, calls, leading_comments, measure
from bugcast.java.source import Source
from bugcast.java.tokens import tokens

TRAITS = ("constructor", "initializer", "bodiless", "public", "private", "static", "@Override", "@Deprecated")

_SILENCE = re.compile(r"(?:^|[/*])\s*bugcast:\s*ignore\b", re.MULTILINE)
_TYPE_NAMES = frozenset({"type_identifier"})


class Method(Struct, array_like=True, frozen=True, gc=False):
    name: str
    simple_name: str
    start_line: int
    end_line: int
    name_span: tuple[int, int, int]  # row from 0, first character, end
    metrics: MethodMetrics
    traits: tuple[bool, ...]  # in the order of TRAITS
    silenced: bool
    tokens: str  # separated by spaces; empty unless asked for


class Outline(Struct, array_like=True, frozen=True, gc=False):
    methods: list[Method]
    loc: int
    lines: int
    partial: bool
    generated: bool
    imports: int
    called_names: list[str]
    type_names: list[str]

    @property
    def loose_loc(self) -> int:
        """Code lines that are in no unit."""
        return max(self.loc - sum(method.metrics.loc for method in self.methods), 0)


def outline(data: bytes, encoding: str, with_tokens: bool = False) -> Outline:
    source = Source(data, encoding)
    syntax = source.syntax
    methods, called_names = [], set[str]()
    may_silence = b"bugcast:" in syntax.source
    for declaration in declarations(syntax):
        called = calls(syntax, declaration.index)
        called_names.update([name for _, name, _ in called])
        node = syntax.nodes[declaration.index]
        methods.append(
            Method(
                declaration.name,
                declaration.simple_name,
                node.start_point[0] + 1,
                node.end_point[0] + 1,
                _name_span(syntax, node),
                measure(source, declaration, called),
                _traits(syntax, declaration),
                may_silence and _is_silenced(syntax, declaration.index),
                " ".join(tokens(syntax, declaration.index)) if with_tokens else "",
            )
        )
    return Outline(
        methods=methods,
        loc=sum(source.is_code),
        lines=max(len(source.is_code) - syntax.source.endswith(b"\n"), 1),
        partial=source.partial,
        generated=is_generated(syntax),
        imports=syntax.kinds.count("import_declaration"),
        called_names=sorted(called_names),
        type_names=sorted({syntax.text(syntax.nodes[index]) for index in syntax.find(_TYPE_NAMES)}),
    )


def _name_span(syntax: Syntax, method: Node) -> tuple[int, int, int]:
    """An initializer has no name: its `static` or its brace stands in."""
    name = method.child_by_field_name("name") or method.children[0]
    row, column = name.start_point
    first = len(syntax.source[name.start_byte - column : name.start_byte].decode(errors="replace"))
    return row, first, first + len(syntax.text(name))


def _traits(syntax: Syntax, method: Declaration) -> tuple[bool, ...]:
    found = modifiers(syntax, method.index)
    if syntax.kinds[method.index] in CONSTRUCTORS:
        found.add("constructor")
    elif method.parameter_types is None:
        found.add("initializer")
    elif syntax.nodes[method.index].child_by_field_name("body") is None:
        found.add("bodiless")
    return tuple(map(found.__contains__, TRAITS))


def _is_silenced(syntax: Syntax, method: int) -> bool:
    """Whether `bugcast: ignore` stands in a comment above the unit, inside it, or after it on its last line."""
    end = syntax.end(method)
    comments = leading_comments(syntax, method) + syntax.find(COMMENTS, method, end)
    last_row = syntax.nodes[method].end_point[0]
    comments += [
        index for index in syntax.find(COMMENTS, end, end + 1) if syntax.nodes[index].start_point[0] == last_row
    ]
    return any(_SILENCE.search(syntax.text(syntax.nodes[index])) for index in comments)
