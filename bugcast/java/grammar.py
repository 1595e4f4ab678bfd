"""The Java grammar, and a syntax tree laid flat so that nothing has to recurse over it."""

import re
import sys
import time
from array import array
from collections.abc import Iterator
from functools import cache

import tree_sitter_java
from tree_sitter import Language, Node, Parser, Tree

from bugcast.support.errors import BugcastError
from bugcast.support.limits import MAX_OPEN_ANGLES, PARSE_SECONDS, PARSE_SECONDS_PER_BYTE

GRAMMAR = "tree-sitter-java 0.23.5"

_NATIVE_UTF16 = f"utf-16-{sys.byteorder[0]}e"
_CHUNK = 4096
_ALL_BUT_ANGLES = bytes(set(range(256)).difference(b"<>;"))
_STRING_OR_COMMENT = re.compile(rb'(?s)""".*?(?:"""|\Z)|"(?:[^"\\\n]|\\.)*+"?|//[^\n]*|/\*.*?(?:\*/|\Z)')

COMMENTS = frozenset({"line_comment", "block_comment"})
TYPE_DECLARATIONS = frozenset(
    f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")
)


@cache
def _language() -> tuple[Language, dict[int, str]]:
    language = Language(tree_sitter_java.language())
    names = {kind: language.node_kind_for_id(kind) or "" for kind in range(language.node_kind_count)}
    return language, names | {0xFFFF: "ERROR"}


@cache
def _any_of(kinds: frozenset[str]) -> re.Pattern[str]:
    return re.compile(f"[{re.escape(''.join(chr(kind) for kind, name in _language()[1].items() if name in kinds))}]")


class Syntax:
    """Every node of a parse in source order. The subtree of node `i` is `nodes[i : end(i)]`."""

    def __init__(self, source: bytes) -> None:
        language, names = _language()
        self.source = source
        self.root = _parse(Parser(language), source).root_node
        self.nodes = _flatten(self.root)
        ids = [node.kind_id for node in self.nodes]
        self.kinds = [names[kind] for kind in ids]
        self._letters = array("H", ids).tobytes().decode(_NATIVE_UTF16)  # one for each node, so that `re` can search

    def end(self, index: int) -> int:
        return index + self.nodes[index].descendant_count

    def children(self, index: int) -> Iterator[int]:
        child, end = index + 1, self.end(index)
        while child < end:
            yield child
            child = self.end(child)

    def find(self, kinds: frozenset[str], start: int = 0, end: int = sys.maxsize) -> list[int]:
        return [found.start() for found in _any_of(kinds).finditer(self._letters, start, end)]

    def next(self, kinds: frozenset[str], start: int) -> int:
        """The first from `start` on, or -1."""
        return found.start() if (found := _any_of(kinds).search(self._letters, start)) else -1

    def text(self, node: Node | None) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def field(self, node: Node, name: str) -> str:
        return self.text(node.child_by_field_name(name))


def argument_count(arguments: Node) -> int:
    """Comments between arguments are named children too."""
    return sum([not each.is_extra for each in arguments.named_children]) if arguments.child_count > 2 else 0


def _parse(parser: Parser, source: bytes) -> Tree:
    """Some text that is not Java takes quadratic time, and in the end the whole stack. It is cut off long before."""
    if len(source) <= _CHUNK:
        return parser.parse(source)
    # Each `<` may begin a type or a comparison. What that costs at an error is paid where no clock is read.
    if _has_open_angles(source) and _has_open_angles(_STRING_OR_COMMENT.sub(b"", source)):
        raise BugcastError(f"too tangled to parse: a statement has {MAX_OPEN_ANGLES:,} `<` in a row with no `>`")
    started, reached, is_late = time.thread_time(), 0, False

    def read(at: int, _: object) -> bytes:
        nonlocal reached, is_late
        reached = max(reached, at)
        is_late = is_late or time.thread_time() - started > PARSE_SECONDS + PARSE_SECONDS_PER_BYTE * reached
        return b"" if is_late else source[at : at + _CHUNK]

    tree = parser.parse(read)
    if is_late:
        raise BugcastError("too tangled to parse: it takes over ten times as long as Java of its size")
    return tree


def _has_open_angles(source: bytes) -> bool:
    return b"<" * MAX_OPEN_ANGLES in source.replace(b"<<", b"").translate(None, _ALL_BUT_ANGLES)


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
