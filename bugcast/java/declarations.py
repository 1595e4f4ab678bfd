"""Finding and naming units: methods, constructors and initializers, each with its lambdas and inner classes."""

import re
from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from bugcast.java.grammar import TYPE_DECLARATIONS, Syntax
from bugcast.support.errors import BugcastError
from bugcast.support.limits import MAX_CLASS_DEPTH

METHODS = frozenset({"method_declaration", "annotation_type_element_declaration"})
CONSTRUCTORS = frozenset({"constructor_declaration", "compact_constructor_declaration"})

_UNITS = METHODS | CONSTRUCTORS | {"static_initializer"}
# A field or enum constant names the methods of the anonymous class that it holds.
_OWNERS = TYPE_DECLARATIONS | {"enum_constant", "variable_declarator"}
_BODIES = frozenset({"class_body", "enum_body_declarations"})
_LANDMARKS = _UNITS | _OWNERS | _BODIES | {"block"}
_DECORATION = re.compile(r"/\*.*?\*/|//[^\n]*|@[\w.]+(?:\s*\([^()]*\))?|\bfinal\b", re.DOTALL)
_TYPE_ARGUMENTS = re.compile(r"<.*>", re.DOTALL)


class Declaration(Struct, frozen=True, gc=False):
    """Where a unit stands in the flat tree, and what it is called."""

    index: int
    owner: str
    simple_name: str
    parameter_types: tuple[str, ...] | None  # None for an initializer

    @property
    def name(self) -> str:
        parameters = "" if self.parameter_types is None else f"({', '.join(self.parameter_types)})"
        return f"{self.owner}.{self.simple_name}".strip(".") + parameters


def declarations(syntax: Syntax) -> Iterator[Declaration]:
    owners: list[tuple[int, Node, str]] = []  # the end of each, and the name within it
    initializers: set[int] = set()
    index, kinds = 0, syntax.kinds
    while (index := syntax.next(_LANDMARKS, index)) >= 0:
        while owners and owners[-1][0] <= index:
            owners.pop()
        kind, (_, holder, owner) = kinds[index], owners[-1] if owners else (0, None, "")
        if kind in _OWNERS:
            name = syntax.field(node := syntax.nodes[index], "name")
            owners.append((syntax.end(index), node, f"{owner}.{name}" if owners else name))
            check_depth(len(owners))
        elif kind in _BODIES:
            initializers.update(child for child in syntax.children(index) if kinds[child] == "block")
        elif kind != "block" or index in initializers:
            yield _declaration(syntax, index, owner, holder)
            index = syntax.end(index) - 1
        index += 1


def check_depth(classes: int) -> None:
    if classes > MAX_CLASS_DEPTH:
        raise BugcastError(f"classes are nested more than {MAX_CLASS_DEPTH} deep")


def _declaration(syntax: Syntax, index: int, owner: str, holder: Node | None) -> Declaration:
    node, kind = syntax.nodes[index], syntax.kinds[index]
    if kind in ("static_initializer", "block"):
        return Declaration(index, owner, "<initializer>" if kind == "block" else "<static initializer>", None)
    holder = holder if holder and kind == "compact_constructor_declaration" else node
    return Declaration(index, owner, syntax.field(node, "name"), parameter_types(syntax, holder))


def parameter_types(syntax: Syntax, declaration: Node) -> tuple[str, ...]:
    """The types as written, less annotations and type arguments."""
    parameters = declaration.child_by_field_name("parameters")
    types = []
    for parameter in parameters.named_children if parameters else ():
        if parameter.type == "formal_parameter":
            if syntax.field(parameter, "name") != "this":
                types.append(erased(syntax.field(parameter, "type") + syntax.field(parameter, "dimensions")))
        # The grammar gives an error for `String @Nullable ... parts`.
        elif parameter.type in ("spread_parameter", "ERROR") and "..." in (text := syntax.text(parameter)):
            types.append(erased(text.rpartition("...")[0]) + "...")
    return tuple(types)


def erased(written_type: str) -> str:
    if written_type.isidentifier():
        return written_type
    return "".join(_TYPE_ARGUMENTS.sub("", _DECORATION.sub("", written_type)).split())


def modifiers(syntax: Syntax, index: int) -> set[str]:
    """The keywords on a declaration, and its annotations as `@Name`."""
    found: set[str] = set()
    if syntax.kinds[index + 1 : index + 2] == ["modifiers"]:
        for child in syntax.children(index + 1):
            kind = syntax.kinds[child]
            annotated = kind.endswith("annotation")
            found.add("@" + syntax.field(syntax.nodes[child], "name").rpartition(".")[2] if annotated else kind)
    return found
