"""Choose the statements of a tangled method that are best moved into a method of their own."""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from itertools import accumulate
from typing import NamedTuple

from bugcast.java.complexity import LOOPS, tangle_points
from bugcast.java.grammar import COMMENTS, Syntax, first_line_index, last_line_index

_STATEMENT_LISTS = frozenset({"block", "constructor_body", "switch_block_statement_group"})
_NOT_STATEMENTS = COMMENTS | {"{", "}", ":", "switch_label"}
_INNER_METHODS = frozenset({"lambda_expression", "method_declaration"})
_TARGETS_OF_JUMP = {
    "return_statement": _INNER_METHODS,
    "continue_statement": LOOPS,
    "break_statement": LOOPS | {"switch_expression"},
    "yield_statement": frozenset({"switch_expression"}),
}
_JUMPS_AND_TARGETS = frozenset(_TARGETS_OF_JUMP).union(*_TARGETS_OF_JUMP.values())
_CANDIDATES_CHECKED_FOR_JUMPS = 100


class Extraction(NamedTuple):
    start_line: int  # Lines count from 1.
    end_line: int
    remaining: int  # The method would be left with this cognitive complexity.


class _Run(NamedTuple):
    """A run is one or more statements in a row. `first` and `last` are their nodes."""

    first: int
    last: int
    removed: int  # This much complexity would leave the method.
    own: int  # The new method would have this much, as its statements are less deeply nested there.


def best_extraction(
    syntax: Syntax, method: int, complexity: int, limit: int, goal: int, written_lines: Collection[int]
) -> Extraction | None:
    """Find statements that make a method within `limit`, and that leave at most `goal` behind if any do.

    Those that hold some of `written_lines` (from 0) are preferred, and then those that no `return` or `break` leaves.
    Return None if the tangle is all in one expression.
    """
    written = sorted(written_lines)

    def lines_of(run: _Run) -> tuple[int, int]:
        return first_line_index(syntax.nodes[run.first]), last_line_index(syntax.nodes[run.last])

    def misses(run: _Run) -> tuple[bool, bool]:
        first_line, last_line = lines_of(run)
        holds_new_code = bisect_left(written, first_line) < bisect_left(written, last_line + 1)
        return complexity - run.removed > goal, not holds_new_code

    def worse_half(run: _Run) -> int:
        return max(complexity - run.removed, run.own)

    runs = sorted(_runs(syntax, method, limit), key=lambda run: (misses(run), worse_half(run)))
    if not runs:
        return None
    # A run that removes far less than the best one is no help, however cleanly it comes out.
    candidates = [run for run in runs[:_CANDIDATES_CHECKED_FOR_JUMPS] if 2 * run.removed >= runs[0].removed]
    best = min(candidates, key=lambda run: (misses(run), _jumps_out(syntax, run), worse_half(run)))
    first_line, last_line = lines_of(best)
    return Extraction(first_line + 1, last_line + 1, complexity - best.removed)


def _runs(syntax: Syntax, method: int, limit: int) -> Iterator[_Run]:
    """Give every run that begins and ends with a branch, and whose own complexity is within the limit."""
    points = sorted(tangle_points(syntax, method))
    indexes = [point.node_index for point in points]
    cost_before = [0, *accumulate(point.cost for point in points)]
    branches_before = [0, *accumulate(point.pays_for_nesting for point in points)]

    def run_of(first: int, last: int) -> _Run:
        start, end = bisect_left(indexes, first), bisect_left(indexes, syntax.end(last))
        removed = cost_before[end] - cost_before[start]
        levels_saved = points[start].nesting if start < end else 0
        return _Run(first, last, removed, removed - levels_saved * (branches_before[end] - branches_before[start]))

    for statement_list in syntax.find(_STATEMENT_LISTS, method):
        statements = [child for child in syntax.children(statement_list) if syntax.kinds[child] not in _NOT_STATEMENTS]
        tangled = [statement for statement in statements if run_of(statement, statement).removed]
        for position, first in enumerate(tangled):
            for last in tangled[position : position + limit]:
                run = run_of(first, last)
                if run.own > limit:
                    break
                yield run


def _jumps_out(syntax: Syntax, run: _Run) -> bool:
    """Tell whether a `return`, `break`, `continue` or `yield` in the run leads out of it."""
    enclosing: list[int] = []
    for index in range(run.first, syntax.end(run.last)):
        kind = syntax.kinds[index]
        if kind not in _JUMPS_AND_TARGETS:
            continue
        while enclosing and syntax.end(enclosing[-1]) <= index:
            enclosing.pop()
        if kind not in _TARGETS_OF_JUMP:
            enclosing.append(index)
        elif not any(syntax.kinds[outer] in _TARGETS_OF_JUMP[kind] for outer in enclosing):
            return True
    return False
