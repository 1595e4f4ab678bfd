"""Measure a method by Halstead's counts of operators and operands."""

import math
from collections.abc import Mapping

from msgspec import Struct

from bugcast.java.grammar import Syntax

NUMBERS = frozenset(
    {
        "decimal_integer_literal",
        "hex_integer_literal",
        "octal_integer_literal",
        "binary_integer_literal",
        "decimal_floating_point_literal",
        "hex_floating_point_literal",
    }
)

_OPERANDS = NUMBERS | {
    "identifier",
    "type_identifier",
    "string_literal",
    "character_literal",
    "null_literal",
    "true",
    "false",
}
# A pair of brackets is one operator, so the closing ones are absent.
_OPERATORS = frozenset(
    """( [ { ; , . ... :: -> @ ? : = += -= *= /= %= &= |= ^= <<= >>= >>>= + - * / % & | ^ ~ ! << >> >>> < > <= >= == !=
    && || ++ -- abstract assert boolean_type break byte case catch char class continue default do double else enum
    extends final finally float for if implements instanceof int interface long native new private protected public
    record return short static strictfp super switch synchronized this throw throws transient try void_type volatile
    when while yield""".split()  # noqa: SIM905
)


class Halstead(Struct, frozen=True, gc=False):
    operators: int
    operands: int
    distinct_operators: int
    distinct_operands: int

    @property
    def volume(self) -> float:
        length = self.operators + self.operands
        vocabulary = self.distinct_operators + self.distinct_operands
        return length * math.log2(max(vocabulary, 1))

    @property
    def difficulty(self) -> float:
        return self.distinct_operators / 2 * self.operands / max(self.distinct_operands, 1)


def measure_halstead(syntax: Syntax, method: int, nodes_of_kind: Mapping[str, int]) -> Halstead:
    """Measure the method, given how many nodes of each kind it has."""
    operator_counts = [count for kind, count in nodes_of_kind.items() if kind in _OPERATORS]
    operand_nodes = [syntax.nodes[index] for index in syntax.find(_OPERANDS, method)]
    operand_texts = {syntax.source[node.start_byte : node.end_byte] for node in operand_nodes}
    return Halstead(
        operators=sum(operator_counts),
        operands=len(operand_nodes),
        distinct_operators=len(operator_counts),
        distinct_operands=len(operand_texts),
    )
