"""One file as each kind of network reads it: tokens, statement subtrees, or a graph."""

from functools import lru_cache
from typing import NamedTuple

from bugcast.java.declarations import CONSTRUCTORS, METHODS
from bugcast.java.grammar import Syntax
from bugcast.java.source import Source
from bugcast.java.tokens import categorised_tokens, tokens
from bugcast_training.studies.releases import ENCODING

EDGE_KINDS = ("syntax", "control", "data", "call")

_STATEMENT_ENDINGS = ("_statement", "_declaration", "_clause", "switch_expression", "explicit_constructor_invocation")
_EXPRESSIONS = frozenset({"assignment_expression", "binary_expression", "ternary_expression", "cast_expression"})
_BINDINGS = frozenset({"formal_parameter", "catch_formal_parameter", "variable_declarator"})
_SKIPPED = ("import_declaration", "package_declaration")


class Node(NamedTuple):
    """A node of the syntax tree that is a token, a statement or an operation. Edges are positions, or -1."""

    label: str
    is_statement: bool
    parent: int
    before: int  # the statement that control comes from
    variable: int  # the last declaration or use of the variable that it uses
    callee: int


@lru_cache(maxsize=20_000)
def tokens_of(source: bytes) -> list[str]:
    return tokens(Source(source, ENCODING).syntax)


@lru_cache(maxsize=20_000)
def graph_of(source: bytes) -> list[Node]:
    """In preorder."""
    syntax = Source(source, ENCODING).syntax
    labels = {index: text for index, _, text in categorised_tokens(syntax)}
    nodes: list[Node] = []
    open_until: list[tuple[int, int]] = []
    last_statement: dict[int, int] = {}
    last_use: dict[str, int] = {}
    declared: dict[str, int] = {}
    calls = []
    for index, kind in enumerate(syntax.kinds):
        while open_until and open_until[-1][0] <= index:
            open_until.pop()
        parent = open_until[-1][1] if open_until else -1
        if kind == "identifier":
            _link_variable(syntax, index, parent, nodes, last_use)
            continue
        is_statement = kind.endswith(_STATEMENT_ENDINGS) and kind not in _SKIPPED
        if not (is_statement or index in labels or kind in _EXPRESSIONS):
            continue
        label, before = labels.get(index, kind), -1
        if is_statement:
            is_member = kind.endswith("_declaration") and kind != "local_variable_declaration"
            before = -1 if is_member else last_statement.get(parent, parent)
            last_statement[parent] = len(nodes)
        if kind in _BINDINGS:
            last_use[label] = len(nodes)
        elif kind in METHODS or kind in CONSTRUCTORS:
            declared.setdefault(label, len(nodes))
        elif kind in ("method_invocation", "object_creation_expression"):
            calls.append(len(nodes))
        open_until.append((syntax.end(index), len(nodes)))
        nodes.append(Node(label, is_statement, parent, before, -1, -1))
    for call in calls:
        nodes[call] = nodes[call]._replace(callee=declared.get(nodes[call].label, -1))
    return nodes


def _link_variable(syntax: Syntax, index: int, user: int, nodes: list[Node], last_use: dict[str, int]) -> None:
    name = syntax.text(syntax.nodes[index])
    if user >= 0 and last_use.get(name, user) != user:
        if nodes[user].variable < 0:
            nodes[user] = nodes[user]._replace(variable=last_use[name])
        last_use[name] = user


def subtrees_of(source: bytes, most_nodes: int) -> list[tuple[list[str], list[int]]]:
    """For each statement, less the statements within it: its labels in preorder, and the size of each one's subtree."""
    nodes = graph_of(source)
    members: dict[int, list[int]] = {}
    root_of: dict[int, int] = {}
    for position, node in enumerate(nodes):
        root = root_of[position] = position if node.is_statement or node.parent < 0 else root_of[node.parent]
        members.setdefault(root, []).append(position)
    subtrees = []
    for positions in members.values():
        sizes = dict.fromkeys(positions[:most_nodes], 1)
        for position in reversed(positions[1:most_nodes]):
            sizes[nodes[position].parent] += sizes[position]
        subtrees.append(([nodes[position].label for position in sizes], list(sizes.values())))
    return subtrees
