"""Measure McCabe's cyclomatic complexity, cognitive complexity and nesting. docs/metrics.md defines each."""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from tree_sitter import Node

from bugcast.java.grammar import Syntax, parts

LOOPS = frozenset({"for_statement", "enhanced_for_statement", "while_statement", "do_statement"})
# McCabe's complexity is one more than the number of these.
DECISIONS = LOOPS | {"if_statement", "ternary_expression", "catch_clause", "guard", "case", "&&", "||"}
# A method with none of these has no cognitive complexity and no nesting, so it need not be searched.
STRUCTURES = DECISIONS | {"lambda_expression", "class_body", "switch_expression", "labeled_statement"}

# These cost a point, and one more for each level at which they are nested.
_BRANCHES = LOOPS | {"if_statement", "ternary_expression", "catch_clause", "switch_expression"}
# These cost nothing, but what stands in them is nested one level deeper.
_INNER_CODE = frozenset({"lambda_expression", "class_body"})
_JUMPS = frozenset({"break_statement", "continue_statement"})
_CONTROL_FLOW = _BRANCHES | _INNER_CODE | _JUMPS
_LOGICAL_OPERATORS = frozenset({"&&", "||"})
_BINARY_EXPRESSIONS = frozenset({"binary_expression"})


class Tangle(NamedTuple):
    cognitive: int  # The point for recursion is not included.
    nesting: int


NO_TANGLE = Tangle(cognitive=0, nesting=0)


def measure_tangle(syntax: Syntax, method: int) -> Tangle:
    cognitive = _count_logical_runs(syntax, method)
    deepest = 0
    enclosing_ends: list[int] = []  # Each structure around the current node ends at one of these indexes.
    else_if_ids: set[int] = set()
    for index in syntax.find(_CONTROL_FLOW, method):
        node = syntax.nodes[index]
        kind = syntax.kinds[index]
        if kind in _JUMPS:
            if _has_label(node):
                cognitive += 1
            continue
        else_branch = node.child_by_field_name("alternative") if kind == "if_statement" else None
        if else_branch:
            cognitive += 1
            if else_branch.type == "if_statement":
                else_if_ids.add(else_branch.id)
        if node.id in else_if_ids:
            continue  # Its `else` has paid for it, and it nests no deeper than the first `if`.
        while enclosing_ends and enclosing_ends[-1] <= index:
            enclosing_ends.pop()
        if kind in _BRANCHES:
            cognitive += 1 + len(enclosing_ends)
        enclosing_ends.append(syntax.end(index))
        deepest = max(deepest, len(enclosing_ends))
    return Tangle(cognitive, deepest)


def _has_label(jump: Node) -> bool:
    return any(child.type == "identifier" for child in jump.children)


def _count_logical_runs(syntax: Syntax, method: int) -> int:
    """Count the runs of like operators in all conditions: `a && b && c || d` has two."""
    operator_count = len(syntax.find(_LOGICAL_OPERATORS, method))
    # In broken code an operator may belong to no expression, and then it does not count.
    if operator_count < 2 and not syntax.root.has_error:
        return operator_count
    runs = 0
    for operators in _operators_by_condition(syntax, method):
        operators.sort(key=lambda operator: operator.start_byte)
        runs += len(list(groupby(operator.type for operator in operators)))
    return runs


def _operators_by_condition(syntax: Syntax, method: int) -> list[list[Node]]:
    """Group the logical operators by the outermost logical expression of which they are a part."""
    condition_of_operand: dict[int, int] = {}
    operators: dict[int, list[Node]] = defaultdict(list)
    for index in syntax.find(_BINARY_EXPRESSIONS, method):
        expression = syntax.nodes[index]
        operator = expression.child_by_field_name("operator")
        if operator is None or operator.type not in _LOGICAL_OPERATORS:
            continue
        condition = condition_of_operand.get(expression.id, index)
        operators[condition].append(operator)
        for operand in expression.named_children:
            condition_of_operand[_without_parentheses(operand).id] = condition
    return list(operators.values())


def _without_parentheses(node: Node) -> Node:
    while node.type == "parenthesized_expression":
        inside = parts(node)
        if not inside:
            break
        node = inside[0]
    return node
