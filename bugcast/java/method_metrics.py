"""Measure one method. docs/metrics.md defines each metric."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from typing import NamedTuple

from bugcast.java.calls import Call
from bugcast.java.comments import count_comment_lines, leading_comments
from bugcast.java.complexity import DECISIONS, LOOPS, NO_TANGLE, STRUCTURES, measure_tangle
from bugcast.java.declarations import Declaration
from bugcast.java.grammar import COMMENTS, first_line_index, last_line_index
from bugcast.java.halstead import NUMBERS, measure_halstead
from bugcast.java.source import Source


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


_STATEMENTS = LOOPS | {
    "expression_statement",
    "if_statement",
    "return_statement",
    "throw_statement",
    "break_statement",
    "continue_statement",
    "yield_statement",
    "assert_statement",
    "try_statement",
    "try_with_resources_statement",
    "synchronized_statement",
    "switch_expression",
    "local_variable_declaration",
    "explicit_constructor_invocation",
}
# Each tally counts the nodes of these kinds.
_TALLIES: dict[str, Set[str]] = {
    "decisions": DECISIONS,
    "structures": STRUCTURES,
    "comments": COMMENTS,
    "statements": _STATEMENTS,
    "branches": {"if_statement", "ternary_expression", "case"},
    "loops": LOOPS,
    "catches": {"catch_clause", "finally_clause"},
    "throws": {"throw_statement"},
    "returns": {"return_statement"},
    "variables": {"variable_declarator"},
    "assignments": {"assignment_expression", "update_expression"},
    "creations": {"object_creation_expression", "array_creation_expression"},
    "casts": {"cast_expression", "instanceof_expression"},
    "lambdas": {"lambda_expression", "class_body"},
    "locks": {"synchronized"},
    "nulls": {"null_literal"},
    "numbers": NUMBERS,
    "strings": {"string_literal"},
    "arithmetic": {"+", "-", "*", "/", "%", "<<", ">>", ">>>", "&", "|", "^"},
    "indexing": {"array_access"},
}


def _tallies_by_kind() -> dict[str, list[str]]:
    tallies = defaultdict(list)
    for tally, kinds in _TALLIES.items():
        for kind in kinds:
            tallies[kind].append(tally)
    return dict(tallies)


_TALLIES_OF_KIND = _tallies_by_kind()
_EMPTY_TALLIES = dict.fromkeys(_TALLIES, 0)


def measure(source: Source, method: Declaration, calls: list[Call]) -> MethodMetrics:
    syntax = source.syntax
    index = method.index
    node = syntax.nodes[index]
    nodes_of_kind = Counter(syntax.kinds_in(index))
    tallies = _tally(nodes_of_kind)
    halstead = measure_halstead(syntax, index, nodes_of_kind)
    volume = halstead.volume
    difficulty = halstead.difficulty
    tangle = measure_tangle(syntax, index) if tallies["structures"] else NO_TANGLE
    parameters = len(method.parameter_types or ())
    is_recursive = Call(method.simple_name, parameters, is_on_this=True) in calls
    comment_lines = count_comment_lines(syntax, syntax.find(COMMENTS, index)) if tallies["comments"] else 0
    follows_comment = syntax.kinds[index - 1] in COMMENTS
    doc_lines = count_comment_lines(syntax, leading_comments(syntax, index)) if follows_comment else 0
    return MethodMetrics(
        loc=max(source.loc(node), 1),
        lines=last_line_index(node) - first_line_index(node) + 1,
        statements=tallies["statements"],
        mccabe=1 + tallies["decisions"],
        cognitive=tangle.cognitive + 1 if is_recursive else tangle.cognitive,
        nesting=tangle.nesting,
        distinct_operators=halstead.distinct_operators,
        distinct_operands=halstead.distinct_operands,
        operators=halstead.operators,
        operands=halstead.operands,
        halstead_volume=round(volume, 2),
        halstead_difficulty=round(difficulty, 2),
        halstead_effort=round(volume * difficulty, 2),
        calls=len(calls),
        distinct_calls=len({call.name for call in calls}),
        parameters=parameters,
        comment_lines=comment_lines,
        doc_lines=doc_lines,
        branches=tallies["branches"],
        loops=tallies["loops"],
        catches=tallies["catches"],
        throws=tallies["throws"],
        returns=tallies["returns"],
        variables=tallies["variables"],
        assignments=tallies["assignments"],
        creations=tallies["creations"],
        casts=tallies["casts"],
        lambdas=tallies["lambdas"],
        locks=tallies["locks"],
        nulls=tallies["nulls"],
        numbers=tallies["numbers"],
        strings=tallies["strings"],
        arithmetic=tallies["arithmetic"],
        indexing=tallies["indexing"],
    )


def _tally(nodes_of_kind: Mapping[str, int]) -> dict[str, int]:
    tallies = _EMPTY_TALLIES.copy()
    for kind, count in nodes_of_kind.items():
        if kind in _TALLIES_OF_KIND:
            for tally in _TALLIES_OF_KIND[kind]:
                tallies[tally] += count
    return tallies
