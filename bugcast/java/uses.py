"""List the methods and fields that a piece of code uses, with type names as they are written."""

from enum import IntEnum, auto

from msgspec import Struct
from tree_sitter import Node

from bugcast.java.calls import count_arguments
from bugcast.java.declarations import erased
from bugcast.java.grammar import Syntax, constructor_keyword

# These are the names that bytecode gives to the two kinds of code that have none in source.
CONSTRUCTOR = "<init>"
STATIC_INITIALIZER = "<clinit>"

_USES = frozenset(
    {"method_invocation", "object_creation_expression", "explicit_constructor_invocation", "field_access", "identifier"}
)


class Receiver(IntEnum):
    """A receiver is what stands before the dot."""

    IMPLICIT = auto()  # size()
    THIS = auto()  # this.size()
    SUPER = auto()  # super.size()
    TYPED = auto()  # list.size(), where `list` is a variable of a known type
    RESULT = auto()  # items().size()
    UNKNOWN = auto()


class Use(Struct, array_like=True, frozen=True, gc=False):
    """A use is a call, a construction, a field, or a bare name that may be a field or a class."""

    member: str
    argument_count: int | None  # A use that is not a call has None.
    receiver: Receiver
    receiver_type: str = ""  # A TYPED receiver has this type.
    receiver_position: int = 0  # A RESULT receiver comes from the use at this position in the same list.


SUPER_CALL = Use(CONSTRUCTOR, 0, Receiver.SUPER)


def add_uses(uses: list[Use], syntax: Syntax, code: int, variable_types: dict[str, str]) -> None:
    """Append the uses in the subtree of `code`, each receiver before the use that is made of it."""
    member_name_ids = _name_ids(syntax, code)
    positions: dict[int, int] = {}  # This maps the id of a node to the position of its use.
    # The flat tree has a call before its receiver, hence the reversal.
    for index in reversed(syntax.find(_USES, code)):
        node = syntax.nodes[index]
        kind = syntax.kinds[index]
        if kind == "identifier":
            if node.id in member_name_ids:
                continue
            name = syntax.text(node)
            if name in variable_types:
                continue
            use = Use(name, None, Receiver.IMPLICIT)
        elif kind == "object_creation_expression":
            use = Use(CONSTRUCTOR, _argument_count(node), Receiver.TYPED, erased(syntax.field_text(node, "type")))
        elif kind == "explicit_constructor_invocation":
            is_this = constructor_keyword(syntax, node) == "this"
            use = Use(CONSTRUCTOR, _argument_count(node), Receiver.THIS if is_this else Receiver.SUPER)
        else:
            use = _member_use(syntax, node, variable_types, positions)
        positions[node.id] = len(uses)
        uses.append(use)


def _name_ids(syntax: Syntax, code: int) -> set[int]:
    """Return the ids of the identifiers that only name a declaration, a call or a field, and are no use themselves."""
    ids = set()
    for node in syntax.nodes[code : syntax.end(code)]:
        if node.child_count:
            name = node.child_by_field_name("name") or node.child_by_field_name("field")
            if name:
                ids.add(name.id)
    return ids


def _argument_count(node: Node) -> int | None:
    arguments = node.child_by_field_name("arguments")
    return count_arguments(arguments) if arguments else None


def _member_use(syntax: Syntax, node: Node, variable_types: dict[str, str], positions: dict[int, int]) -> Use:
    """Describe a method call or a field access."""
    argument_count = _argument_count(node)
    member = syntax.field_text(node, "field" if argument_count is None else "name")
    receiver = node.child_by_field_name("object")
    while receiver and receiver.type in ("parenthesized_expression", "array_access"):
        receiver = receiver.named_child(0)
    if receiver is None:
        return Use(member, argument_count, Receiver.IMPLICIT)
    if receiver.id in positions:
        return Use(member, argument_count, Receiver.RESULT, receiver_position=positions[receiver.id])
    match receiver.type:
        case "this":
            return Use(member, argument_count, Receiver.THIS)
        case "super":
            return Use(member, argument_count, Receiver.SUPER)
        case "identifier":
            return Use(member, argument_count, Receiver.TYPED, variable_types.get(syntax.text(receiver), ""))
        case "cast_expression":
            return Use(member, argument_count, Receiver.TYPED, erased(syntax.field_text(receiver, "type")))
        case "string_literal":
            return Use(member, argument_count, Receiver.TYPED, "String")
        case _:
            return Use(member, argument_count, Receiver.UNKNOWN)
