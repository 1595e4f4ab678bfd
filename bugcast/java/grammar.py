"""Load the Java grammar, and lay a syntax tree flat so that nothing has to recurse over it."""

import re
import sys
from array import array
from collections.abc import Iterator
from functools import cache

import tree_sitter_java
from tree_sitter import Language, Node

from bugcast.java.parser import parse

GRAMMAR = "tree-sitter-java 0.23.5"

ROOT = 0  # This is the index of the node for the whole file.

COMMENTS = frozenset({"line_comment", "block_comment"})
TYPE_DECLARATIONS = frozenset(
    {
        "class_declaration",
        "interface_declaration",
        "enum_declaration",
        "record_declaration",
        "annotation_type_declaration",
    }
)

_ERROR_KIND_ID = 0xFFFF
_NATIVE_UTF16 = "utf-16-le" if sys.byteorder == "little" else "utf-16-be"


class Syntax:
    """A syntax tree is kept as a list of its nodes in source order, each parent before its children.

    A node is known by its index in that list. Its subtree is `nodes[index : end(index)]`, and `kinds[index]` is the
    grammar's name for it, such as "if_statement" or "{".
    """

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.root = parse(_language(), source).root_node
        self.nodes = _flatten(self.root)
        kind_ids = [node.kind_id for node in self.nodes]
        kind_names = _kind_names()
        self.kinds = [kind_names[kind_id] for kind_id in kind_ids]
        # This string has one character for each node, whose code is the id of its kind. A regular expression finds
        # nodes in it many times faster than a loop over `kinds` can.
        self._kind_characters = array("H", kind_ids).tobytes().decode(_NATIVE_UTF16)

    def end(self, index: int) -> int:
        """Return the index that follows the node's subtree."""
        return index + self.nodes[index].descendant_count

    def children(self, index: int) -> Iterator[int]:
        child = index + 1
        end = self.end(index)
        while child < end:
            yield child
            child = self.end(child)

    def find(self, kinds: frozenset[str], within: int = ROOT) -> list[int]:
        """Return the index of each node of these kinds in the subtree of `within`, in source order."""
        matches = _pattern_for(kinds).finditer(self._kind_characters, within, self.end(within))
        return [match.start() for match in matches]

    def find_next(self, kinds: frozenset[str], start: int) -> int | None:
        """Return the index of the first node of these kinds from `start` on."""
        match = _pattern_for(kinds).search(self._kind_characters, start)
        return match.start() if match else None

    def text(self, node: Node | None) -> str:
        if node is None:
            return ""
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def field_text(self, node: Node, field: str) -> str:
        """Return the text of the child that the grammar calls `field`, or "" if the node has none."""
        return self.text(node.child_by_field_name(field))


def first_line_index(node: Node) -> int:
    """Return the line on which the node starts. A line index counts from 0, and a line number from 1."""
    return node.start_point[0]


def last_line_index(node: Node) -> int:
    return node.end_point[0]


def parts(node: Node) -> list[Node]:
    """Return the node's children without punctuation, keywords and comments."""
    return [child for child in node.named_children if not child.is_extra]


@cache
def _language() -> Language:
    return Language(tree_sitter_java.language())


@cache
def _kind_names() -> dict[int, str]:
    language = _language()
    names = {kind_id: language.node_kind_for_id(kind_id) or "" for kind_id in range(language.node_kind_count)}
    names[_ERROR_KIND_ID] = "ERROR"
    return names


@cache
def _pattern_for(kinds: frozenset[str]) -> re.Pattern[str]:
    characters = "".join(chr(kind_id) for kind_id, name in _kind_names().items() if name in kinds)
    return re.compile(f"[{re.escape(characters)}]")


def _flatten(root: Node) -> list[Node]:
    nodes: list[Node] = []
    cursor = root.walk()
    # The loop runs for every node of every file, so it pays to look these up once.
    go_to_child = cursor.goto_first_child
    go_to_sibling = cursor.goto_next_sibling
    go_to_parent = cursor.goto_parent
    while True:
        nodes.append(cursor.node)  # type: ignore[arg-type]
        if go_to_child():
            continue
        while not go_to_sibling():
            if not go_to_parent():
                return nodes
