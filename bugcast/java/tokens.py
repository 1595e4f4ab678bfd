"""Token sequences in the four categories of the CNN-MLP paper (Abdu et al. 2024)."""

from collections.abc import Iterator

from bugcast.java.declarations import CONSTRUCTORS, METHODS, erased
from bugcast.java.grammar import TYPE_DECLARATIONS, Syntax

# Kind of node: the category, and the field that names it.
_NAMED = {
    **dict.fromkeys(METHODS | CONSTRUCTORS | {"method_invocation"}, ("method", "name")),
    "object_creation_expression": ("creation", "type"),
    "explicit_constructor_invocation": ("method", "constructor"),
    **dict.fromkeys(TYPE_DECLARATIONS, ("other", "name")),
    **dict.fromkeys(("formal_parameter", "catch_formal_parameter", "variable_declarator"), ("other", "name")),
    "field_access": ("other", "field"),
}
_KEYWORDS = {
    **{
        f"{keyword}_statement": keyword
        for keyword in ("if", "for", "while", "do", "try", "throw", "return", "break", "continue", "assert", "yield")
    },
    "synchronized_statement": "synchronized",
    "enhanced_for_statement": "for",
    "try_with_resources_statement": "try",
    "catch_clause": "catch",
    "finally_clause": "finally",
    "switch_expression": "switch",
    "switch_label": "case",
}
_BASIC_TYPES = frozenset({"integral_type", "floating_point_type", "boolean_type"})
_CHOSEN = frozenset({*_NAMED, *_KEYWORDS, *_BASIC_TYPES, "method_reference"})


def categorised_tokens(syntax: Syntax, root: int = 0) -> Iterator[tuple[int, str, str]]:
    """Node, category (`method`, `creation`, `control` or `other`) and text of each token under `root`."""
    for index in syntax.find(_CHOSEN, root, syntax.end(root)):
        node, kind = syntax.nodes[index], syntax.kinds[index]
        if kind in _KEYWORDS:
            yield index, "control", _KEYWORDS[kind]
        elif kind in _BASIC_TYPES:
            yield index, "other", syntax.text(node)
        elif kind == "method_reference":
            yield index, "other", syntax.text(node.children[-1])
        else:
            category, field = _NAMED[kind]
            if name := erased(syntax.field(node, field)).rpartition(".")[2]:
                yield index, category, name


def tokens(syntax: Syntax, root: int = 0) -> list[str]:
    return [text for _, _, text in categorised_tokens(syntax, root)]
