"""List the calls that a method makes."""

from msgspec import Struct
from tree_sitter import Node

from bugcast.java.grammar import Syntax, parts

_CALLS = frozenset({"method_invocation"})


class Call(Struct, frozen=True, gc=False):
    name: str
    argument_count: int
    is_on_this: bool  # It is written `f()` or `this.f()`.


def calls_in(syntax: Syntax, method: int) -> list[Call]:
    calls = []
    for index in syntax.find(_CALLS, method):
        node = syntax.nodes[index]
        receiver = node.child_by_field_name("object")
        arguments = node.child_by_field_name("arguments")
        argument_count = count_arguments(arguments) if arguments else 0
        is_on_this = receiver is None or receiver.type == "this"
        calls.append(Call(syntax.field_text(node, "name"), argument_count, is_on_this))
    return calls


def count_arguments(arguments: Node) -> int:
    has_only_parentheses = arguments.child_count <= 2
    return 0 if has_only_parentheses else len(parts(arguments))
