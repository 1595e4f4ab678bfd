"""Find and name the methods of a file.

Constructors and initializers count as methods. A lambda or a class inside a method is a part of that method.
"""

import re
from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from bugcast.java.grammar import ROOT, TYPE_DECLARATIONS, Syntax, parts
from bugcast.support.errors import BugcastError
from bugcast.support.limits import MAX_CLASS_DEPTH

METHODS = frozenset({"method_declaration", "annotation_type_element_declaration"})
CONSTRUCTORS = frozenset({"constructor_declaration", "compact_constructor_declaration"})

_ANNOTATIONS = frozenset({"annotation", "marker_annotation"})
# A field or enum constant gives its name to the methods of the anonymous class that it holds.
_OWNERS = TYPE_DECLARATIONS | {"enum_constant", "variable_declarator"}
# A block that stands directly in one of these is an initializer.
_CLASS_BODIES = frozenset({"class_body", "enum_body_declarations"})
_LANDMARKS = METHODS | CONSTRUCTORS | _OWNERS | _CLASS_BODIES | {"static_initializer", "block"}

_COMMENT_ANNOTATION_OR_FINAL = re.compile(r"/\*.*?\*/|//[^\n]*|@[\w.]+(?:\s*\([^()]*\))?|\bfinal\b", re.DOTALL)
_TYPE_ARGUMENTS = re.compile(r"<.*>", re.DOTALL)


class Declaration(Struct, frozen=True, gc=False):
    """A declaration says where a method stands in the flat tree, and what it is called."""

    index: int
    owner: str
    simple_name: str
    parameter_types: tuple[str, ...] | None  # An initializer has None.

    @property
    def name(self) -> str:
        """Return a name such as `Outer.Inner.put(String, int)`."""
        name = f"{self.owner}.{self.simple_name}".strip(".")
        if self.parameter_types is None:
            return name
        return f"{name}({', '.join(self.parameter_types)})"


class _Owner(Struct, frozen=True, gc=False):
    """An owner is a class, field or enum constant that may hold methods."""

    name: str  # It includes the names of the owners around it.
    node: Node
    end: int


def declarations(syntax: Syntax) -> Iterator[Declaration]:
    """Yield the methods in source order."""
    owners: list[_Owner] = []  # These enclose the current node, the innermost last.
    initializers: set[int] = set()
    index = syntax.find_next(_LANDMARKS, ROOT)
    while index is not None:
        while owners and owners[-1].end <= index:
            owners.pop()
        owner = owners[-1] if owners else None
        kind = syntax.kinds[index]
        resume_at = index + 1
        if kind in _OWNERS:
            owners.append(_owner(syntax, index, owner))
            check_depth(len(owners))
        elif kind in _CLASS_BODIES:
            initializers.update(child for child in syntax.children(index) if syntax.kinds[child] == "block")
        elif kind != "block" or index in initializers:
            yield _declaration(syntax, index, owner)
            resume_at = syntax.end(index)
        index = syntax.find_next(_LANDMARKS, resume_at)


def check_depth(nested_classes: int) -> None:
    if nested_classes > MAX_CLASS_DEPTH:
        raise BugcastError(f"classes are nested more than {MAX_CLASS_DEPTH} deep")


def _owner(syntax: Syntax, index: int, outer: _Owner | None) -> _Owner:
    node = syntax.nodes[index]
    name = syntax.field_text(node, "name")
    return _Owner(f"{outer.name}.{name}" if outer else name, node, syntax.end(index))


def _declaration(syntax: Syntax, index: int, owner: _Owner | None) -> Declaration:
    node = syntax.nodes[index]
    kind = syntax.kinds[index]
    owner_name = owner.name if owner else ""
    if kind == "block":
        return Declaration(index, owner_name, "<initializer>", None)
    if kind == "static_initializer":
        return Declaration(index, owner_name, "<static initializer>", None)
    if owner and kind == "compact_constructor_declaration":
        parameters = parameter_types(syntax, owner.node)  # It takes the components of its record.
    else:
        parameters = parameter_types(syntax, node)
    return Declaration(index, owner_name, syntax.field_text(node, "name"), parameters)


def parameter_types(syntax: Syntax, declaration: Node) -> tuple[str, ...]:
    """Return the types as written, without annotations and type arguments."""
    parameters = declaration.child_by_field_name("parameters")
    if parameters is None:
        return ()
    types = []
    for parameter in parameters.named_children:
        if parameter.type == "formal_parameter":
            # A receiver, as in `void f(Outer this)`, takes no argument.
            if syntax.field_text(parameter, "name") != "this":
                written = syntax.field_text(parameter, "type") + syntax.field_text(parameter, "dimensions")
                types.append(erased(written))
        elif parameter.type == "spread_parameter":
            types.append(_varargs_type(syntax, parameter))
    return tuple(types)


def _varargs_type(syntax: Syntax, parameter: Node) -> str:
    type_nodes = [part for part in parts(parameter) if part.type != "modifiers"]
    return erased(syntax.text(type_nodes[0])) + "..."


def erased(written_type: str) -> str:
    """Strip a type down to its name and brackets: `final @Nullable List<String> []` becomes `List[]`."""
    if written_type.isidentifier():
        return written_type
    undecorated = _COMMENT_ANNOTATION_OR_FINAL.sub("", written_type)
    raw_type = _TYPE_ARGUMENTS.sub("", undecorated)
    return "".join(raw_type.split())


def last_name(qualified_name: str) -> str:
    """Return what follows the last dot: `java.util.List` becomes `List`."""
    return qualified_name.rpartition(".")[2]


def modifiers(syntax: Syntax, declaration: int) -> set[str]:
    """Return the keywords on a declaration, and its annotations as `@Name`."""
    first_child = declaration + 1
    if first_child == len(syntax.kinds) or syntax.kinds[first_child] != "modifiers":
        return set()
    words = set()
    for modifier in syntax.children(first_child):
        kind = syntax.kinds[modifier]
        if kind in _ANNOTATIONS:
            words.add("@" + last_name(syntax.field_text(syntax.nodes[modifier], "name")))
        else:
            words.add(kind)
    return words
