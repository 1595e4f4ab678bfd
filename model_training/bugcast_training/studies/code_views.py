"""Show one file as each kind of network reads it: as tokens, as a graph, or as the subtrees of its statements."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from bugcast.java.declarations import CONSTRUCTORS, METHODS
from bugcast.java.grammar import Syntax
from bugcast.java.source import Source
from bugcast.java.tokens import categorised_tokens, tokens
from bugcast_training.studies.releases import ENCODING

EDGE_KINDS = ("syntax", "control", "data", "call")
NO_NODE = -1

_STATEMENT_ENDINGS = ("_statement", "_declaration", "_clause", "switch_expression", "explicit_constructor_invocation")
_NOT_STATEMENTS = ("import_declaration", "package_declaration")
_OPERATIONS = frozenset({"assignment_expression", "binary_expression", "ternary_expression", "cast_expression"})
_VARIABLE_DECLARATIONS = frozenset({"formal_parameter", "catch_formal_parameter", "variable_declarator"})
_CALLS = ("method_invocation", "object_creation_expression")


@dataclass(slots=True)
class Node:
    """A node of the graph is a token, a statement or an operation. An edge is the position of another, or `NO_NODE`."""

    label: str
    is_statement: bool
    parent: int
    control_source: int = NO_NODE  # Control comes to a statement from this one.
    data_source: int = NO_NODE  # This node last declared or used the variable that is used here.
    callee: int = NO_NODE

    @property
    def edges(self) -> tuple[int, ...]:
        """List the edges in the order of `EDGE_KINDS`."""
        return self.parent, self.control_source, self.data_source, self.callee


class Subtree(NamedTuple):
    """A subtree lists its nodes in preorder: the label of each, and the size of the subtree that each begins."""

    labels: list[str]
    sizes: list[int]


@lru_cache(maxsize=20_000)
def tokens_of(source: bytes) -> list[str]:
    return tokens(Source(source, ENCODING).syntax)


@lru_cache(maxsize=20_000)
def graph_of(source: bytes) -> list[Node]:
    """List the nodes of a file's graph in preorder."""
    return _CodeGraphBuilder(Source(source, ENCODING).syntax).build()


class _Ancestor(NamedTuple):
    position: int
    syntax_end: int  # This is the first syntax index that is no longer within it.


class _CodeGraphBuilder:
    """The builder walks a syntax tree once. A syntax index counts the tree's nodes, and a position the graph's."""

    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._token_texts = {syntax_index: text for syntax_index, _, text in categorised_tokens(syntax)}
        self._nodes: list[Node] = []
        self._ancestors: list[_Ancestor] = []
        self._last_statement_within: dict[int, int] = {}
        self._last_use_of_variable: dict[str, int] = {}
        self._methods_by_name: dict[str, int] = {}
        self._calls: list[Node] = []

    def build(self) -> list[Node]:
        for syntax_index, kind in enumerate(self._syntax.kinds):
            while self._ancestors and self._ancestors[-1].syntax_end <= syntax_index:
                self._ancestors.pop()
            parent = self._ancestors[-1].position if self._ancestors else NO_NODE
            is_statement = kind.endswith(_STATEMENT_ENDINGS) and kind not in _NOT_STATEMENTS
            if kind == "identifier":
                self._link_variable(self._syntax.text(self._syntax.nodes[syntax_index]), user=parent)
            elif is_statement or syntax_index in self._token_texts or kind in _OPERATIONS:
                self._add_node(
                    syntax_index, kind, Node(self._token_texts.get(syntax_index, kind), is_statement, parent)
                )
        # Calls are linked last, since a method may be declared below its callers.
        for call in self._calls:
            call.callee = self._methods_by_name.get(call.label, NO_NODE)
        return self._nodes

    def _add_node(self, syntax_index: int, kind: str, node: Node) -> None:
        position = len(self._nodes)
        self._nodes.append(node)
        self._ancestors.append(_Ancestor(position, self._syntax.end(syntax_index)))
        if node.is_statement:
            is_member = kind.endswith("_declaration") and kind != "local_variable_declaration"
            if not is_member:
                node.control_source = self._last_statement_within.get(node.parent, node.parent)
            self._last_statement_within[node.parent] = position
        if kind in _VARIABLE_DECLARATIONS:
            self._last_use_of_variable[node.label] = position
        elif kind in METHODS or kind in CONSTRUCTORS:
            self._methods_by_name.setdefault(node.label, position)
        elif kind in _CALLS:
            self._calls.append(node)

    def _link_variable(self, name: str, user: int) -> None:
        """Record that the node at `user` mentions a name. Only a node's first variable gives it a data edge."""
        last_use = self._last_use_of_variable.get(name)
        if user == NO_NODE or last_use is None or last_use == user:
            return
        if self._nodes[user].data_source == NO_NODE:
            self._nodes[user].data_source = last_use
        self._last_use_of_variable[name] = user


def subtrees_of(source: bytes, most_nodes: int) -> list[Subtree]:
    """Return the subtree of each statement, without the statements within it, and cut to its first `most_nodes`."""
    nodes = graph_of(source)
    root_of: dict[int, int] = {}
    positions_by_root: dict[int, list[int]] = {}
    for position, node in enumerate(nodes):
        is_root = node.is_statement or node.parent == NO_NODE
        root_of[position] = position if is_root else root_of[node.parent]
        positions_by_root.setdefault(root_of[position], []).append(position)
    return [_subtree(nodes, positions[:most_nodes]) for positions in positions_by_root.values()]


def _subtree(nodes: list[Node], positions: list[int]) -> Subtree:
    sizes = dict.fromkeys(positions, 1)
    # In reverse preorder, a node's size is complete before it is added to its parent's.
    for position in reversed(positions[1:]):
        sizes[nodes[position].parent] += sizes[position]
    return Subtree([nodes[position].label for position in positions], list(sizes.values()))
