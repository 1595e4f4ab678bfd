"""What one file declares and uses, with type names as written. `class_metrics` resolves them across files."""

from msgspec import Struct
from tree_sitter import Node

from bugcast.java.complexity import DECISIONS
from bugcast.java.declarations import CONSTRUCTORS, METHODS, check_depth, erased, modifiers, parameter_types
from bugcast.java.generated import is_generated
from bugcast.java.grammar import TYPE_DECLARATIONS, Syntax, argument_count
from bugcast.java.source import Source
from bugcast.java.tokens import tokens

FIELD = -1  # the argument count of a use that is not a call
SELF, TYPE, UNKNOWN = -1, -2, -3  # receivers that are not the result of another use
CONSTRUCTOR = "<init>"

_FIELDS = frozenset({"field_declaration", "constant_declaration"})
_VARIABLES = frozenset({"formal_parameter", "enhanced_for_statement", "resource", "local_variable_declaration"})
_USES = frozenset({"method_invocation", "object_creation_expression", "field_access", "identifier"})
_USES |= {"explicit_constructor_invocation"}
_TYPES = frozenset({"type_identifier", "scoped_type_identifier"})
_BODIES = frozenset({"class_body", "interface_body", "enum_body", "enum_body_declarations", "annotation_type_body"})


class Use(Struct, array_like=True, frozen=True, gc=False):
    """A call, a construction, a field, or a bare name that may be a field or a class."""

    receiver: int  # SELF, TYPE, UNKNOWN, or the position of the use whose result is the receiver
    receiver_type: str
    member: str
    arguments: int


class DeclaredMethod(Struct, array_like=True, gc=False):
    name: str
    parameters: tuple[str, ...]
    result: str
    public: bool
    loc: int
    mccabe: int
    uses: list[Use]


class Field(Struct, array_like=True, frozen=True, gc=False):
    type: str
    hidden: bool  # private or protected


class Class(Struct, array_like=True, gc=False):
    name: str  # within the package: Outer.Inner
    start_line: int
    end_line: int
    loc: int
    superclass: str
    interfaces: list[str]
    fields: dict[str, Field]
    methods: list[DeclaredMethod]
    mentioned: list[str]
    tokens: str  # separated by spaces


class FileFacts(Struct, array_like=True, frozen=True, gc=False):
    package: str
    imports: list[str]
    classes: list[Class]
    partial: bool
    generated: bool


def class_facts(data: bytes, encoding: str) -> FileFacts:
    source = Source(data, encoding)
    syntax = source.syntax
    package, imports = "", []
    pending: list[tuple[int, str]] = []
    for index in syntax.children(0):
        kind = syntax.kinds[index]
        if kind in ("package_declaration", "import_declaration"):
            parts = [
                part for part in syntax.nodes[index].named_children if part.type.endswith(("identifier", "asterisk"))
            ]
            name = ".".join(erased(syntax.text(part)) for part in parts)
            if kind == "package_declaration":
                package = name
            else:
                imports.append(name)
        elif kind in TYPE_DECLARATIONS:
            pending.append((index, ""))
    found = []
    for index, outer in pending:  # grows as member classes are found
        check_depth(outer.count(".") + 1)
        found.append((index, outer, members := _members(syntax, index)))
        inside = f"{outer}{syntax.field(syntax.nodes[index], 'name')}."
        pending += [(member, inside) for member in members if syntax.kinds[member] in TYPE_DECLARATIONS]
    classes = sorted((_class(source, *each) for each in found), key=lambda each: each.start_line)
    return FileFacts(package, imports, classes, source.partial, is_generated(syntax))


def _members(syntax: Syntax, declaration: int) -> list[int]:
    members = [child for child in syntax.children(declaration) if syntax.kinds[child] in _BODIES]
    for member in members:
        if syntax.kinds[member] in _BODIES:
            members += syntax.children(member)
    return members


def _class(source: Source, index: int, outer: str, members: list[int]) -> Class:
    syntax = source.syntax
    node, kind = syntax.nodes[index], syntax.kinds[index]
    is_interface = kind in ("interface_declaration", "annotation_type_declaration")
    superclass, interfaces = "Enum" if kind == "enum_declaration" else "", []
    for child in node.named_children:
        if child.type == "superclass":
            superclass = erased(syntax.text(child.named_children[-1]))
        elif child.type in ("super_interfaces", "extends_interfaces"):
            listed = child.named_children[-1].named_children
            interfaces = [erased(syntax.text(name)) for name in listed if not name.is_extra]
    fields = {name: Field(written, True) for name, written in _variables(syntax, _record_header(syntax, index)).items()}
    methods: list[DeclaredMethod] = []
    set_up: dict[bool, list[int]] = {True: [], False: []}  # code that runs for the class, and for each instance
    mentioned: set[str] = set()
    for member in members:
        kind = syntax.kinds[member]
        if kind in TYPE_DECLARATIONS or kind in _BODIES:
            continue
        flags = modifiers(syntax, member)
        mentioned.update(syntax.text(syntax.nodes[at]) for at in syntax.find(_TYPES, member, syntax.end(member)))
        if kind in METHODS or kind in CONSTRUCTORS:
            methods.append(_method(source, member, is_interface or "public" in flags))
        elif kind in ("static_initializer", "enum_constant", "block"):
            set_up[kind != "block"].append(member)
        elif kind in _FIELDS:
            hidden = not flags.isdisjoint(("private", "protected"))
            fields |= {
                name: Field(written, hidden) for name, written in _declared(syntax, syntax.nodes[member]).items()
            }
            static, constant = is_interface or "static" in flags, is_interface or "final" in flags
            if _needs_code(syntax, member, static and constant):
                set_up[static].append(member)
    # The compiler adds these, and the published metrics count them.
    if not is_interface and all(method.name != CONSTRUCTOR for method in methods):
        methods.append(DeclaredMethod(CONSTRUCTOR, (), "", "public" in modifiers(syntax, index), 0, 0, [_SUPER_CALL]))
    if set_up[True]:
        methods.append(DeclaredMethod("<clinit>", (), "", False, 0, 0, []))
    for method in methods:
        if method.name.startswith("<"):
            for member in set_up[method.name != CONSTRUCTOR]:
                _add_uses(syntax, member, {}, method.uses)
    first, last = node.start_point[0], node.end_point[0]
    name = outer + syntax.field(node, "name")
    loc = source.loc(first, last)
    words = " ".join(tokens(syntax, index))
    return Class(name, first + 1, last + 1, loc, superclass, interfaces, fields, methods, sorted(mentioned), words)


_SUPER_CALL = Use(TYPE, "super", CONSTRUCTOR, 0)


def _record_header(syntax: Syntax, index: int) -> list[int]:
    headers = [child for child in syntax.children(index) if syntax.kinds[child] == "formal_parameters"]
    return [parameter for header in headers for parameter in syntax.children(header)]


def _needs_code(syntax: Syntax, field: int, may_be_inlined: bool) -> bool:
    kinds = set(syntax.kinds[field : syntax.end(field)])
    computed = not kinds.isdisjoint(("new", "method_invocation", "array_initializer", "class_literal", "null_literal"))
    return "=" in kinds and (computed or not may_be_inlined)


def _method(source: Source, index: int, public: bool) -> DeclaredMethod:
    syntax = source.syntax
    node, end = syntax.nodes[index], syntax.end(index)
    is_constructor = syntax.kinds[index] in CONSTRUCTORS
    uses = [_SUPER_CALL] if is_constructor and "explicit_constructor_invocation" not in syntax.kinds[index:end] else []
    _add_uses(syntax, index, _variables(syntax, syntax.find(_VARIABLES, index, end)), uses)
    return DeclaredMethod(
        name=CONSTRUCTOR if is_constructor else syntax.field(node, "name"),
        parameters=parameter_types(syntax, node),
        result=erased(syntax.field(node, "type")),
        public=public,
        loc=source.loc(node.start_point[0], node.end_point[0]),
        mccabe=0 if is_constructor else 1 + len(syntax.find(DECISIONS, index, end)),
        uses=uses,
    )


def _variables(syntax: Syntax, declarations: list[int]) -> dict[str, str]:
    return {name: kind for index in declarations for name, kind in _declared(syntax, syntax.nodes[index]).items()}


def _declared(syntax: Syntax, node: Node) -> dict[str, str]:
    written = erased(syntax.field(node, "type"))
    named = node.children_by_field_name("declarator") or [node]
    return {name: written for each in named if (name := syntax.field(each, "name"))}


def _add_uses(syntax: Syntax, root: int, variables: dict[str, str], uses: list[Use]) -> None:
    indexes = syntax.find(_USES, root, syntax.end(root))
    not_uses = {
        name.id
        for node in syntax.nodes[root : syntax.end(root)]
        if node.child_count and (name := node.child_by_field_name("name") or node.child_by_field_name("field"))
    }
    position: dict[int, int] = {}
    for index in reversed(indexes):  # a receiver comes after its call in the flat tree
        node, kind = syntax.nodes[index], syntax.kinds[index]
        arguments = node.child_by_field_name("arguments")
        count = argument_count(arguments) if arguments else FIELD
        if kind == "identifier":
            if node.id in not_uses or (word := syntax.text(node)) in variables:
                continue
            use = Use(SELF, "", word, FIELD)
        elif kind == "object_creation_expression":
            use = Use(TYPE, erased(syntax.field(node, "type")), CONSTRUCTOR, count)
        elif kind == "explicit_constructor_invocation":
            use = Use(TYPE, syntax.field(node, "constructor"), CONSTRUCTOR, count)
        else:
            receiver = _receiver(syntax, node.child_by_field_name("object"), variables, position)
            use = Use(*receiver, syntax.field(node, "name" if arguments else "field"), count)
        position[node.id] = len(uses)
        uses.append(use)


def _receiver(
    syntax: Syntax, node: Node | None, variables: dict[str, str], position: dict[int, int]
) -> tuple[int, str]:
    while node and node.type in ("parenthesized_expression", "array_access"):
        node = node.named_child(0)
    if node is None:
        return SELF, ""
    if node.id in position:
        return position[node.id], ""
    if node.type in ("this", "super"):
        return TYPE, node.type
    if node.type == "cast_expression":
        return TYPE, erased(syntax.field(node, "type"))
    if node.type == "string_literal":
        return TYPE, "String"
    return (TYPE, variables.get(syntax.text(node), "")) if node.type == "identifier" else (UNKNOWN, "")
