"""The Java grammar, and a syntax tree laid flat so that nothing has to recurse over it."""

from collections.abc import Iterator
from functools import cache
from itertools import compress, count
from operator import attrgetter

import tree_sitter_java
from tree_sitter import Language, Node, Parser

GRAMMAR = "tree-sitter-java 0.23.5"

COMMENTS = frozenset({"line_comment", "block_comment"})
TYPE_DECLARATIONS = frozenset(
    f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")
)


@cache
def _language() -> tuple[Language, dict[int, str]]:
    language = Language(tree_sitter_java.language())
    names = {kind: language.node_kind_for_id(kind) or "" for kind in range(language.node_kind_count)}
    return language, names | {0xFFFF: "ERROR"}


class Syntax:
    """Every node of a parse in source order. The subtree of node `i` is `nodes[i : end(i)]`."""

    def __init__(self, source: bytes) -> None:
        language, names = _language()
        self.source = source
        self.root = Parser(language).parse(source).root_node
        self.nodes = _flatten(self.root)
        self.kinds = list(map(names.__getitem__, map(attrgetter("kind_id"), self.nodes)))

    def end(self, index: int) -> int:
        return index + self.nodes[index].descendant_count

    def children(self, index: int) -> Iterator[int]:
        child, end = index + 1, self.end(index)
        while child < end:
            yield child
            child = self.end(child)

    def find(self, kinds: frozenset[str], start: int = 0, end: int | None = None) -> list[int]:
        return list(compress(count(start), map(kinds.__contains__, self.kinds[start:end])))

    def text(self, node: Node | None) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def field(self, node: Node, name: str) -> str:
        return self.text(node.child_by_field_name(name))


def argument_count(arguments: Node) -> int:
    """Comments between arguments are named children too."""
    return sum(not argument.is_extra for argument in arguments.named_children)


def _flatten(root: Node) -> list[Node]:
    nodes: list[Node] = []
    cursor = root.walk()
    keep, down, along, up = nodes.append, cursor.goto_first_child, cursor.goto_next_sibling, cursor.goto_parent
    while True:
        keep(cursor.node)  # type: ignore[arg-type]
        if not down():
            while not along():
                if not up():
                    return nodes
