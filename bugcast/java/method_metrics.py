"""The metrics of one unit. docs/metrics.md defines each."""

import math
from typing import NamedTuple

from bugcast.java.complexity import DECISIONS, LOOPS, cognitive_and_nesting
from bugcast.java.declarations import Declaration
from bugcast.java.grammar import COMMENTS, Syntax, argument_count
from bugcast.java.source import Source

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


# What is counted by the kind of its node. The plain counts that end `MethodMetrics` come last, in its order.
_COUNTED = {
    "operators": _OPERATORS,
    "decisions": DECISIONS,
    "structures": (*DECISIONS, "lambda_expression", "class_body", "switch_expression", "labeled_statement"),
    "comments": COMMENTS,
    "statements": _STATEMENTS,
    "branches": ("if_statement", "ternary_expression", "case"),
    "loops": LOOPS,
    "catches": ("catch_clause", "finally_clause"),
    "throws": ("throw_statement",),
    "returns": ("return_statement",),
    "variables": ("variable_declarator",),
    "assignments": ("assignment_expression", "update_expression"),
    "creations": ("object_creation_expression", "array_creation_expression"),
    "casts": ("cast_expression", "instanceof_expression"),
    "lambdas": ("lambda_expression", "class_body"),
    "locks": ("synchronized",),
    "nulls": ("null_literal",),
    "numbers": _NUMBERS,
    "strings": ("string_literal",),
    "arithmetic": ("+", "-", "*", "/", "%", "<<", ">>", ">>>", "&", "|", "^"),
    "indexing": ("array_access",),
}
_COUNTERS = {
    kind: [number for number, counted in enumerate(_COUNTED.values()) if kind in counted]
    for kind in set().union(*_COUNTED.values())
}


def measure(source: Source, method: Declaration, called: list[tuple[str, str, int]]) -> MethodMetrics:
    syntax, start = source.syntax, method.index
    text, nodes = syntax.source, syntax.nodes
    end, node = syntax.end(start), nodes[start]
    kinds, counts = syntax.kinds[start:end], [0] * len(_COUNTED)
    for counters in filter(None, map(_COUNTERS.get, kinds)):
        for counter in counters:
            counts[counter] += 1
    operators, decisions, structures, comments, statements, *plain = counts
    operands = [text[nodes[i].start_byte : nodes[i].end_byte] for i in syntax.find(_OPERANDS, start, end)]
    distinct_operators, distinct_operands = len(_OPERATORS.intersection(kinds)), len(set(operands))
    volume = (operators + len(operands)) * math.log2(max(distinct_operators + distinct_operands, 1))
    difficulty = distinct_operators / 2 * len(operands) / max(distinct_operands, 1)
    cognitive, nesting = cognitive_and_nesting(syntax, start, end) if structures else (0, 0)
    parameters = len(method.parameter_types or ())
    recursive = ("", method.simple_name, parameters) in called or ("this", method.simple_name, parameters) in called
    first_row, last_row = node.start_point[0], node.end_point[0]
    return MethodMetrics(
        max(source.loc(first_row, last_row), 1),
        last_row - first_row + 1,
        statements,
        1 + decisions,
        cognitive + recursive,
        nesting,
        distinct_operators,
        distinct_operands,
        operators,
        len(operands),
        round(volume, 2),
        round(difficulty, 2),
        round(volume * difficulty, 2),
        len(called),
        len({name for _, name, _ in called}),
        parameters,
        _rows(syntax, syntax.find(COMMENTS, start, end)) if comments else 0,
        _rows(syntax, leading_comments(syntax, start)) if syntax.kinds[start - 1] in COMMENTS else 0,
        *plain,
    )


def calls(syntax: Syntax, method: int) -> list[tuple[str, str, int]]:
    """Receiver ("", "this" or the kind of its node), name and argument count of each call."""
    found = []
    for index in syntax.find(_CALLS, method, syntax.end(method)):
        node = syntax.nodes[index]
        receiver, arguments = node.child_by_field_name("object"), node.child_by_field_name("arguments")
        count = argument_count(arguments) if arguments else 0
        found.append((receiver.type if receiver else "", syntax.field(node, "name"), count))
    return found


def leading_comments(syntax: Syntax, method: int) -> list[int]:
    """The comments directly above a unit, less one that trails the code before it."""
    first = method
    while first and syntax.kinds[first - 1] in COMMENTS:
        first -= 1
    trails = 0 < first < method and syntax.nodes[first - 1].end_point[0] == syntax.nodes[first].start_point[0]
    on_same_row = trails and syntax.nodes[first].end_point[0] == syntax.nodes[method].start_point[0]
    return list(range(first + (trails and not on_same_row), method))


def _rows(syntax: Syntax, comments: list[int]) -> int:
    rows: set[int] = set()
    for node in map(syntax.nodes.__getitem__, comments):
        rows.update(range(node.start_point[0], node.end_point[0] + 1))
    return len(rows)
