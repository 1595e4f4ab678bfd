"""Read what stands at the top of a file."""

from tree_sitter import Node

from bugcast.java.declarations import erased
from bugcast.java.grammar import ROOT, Syntax

_NAME_PARTS = ("identifier", "scoped_identifier", "asterisk")


def declared_package(syntax: Syntax) -> str:
    """Return the name of the package, or "" for the default package."""
    names = _names_in(syntax, "package_declaration")
    return names[-1] if names else ""


def imported_names(syntax: Syntax) -> list[str]:
    """Return names such as `java.util.List` and `java.io.*`."""
    return _names_in(syntax, "import_declaration")


def _names_in(syntax: Syntax, kind: str) -> list[str]:
    return [_dotted_name(syntax, syntax.nodes[index]) for index in syntax.children(ROOT) if syntax.kinds[index] == kind]


def _dotted_name(syntax: Syntax, declaration: Node) -> str:
    return ".".join(erased(syntax.text(part)) for part in declaration.named_children if part.type in _NAME_PARTS)
