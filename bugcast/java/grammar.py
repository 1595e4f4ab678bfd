"""Load the Java grammar, and lay a syntax tree flat so that nothing has to recurse over it."""

import re
import sys
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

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

BASIC_TYPES = frozenset({"integral_type", "floating_point_type", "boolean_type"})

_CALLS = frozenset({"method_invocation"})
_ERROR_KIND_ID = 0xFFFF
_NATIVE_UTF16 = "utf-16-le" if sys.byteorder == "little" else "utf-16-be"


class HiddenNode(NamedTuple):
    node: Node
    kind: str


@dataclass(frozen=True)
class Disguise:
    """A disguise is a text of the same length that the parser reads in place of the source. See `grammar_gaps`."""

    text: bytes
    hidden_nodes: list[HiddenNode]  # These tokens of the source are blank in the text. They are in source order.
    constructor_call_offsets: frozenset[int]  # Here `super` or `this` is spelled like the name of a method.


class Syntax:
    """A syntax tree is kept as a list of its nodes in source order, each parent before its children.

    A node is known by its index in that list. Its subtree is `nodes[index : end(index)]`, and `kinds[index]` is the
    grammar's name for it, such as "if_statement" or "{". The tokens that a disguise hid from the parser stand at
    the end of the list, outside the tree. `find` and `kinds_in` put them back where they belong.
    """

    def __init__(self, source: bytes, disguise: Disguise | None = None) -> None:
        self.source = source
        self.root = parse(_language(), disguise.text if disguise else source).root_node
        self.nodes = _flatten(self.root)
        kind_ids = [node.kind_id for node in self.nodes]
        kind_names = _kind_names()
        self.kinds = [kind_names[kind_id] for kind_id in kind_ids]
        # This string has one character for each node, whose code is the id of its kind. A regular expression finds
        # nodes in it many times faster than a loop over `kinds` can.
        self._kind_characters = array("H", kind_ids).tobytes().decode(_NATIVE_UTF16)
        self._hidden_offsets: list[int] = []
        if disguise:
            self._undo(disguise)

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
        indexes = [match.start() for match in matches]
        if self._hidden_offsets:
            indexes += [index for index in self._hidden_in(within) if self.kinds[index] in kinds]
            indexes.sort(key=lambda index: self.nodes[index].start_byte)
        return indexes

    def kinds_in(self, within: int) -> list[str]:
        """Return the kind of each node in a subtree."""
        kinds = self.kinds[within : self.end(within)]
        if self._hidden_offsets:
            kinds += [self.kinds[index] for index in self._hidden_in(within)]
        return kinds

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

    def _hidden_in(self, within: int) -> range:
        start, end = self.nodes[within].byte_range
        first_hidden = self.end(ROOT)
        return range(
            first_hidden + bisect_left(self._hidden_offsets, start),
            first_hidden + bisect_left(self._hidden_offsets, end),
        )

    def _undo(self, disguise: Disguise) -> None:
        """Give the nodes the kinds that a complete grammar would, and add the hidden ones."""
        for call in self.find(_CALLS):
            for child in self.children(call):
                node = self.nodes[child]
                if node.start_byte in disguise.constructor_call_offsets and self.kinds[child] == "identifier":
                    self.kinds[child] = self.text(node)
                    self.kinds[call] = "explicit_constructor_invocation"
                    if self.kinds[call - 1] == "expression_statement":
                        self.kinds[call - 1] = "statement"  # No metric counts this kind, and the call is counted.
        character_of = {name: chr(kind_id) for kind_id, name in _kind_names().items()}
        self._kind_characters = "".join(character_of[kind] for kind in self.kinds)
        for hidden in disguise.hidden_nodes:
            self.nodes.append(hidden.node)
            self.kinds.append(hidden.kind)
            self._hidden_offsets.append(hidden.node.start_byte)


def first_line_index(node: Node) -> int:
    """Return the line on which the node starts. A line index counts from 0, and a line number from 1."""
    return node.start_point[0]


def last_line_index(node: Node) -> int:
    return node.end_point[0]


def first_error_line(syntax: Syntax) -> int:
    """Return the number of the first line that the parser could not read, or 0 if it read them all."""
    node = syntax.root
    if not node.has_error:
        return 0
    # An error can wrap a whole class that is sound but for one place, so look for the innermost.
    while True:
        broken_children = [child for child in node.children if child.has_error]
        if not broken_children:
            return first_line_index(node) + 1
        node = broken_children[0]


def constructor_keyword(syntax: Syntax, call: Node) -> str:
    """Return "this" or "super" for a call of a constructor. In a disguise it was parsed as the name of a method."""
    return syntax.field_text(call, "constructor") or syntax.field_text(call, "name")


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
