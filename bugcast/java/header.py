"""Read what a file's text says about its place in a project: its package, and whether it is a test or generated."""

import re

from msgspec import Struct
from tree_sitter import Node

from bugcast.java.declarations import erased, modifiers
from bugcast.java.generated import is_generated
from bugcast.java.grammar import ROOT, Syntax

_NAME_PARTS = ("identifier", "scoped_identifier", "asterisk")
_PACKAGES = frozenset({"package_declaration"})
_IMPORTS = frozenset({"import_declaration"})
_CLASSES_AND_METHODS = frozenset({"class_declaration", "method_declaration"})

_TEST_LIBRARIES = (
    "junit",
    "org.junit",
    "org.testng",
    "org.mockito",
    "org.easymock",
    "org.jmock",
    "org.powermock",
    "org.assertj",
    "org.robolectric",
    "org.springframework.test",
    "org.springframework.boot.test",
    "com.google.common.truth",
    "net.jqwik",
    "android.test",
    "android.support.test",
    "androidx.test",
)
_TEST_LIBRARY = re.compile(rf"(?:{'|'.join(map(re.escape, _TEST_LIBRARIES))})\b")
_TEST_LIBRARY_IMPORT = re.compile(rf"import\s+(?:static\s+|module\s+)?{_TEST_LIBRARY.pattern}".encode())
_TEST_ANNOTATIONS = frozenset(
    {"@Test", "@ParameterizedTest", "@RepeatedTest", "@TestFactory", "@TestTemplate", "@Theory"}
)


class Header(Struct, array_like=True, frozen=True, gc=False):
    """`layout.kind_of` weighs these facts together with the file's path."""

    package: str = ""
    declares_tests: bool = False  # It has methods that JUnit or TestNG would run.
    imports_test_library: bool = False  # Helpers of tests do so too, and so do libraries that extend JUnit.
    is_generated: bool = False


def read_header(syntax: Syntax) -> Header:
    imports_test_library = any(
        _TEST_LIBRARY_IMPORT.match(syntax.source, syntax.nodes[index].start_byte) for index in syntax.find(_IMPORTS)
    )
    names_test_library = imports_test_library or b"@org.junit." in syntax.source or b"@org.testng." in syntax.source
    package = _declared_package(syntax)
    is_part_of_test_library = _TEST_LIBRARY.match(package) is not None
    return Header(
        package=package,
        declares_tests=names_test_library and _declares_tests(syntax),
        imports_test_library=imports_test_library and not is_part_of_test_library,
        is_generated=is_generated(syntax),
    )


def imported_names(syntax: Syntax) -> list[str]:
    """Return names such as `java.util.List` and `java.io.*`."""
    return [_dotted_name(syntax, syntax.nodes[index]) for index in syntax.find(_IMPORTS)]


def _declared_package(syntax: Syntax) -> str:
    index = syntax.find_next(_PACKAGES, ROOT)
    return "" if index is None else _dotted_name(syntax, syntax.nodes[index])


def _dotted_name(syntax: Syntax, declaration: Node) -> str:
    return ".".join(erased(syntax.text(part)) for part in declaration.named_children if part.type in _NAME_PARTS)


def _declares_tests(syntax: Syntax) -> bool:
    for index in syntax.find(_CLASSES_AND_METHODS):
        if not _TEST_ANNOTATIONS.isdisjoint(modifiers(syntax, index)) or _is_junit3_class(syntax, index):
            return True
    return False


def _is_junit3_class(syntax: Syntax, index: int) -> bool:
    """Say whether the class extends a test case and has a method such as `void testSum()`."""
    if not erased(syntax.field_text(syntax.nodes[index], "superclass")).endswith("TestCase"):
        return False
    for member in syntax.find(_CLASSES_AND_METHODS, index):
        node = syntax.nodes[member]
        is_void = syntax.field_text(node, "type") == "void"
        takes_nothing = syntax.field_text(node, "parameters") == "()"
        if is_void and takes_nothing and syntax.field_text(node, "name").startswith("test"):
            return True
    return False
