"""Measure McCabe's cyclomatic complexity, cognitive complexity and nesting. docs/metrics.md defines each."""

from collections import defaultdict
from collections.abc import Iterator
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


class Point(NamedTuple):
    """A point is what one node adds to the cognitive complexity."""

    node_index: int
    cost: int
    nesting: int = 0  # The node stands inside this many structures.
    pays_for_nesting: bool = False  # Its cost includes that number.
    nests: bool = False  # What stands in it is one level deeper.


def measure_tangle(syntax: Syntax, method: int) -> Tangle:
    cognitive = _count_logical_runs(syntax, method)
    deepest = 0
    for point in _control_flow_points(syntax, method):
        cognitive += point.cost
        if point.nests and point.nesting >= deepest:
            deepest = point.nesting + 1
    return Tangle(cognitive, deepest)


def tangle_points(syntax: Syntax, method: int) -> Iterator[Point]:
    """Give the points that `measure_tangle` adds up, to show where in the method they are."""
    yield from _control_flow_points(syntax, method)
    for condition, runs in _logical_runs_by_condition(syntax, method):
        yield Point(condition, runs)


def _control_flow_points(syntax: Syntax, method: int) -> Iterator[Point]:
    enclosing_ends: list[int] = []  # Each structure around the current node ends at one of these indexes.
    else_if_ids: set[int] = set()
    for index in syntax.find(_CONTROL_FLOW, method):
        node = syntax.nodes[index]
        kind = syntax.kinds[index]
        if kind in _JUMPS:
            if _has_label(node):
                yield Point(index, 1)
            continue
        else_branch = node.child_by_field_name("alternative") if kind == "if_statement" else None
        cost_of_else = 1 if else_branch else 0
        if else_branch and else_branch.type == "if_statement":
            else_if_ids.add(else_branch.id)
        if node.id in else_if_ids:  # The `else` before it has paid for it, and it nests no deeper than the first `if`.
            yield Point(index, cost_of_else)
            continue
        while enclosing_ends and enclosing_ends[-1] <= index:
            enclosing_ends.pop()
        nesting = len(enclosing_ends)
        is_branch = kind in _BRANCHES
        yield Point(index, 1 + nesting + cost_of_else if is_branch else 0, nesting, is_branch, nests=True)
        enclosing_ends.append(syntax.end(index))


def _has_label(jump: Node) -> bool:
    return any(child.type == "identifier" for child in jump.children)


def _count_logical_runs(syntax: Syntax, method: int) -> int:
    """Count the runs of like operators in all conditions: `a && b && c || d` has two."""
    operator_count = len(syntax.find(_LOGICAL_OPERATORS, method))
    # In broken code an operator may belong to no expression, and then it does not count.
    if operator_count < 2 and not syntax.root.has_error:
        return operator_count
    return sum(runs for _, runs in _logical_runs_by_condition(syntax, method))


def _logical_runs_by_condition(syntax: Syntax, method: int) -> Iterator[tuple[int, int]]:
    for condition, operators in _operators_by_condition(syntax, method).items():
        operators.sort(key=lambda operator: operator.start_byte)
        yield condition, len(list(groupby(operator.type for operator in operators)))


def _operators_by_condition(syntax: Syntax, method: int) -> dict[int, list[Node]]:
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
    return operators


def _without_parentheses(node: Node) -> Node:
    while node.type == "parenthesized_expression":
        inside = parts(node)
        if not inside:
            break
        node = inside[0]
    return node
