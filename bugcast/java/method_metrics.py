"""The metrics of one unit. docs/metrics.md defines each."""

import math
from collections import Counter
from typing import NamedTuple

from bugcast.java.complexity import LOOPS, cognitive_and_nesting, mccabe
from bugcast.java.grammar import COMMENTS, Syntax, argument_count
from bugcast.java.source import Source
from bugcast.java.units import Declaration

_NUMBERS = (
    *(f"{base}_integer_literal" for base in ("decimal", "hex", "octal", "binary")),
    *(f"{base}_floating_point_literal" for base in ("decimal", "hex")),
)
_OPERANDS = frozenset(
    {*_NUMBERS, "identifier", "type_identifier", "string_literal", "character_literal", "null_literal", "true", "false"}
)
# A pair of brackets is one operator, so the closing ones are absent.
_OPERATORS = frozenset(
    """( [ { ; , . ... :: -> @ ? : = += -= *= /= %= &= |= ^= <<= >>= >>>= + - * / % & | ^ ~ ! << >> >>> < > <= >= == !=
    && || ++ -- abstract assert boolean_type break byte case catch char class continue default do double else enum
    extends final finally float for if implements instanceof int interface long native new private protected public
    record return short static strictfp super switch synchronized this throw throws transient try void_type volatile
    when while yield""".split()  # noqa: SIM905
)
_STATEMENTS = (
    *LOOPS,
    *(f"{kind}_statement" for kind in ("expression", "if", "return", "throw", "break", "continue", "yield")),
    *(f"{kind}_statement" for kind in ("assert", "try", "try_with_resources", "synchronized")),
    *("switch_expression", "local_variable_declaration", "explicit_constructor_invocation"),
)
_CALLS = frozenset({"method_invocation"})


class MethodMetrics(NamedTuple):
    loc: int
    lines: int
    statements: int
    mccabe: int
    cognitive: int
    nesting: int
    distinct_operators: int
    distinct_operands: int
    operators: int
    operands: int
    halstead_volume: float
    halstead_difficulty: float
    halstead_effort: float
    calls: int
    distinct_calls: int
    parameters: int
    comment_lines: int
    doc_lines: int
    branches: int
    loops: int
    catches: int
    throws: int
    returns: int
    variables: int
    assignments: int
    creations: int
    casts: int
    lambdas: int
    locks: int
    nulls: int
    numbers: int
    strings: int
    arithmetic: int
    indexing: int


def measure(source: Source, unit: Declaration, called: list[tuple[str, str, int]]) -> MethodMetrics:
    syntax, start = source.syntax, unit.index
    end, node = syntax.end(start), syntax.nodes[start]
    kinds = Counter(syntax.kinds[start:end])

    def count(*names: str) -> int:
        return sum(kinds.get(name, 0) for name in names)

    text, nodes = syntax.source, syntax.nodes
    operands = [text[nodes[i].start_byte : nodes[i].end_byte] for i in syntax.find(_OPERANDS, start, end)]
    operators = [uses for kind, uses in kinds.items() if kind in _OPERATORS]
    distinct_operands = len(set(operands))
    volume = (sum(operators) + len(operands)) * math.log2(max(len(operators) + distinct_operands, 1))
    difficulty = len(operators) / 2 * len(operands) / max(distinct_operands, 1)
    complexity = mccabe(kinds)
    is_flat = complexity == 1 and not count("lambda_expression", "class_body", "switch_expression", "labeled_statement")
    cognitive, nesting = (0, 0) if is_flat else cognitive_and_nesting(syntax, start, end)
    parameters = len(unit.parameter_types or ())
    recursive = any((receiver, unit.simple_name, parameters) in called for receiver in ("", "this"))
    first_row, last_row = node.start_point[0], node.end_point[0]
    return MethodMetrics(
        loc=max(source.loc(first_row, last_row), 1),
        lines=last_row - first_row + 1,
        statements=count(*_STATEMENTS),
        mccabe=complexity,
        cognitive=cognitive + recursive,
        nesting=nesting,
        distinct_operators=len(operators),
        distinct_operands=distinct_operands,
        operators=sum(operators),
        operands=len(operands),
        halstead_volume=round(volume, 2),
        halstead_difficulty=round(difficulty, 2),
        halstead_effort=round(volume * difficulty, 2),
        calls=len(called),
        distinct_calls=len({name for _, name, _ in called}),
        parameters=parameters,
        comment_lines=_rows(syntax, syntax.find(COMMENTS, start, end)) if count(*COMMENTS) else 0,
        doc_lines=_rows(syntax, leading_comments(syntax, start)),
        branches=count("if_statement", "ternary_expression", "case"),
        loops=count(*LOOPS),
        catches=count("catch_clause", "finally_clause"),
        throws=count("throw_statement"),
        returns=count("return_statement"),
        variables=count("variable_declarator"),
        assignments=count("assignment_expression", "update_expression"),
        creations=count("object_creation_expression", "array_creation_expression"),
        casts=count("cast_expression", "instanceof_expression"),
        lambdas=count("lambda_expression", "class_body"),
        locks=count("synchronized"),
        nulls=count("null_literal"),
        numbers=count(*_NUMBERS),
        strings=count("string_literal"),
        arithmetic=count("+", "-", "*", "/", "%", "<<", ">>", ">>>", "&", "|", "^"),
        indexing=count("array_access"),
    )


def calls(syntax: Syntax, unit: int) -> list[tuple[str, str, int]]:
    """Receiver ("", "this" or the kind of its node), name and argument count of each call."""
    found = []
    for index in syntax.find(_CALLS, unit, syntax.end(unit)):
        node = syntax.nodes[index]
        receiver, arguments = node.child_by_field_name("object"), node.child_by_field_name("arguments")
        count = argument_count(arguments) if arguments else 0
        found.append((receiver.type if receiver else "", syntax.field(node, "name"), count))
    return found


def leading_comments(syntax: Syntax, unit: int) -> list[int]:
    """The comments directly above a unit, less one that trails the code before it."""
    first = unit
    while first and syntax.kinds[first - 1] in COMMENTS:
        first -= 1
    trails = 0 < first < unit and syntax.nodes[first - 1].end_point[0] == syntax.nodes[first].start_point[0]
    on_same_row = trails and syntax.nodes[first].end_point[0] == syntax.nodes[unit].start_point[0]
    return list(range(first + (trails and not on_same_row), unit))


def _rows(syntax: Syntax, comments: list[int]) -> int:
    nodes = (syntax.nodes[index] for index in comments)
    return len({row for node in nodes for row in range(node.start_point[0], node.end_point[0] + 1)})
