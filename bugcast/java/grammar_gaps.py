"""Read the valid Java that the grammar lacks, by showing the parser a spelling that it knows.

The gaps are an annotation before `...` or after the `|` of a catch, qualified record patterns, modifiers in patterns,
several patterns in a case, `import module`, statements before `super(...)` or `this(...)`, and a few rare words.
The other spelling has the same length, so every node keeps its place, and its text is still read from the real source.
"""

import re
import unicodedata

from bugcast.java.grammar import BASIC_TYPES, Disguise, HiddenNode, Syntax
from bugcast.java.parser import STRING_OR_COMMENT

_WORD = rb"[\w$\\\x80-\xff]+"
_CHARACTER = rb"'(?:[^'\\\n]|\\.){1,8}'"
_TOKEN = re.compile(
    b"|".join([STRING_OR_COMMENT.pattern, _CHARACTER, _WORD, rb"\.\.\.", b"->", rb"\S"]), re.DOTALL | re.VERBOSE
)
_NAME = re.compile(rb"(?!\d)" + _WORD)
_OCTAL_WITH_UNDERSCORE = re.compile(rb"0_[0-7_]+[lL]?")
_UNICODE_ESCAPE = re.compile(rb"\\u+[0-9a-fA-F]{4}")
_ALL_BUT_LINE_BREAKS = re.compile(rb"[^\n]")
_END_OF_FILE_MARK = b"\x1a"
_SWITCH_LABELS = frozenset({"switch_label"})
_PUNCTUATION_IN_TYPES = frozenset({b".", b",", b"?", b"[", b"]", b"<", b">"})
_PATTERN_KEYWORDS = frozenset({b"case", b"instanceof"})
# After an error the parser may take these for names.
_KEYWORDS_IN_PATTERNS = frozenset({"final", "byte", "short", "int", "long", "char", "float", "double"})


def parse_java(source: bytes) -> Syntax:
    """Parse the source, and once more in disguise if the grammar stumbled over one of its known gaps."""
    syntax = Syntax(source)
    if not syntax.root.has_error and not _has_call_as_label(syntax):
        return syntax
    respeller = _Respeller(source)
    respeller.respell()
    if respeller.text == source:
        return syntax
    disguise = Disguise(
        text=bytes(respeller.text),
        hidden_nodes=_hidden_nodes(syntax, respeller.hidden_spans),
        constructor_call_offsets=frozenset(respeller.constructor_call_offsets),
    )
    return Syntax(source, disguise)


def _has_call_as_label(syntax: Syntax) -> bool:
    """Notice `case Shape.Empty()`, which the grammar reads as a call and without an error."""
    for label in syntax.find(_SWITCH_LABELS):
        if any(syntax.kinds[child] == "method_invocation" for child in syntax.children(label)):
            return True
    return False


def _hidden_nodes(first_parse: Syntax, spans: set[tuple[int, int]]) -> list[HiddenNode]:
    """Take the hidden tokens from the first parse, which may have mistaken the structure but has the tokens."""
    hidden = []
    in_annotation_name = False
    for node, kind in zip(first_parse.nodes, first_parse.kinds, strict=True):
        is_token = node.child_count == 0 or kind == "string_literal" or kind in BASIC_TYPES
        if not is_token or node.byte_range not in spans:
            continue
        text = first_parse.text(node)
        if kind in ("identifier", "type_identifier") and text in _KEYWORDS_IN_PATTERNS:
            kind = text
        elif kind in ("identifier", "type_identifier"):
            is_type = text[:1].isupper() and not in_annotation_name
            kind = "type_identifier" if is_type else "identifier"
            in_annotation_name = in_annotation_name and first_parse.source.startswith(b".", node.end_byte)
        elif kind != ".":
            in_annotation_name = kind == "@"
        hidden.append(HiddenNode(node, kind))
    return hidden


class _Respeller:
    """The respeller walks over the tokens of a file and changes `text`. A position is an index into its tokens."""

    def __init__(self, source: bytes) -> None:
        self.text = bytearray(source)
        self.hidden_spans: set[tuple[int, int]] = set()
        self.constructor_call_offsets: list[int] = []
        self._matches = [match for match in _TOKEN.finditer(source) if not match[0].startswith((b"//", b"/*"))]
        self._tokens = [match[0] for match in self._matches]
        self._closer_of = _match_brackets(self._tokens)
        self._opener_of = {closer: opener for opener, closer in self._closer_of.items()}

    def respell(self) -> None:
        position = 0
        while position < len(self._tokens):
            position = self._respell_at(position)

    def _respell_at(self, position: int) -> int:
        """Respell what starts here, and return the position to go on from."""
        token = self._tokens[position]
        following = self._token(position + 1)
        if token == b"@":
            return self._respell_annotations(position)
        if token == b"case":
            return self._respell_case(position + 1)
        if token == b"instanceof":
            return self._respell_pattern(position + 1)
        if token in (b"super", b"this") and following == b"(":
            self._respell_constructor_call(position)
        elif token == b"import" and following == b"module" and self._is_name(position + 2):
            self._blank(position + 1)
        elif token == _END_OF_FILE_MARK and not following:
            self._blank(position)
        else:
            self._respell_word(position)
        return position + 1

    def _respell_annotations(self, start: int) -> int:
        """Hide the annotations in `String @A ... rest` and in `catch (X | @A Y e)`."""
        end = start
        while self._is_annotation(end):
            end = self._skip_annotation(end)
        if self._token(end) == b"..." or self._token(start - 1) == b"|":
            self._hide(start, end)
        return max(end, start + 1)

    def _respell_case(self, start: int) -> int:
        """Hide all patterns but the first in `case A _, B _`."""
        first_end = self._respell_pattern(start)
        if first_end == start:
            return start
        end = first_end
        while self._token(end) == b",":
            next_end = self._skip_pattern(end + 1)
            if next_end is None:
                break
            end = next_end
        self._hide(first_end, end)
        return end

    def _respell_pattern(self, start: int) -> int:
        """Hide the modifiers and the records' qualifiers in a pattern. Return its end, or `start` if there is none."""
        end = self._skip_pattern(start)
        if end is None:
            return start
        position = start
        while position < end:
            after_modifiers = self._skip_modifiers(position)
            self._hide(position, after_modifiers)
            position = after_modifiers
            if self._is_name(position):
                after_name = self._skip_dotted_name(position)
                if self._token(after_name) == b"(":
                    self._hide(position, after_name - 1)
                position = after_name
            else:
                position += 1
        return end

    def _respell_constructor_call(self, position: int) -> None:
        """Disguise `super(...)` or `this(...)` as a call of a method, which other statements may precede."""
        offset = self._matches[position].start()
        self.text[offset] = ord("_")
        self.constructor_call_offsets.append(offset)
        # A method that is called without a receiver cannot take type arguments, as `<T>super(...)` does.
        if self._token(position - 1) == b">" and position - 1 in self._opener_of:
            self._hide(self._opener_of[position - 1], position)

    def _respell_word(self, position: int) -> None:
        """Simplify the octal number `0_7`, and names with a Unicode escape or a currency sign."""
        token = self._tokens[position]
        start, end = self._matches[position].span()
        if _OCTAL_WITH_UNDERSCORE.fullmatch(token):
            self.text[start:end] = token.replace(b"_", b"0")
        elif self._is_name(position) and (_UNICODE_ESCAPE.search(token) or _has_currency_sign(token)):
            self.text[start:end] = b"x" * len(token)

    def _skip_pattern(self, start: int) -> int | None:
        """Return the position after a pattern such as `final List<T> items` or `Geo.Dot(int x, _)`, if one is here."""
        position = self._skip_modifiers(start)
        if not self._is_name(position):
            return None
        position = self._skip_dotted_name(position)
        if self._token(position) == b"<":
            position = self._skip_group(position)
        while self._token(position) in (b"[", b"]"):
            position += 1
        if self._is_name(position):
            return position + 1
        if self._token(position) != b"(":
            return None
        end = self._skip_group(position)
        return end if end > position and self._holds_only_patterns(position, end) else None

    def _holds_only_patterns(self, start: int, end: int) -> bool:
        position = start
        while position < end:
            position = self._skip_modifiers(position)
            token = self._token(position)
            if not (self._is_name(position) or token in _PUNCTUATION_IN_TYPES or token in (b"(", b")")):
                return False
            position += 1
        return True

    def _skip_modifiers(self, position: int) -> int:
        while True:
            if self._token(position) == b"final":
                position += 1
            elif self._is_annotation(position):
                position = self._skip_annotation(position)
            else:
                return position

    def _skip_annotation(self, position: int) -> int:
        position = self._skip_dotted_name(position + 1)
        return self._skip_group(position) if self._token(position) == b"(" else position

    def _skip_dotted_name(self, position: int) -> int:
        if not self._is_name(position):
            return position
        position += 1
        while self._token(position) == b"." and self._is_name(position + 1):
            position += 2
        return position

    def _skip_group(self, start: int) -> int:
        """Return the position after the bracket that closes the one at `start`, or `start` if none does."""
        return self._closer_of[start] + 1 if start in self._closer_of else start

    def _token(self, position: int) -> bytes:
        return self._tokens[position] if 0 <= position < len(self._tokens) else b""

    def _is_name(self, position: int) -> bool:
        token = self._token(position)
        return _NAME.fullmatch(token) is not None and token not in _PATTERN_KEYWORDS

    def _is_annotation(self, position: int) -> bool:
        return self._token(position) == b"@" and self._is_name(position + 1)

    def _hide(self, start: int, end: int) -> None:
        """Take tokens out of the parser's sight, and note where they are so that the metrics still count them."""
        for position in range(start, end):
            self._blank(position)
            self.hidden_spans.add(self._matches[position].span())

    def _blank(self, position: int) -> None:
        start, end = self._matches[position].span()
        self.text[start:end] = _ALL_BUT_LINE_BREAKS.sub(b" ", self._tokens[position])


def _match_brackets(tokens: list[bytes]) -> dict[int, int]:
    """Map the position of each `(` and `<` to that of the bracket which closes it within the same statement."""
    closer_of = {}
    open_parentheses: list[int] = []
    open_angles: list[int] = []
    for position, token in enumerate(tokens):
        if token == b"(":
            open_parentheses.append(position)
        elif token == b"<":
            open_angles.append(position)
        elif token == b")" and open_parentheses:
            closer_of[open_parentheses.pop()] = position
        elif token == b">" and open_angles:
            closer_of[open_angles.pop()] = position
        elif token == b";":
            open_parentheses.clear()
            open_angles.clear()
    return closer_of


def _has_currency_sign(name: bytes) -> bool:
    if name.isascii():
        return False
    return any(unicodedata.category(character) == "Sc" for character in name.decode(errors="replace"))
