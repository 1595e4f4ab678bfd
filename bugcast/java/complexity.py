"""McCabe's cyclomatic complexity, cognitive complexity and nesting."""

from itertools import pairwise

from tree_sitter import Node

from bugcast.java.grammar import Syntax

LOOPS = ("for_statement", "enhanced_for_statement", "while_statement", "do_statement")
# McCabe's complexity is one more than the number of these.
DECISIONS = frozenset({*LOOPS, "if_statement", "ternary_expression", "catch_clause", "guard", "case", "&&", "||"})

_NESTED_BRANCHES = frozenset({*LOOPS, "if_statement", "ternary_expression", "catch_clause", "switch_expression"})
_NESTED_CODE = frozenset({"lambda_expression", "class_body"})
_JUMPS = frozenset({"break_statement", "continue_statement"})
_STRUCTURE = _NESTED_BRANCHES | _NESTED_CODE | _JUMPS
_LOGICAL = frozenset({"&&", "||"})
_BINARY = frozenset({"binary_expression"})


def cognitive_and_nesting(syntax: Syntax, start: int, end: int) -> tuple[int, int]:
    """Cognitive complexity, less the point for recursion, and the depth of the deepest structure."""
    score = deepest = 0
    open_until: list[int] = []
    else_ifs: set[int] = set()
    for index in syntax.find(_STRUCTURE, start, end):
        node, kind = syntax.nodes[index], syntax.kinds[index]
        if kind in _JUMPS:
            score += any(child.type == "identifier" for child in node.children)
            continue
        if kind == "if_statement" and (alternative := node.child_by_field_name("alternative")):
            score += 1
            if alternative.type == "if_statement":
                else_ifs.add(alternative.id)
        if node.id in else_ifs:
            continue
        while open_until and open_until[-1] <= index:
            open_until.pop()
        if kind in _NESTED_BRANCHES:
            score += 1 + len(open_until)
        open_until.append(syntax.end(index))
        deepest = max(deepest, len(open_until))
    return score + _logical_runs(syntax, start, end), deepest


def _logical_runs(syntax: Syntax, start: int, end: int) -> int:
    """How many runs of like operators there are: `a && b && c || d` has two."""
    if len(found := syntax.find(_LOGICAL, start, end)) < 2 and not syntax.root.has_error:
        return len(found)
    condition_of: dict[int, int] = {}
    operators = []
    for index in syntax.find(_BINARY, start, end):
        node = syntax.nodes[index]
        operator = node.child_by_field_name("operator")
        if operator and operator.type in _LOGICAL:
            condition = condition_of.get(node.id, index)
            operators.append((condition, operator.start_byte, operator.type))
            condition_of.update((_unwrapped(operand).id, condition) for operand in node.named_children)
    runs = [(-1, ""), *((condition, operator) for condition, _, operator in sorted(operators))]
    return sum(before != after for before, after in pairwise(runs))


def _unwrapped(node: Node) -> Node:
    while node.type == "parenthesized_expression" and (
        inner := [child for child in node.named_children if not child.is_extra]
    ):
        node = inner[0]
    return node
