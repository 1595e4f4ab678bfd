"""Java text as a list of statements, which can be compared whatever their layout and their names.

A statement here is all up to the next `;`, `{` or `}`. Its shape is what is left without its names: variables, types,
constants and strings. Keywords, operators, numbers, and the methods and members that it uses are part of the shape.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple
from zlib import crc32

from bugcast.java import lexer
from bugcast.support.limits import MAX_FILE_BYTES

KEYWORDS = frozenset(
    b"abstract assert boolean break byte case catch char class continue default do double else enum extends false final"
    b" finally float for if implements instanceof int interface long native new null private protected public return"
    b" short static super switch synchronized this throw throws transient true try void volatile while".split()
)
# The heads of all methods have this one key, since a copy of a method often has another name and other modifiers.
METHOD_HEAD = 1

_STRING = rb"""(?<!['\\])"(?:[^"\\]|\\.)*+\""""
_IDENTIFIER = rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+"
_NAME = re.compile(
    rb"(%s|(?<![\w$@'\\\x80-\xff])(?<![^.]\.)(?<!::)(?:(?<=new )(?=[A-Z])%s|(?!(?:%s)\b)%s(?!\()))"
    % (_STRING, _IDENTIFIER, b"|".join(sorted(KEYWORDS)), _IDENTIFIER)
)
_WORD = re.compile(rb"%s|(?<![\w$])%s" % (_STRING, _IDENTIFIER))
_METHOD_HEAD = re.compile(
    rb"(?:@[\w.]++(?:\([^()]*+\))?+[ ]?)*+"
    rb"(?!(?:return|throw|else|case|do|if|for|while|switch|catch|try|new|record)\b|synchronized\()"
    rb"(?:[\w$.<>,?\[\]&@ ]*[ >\]](?<!new )|(?=[A-Z]))(?P<name>[\w$\x80-\xff]+)"
    rb"\((?:[^()]|\([^()]*+\))*+\)(?:throws [\w$., ]++)?\{"
)
_DECLARED = re.compile(rb"(?:\w |[>\]]|\.\.\.)([a-z_][\w$]*+)(?:[;:,)]|=(?!=))|(\w++)(?:,(\w++))?\)?->")
_BEFORE_A_VALUE = re.compile(rb"\b(?:return|throw|else|assert|case|instanceof) ")
_NULL_TEST = re.compile(rb"([\w$]++)(?:\(\))?[!=]=null\b|\bnull[!=]=(?:[\w$]++\.)*+([\w$]++)")
_OWN_CALL = re.compile(rb"(?<![\w$.@])(?<!new )([a-z_][\w$]*)\(")
_FINAL_FIELD = re.compile(rb"(?:private|protected|public) final [^=(;{\n]*?([\w$]+)[;=]")
_TYPE_ARGUMENTS = re.compile(rb"<.*>")
_MODIFIERS = frozenset(b"public protected private static final synchronized default".split())
_STATEMENT = re.compile(rb"[^\s;{}][^;{}]*+[;{}]?|[;{}]")
_LONGEST_METHOD = 500  # No more statements are looked at on each side, so that a huge table costs little.
_STATEMENTS_REMEMBERED = 1 << 16


class Parts(NamedTuple):
    shape: bytes
    names: list[bytes]
    key: int  # Statements of one shape have one key.

    @property
    def rarity(self) -> int:
        """A longer shape is taken to be a rarer one."""
        return 0 if self.key == METHOD_HEAD else len(self.shape)


@lru_cache(_STATEMENTS_REMEMBERED)
def parts_of(statement: bytes) -> Parts:
    pieces = _NAME.split(statement.replace(b"final ", b""))
    shape = b"#".join(pieces[::2])
    return Parts(shape, pieces[1::2], METHOD_HEAD if method_name(statement) else crc32(shape))


def key_of(statement: bytes) -> int:
    return parts_of(statement).key


def method_name(statement: bytes) -> bytes:
    """Return the name of the method whose head this is, or nothing if it is another statement."""
    head = statement.endswith(b"{") and _METHOD_HEAD.fullmatch(statement)
    return head["name"] if head else b""


def return_type(head: bytes) -> bytes:
    """Return the type that a method's head names, without its type arguments. A constructor has none."""
    before_name = _TYPE_ARGUMENTS.sub(b" ", head.partition(method_name(head) + b"(")[0])
    words = [word for word in before_name.split() if word not in _MODIFIERS and not word.startswith(b"@")]
    return words[-1] if words else b""


def renamed(statements: list[bytes], names: Mapping[bytes, bytes]) -> list[bytes]:
    return [_NAME.sub(lambda name: names.get(name[0], name[0]), statement) for statement in statements]


def words_of(statements: list[bytes]) -> set[bytes]:
    """Return the identifiers, keywords and strings."""
    return set(_WORD.findall(b"".join(statements)))


def declared_in(statements: list[bytes]) -> set[bytes]:
    """Return the variables and parameters that these statements declare."""
    code = _BEFORE_A_VALUE.sub(b"", b"".join(statements))
    return {name for groups in _DECLARED.findall(code) for name in groups if name}


def tested_for_null(statements: list[bytes]) -> set[bytes]:
    """Return the variables and getters that these statements compare with null."""
    return {left or right for left, right in _NULL_TEST.findall(b"".join(statements))}


def own_calls(statements: list[bytes]) -> set[bytes]:
    """Return the methods that these statements call with no receiver."""
    return set(_OWN_CALL.findall(b"\n".join(statements)))


def is_variable(name: bytes) -> bool:
    return not name[:1].isupper() and not is_string(name)


def is_string(name: bytes) -> bool:
    return name.startswith(b'"')


def depth_change(statements: list[bytes]) -> int:
    """Count the blocks that these statements open, less those that they close."""
    code = b"".join(statements)
    return code.count(b"{") - code.count(b"}")


class Code:
    """One file's text. A position is the place of a statement in `statements`. Offsets are into `text`."""

    def __init__(self, content: bytes, keys: list[int] | None = None) -> None:
        """`keys` has the key of each statement, if that is known already."""
        self._keys = keys
        self.content = content if len(content) <= MAX_FILE_BYTES else b""
        self.statements = lexer.statements(self.content)

    @cached_property
    def text(self) -> bytes:
        return lexer.cleaned(self.content)

    @cached_property
    def blanked(self) -> bytes:
        return lexer.blanked(self.text)

    @cached_property
    def keys(self) -> list[int]:
        return self._keys or list(map(key_of, self.statements))

    @cached_property
    def positions_by_key(self) -> dict[int, list[int]]:
        positions: dict[int, list[int]] = {}
        for position, key in enumerate(self.keys):
            positions.setdefault(key, []).append(position)
        return positions

    @cached_property
    def words(self) -> set[bytes]:
        return words_of(self.statements)

    @cached_property
    def word_counts(self) -> Counter[bytes]:
        return Counter(_WORD.findall(b"".join(self.statements)))

    @cached_property
    def final_fields(self) -> set[bytes]:
        return set(_FINAL_FIELD.findall(b"\n".join(self.statements)))

    def method_around(self, position: int) -> range:
        """Return the positions from the nearest method's head at or above this one up to the next head."""
        start = min(position, len(self.statements) - 1)
        while start > max(position - _LONGEST_METHOD, 0) and not method_name(self.statements[start]):
            start -= 1
        end = start + 1
        while end < min(position + _LONGEST_METHOD, len(self.statements)) and not method_name(self.statements[end]):
            end += 1
        return range(max(start, 0), end)

    def method_statements(self, position: int) -> list[bytes]:
        method = self.method_around(position)
        return self.statements[method.start : method.stop]

    def start_of(self, position: int) -> int:
        return self._offsets[position][0]

    def end_of(self, position: int) -> int:
        return self._offsets[position][1]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset) - 1

    def lines_of(self, start: int, end: int) -> range:
        """Return the lines, from 0, of these statements. With none, it is the line of the one that follows.

        The positions may reach past either end of the file.
        """
        if not self.statements:
            return range(1)
        first, last = (min(max(position, 0), len(self.statements) - 1) for position in (start, max(end - 1, start)))
        return range(self.line_at(self.start_of(first)), self.line_at(self.end_of(last) - 1) + 1)

    @cached_property
    def _offsets(self) -> list[tuple[int, int]]:
        return [statement.span() for statement in _STATEMENT.finditer(self.blanked)]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(line_break.end() for line_break in re.finditer(b"\n", self.text))]
