"""Tell production code from tests, generated and vendored code.

A path has two parts. The folders down to the source root say what the code is for. Those below it spell the package,
where `test` or `vendor` may well name production code. A source set such as `src/main/java` shows where the root is.
In other layouts the file's declared package shows it, and without the file's text it has to be guessed.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from bugcast.java.header import Header

TEST = "test code"
GENERATED = "generated code"
VENDORED = "vendored code"
RESOURCE = "a resource"
DESCRIPTOR = "a package or module descriptor"

_DESCRIPTOR_NAMES = ("package-info.java", "module-info.java")
_CACHED_FOLDERS = 65536

# These are the folders that Maven and Gradle expect in a source set, as in `src/debug/java`.
_LANGUAGE_FOLDER = re.compile(r"java[-\d]*|kotlin|scala|groovy")
_RESOURCE_FOLDER = re.compile(r"resources(?:-.*)?|assets")
_TOP_LEVEL_DOMAINS = frozenset({"com", "org", "edu", "gov", "javax", "jakarta"})

# The patterns below match a folder's name as `_words` spells it: `androidTest` is "android test".
_TEST_SOURCE_SET = re.compile(r"(?:.* )?(?:tests?|itests?|e2e|jmh)(?: .*)?|test.*|it|integration|functional|acceptance")
# A module such as `spring-test` or `ab-test` may be a product, so a final "test" is not enough.
_TEST_FOLDER = re.compile(
    r"""
      test | javatests
    | (?!ab\ |a\ b\ ) (?:.*\ )? (?: tests | itests? | testing )
    | (?:.*\ )? (?: unit | integration | integ | functional | system | smoke | acceptance | regression | e2e
                  | instrumentation | android | perf | performance ) \ ?tests? (?:\ .*)?
    | (?:.*\ )? test\ ?(?: suites? | cases | data | src | sources | resources | fixtures? | projects? | apps?
                         | kit | lib | utils? | utilities | support | helpers? | commons? | harness ) (?:\ .*)?
    """,
    re.VERBOSE,
)
_GENERATED_FOLDER = re.compile(r"generated(?: .*)?|(?:.* )?gen java(?:bean)?|(?:src|xtend) gen|gen ?src")
_VENDORED_FOLDER = re.compile(r"vendored|(?:third|3rd) ?party|node modules")
_WORD_BREAK = re.compile(r"[-_.]|(?<=[a-z0-9])(?=[A-Z])")

_TEST_CLASS_FILE = re.compile(r"(?:[a-z0-9](?:Tests?|TestCase|IT)|^Test[A-Z]\w*)\.java$")
_TEST_HELPER_FILE = re.compile(r"Test(?![a-z])|Tests|^(?:Mock|Fake|Stub)[A-Z]")
_TEST_HELPER_PACKAGE = re.compile(r"(?:^|\.)test(?:s|ing|utils?)?(?:\.|$)")


class _SourceSet(NamedTuple):
    """For `app/core/src/main/java/shop`, the module is `app/core`, the name `main` and the language `java`."""

    module: list[str]
    name: str
    language: str


def kind_of(path: str, header: Header) -> str | None:
    """Return what the file is, or None if it is production code."""
    kind = certain_kind(path)
    if kind:
        return kind
    folder, _, file_name = path.rpartition("/")
    folders = _split(folder)
    package = header.package.split(".")
    source_set = _find_source_set(folders)
    if source_set:
        # The build ships these files. One that only imports JUnit is a part of a library for testing.
        is_test = header.declares_tests
        kind = _vendor_module_kind(source_set, package)
    else:
        is_test = header.declares_tests or _is_test_helper(file_name, header)
        kind = _root_kind(_without_package(folders, package))
    if kind:
        return kind
    if is_test:
        return TEST
    return GENERATED if header.is_generated else None


def certain_kind(path: str) -> str | None:
    """Return what the file is if no text could make it production code, so that it need not be read."""
    folder, _, file_name = path.rpartition("/")
    return DESCRIPTOR if file_name in _DESCRIPTOR_NAMES else _certain_folder_kind(folder)


def not_production(path: str) -> str | None:
    """Guess from the path alone what the file is. Return None if it seems to be production code."""
    folder, _, file_name = path.rpartition("/")
    if file_name in _DESCRIPTOR_NAMES:
        return DESCRIPTOR
    guess = _guess_folder(folder)
    if guess.kind is None and guess.may_hold_tests and _TEST_CLASS_FILE.search(file_name):
        return TEST
    return guess.kind


class _FolderGuess(NamedTuple):
    kind: str | None
    may_hold_tests: bool


@lru_cache(maxsize=_CACHED_FOLDERS)
def _guess_folder(folder: str) -> _FolderGuess:
    folders = _split(folder)
    source_set = _find_source_set(folders)
    kind = _certain_folder_kind(folder)
    if source_set:
        return _FolderGuess(
            kind or _vendor_module_kind(source_set, package=folders[len(source_set.module) :]), may_hold_tests=False
        )
    return _FolderGuess(kind or _root_kind(_guess_root(folders)), may_hold_tests=True)


@lru_cache(maxsize=_CACHED_FOLDERS)
def _certain_folder_kind(folder: str) -> str | None:
    folders = _split(folder)
    source_set = _find_source_set(folders)
    if source_set:
        return _source_set_kind(source_set)
    starts_with_tests = folders[:1] in (["test"], ["tests"])
    if starts_with_tests or "javatests" in folders or "/src/test/" in f"/{folder}/":
        return TEST
    return None


def _find_source_set(folders: list[str]) -> _SourceSet | None:
    """Find the outermost source set. A whole project inside one, such as a test's sample, is a part of it."""
    for position, folder in enumerate(folders[:-1]):
        module = folders[:position]
        below = folders[position + 1 :]
        if folder == "src" and _starts_with_source_set(below):
            return _SourceSet(module, name=below[0], language=below[1] if len(below) > 1 else "")
        # Some Bazel projects have Maven's layout without the `src`.
        if folder == "main" and below[0] == "java":
            return _SourceSet(module, name="main", language="java")
    return None


def _starts_with_source_set(below_src: list[str]) -> bool:
    name, *deeper = below_src
    if name == "main":
        return True
    if name in _TOP_LEVEL_DOMAINS or not deeper:
        return False
    # Maven keeps whole projects for integration tests in `src/it`. Without a further `src`, `it` is Italy's domain.
    if name == "it" and "src" in deeper:
        return True
    # In `src/shop/resources`, the last two folders are more likely to be a package.
    if deeper[0] == "resources":
        return _TEST_SOURCE_SET.fullmatch(_words(name)) is not None
    return _LANGUAGE_FOLDER.fullmatch(deeper[0]) is not None


def _source_set_kind(source_set: _SourceSet) -> str | None:
    if _TEST_SOURCE_SET.fullmatch(_words(source_set.name)):
        return TEST
    if _RESOURCE_FOLDER.fullmatch(source_set.language):
        return RESOURCE
    if "gen" in (source_set.name, source_set.language):
        return GENERATED
    return _first_kind([*source_set.module, source_set.name, source_set.language])


def _vendor_module_kind(source_set: _SourceSet, package: Sequence[str]) -> str | None:
    """Take `vendor/gson` for vendored code, but not a module that is itself called `vendor` or deals with vendors."""
    if "vendor" in source_set.module[:-1] and "vendor" not in package:
        return VENDORED
    return None


def _root_kind(root: list[str]) -> str | None:
    """Judge the folders down to the source root, in a layout without source sets."""
    kind = _first_kind(root)
    if kind:
        return kind
    if "gen" in root:
        return GENERATED
    # A `vendor` with a `src` of its own is a module of that name.
    if "vendor" in root and "vendor/src/" not in "/".join(root) + "/":
        return VENDORED
    return None


def _first_kind(folders: list[str]) -> str | None:
    """Return the kind of the outermost folder whose name leaves no doubt."""
    for folder in folders:
        words = _words(folder)
        # Eclipse plug-ins keep their tests in a project such as `org.shop.core.test`.
        if _TEST_FOLDER.fullmatch(words) or folder.endswith(".test"):
            return TEST
        if _GENERATED_FOLDER.fullmatch(words):
            return GENERATED
        if _VENDORED_FOLDER.fullmatch(words):
            return VENDORED
    return None


def _without_package(folders: list[str], package: list[str]) -> list[str]:
    """Drop the last folders as far as they spell the package. Some builds let the two differ."""
    root = list(folders)
    for name in reversed(package):
        if not root or root[-1] != name:
            break
        root.pop()
    return root


def _guess_root(folders: list[str]) -> list[str]:
    """Guess where the package starts. `java`, `io` and `net` are no sign of it, as modules have these names too."""
    for position, folder in enumerate(folders):
        if folder in _TOP_LEVEL_DOMAINS:
            return folders[:position]
    if "src" in folders:
        # The folder after `src` may still say what the code is for, as in `src/generated`.
        return folders[: folders.index("src") + 2]
    return folders


def _is_test_helper(file_name: str, header: Header) -> bool:
    if not header.imports_test_library:
        return False
    return bool(_TEST_HELPER_FILE.search(file_name) or _TEST_HELPER_PACKAGE.search(header.package))


def _split(folder: str) -> list[str]:
    return folder.split("/") if folder else []


def _words(folder: str) -> str:
    return _WORD_BREAK.sub(" ", folder).lower()
