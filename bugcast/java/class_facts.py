"""Read what the classes of one file declare and use. Type names stay as written until `class_index` resolves them."""

from collections import deque
from collections.abc import Iterable, Iterator

from msgspec import Struct
from tree_sitter import Node

from bugcast.java.complexity import DECISIONS
from bugcast.java.declarations import CONSTRUCTORS, METHODS, check_depth, erased, modifiers, parameter_types
from bugcast.java.grammar import ROOT, TYPE_DECLARATIONS, Syntax, first_line_index, last_line_index, parts
from bugcast.java.header import Header, imported_names, read_header
from bugcast.java.source import Source
from bugcast.java.tokens import tokens
from bugcast.java.uses import CONSTRUCTOR, STATIC_INITIALIZER, SUPER_CALL, Use, add_uses

_INTERFACES = frozenset({"interface_declaration", "annotation_type_declaration"})
_BODIES = frozenset({"class_body", "interface_body", "enum_body", "enum_body_declarations", "annotation_type_body"})
_METHODS_AND_CONSTRUCTORS = METHODS | CONSTRUCTORS
_FIELDS = frozenset({"field_declaration", "constant_declaration"})
_VARIABLES = frozenset({"formal_parameter", "enhanced_for_statement", "resource", "local_variable_declaration"})
_TYPE_NAMES = frozenset({"type_identifier", "scoped_type_identifier"})
# The compiler cannot inline a constant whose value has one of these.
_COMPUTED_VALUES = frozenset({"new", "method_invocation", "array_initializer", "class_literal", "null_literal"})


class DeclaredMethod(Struct, array_like=True, gc=False):
    name: str
    parameter_types: tuple[str, ...] = ()
    result_type: str = ""
    is_public: bool = False
    loc: int = 0
    mccabe: int = 0
    uses: list[Use] = []  # msgspec gives each instance a list of its own.

    @property
    def signature(self) -> tuple[str, int]:
        """Return the name and the number of parameters, which is all that tells overloads apart here."""
        return self.name, len(self.parameter_types)


class Field(Struct, array_like=True, frozen=True, gc=False):
    type: str
    is_hidden: bool  # It is private or protected.


class Class(Struct, array_like=True, gc=False):
    name: str  # It has no package: `Outer.Inner`.
    start_line: int
    end_line: int
    loc: int
    superclass: str
    interfaces: list[str]
    fields: dict[str, Field]
    methods: list[DeclaredMethod]
    mentioned_types: list[str]
    tokens: str  # They are separated by spaces.


class FileFacts(Struct, array_like=True, frozen=True, gc=False):
    imports: list[str]
    classes: list[Class]
    error_line: int  # This is the first line that the parser could not read, or 0.
    header: Header

    @property
    def partial(self) -> bool:
        return self.error_line > 0


class _ClassNode(Struct, frozen=True):
    """This is a class as it stands in the flat tree."""

    index: int
    name: str
    depth: int
    is_interface: bool
    members: list[int]  # Member classes are not among them.


def class_facts(data: bytes, encoding: str) -> FileFacts:
    source = Source(data, encoding)
    syntax = source.syntax
    classes = [_read_class(source, class_node) for class_node in _find_classes(syntax)]
    return FileFacts(
        imports=imported_names(syntax),
        classes=sorted(classes, key=lambda declared: declared.start_line),
        error_line=source.error_line,
        header=read_header(syntax),
    )


def _find_classes(syntax: Syntax) -> Iterator[_ClassNode]:
    """Yield the top-level classes, then their member classes, and so on."""
    waiting: deque[tuple[int, _ClassNode | None]] = deque()
    waiting.extend((index, None) for index in syntax.children(ROOT) if syntax.kinds[index] in TYPE_DECLARATIONS)
    while waiting:
        index, outer = waiting.popleft()
        name = syntax.field_text(syntax.nodes[index], "name")
        members = _members(syntax, index)
        class_node = _ClassNode(
            index=index,
            name=f"{outer.name}.{name}" if outer else name,
            depth=outer.depth + 1 if outer else 1,
            is_interface=syntax.kinds[index] in _INTERFACES,
            members=[member for member in members if syntax.kinds[member] not in TYPE_DECLARATIONS],
        )
        check_depth(class_node.depth)
        yield class_node
        waiting.extend((member, class_node) for member in members if syntax.kinds[member] in TYPE_DECLARATIONS)


def _members(syntax: Syntax, declaration: int) -> list[int]:
    """Return all that stands in the body. An enum has a second body inside the first, after its constants."""
    members = []
    bodies = deque(child for child in syntax.children(declaration) if syntax.kinds[child] in _BODIES)
    while bodies:
        for child in syntax.children(bodies.popleft()):
            kind = syntax.kinds[child]
            if kind in _BODIES:
                bodies.append(child)
            else:
                members.append(child)
    return members


def _read_class(source: Source, class_node: _ClassNode) -> Class:
    syntax = source.syntax
    node = syntax.nodes[class_node.index]
    return Class(
        name=class_node.name,
        start_line=first_line_index(node) + 1,
        end_line=last_line_index(node) + 1,
        loc=source.loc(node),
        superclass=_superclass(syntax, node),
        interfaces=_interfaces(syntax, node),
        fields=_fields(syntax, class_node),
        methods=_methods(source, class_node),
        mentioned_types=_mentioned_types(syntax, class_node),
        tokens=" ".join(tokens(syntax, class_node.index)),
    )


def _superclass(syntax: Syntax, declaration: Node) -> str:
    if declaration.type == "enum_declaration":
        return "Enum"
    clause = declaration.child_by_field_name("superclass")
    return erased(syntax.text(clause.named_children[-1])) if clause else ""


def _interfaces(syntax: Syntax, declaration: Node) -> list[str]:
    for clause in declaration.named_children:
        if clause.type in ("super_interfaces", "extends_interfaces"):
            type_list = clause.named_children[-1]
            return [erased(syntax.text(interface)) for interface in parts(type_list)]
    return []


def _mentioned_types(syntax: Syntax, class_node: _ClassNode) -> list[str]:
    indexes = [index for member in class_node.members for index in syntax.find(_TYPE_NAMES, member)]
    return sorted({syntax.text(syntax.nodes[index]) for index in indexes})


def _fields(syntax: Syntax, class_node: _ClassNode) -> dict[str, Field]:
    fields = {}
    for name, written_type in _variable_types(syntax, _record_components(syntax, class_node)).items():
        fields[name] = Field(written_type, is_hidden=True)
    for member in class_node.members:
        if syntax.kinds[member] in _FIELDS:
            keywords = modifiers(syntax, member)
            is_hidden = "private" in keywords or "protected" in keywords
            for name, written_type in _variable_types(syntax, [member]).items():
                fields[name] = Field(written_type, is_hidden)
    return fields


def _record_components(syntax: Syntax, class_node: _ClassNode) -> Iterable[int]:
    for child in syntax.children(class_node.index):
        if syntax.kinds[child] == "formal_parameters":
            return syntax.children(child)
    return []


def _variable_types(syntax: Syntax, declarations: Iterable[int]) -> dict[str, str]:
    """Map each name that these nodes declare to its type."""
    types = {}
    for index in declarations:
        declaration = syntax.nodes[index]
        written_type = erased(syntax.field_text(declaration, "type"))
        # `int a, b;` has a declarator for each name. A parameter carries its name itself.
        for declarator in declaration.children_by_field_name("declarator") or [declaration]:
            name = syntax.field_text(declarator, "name")
            if name:
                types[name] = written_type
    return types


def _methods(source: Source, class_node: _ClassNode) -> list[DeclaredMethod]:
    """Return the methods as bytecode has them, because the published metrics count those.

    The compiler adds a default constructor, copies the set-up of instances into each constructor, and gathers the
    set-up of the class in a static initializer.
    """
    syntax = source.syntax
    methods = [
        _read_method(source, member, class_node)
        for member in class_node.members
        if syntax.kinds[member] in _METHODS_AND_CONSTRUCTORS
    ]
    has_constructor = any(method.name == CONSTRUCTOR for method in methods)
    if not has_constructor and not class_node.is_interface:
        is_public = "public" in modifiers(syntax, class_node.index)
        methods.append(DeclaredMethod(CONSTRUCTOR, is_public=is_public, uses=[SUPER_CALL]))
    constructors = [method for method in methods if method.name == CONSTRUCTOR]
    set_up = _find_set_up(syntax, class_node)
    for constructor in constructors:
        for member in set_up.of_instance:
            add_uses(constructor.uses, syntax, member, variable_types={})
    if set_up.of_class:
        static_initializer = DeclaredMethod(STATIC_INITIALIZER)
        for member in set_up.of_class:
            add_uses(static_initializer.uses, syntax, member, variable_types={})
        methods.append(static_initializer)
    return methods


def _read_method(source: Source, index: int, class_node: _ClassNode) -> DeclaredMethod:
    syntax = source.syntax
    node = syntax.nodes[index]
    is_constructor = syntax.kinds[index] in CONSTRUCTORS
    uses = []
    if is_constructor and "explicit_constructor_invocation" not in syntax.kinds_in(index):
        uses.append(SUPER_CALL)
    add_uses(uses, syntax, index, _variable_types(syntax, syntax.find(_VARIABLES, index)))
    return DeclaredMethod(
        name=CONSTRUCTOR if is_constructor else syntax.field_text(node, "name"),
        parameter_types=parameter_types(syntax, node),
        result_type=erased(syntax.field_text(node, "type")),
        is_public=class_node.is_interface or "public" in modifiers(syntax, index),
        loc=source.loc(node),
        mccabe=0 if is_constructor else 1 + len(syntax.find(DECISIONS, index)),
        uses=uses,
    )


class _SetUp(Struct):
    """These members run code outside any method: once for the class, or once for each instance."""

    of_class: list[int]
    of_instance: list[int]


def _find_set_up(syntax: Syntax, class_node: _ClassNode) -> _SetUp:
    set_up = _SetUp(of_class=[], of_instance=[])
    for member in class_node.members:
        kind = syntax.kinds[member]
        if kind in ("static_initializer", "enum_constant"):
            set_up.of_class.append(member)
        elif kind == "block":
            set_up.of_instance.append(member)
        elif kind in _FIELDS:
            kinds_inside = syntax.kinds_in(member)
            if "=" not in kinds_inside:
                continue
            keywords = {"static", "final"} if class_node.is_interface else modifiers(syntax, member)
            if "static" not in keywords:
                set_up.of_instance.append(member)
            elif "final" not in keywords or not _COMPUTED_VALUES.isdisjoint(kinds_inside):
                set_up.of_class.append(member)
    return set_up
