"""Finding and naming units: methods, constructors and initializers, each with its lambdas and inner classes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from bugcast.java.grammar import TYPE_DECLARATIONS, Syntax

METHODS = frozenset({"method_declaration", "annotation_type_element_declaration"})
CONSTRUCTORS = frozenset({"constructor_declaration", "compact_constructor_declaration"})

_UNITS = METHODS | CONSTRUCTORS | {"static_initializer"}
# A field or enum constant names the methods of the anonymous class that it holds.
_OWNERS = TYPE_DECLARATIONS | {"enum_constant", "variable_declarator"}
_BODIES = frozenset({"class_body", "enum_body_declarations"})
_LANDMARKS = _UNITS | _OWNERS | _BODIES
_DECORATION = re.compile(r"/\*.*?\*/|//[^\n]*|@[\w.]+(?:\s*\([^()]*\))?|\bfinal\b", re.DOTALL)
_TYPE_ARGUMENTS = re.compile(r"<.*>", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Declaration:
    """Where a unit stands in the flat tree, and what it is called."""

    index: int
    owner: str
    simple_name: str
    parameter_types: tuple[str, ...] | None  # None for an initializer

    @property
    def name(self) -> str:
        parameters = "" if self.parameter_types is None else f"({', '.join(self.parameter_types)})"
        return ".".join(filter(None, (self.owner, self.simple_name))) + parameters


def declarations(syntax: Syntax) -> Iterator[Declaration]:
    owners: list[tuple[int, Node]] = []
    initializers: set[int] = set()
    index, kinds, count = 0, syntax.kinds, len(syntax.kinds)
    while index < count:
        kind = kinds[index]
        if kind not in _LANDMARKS and index not in initializers:
            index += 1
            continue
        while owners and owners[-1][0] <= index:
            owners.pop()
        if kind in _OWNERS:
            owners.append((syntax.end(index), syntax.nodes[index]))
        elif kind in _BODIES:
            initializers.update(child for child in syntax.children(index) if kinds[child] == "block")
        else:
            yield _declaration(syntax, index, [node for _, node in owners])
            index = syntax.end(index)
            continue
        index += 1


def _declaration(syntax: Syntax, index: int, owners: list[Node]) -> Declaration:
    node, kind = syntax.nodes[index], syntax.kinds[index]
    owner = ".".join(syntax.field(outer, "name") for outer in owners)
    if kind in ("static_initializer", "block"):
        return Declaration(index, owner, "<initializer>" if kind == "block" else "<static initializer>", None)
    holder = owners[-1] if kind == "compact_constructor_declaration" and owners else node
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
