"""Turn code into a sequence of tokens, in the four categories of the CNN-MLP paper (Abdu et al. 2024)."""

from collections.abc import Iterator
from typing import NamedTuple

from bugcast.java.declarations import CONSTRUCTORS, METHODS, erased, last_name
from bugcast.java.grammar import BASIC_TYPES, ROOT, TYPE_DECLARATIONS, Syntax, constructor_keyword

_METHOD_KINDS = METHODS | CONSTRUCTORS | {"method_invocation", "explicit_constructor_invocation"}
# The token of each of these kinds of node is the name that stands in this field.
_NAME_FIELDS = {
    **dict.fromkeys(METHODS | CONSTRUCTORS | TYPE_DECLARATIONS, "name"),
    "method_invocation": "name",
    "formal_parameter": "name",
    "catch_formal_parameter": "name",
    "variable_declarator": "name",
    "object_creation_expression": "type",
    "field_access": "field",
}
# The token of each of these kinds of node is its keyword.
_KEYWORDS = {
    "if_statement": "if",
    "for_statement": "for",
    "enhanced_for_statement": "for",
    "while_statement": "while",
    "do_statement": "do",
    "try_statement": "try",
    "try_with_resources_statement": "try",
    "catch_clause": "catch",
    "finally_clause": "finally",
    "throw_statement": "throw",
    "return_statement": "return",
    "break_statement": "break",
    "continue_statement": "continue",
    "assert_statement": "assert",
    "yield_statement": "yield",
    "synchronized_statement": "synchronized",
    "switch_expression": "switch",
    "switch_label": "case",
}
_TOKEN_KINDS = frozenset(
    {*_NAME_FIELDS, *_KEYWORDS, *BASIC_TYPES, "method_reference", "explicit_constructor_invocation"}
)


class Token(NamedTuple):
    node_index: int
    category: str  # It is "method", "creation", "control" or "other".
    text: str


def tokens(syntax: Syntax, within: int = ROOT) -> list[str]:
    """Return the text of each token in a subtree, in source order."""
    texts = [_token_text(syntax, index) for index in syntax.find(_TOKEN_KINDS, within)]
    return [text for text in texts if text is not None]


def categorised_tokens(syntax: Syntax, within: int = ROOT) -> Iterator[Token]:
    for index in syntax.find(_TOKEN_KINDS, within):
        text = _token_text(syntax, index)
        if text is not None:
            yield Token(index, _category(syntax.kinds[index]), text)


def _token_text(syntax: Syntax, index: int) -> str | None:
    """Return the node's token, or None if broken code lacks the name that it should have."""
    kind = syntax.kinds[index]
    if kind in _KEYWORDS:
        return _KEYWORDS[kind]
    node = syntax.nodes[index]
    if kind in BASIC_TYPES:
        return syntax.text(node)
    if kind == "method_reference":
        return syntax.text(node.children[-1])
    if kind == "explicit_constructor_invocation":
        return constructor_keyword(syntax, node)
    name = syntax.field_text(node, _NAME_FIELDS[kind])
    if name.isidentifier():
        return name
    return last_name(erased(name)) or None


def _category(kind: str) -> str:
    if kind in _METHOD_KINDS:
        return "method"
    if kind == "object_creation_expression":
        return "creation"
    if kind in _KEYWORDS:
        return "control"
    return "other"
