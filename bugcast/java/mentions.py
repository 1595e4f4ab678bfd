"""Which names a Java text mentions, and what kind of test class it is. This builds no tree, so it is fast."""

import re

from msgspec import Struct

from bugcast.java.lexer import blanked, cleaned

_NAME = re.compile(rb"[A-Za-z_]\w{2,}")
_WORD = re.compile(rb"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_PACKAGE = re.compile(rb"^[ \t]*package\s+([\w.$\x80-\xff]+)\s*;", re.MULTILINE)
_TEST_METHOD = re.compile(
    rb"@(?:\w+\.)*(?:\w*Test|TestFactory|TestTemplate|Theory|Property|Suite)\b|\bvoid test\w*\(\s*\)"
)
_TYPE_PARAMETERS = re.compile(rb"<[^<>]*>")
_PARENT = re.compile(rb"\bextends\s+(?:\w+\.)*(\w+)")


class ClassHead(Struct, array_like=True, frozen=True, gc=False):
    name: str
    package: str
    is_abstract: bool
    parent: str  # This is the simple name of its superclass, or "".
    has_tests: bool  # It has methods that JUnit or TestNG would run.

    @property
    def full_name(self) -> str:
        return f"{self.package}.{self.name}" if self.package else self.name


def class_head(text: bytes, class_name: str) -> ClassHead:
    """Describe the class that a file is named after."""
    name = class_name.encode(errors="replace")
    text = cleaned(text)
    code = blanked(text)
    package = _PACKAGE.search(text)
    declaration = re.search(rb"(?:class|interface|record)\s+%s\b([^{]{0,2000})" % re.escape(name), code)
    is_abstract = False
    parent = None
    if declaration:
        modifiers = re.split(rb"[;}]", code[: declaration.start()])[-1]
        is_abstract = b"abstract" in modifiers.split() or declaration[0].startswith(b"interface")
        parent = _PARENT.search(_without_type_parameters(declaration[1]))
    return ClassHead(
        name=name.decode(),
        package=package[1].decode(errors="replace") if package else "",
        is_abstract=is_abstract,
        parent=parent[1].decode() if parent else "",
        has_tests=bool(declaration and _TEST_METHOD.search(code)),
    )


def names_in(text: bytes) -> set[bytes]:
    """Return the identifiers, and whatever looks like one in strings and comments."""
    return set(_NAME.findall(text))


def words_in(name: bytes) -> set[bytes]:
    """Cut a name such as `ParseHTMLTable` into the words `parse`, `html` and `table`."""
    return {word.lower() for word in _WORD.findall(name)}


def _without_type_parameters(head: bytes) -> bytes:
    while _TYPE_PARAMETERS.search(head):
        head = _TYPE_PARAMETERS.sub(b"", head)
    return head
