"""Sum up all that scoring needs from one file's text, in a form that is small enough to cache."""

from typing import NamedTuple

from msgspec import Struct
from tree_sitter import Node

from bugcast.java.calls import calls_in
from bugcast.java.comments import is_silenced, leading_comments, may_silence
from bugcast.java.declarations import CONSTRUCTORS, Declaration, declarations, modifiers
from bugcast.java.grammar import Syntax, first_line_index, last_line_index
from bugcast.java.header import Header, read_header
from bugcast.java.method_metrics import MethodMetrics, measure
from bugcast.java.source import Source
from bugcast.java.tokens import tokens

TRAITS = ("constructor", "initializer", "bodiless", "public", "private", "static", "@Override", "@Deprecated")

_IMPORTS = frozenset({"import_declaration"})
_TYPE_NAMES = frozenset({"type_identifier"})
_MOST_METHODS_IN_A_MEMO = 3000


class NameSpan(NamedTuple):
    """A span says where a method's name stands. All three count from 0, the last two in characters."""

    line_index: int
    start: int
    end: int


class Method(Struct, array_like=True, frozen=True, gc=False):
    """A method here is a method, a constructor or an initializer."""

    name: str  # An example is `Outer.Inner.put(String, int)`.
    simple_name: str
    start_line: int
    end_line: int
    name_span: NameSpan
    metrics: MethodMetrics
    traits: tuple[bool, ...]  # They are in the order of TRAITS.
    silenced: bool  # A comment says `bugcast: ignore`.
    tokens: str  # They are separated by spaces, and absent unless asked for.


class Outline(Struct, array_like=True, frozen=True, gc=False):
    methods: list[Method]
    loc: int
    lines: int
    error_line: int  # This is the first line that the parser could not read, or 0.
    header: Header
    imports: int
    called_names: list[str]
    type_names: list[str]

    @property
    def partial(self) -> bool:
        return self.error_line > 0

    @property
    def loose_loc(self) -> int:
        """Count the code lines that are in no method."""
        return max(self.loc - sum(method.metrics.loc for method in self.methods), 0)


class _Measured(Struct, frozen=True, gc=False):
    """This is all that follows from a method's name and text alone, wherever in a file it stands."""

    metrics: MethodMetrics
    traits: tuple[bool, ...]
    tokens: str
    called_names: list[str]


class MethodMemo:
    """An editor saves nearly the same text again and again. A memo has each unchanged method measured only once."""

    def __init__(self) -> None:
        self._methods: dict[tuple[str, bytes, bool], _Measured] = {}

    def measured(self, source: Source, declaration: Declaration, with_tokens: bool) -> _Measured:
        syntax = source.syntax
        first_node = min(leading_comments(syntax, declaration.index), default=declaration.index)
        text = syntax.source[syntax.nodes[first_node].start_byte : syntax.nodes[declaration.index].end_byte]
        key = declaration.name, text, with_tokens
        if key not in self._methods:
            if len(self._methods) == _MOST_METHODS_IN_A_MEMO:
                self._methods.clear()
            self._methods[key] = _measured(source, declaration, with_tokens)
        return self._methods[key]


def outline(data: bytes, encoding: str, with_tokens: bool = False, memo: MethodMemo | None = None) -> Outline:
    source = Source(data, encoding)
    syntax = source.syntax
    look_for_silence = may_silence(syntax)
    # After a syntax error, the same text may have been parsed in another way.
    measure_method = memo.measured if memo and not source.error_line else _measured
    methods = []
    called_names: set[str] = set()
    for declaration in declarations(syntax):
        node = syntax.nodes[declaration.index]
        measured = measure_method(source, declaration, with_tokens)
        called_names.update(measured.called_names)
        method = Method(
            name=declaration.name,
            simple_name=declaration.simple_name,
            start_line=first_line_index(node) + 1,
            end_line=last_line_index(node) + 1,
            name_span=_name_span(syntax, node),
            metrics=measured.metrics,
            traits=measured.traits,
            silenced=look_for_silence and is_silenced(syntax, declaration.index),
            tokens=measured.tokens,
        )
        methods.append(method)
    type_names = {syntax.text(syntax.nodes[index]) for index in syntax.find(_TYPE_NAMES)}
    return Outline(
        methods=methods,
        loc=sum(source.is_code),
        lines=source.line_count(),
        error_line=source.error_line,
        header=read_header(syntax),
        imports=len(syntax.find(_IMPORTS)),
        called_names=sorted(called_names),
        type_names=sorted(type_names),
    )


def _measured(source: Source, declaration: Declaration, with_tokens: bool) -> _Measured:
    syntax = source.syntax
    calls = calls_in(syntax, declaration.index)
    return _Measured(
        metrics=measure(source, declaration, calls),
        traits=_traits(syntax, declaration),
        tokens=" ".join(tokens(syntax, declaration.index)) if with_tokens else "",
        called_names=[call.name for call in calls],
    )


def _name_span(syntax: Syntax, method: Node) -> NameSpan:
    # An initializer has no name, so its `static` or its brace stands in.
    name = method.child_by_field_name("name") or method.children[0]
    line_index, bytes_before = name.start_point
    text_before = syntax.source[name.start_byte - bytes_before : name.start_byte].decode(errors="replace")
    start = len(text_before)
    return NameSpan(line_index, start, start + len(syntax.text(name)))


def _traits(syntax: Syntax, method: Declaration) -> tuple[bool, ...]:
    present = modifiers(syntax, method.index)
    if syntax.kinds[method.index] in CONSTRUCTORS:
        present.add("constructor")
    elif method.parameter_types is None:
        present.add("initializer")
    elif syntax.nodes[method.index].child_by_field_name("body") is None:
        present.add("bodiless")
    return tuple([trait in present for trait in TRAITS])
